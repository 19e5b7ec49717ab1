"""The scenes before a table: the home screen, and a question with a few answers."""

import asyncio
import re
from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import aclosing
from functools import partial
from typing import Any, NamedTuple

from president.bots import LEVELS
from president.client.discovery import Host, watch_lan
from president.client.ui.scores import describe_table, tables_of
from president.client.ui.screen.canvas import Area, Canvas, width_of, wrap
from president.client.ui.screen.cards import SMALL, draw_card
from president.client.ui.screen.keys import Key
from president.client.ui.screen.scene import Scene
from president.client.ui.screen.settings_menu import next_of
from president.client.ui.screen.text_field import TextField
from president.client.ui.screen.widgets import (
    Item,
    KeyTip,
    Menu,
    MenuBox,
    between_bars,
    key_bar,
    title_bar,
)
from president.client.ui.terminal import Terminal
from president.client.ui.words import Words
from president.protocol import limits
from president.protocol.address import Address, parse_address
from president.protocol.messages import TableInfo
from president.protocol.text import clean

_TIPS = (KeyTip("down", "choose"), KeyTip("enter", "confirm"), KeyTip("quit", "quit"))
_EMBLEM = ("JC", "QD", "KS", "AH", "2S")
_SEARCH_SECONDS = 4.0
_LOOK_FOR_SEAT_EVERY = 2.0


class QuestionScene(Scene):
    """`answer` is the index of the option chosen, or None."""

    def __init__(
        self, question: str, options: Sequence[str], words: Words, shortcuts: Mapping[str, int]
    ) -> None:
        super().__init__()
        self.answer: int | None = None
        self._words = words
        self._shortcuts = shortcuts
        items = [Item(option, partial(self._give, n)) for n, option in enumerate(options)]
        self._box = MenuBox("", lambda: items, question)

    def _give(self, answer: int | None) -> None:
        self.answer = answer
        self.finished.set()

    def draw(self, canvas: Canvas) -> None:
        title_bar(canvas, ())
        self._box.draw(canvas, between_bars(canvas))
        key_bar(canvas, _TIPS, self._words, self.press)

    def press(self, key: str) -> None:
        if key.lower() in ("quit", "escape", *self._shortcuts):
            self._give(self._shortcuts.get(key.lower()))
        else:
            self._box.menu.press(key)


class Choice(NamedTuple):
    """What the home screen was left for."""

    command: str  # learn, solo, host, join, watch, continue or replay
    address: Address | None = None
    table: str | None = None


class WaitingSeat(NamedTuple):
    """Where a seat is held for this player. The screen then offers that match in no other way."""

    address: Address
    server: str
    table: str | None
    is_the_hosted_match: bool


def without_flags(text: str) -> str:
    """Less the sentences that advise a flag, which nobody can type in a menu."""
    sentences = re.split(r"(?<=[.?]) ", text)
    return " ".join(each for each in sentences if not re.search(r"(?<![\w/-])--[a-z]", each))


