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
from president.client.ui.screen.canvas import Area, Canvas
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
    Text,
    between_bars,
    key_bar,
    title_bar,
    wrapped,
)
from president.client.ui.terminal import Terminal
from president.client.ui.words import Words, rules_that_differ
from president.protocol import limits
from president.protocol.address import Address, parse_address
from president.protocol.messages import TableInfo
from president.protocol.text import clean
from president.rules import Rules

_TIPS = (KeyTip("down", "choose"), KeyTip("enter", "confirm"), KeyTip("quit", "quit"))
_EMBLEM = ("JC", "QD", "KS", "AH", "2S")
_HEADING_ROWS = 3
_WIDEST_NOTE = 76
_SEARCH_SECONDS = 4.0
_LOOK_FOR_SEAT_EVERY = 2.0


class QuestionScene(Scene):
    """A question alone on the screen. `answer` is the index of the option chosen, or None."""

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

    command: str  # learn, solo, host, join, watch, continue or history
    address: Address | None = None
    table: str | None = None


class WaitingSeat(NamedTuple):
    """Where a seat is held for this player. The screen then offers that match in no other way."""

    address: Address
    server: str
    table: str | None
    is_the_hosted_match: bool


def without_flags(text: str) -> str:
    """The text less its sentences that advise a flag, which nobody can type in a menu."""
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
            help = words(f"home.{how}_help")
            if not table.full and (house := rules_that_differ(Rules(), table.rules)):
                help = " ".join(words.rule_setting(rule, table.rules) for rule in house)
            return Item(label, choosing(how, host.address, table.name), help=help, style="turn")

        terminal, is_new = self._terminal, "goal" not in self._terminal.preferences.explained
        found = sorted(tables_of(self._hosts), key=lambda entry: bool(entry[1].full))
        items, seat = [], self._seat
        if seat:
            items.append(item("seat", choosing("join", seat.address)))
            found = [
                (h, t) for h, t in found if (h.info.server, t.name) != (seat.server, seat.table)
            ]
        items += [table_item(*entry) for entry in found]
        if self._can_resume and not (seat and seat.is_the_hosted_match):
            items.append(item("resume", choosing("host")))
        if is_new:
            items.append(item("learn", choosing("learn")))
        solo = item("solo", choosing("solo"), words.level(terminal.preferences.known_level))
        solo.change = self._change_level
        items += [solo, item("host", choosing("host"))]
        if self._unfinished and not self._seat:
            items.append(Item(words("menu.continue"), choosing("continue"), help=self._unfinished))
        items.append(item("address", partial(self._ask, "address", self._take_address)))
        items.append(item("history", choosing("history")))
        if not is_new:
            items.append(item("learn", choosing("learn")))
        return [
            *items,
            item("name", partial(self._ask, "name", self._take_name), terminal.name),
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
        area = Area(1, 0, canvas.width - 2, canvas.height - 1).centred(100, 30)
        note_width = min(area.width, _WIDEST_NOTE)
        width = min(area.width, max(40, *(item.width + 1 for item in items)))
        status = wrapped([self._status()], note_width)
        help_rows = self._menu.help_height(note_width)
        # What there is to read comes first, then the menu's rows, and last the emblem.
        below = 1 + help_rows + (1 + len(status) if status else 0)
        height = max(1, min(self._menu.height(width), area.height - _HEADING_ROWS - below))
        y, spare = area.y, area.height - _HEADING_ROWS - height - below
        if spare >= SMALL.height:
            y += min(1, spare - SMALL.height)
            x = area.x + (area.width - 4 * len(_EMBLEM) - 1) // 2
            for index, card in enumerate(_EMBLEM):
                draw_card(canvas, x + 4 * index, y, card, SMALL, words)
            y += SMALL.height
        canvas.centre(area, y, "P R É S I D E N T", "strong")
        canvas.centre(area, y + 1, words("home.tagline"), "quiet")
        rows = Area(area.x + (area.width - width) // 2, y + _HEADING_ROWS, width, height)
        help = wrapped([(self._menu.draw(canvas, rows).help, "chat")], note_width)
        for top, lines in ((rows.bottom + 1, help), (rows.bottom + 2 + help_rows, status)):
            for y, (row, style) in enumerate(lines, top):
                canvas.centre(area, y, row, style)
        if not self.field:
            key_bar(canvas, _TIPS, words, self.press)

    def _status(self) -> Text:
        if self._problem:
            return self._problem, "warning"
        if self._hosts or self._seat:
            return "", ""
        return self._words("list.searching" if self._searching else "home.none_found"), "quiet"
