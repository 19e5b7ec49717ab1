"""A table's scene on a real server, with no terminal and a clock that the test moves."""

import asyncio
import re
from contextlib import asynccontextmanager

from prompt_toolkit.input.vt100_parser import Vt100Parser

from president.cards import RANK_OF
from president.client.ui.screen.kit.keys import Click, name_keys
from president.client.ui.screen.table.scene import TableScene
from president.match import Deal
from president.server.interfaces import HOST
from tests.support.in_process import MemoryTerminal, hosted
from tests.support.notation import with_suits
from tests.support.raw import PATIENCE

SIZES = [(80, 24), (79, 23), (160, 48), (45, 25)]
PHONE = (45, 25)


def rows_of(canvas):
    return ["".join(text for text, _ in row) for row in canvas.rows]


def keys_of(sent):
    """As they are read: first what is sure, then after a moment what may have been a prefix."""
    presses = []
    parser = Vt100Parser(presses.append)
    parser.feed(sent)
    sure = len(presses)
    parser.flush()
    return [*name_keys(presses[:sure]), *name_keys(presses[sure:])]


def dealing(hands):
    """Set hands, as in "Q2 34 56", of which the first leads."""
    cards = with_suits(hands.split(), each_from_clubs=True)
    return {"dealer": lambda lineup, rng: Deal(tuple(map(tuple, cards)), 0)}


class Player:
    def __init__(self, home, session, size):
        self.home, self.session, self.table = home, session, session.table
        self.size, self.now = size, 100.0
        self.scene = TableScene(session, lambda: self.now)

    def draw(self, size=None, ascii=False):
        return self.scene.frame(*size or self.size, ascii)

    @property
    def text(self):
        return "\n".join(rows_of(self.draw()))

    @property
    def raised(self):
        cards = self.scene.entry.selection.cards
        return " ".join(self.session.words.rank(RANK_OF[card]) for card in cards)

    def send(self, *bursts, gap=5.0):
        """Each burst arrives at once, `gap` seconds after the one before."""
        for burst in bursts:
            self.now += gap
            for key in keys_of(burst):
                self.scene.take(key)

    def find(self, pattern):
        """The column and the row of its last match."""
        rows = self.text.splitlines()
        found = [(at.start(), y) for y, row in enumerate(rows) for at in re.finditer(pattern, row)]
        assert found, f"no {pattern!r} in:\n{self.text}"
        return found[-1]

    def tap(self, pattern):
        self.now += 5
        self.scene.take(Click(*self.find(pattern)))

    async def expect(self, pattern):
        drawn = asyncio.Event()
        self.scene.redraw = drawn.set
        try:
            async with asyncio.timeout(PATIENCE):
                while not (found := re.search(pattern, self.text)):
                    drawn.clear()
                    await drawn.wait()
        except TimeoutError:
            raise AssertionError(f"no {pattern!r} in:\n{self.text}") from None
        return found

    async def decision(self):
        """False once the match is over."""
        session = self.session
        async with asyncio.timeout(PATIENCE):
            await session.until(
                lambda: (
                    (session.playing.must_act and not session.playing.will_pass)
                    or self.table.phase == "over"
                )
            )
        return self.table.phase != "over"

    async def play_until(self, reached):
        while await self.decision() and not reached():
            self.session.playing.play(self.table.turn.legal[0])

    async def friend(self, name, **options):
        terminal = await self.home.seat(MemoryTerminal(plain=True), name, **options)
        return terminal.session


@asynccontextmanager
async def seated(
    folder, language="en", size=(80, 24), is_new=False, guide=None, past=None, **settings
):
    """Ana, at her first decision if she needs nobody else to start."""
    settings = {"start_at": 1} | settings
    async with hosted(folder, **settings) as home:
        terminal = MemoryTerminal(folder, language, is_new=is_new)
        terminal.past = past or terminal.past
        session = await home.session(terminal, "Ana", HOST, can_host=True)
        if guide:
            session.guide = guide(terminal, session.table)
        player = Player(home, session, size)
        home.faces.append(asyncio.create_task(session.follow()))
        if settings["start_at"] == 1:
            await player.decision()
        yield player


def within(rows, area):
    return "\n".join(row[area.x : area.right] for row in rows[area.y : area.bottom])
