"""Renews table.png, practice.png and ending.png from real games: `python -m docs.draw_pictures`.

It needs `pip install pillow`, and the font DejaVu Sans Mono.
"""

import asyncio
import tempfile
from datetime import date
from pathlib import Path
from random import Random
from unittest.mock import patch

from PIL import Image, ImageDraw, ImageFont

from president import Rules
from president.bots import normal
from president.bots.exercises import USUAL_CARDS, making, next_view
from president.client.ui.faces.practice import give_practice
from president.client.ui.session import practice
from president.history.archive import Archive
from president.protocol.messages import Say
from president.server.interfaces import HOST
from president.storage.practice_book import Exercise, change_book
from tests.support.in_process import MemoryTerminal, hosted, inviting_to

WIDTH, HEIGHT, MARGIN = 12, 23, 12
INK, PAPER = "#dcdee4", "#17171c"
# The top and the bottom of each block, in halves of a cell. The font's would leave seams.
BLOCKS = {"█": (0, 2), "▀": (0, 1), "▄": (1, 2)}


def draw(screen, path):
    """A picture of a pyte screen."""
    fonts = [ImageFont.truetype(f"DejaVuSansMono{weight}.ttf", 20) for weight in ("", "-Bold")]
    size = screen.columns * WIDTH + 2 * MARGIN, screen.lines * HEIGHT + 2 * MARGIN
    image = Image.new("RGB", size, PAPER)
    pen = ImageDraw.Draw(image)
    for row in range(screen.lines):
        for column in range(screen.columns):
            cell = screen.buffer[row][column]
            x, y = MARGIN + column * WIDTH, MARGIN + row * HEIGHT
            ink = INK if cell.fg == "default" else f"#{cell.fg}"
            paper = PAPER if cell.bg == "default" else f"#{cell.bg}"
            ink, paper = (paper, ink) if cell.reverse else (ink, paper)
            pen.rectangle((x, y, x + WIDTH - 1, y + HEIGHT - 1), paper)
            if cell.data in BLOCKS:
                top, bottom = (y + half * HEIGHT // 2 for half in BLOCKS[cell.data])
                pen.rectangle((x, top, x + WIDTH - 1, bottom - 1), ink)
            else:
                pen.text((x, y), cell.data, ink, fonts[cell.bold])
    image.save(path, optimize=True)


async def play(session, choose, stops=lambda: False):
    """Make this player's moves, until the match is over or it `stops` at one of their turns."""
    while True:
        await session.until(lambda: session.playing.must_act or session.table.phase == "over")
        if not session.playing.must_act or stops():
            return
        session.playing.play(choose(session.table.view()))


async def seat_friends(home, size, names, choose):
    """Inès hosts, on the terminal that is returned. Her friends play by themselves."""
    screen = await home.seat(MemoryTerminal(size=size), "Inès", HOST)
    screen.session.host = inviting_to("192.168.1.20")
    friends = [(await home.seat(MemoryTerminal(plain=True), name)).session for name in names]
    home.faces += [asyncio.create_task(play(friend, choose)) for friend in friends]
    return screen, friends


def lowest(view):
    return view.legal[0]


async def draw_table(folder):
    async with hosted(folder, seats=6, rounds=5, bots="normal", start_at=3, seed=3) as home:
        screen, (marc, lea) = await seat_friends(home, (80, 24), ("Marc", "Léa"), lowest)
        table = screen.session.table

        def is_the_moment():
            return table.round > 1 and len(table.top) > 1 and len(table.turn.legal) > 2

        await play(screen.session, lowest, is_the_moment)
        for friend, text in ((lea, "who has the kings?"), (marc, "not telling")):
            friend.request(Say(text))
            await screen.expect(text.split()[-1].rstrip("?"))
        draw(screen.cells, Path(__file__).with_name("table.png"))


async def draw_practice(folder):
    """A position that was missed before is missed again."""
    position, solution = next(filter(None, making(Rules(), Random(3), USUAL_CARDS)))
    missed = Exercise(position, date.today())
    change_book(folder / "practice.json", lambda book: book.exercises.append(missed))
    screen, view = MemoryTerminal(folder, size=(80, 24)), next_view(position)
    screen.remember(name="Inès")
    worst = view.legal[view.moves.index(max(solution.worse, key=solution.worse.get))]
    with patch.object(practice, "_WAIT_FOR_OWN", 60):  # or a made position would come first
        practising = asyncio.create_task(give_practice(screen))
        await screen.expect("Your turn")
    await screen.answers(screen.words.cards(worst), "> .*_")
    await screen.answers("\r", "Best: ")
    draw(screen.cells, Path(__file__).with_name("practice.png"))
    screen.type("\x03")
    await practising


async def draw_ending(folder):
    async with hosted(folder, seats=4, rounds=8, start_at=4, seed=7) as home:
        screen, (marc, *_) = await seat_friends(home, (92, 41), ("Marc", "Léa", "Yanis"), normal)
        screen.past = Archive(folder)
        await play(screen.session, normal)
        await screen.session.standings_and_luck.ready()
        marc.request(Say("rematch!"))
        await screen.expect(r"(?s)Y O U   W I N.*rematch!")
        draw(screen.cells, Path(__file__).with_name("ending.png"))


if __name__ == "__main__":
    for picture in (draw_table, draw_practice, draw_ending):
        with tempfile.TemporaryDirectory() as name:
            asyncio.run(picture(Path(name)))
