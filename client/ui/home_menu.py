"""The choices of the home screen, which both faces show."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import aclosing
from typing import NamedTuple

from president.bots import LEVELS
from president.client.link.discovery import Host, tables_of, watch_lan
from president.client.ui.terminal.terminal import Terminal
from president.client.ui.words import Words
from president.client.ui.words.rulebook import rule_setting, rules_that_differ
from president.protocol import limits
from president.protocol.address import Address, parse_address
from president.protocol.messages import TableInfo
from president.protocol.text import clean
from president.rules import Rules
from president.system.tasks import all_of

_SEARCH_SECONDS = 4.0
_LOOK_FOR_SEAT_EVERY = 2.0


class HomeChoice(NamedTuple):
    """What the home screen was left for."""

    command: str  # learn, practice, solo, host, host_anew, join, watch, continue, history or quit
    address: Address | None = None
    table: str | None = None


QUIT = HomeChoice("quit")


class WaitingSeat(NamedTuple):
    """Where a seat is held for this player. The menu then offers that match in no other way."""

    address: Address
    server: str
    table: str | None
    is_the_hosted_match: bool


class Typing(NamedTuple):
    """A line to ask for. `take` may raise `NotUnderstood`."""

    prompt: str
    take: Callable[[str], HomeChoice | None]


class NotUnderstood(Exception):
    """Its text tells the player what to type instead."""


class Setting(NamedTuple):
    """Something with a few values, which `step` goes through in either direction."""

    label: str
    value: str
    step: Callable[[int], None]


class HomeEntry(NamedTuple):
    """A row of the menu: something to do, a setting, or a game with its setting."""

    label: str
    help: str = ""
    does: HomeChoice | Typing | None = None
    value: str = ""  # what `does` would replace
    setting: Setting | None = None


class HomeMenu:
    """What the player most likely came for is first. Tables and a held seat come in `watch`."""

    def __init__(
        self,
        terminal: Terminal,
        find_seat: Callable[[], Awaitable[WaitingSeat | None]],
        *,
        use_mdns: bool,
        unfinished: str = "",
        can_resume: bool = False,
    ) -> None:
        self.terminal, self._words = terminal, terminal.words
        self._find_seat, self._use_mdns = find_seat, use_mdns
        self._unfinished = unfinished  # a match that this player can host from its checkpoint
        self._can_resume = can_resume  # a match that this computer hosted
        self._hosts: list[Host] = []
        self._seat: WaitingSeat | None = None
        self._searching = use_mdns
        self.has_looked_for_seat = asyncio.Event()

    async def watch(self, on_change: Callable[[], None]) -> None:
        await all_of(self._look_for_seat(on_change), self._search(on_change))

    async def _look_for_seat(self, on_change: Callable[[], None]) -> None:
        while True:
            self._seat = await self._find_seat()
            self.has_looked_for_seat.set()
            if self._seat:
                on_change()
                return
            await asyncio.sleep(_LOOK_FOR_SEAT_EVERY)  # its host may not be back yet

    async def _search(self, on_change: Callable[[], None]) -> None:
        if not self._use_mdns:
            return
        clock = asyncio.get_running_loop().time
        give_up_at = clock() + _SEARCH_SECONDS
        async with aclosing(watch_lan()) as listings:
            async for self._hosts in listings:
                self._searching = clock() < give_up_at
                on_change()

    @property
    def status(self) -> str:
        """How the search for tables goes, while it has found nothing."""
        if self._hosts or self._seat:
            return ""
        return self._words("list.searching" if self._searching else "home.none_found")

    def entries(self) -> list[HomeEntry]:
        words, terminal, seat = self._words, self.terminal, self._seat
        is_new = "goal" not in terminal.preferences.explained
        level = words.level(terminal.preferences.known_level)
        language = Setting(words("menu.language"), words("language.name"), self._change_language)
        entries = self._places_to_join()
        host = self._entry("host", HomeChoice("host"))
        if self._can_resume and not (seat and seat.is_the_hosted_match):
            entries.append(self._entry("resume", HomeChoice("host")))
            host = HomeEntry(host.label, words("home.host_anew_help"), HomeChoice("host_anew"))
        if is_new:
            entries.append(self._entry("learn", HomeChoice("learn")))
        solo = self._entry("solo", HomeChoice("solo"))
        entries.append(solo._replace(setting=Setting(words("home.level"), level, self._step_level)))
        entries.append(host)
        if self._unfinished and not seat:
            entries.append(
                HomeEntry(words("menu.continue"), self._unfinished, HomeChoice("continue"))
            )
        entries.append(self._entry("address", Typing(words("typing.address"), self._take_address)))
        entries.append(self._entry("practice", HomeChoice("practice")))
        entries.append(self._entry("history", HomeChoice("history")))
        if not is_new:
            entries.append(self._entry("learn", HomeChoice("learn")))
        return [
            *entries,
            self._entry("name", Typing(words("typing.name"), self._take_name), terminal.name),
            HomeEntry(language.label, setting=language),
            HomeEntry(words("menu.quit"), does=QUIT),
        ]

    def _entry(self, key: str, does: HomeChoice | Typing, value: str = "") -> HomeEntry:
        return HomeEntry(self._words(f"home.{key}"), self._words(f"home.{key}_help"), does, value)

    def _places_to_join(self) -> list[HomeEntry]:
        """The held seat, the tables with room, then the full ones."""
        seat = self._seat
        entries = [self._entry("seat", HomeChoice("join", seat.address))] if seat else []
        for host, table in sorted(tables_of(self._hosts), key=lambda found: bool(found[1].full)):
            if not (seat and (host.info.server, table.name) == (seat.server, seat.table)):
                entries.append(self._table_entry(host, table))
        return entries

    def _table_entry(self, host: Host, table: TableInfo) -> HomeEntry:
        words, how = self._words, "watch" if table.full else "join"
        label = f"{words(f'home.{how}')} {describe_table(host, table, words)}"
        help = words(f"home.{how}_help")
        if not table.full and (house := rules_that_differ(Rules(), table.rules)):
            help = " ".join(rule_setting(rule, table.rules, words) for rule in house)
        return HomeEntry(label, help, HomeChoice(how, host.address, table.name))

    def _step_level(self, by: int) -> None:
        place = LEVELS.index(self.terminal.preferences.known_level)
        self.terminal.remember(level=LEVELS[(place + by) % len(LEVELS)])

    def _change_language(self, _: int) -> None:
        self.terminal.speak(self._words.other_language)

    def _take_name(self, text: str) -> None:
        if name := clean(text, limits.NAME_CHARS):
            self.terminal.remember(name=name)

    def _take_address(self, text: str) -> HomeChoice:
        try:
            return HomeChoice("join", parse_address(text))
        except ValueError:
            raise NotUnderstood(self._words("cli.bad_address", text=clean(text, 60))) from None


def describe_table(host: Host, table: TableInfo, words: Words) -> str:
    who = ", ".join(table.players) or words("list.locked" if host.info.locked else "list.nobody")
    taken = words("home.taken", n=table.people, total=table.seats)
    facts = [table.name, who, taken, words.rules_name(table.rules)]
    return " · ".join([*facts, words(f"phase.{table.phase}"), host.address.short])