class HomeScene(Scene):
    """The menu. What the player most likely came for is first, with the cursor on it."""

    def __init__(
        self,
        terminal: Terminal,
        find_seat: Callable[[], Awaitable[WaitingSeat | None]],
        *,
        use_mdns: bool,
        problem: str,
        unfinished: str = "",
        can_resume: bool = False,
    ) -> None:
        super().__init__()
        self.choice: Choice | None = None
        self._terminal, self._words = terminal, terminal.words
        self._problem = without_flags(problem)
        self._unfinished = unfinished  # a match that this player can host from its checkpoint
        self._can_resume = can_resume  # a match that this computer hosted
        self._hosts: list[Host] = []
        self._seat: WaitingSeat | None = None
        self._searching = use_mdns
        self._menu = Menu(self._items)
        self._is_untouched = True
        self.spawn(self._look_for(find_seat))
        if use_mdns:
            self.spawn(self._search())

    async def _look_for(self, find_seat: Callable[[], Awaitable[WaitingSeat | None]]) -> None:
        while not (seat := await find_seat()):
            await asyncio.sleep(_LOOK_FOR_SEAT_EVERY)  # its host may not be back yet
        self._seat = seat

    async def _search(self) -> None:
        clock = asyncio.get_running_loop().time
        give_up_at = clock() + _SEARCH_SECONDS
        async with aclosing(watch_lan()) as listings:
            async for self._hosts in listings:
                self._searching = clock() < give_up_at
                self.redraw()

    def _choose(self, choice: Choice) -> None:
        self.choice = choice
        self.finished.set()

    def _items(self) -> list[Item]:
        words = self._words

        def item(key: str, action: Callable[[], object], value: str = "") -> Item:
            return Item(words(f"home.{key}"), action, value, None, words(f"home.{key}_help"))

        def choosing(command: str, *where: Any) -> Callable[[], None]:
            return partial(self._choose, Choice(command, *where))

        def table_item(host: Host, table: TableInfo) -> Item:
            how = "watch" if table.full else "join"
            label = f"{words(f'home.{how}')} {describe_table(host, table, words)}"
            rules = " ".join(words.house_rules(table.rules)) * (not table.full)
            help = rules or words(f"home.{how}_help")
            return Item(label, choosing(how, host.address, table.name), help=help, style="turn")

        preferences = self._terminal.preferences
        found = sorted(tables_of(self._hosts), key=lambda entry: bool(entry[1].full))
        urgent, seat = [], self._seat
        if seat:
            urgent.append(item("seat", choosing("join", seat.address)))
            found = [
                (h, t) for h, t in found if (h.info.server, t.name) != (seat.server, seat.table)
            ]
        urgent += [table_item(*entry) for entry in found]
        if self._can_resume and not (seat and seat.is_the_hosted_match):
            urgent.append(item("resume", choosing("host")))
        solo = item("solo", choosing("solo"), words.level(self._terminal.preferences.known_level))
        solo.change = self._change_level
        learn, is_new = [item("learn", choosing("learn"))], "goal" not in preferences.explained
        return [
            *urgent,
            *learn * is_new,
            solo,
            item("host", choosing("host")),
            *[Item(words("menu.continue"), choosing("continue"), help=self._unfinished)]
            * bool(self._unfinished and not self._seat),
            item("address", partial(self._ask, "address", self._take_address)),
            item("replay", choosing("replay")),
            *learn * (not is_new),
            item("name", partial(self._ask, "name", self._take_name), self._terminal.name),
            Item(words("menu.language"), None, words("language"), self._change_language),
            Item(words("menu.quit"), self.finished.set),
        ]

    def _change_level(self, by: int) -> None:
        self._terminal.remember(level=next_of(LEVELS, self._terminal.preferences.known_level, by))

    def _change_language(self, _: int) -> None:
        self._terminal.speak(self._words.other_language)

    def _ask(self, what: str, accept: Callable[[str], bool]) -> None:
        self.field = TextField(self._words(f"typing.{what}"), accept)

    def _take_name(self, text: str) -> bool:
        if name := clean(text, limits.NAME_CHARS):
            self._terminal.remember(name=name)
        return True

    def _take_address(self, text: str) -> bool:
        try:
            self._choose(Choice("join", address=parse_address(text)))
        except ValueError:
            self._problem = self._words("cli.bad_address", text=clean(text, 60))
        return self.choice is not None

    def take(self, key: Key) -> None:
        self._is_untouched = False
        super().take(key)

    def press(self, key: str) -> None:
        self._problem = ""
        if key.lower() in ("quit", "q"):
            self.finished.set()
        else:
            self._menu.press(key)

    def draw(self, canvas: Canvas) -> None:
        words, items = self._words, self._items()
        if self._is_untouched:
            self._menu.point_at(0, items)
        area = Area(1, 0, canvas.width - 2, canvas.height - 1).centred(100, 26)
        y = area.y + 1
        if area.height >= 22:
            x = area.x + (area.width - 4 * len(_EMBLEM) - 1) // 2
            for index, card in enumerate(_EMBLEM):
                draw_card(canvas, x + 4 * index, y, card, SMALL, words)
            y += SMALL.height
        canvas.centre(area, y, "P R É S I D E N T", "strong")
        canvas.centre(area, y + 1, words("home.tagline"), "quiet")
        width = min(area.width, max(40, *(width_of(item.label) + 4 for item in items)))
        height = max(1, min(len(items), area.bottom - y - 7))
        rows = Area(area.x + (area.width - width) // 2, y + 3, width, height)
        current = self._menu.draw(canvas, rows)
        notes = [(current.help, "chat"), ("", "")]
        if self._problem:
            notes.append((self._problem, "warning"))
        elif not (self._hosts or self._seat):
            notes.append(
                (words("list.searching" if self._searching else "home.none_found"), "quiet")
            )
        lines = [(row, style) for text, style in notes for row in wrap(text, min(area.width, 72))]
        for y, (row, style) in zip(range(rows.bottom + 1, area.bottom), lines, strict=False):
            canvas.centre(area, y, row, style)
        if not self.field:
            key_bar(canvas, _TIPS, words, self.press)
