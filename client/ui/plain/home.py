"""The home screen in plain lines: a numbered list, and a number in answer."""

import asyncio
from contextlib import suppress

from president.client.ui.home_menu import (
    QUIT,
    HomeChoice,
    HomeEntry,
    HomeMenu,
    NotUnderstood,
    Typing,
)
from president.client.ui.words import Words
from president.client.ui.words.languages import LANGUAGES
from president.rules import fold
from president.system.tasks import first_of

# A held seat is worth this wait, to be number 1.
_WAIT_FOR_SEAT = 1.5


def _quit_words() -> set[str]:
    """In any language. No constant, as every start would then read both languages' files."""
    return {fold(word) for code in LANGUAGES for word in Words(code)("command.quit").split()}


class HomeLines:
    """A number keeps its meaning until the list is written again. What is found later is added."""

    def __init__(self, menu: HomeMenu) -> None:
        self._menu, self._terminal, self._words = menu, menu.terminal, menu.terminal.words
        self._listed: list[HomeEntry] = []
        self._status_told = ""

    async def choose(self) -> HomeChoice:
        return await first_of(self._ask(), self._watch())

    async def _watch(self) -> HomeChoice:
        await self._menu.watch(self._tell_news)
        return await asyncio.Future[HomeChoice]()  # only the player ends it

    async def _ask(self) -> HomeChoice:
        terminal = self._terminal
        with suppress(TimeoutError):
            async with asyncio.timeout(_WAIT_FOR_SEAT):
                await self._menu.has_looked_for_seat.wait()
        self._write_list()
        while (line := await terminal.read_line()) is not None:
            typed = fold(line).rstrip(".")
            numbered = {str(number): entry for number, entry in enumerate(self._listed, 1)}
            if typed in _quit_words():
                return QUIT
            if typed in ("", "?"):
                self._write_list()
            elif typed not in numbered:
                terminal.write(self._words("home.how_plain", n=len(numbered)))
            elif choice := await self._use(numbered[typed]):
                return choice
        if not terminal.interactive:
            terminal.write(self._words("home.commands"))
        return QUIT

    def _entries(self) -> list[HomeEntry]:
        """With no arrows to change it, a game's setting has a number of its own."""
        entries = []
        for entry in self._menu.entries():
            if entry.does:
                entries.append(entry._replace(setting=None))
            if setting := entry.setting:
                entries.append(HomeEntry(setting.label, value=setting.value, setting=setting))
        return entries

    def _describe(self, entry: HomeEntry) -> str:
        if entry.value:
            return self._words("home.with_value", label=entry.label, value=entry.value)
        return f"{entry.label}. {entry.help}" if entry.help else entry.label

    def _write_list(self) -> None:
        write, words = self._terminal.write, self._words
        self._listed, self._status_told = self._entries(), ""
        write(words("home.title_plain"))
        for number, entry in enumerate(self._listed, 1):
            write(f"  {number}. {self._describe(entry)}")
        self._tell_status()
        write(words("home.how_plain", n=len(self._listed)))

    def _tell_news(self) -> None:
        if not self._listed:
            return
        for entry in self._entries():
            is_a_place = isinstance(entry.does, HomeChoice) and entry.does.address
            if is_a_place and all(entry.does != known.does for known in self._listed):
                self._listed.append(entry)
                found = self._words("home.found", n=len(self._listed), entry=self._describe(entry))
                self._terminal.write(found)
        self._tell_status()

    def _tell_status(self) -> None:
        if (status := self._menu.status) and status != self._status_told:
            self._status_told = status
            self._terminal.write(status)

    async def _use(self, entry: HomeEntry) -> HomeChoice | None:
        if isinstance(entry.does, HomeChoice):
            return entry.does
        language = self._words.language
        if entry.setting:
            entry.setting.step(1)
        elif entry.does and (choice := await self._take_line(entry.does)):
            return choice
        if self._words.language != language:
            self._write_list()
            return None
        # The whole list is long to hear, so only a changed value is said.
        if entry.value:
            now = next(each for each in self._entries() if each.label == entry.label)
            self._terminal.write(self._describe(now))
        self._terminal.write(self._words("home.how_plain", n=len(self._listed)))
        return None

    async def _take_line(self, typing: Typing) -> HomeChoice | None:
        """Ask until it is understood. An empty line goes back to the list."""
        while True:
            self._terminal.write(typing.prompt.rstrip())
            if not (line := (await self._terminal.read_line() or "").strip()):
                return None
            try:
                return typing.take(line)
            except NotUnderstood as advice:
                self._terminal.write(str(advice))
