"""Renews table.png from a real game: `python -m docs.draw_table`, after `pip install pillow`.

It needs the font DejaVu Sans Mono.
"""

import asyncio
import tempfile
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from president.protocol.messages import Say
from president.server.interfaces import HOST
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


async def main(folder):
    async with hosted(folder, seats=6, rounds=5, bots="normal", start_at=3, seed=3) as home:
        screen = await home.seat(MemoryTerminal(), "Inès", HOST)
        ines, table = screen.session, screen.session.table
        ines.host = inviting_to("192.168.1.20")
        marc, lea = [
            (await home.seat(MemoryTerminal(plain=True), name)).session for name in ("Marc", "Léa")
        ]

        def is_the_moment():
            return table.round > 1 and len(table.top) > 1 and len(table.turn.legal) > 2

        async def play(session, stops):
            while True:
                await session.until(lambda: session.must_act)
                if stops():
                    return
                session.play(session.table.turn.legal[0])

        home.faces += [asyncio.create_task(play(friend, lambda: False)) for friend in (marc, lea)]
        await play(ines, is_the_moment)
        for friend, text in ((lea, "who has the kings?"), (marc, "not telling")):
            friend.request(Say(text))
            await screen.expect(text.split()[-1].rstrip("?"))
        draw(screen.cells, Path(__file__).with_name("table.png"))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        asyncio.run(main(Path(name)))
