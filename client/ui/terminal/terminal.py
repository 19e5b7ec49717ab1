"""One user's input, output, language, preferences and warnings. Nothing of these is global."""

import asyncio
import difflib
from abc import ABC, abstractmethod
from collections.abc import AsyncGenerator, Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from msgspec import structs

from president.bots import LEVELS
from president.client.ui.words import ROLE_NAMES, Words
from president.client.ui.words.ascii import to_ascii
from president.client.ui.words.face import PLAIN, SCREEN
from president.client.ui.words.languages import LANGUAGES
from president.protocol.text import clean
from president.rules import HOUSE_RULES, Rules, fold
from president.storage.history import PastMatches
from president.storage.stored_files import (
    UNREADABLE,
    Stored,
    checked,
    locked,
    read_json,
    write_stored,
)
from president.system.idle_worker import idle_worker

PREFERENCES_FILE = "settings.json"
_Result = TypeVar("_Result")


class TooMuchThinking(Exception):
    """This terminal has used up its share of another person's computer, for now."""


class Preferences(Stored, kw_only=True):
    """What is remembered of a player."""

    version: int = 2
    name: str | None = None
    language: str | None = None
    rules: Rules = Rules()
    bell: bool = True
    auto_pass: bool = True
    show_unseen: bool = False
    level: str = "normal"  # of the bots, in games begun from the home screen
    role_names: str | None = None  # a key of ROLE_NAMES, which overrides the table's
    explained: tuple[str, ...] = ()

    @property
    def known_level(self) -> str:
        return fold(self.level) if fold(self.level) in LEVELS else Preferences().level


def _is_a_misspelling(key: str, known: Sequence[str]) -> bool:
    return bool(difflib.get_close_matches(key, known, cutoff=0.7))


def read_preferences(path: Path) -> tuple[Preferences, list[str]]:
    """The file as people edit it, and its names that mean nothing. It raises `UNREADABLE`."""
    typed = msgspec.json.decode(read_json(path), type=dict[str, Any])
    typed = {fold(key).replace("-", "_"): value for key, value in typed.items()}
    known = Preferences.__struct_fields__
    # Any other name may be a later version's.
    unknown = [key for key in typed if key not in known and _is_a_misspelling(key, known)]
    if isinstance(rules := typed.get("rules"), dict):
        typed["rules"] = {
            fold(key): fold(v) if isinstance(v, str) else v for key, v in rules.items()
        }
        unknown += [key for key in rules if fold(key) not in HOUSE_RULES]
    if isinstance(language := typed.get("language"), str):
        typed["language"] = next(
            (code for code in LANGUAGES if fold(language).startswith(code)), None
        )
        if language.strip() and not typed["language"]:
            unknown.append(language)
    if (
        isinstance(role_names := typed.pop("role_names", None), str)
        and fold(role_names) in ROLE_NAMES
    ):
        typed["role_names"] = fold(role_names)
    elif role_names:
        unknown.append(str(role_names))
    if typed.get("version") == 1:
        typed["version"] = Preferences().version
        # Version 1 wrote the usual word whether or not the player had chosen it.
        if typed.get("role_names") == "pigeon":
            del typed["role_names"]
    if isinstance(name := typed.get("name"), str):
        typed["name"] = clean(name, 64)
    return checked(msgspec.convert(typed, Preferences)), unknown


class Terminal(ABC):
    """One user's terminal. With no `data_dir`, it uses none of this computer's files."""

    # Whether someone types as they go. A script's lines come early, and it expects no question.
    interactive = True
    owns_signals = False
    thinks_ahead = False  # whether a person is there, who may ask for a review
    past: PastMatches | None = None  # without it, a table shows no all-time standings and no par
    reminder = ""  # a few words that the table keeps in view

    def __init__(self, words: Words, data_dir: Path | None, *, plain: bool, ascii: bool) -> None:
        self.words, self.data_dir = words, data_dir
        self.plain, self.ascii = plain, ascii
        self.face = words.face = PLAIN if plain else SCREEN
        self.unread_lines: list[str] = []
        self.warnings: list[str] = []  # those given while no table was there to show them
        self.on_warning: Callable[[str], None] | None = None
        self.on_resize: Callable[[], None] = lambda: None  # for a terminal that no signal tells of
        self._has_failed_to_write = False
        self._known_not_utf8: set[Path] = set()
        self.preferences = Preferences()
        self._preferences_file = data_dir and data_dir / PREFERENCES_FILE
        self.preferences = self._stored_preferences()
        self.follow_last_place("pigeon")

    def _stored_preferences(self) -> Preferences:
        """The file's, or else ours. A file that is not wholly understood is never written over."""
        file, stored = self._preferences_file, self.preferences
        if file is None:
            return stored
        try:
            stored, unknown = read_preferences(file)
            if not unknown:
                return stored
            self.warn(self.words("warn.unknown_settings", file, ", ".join(unknown)))
        except (FileNotFoundError, NotADirectoryError):
            return stored
        except UnicodeError:
            self.warn(self.words("warn.settings_not_utf8", file))
        except UNREADABLE as error:
            self.warn(self.words("warn.bad_settings", file, error))
        self._preferences_file = None
        return stored

    @property
    def types_moves(self) -> bool:
        """Whether a person has to type each card, with no key for a whole move."""
        return self.plain and self.interactive

    @abstractmethod
    def send(self, line: str, *, aside: bool) -> None:
        """Write a line. `aside` is for what a script should not take for a result."""

    @abstractmethod
    async def receive(self) -> str | None:
        """The next line typed, or None at the end of the input."""

    @abstractmethod
    def screen(self) -> AbstractContextManager[object]:
        """A context in which prompt_toolkit reads and draws on this terminal."""

    async def think(self, work: Callable[[], _Result]) -> _Result:
        """Do the work of a hint, a par or a step of a review. It may raise `TooMuchThinking`."""
        return await asyncio.to_thread(work)

    async def think_each(
        self, jobs: Sequence[Callable[[], _Result]]
    ) -> AsyncGenerator[_Result, None]:
        """`think` for each job: their results, in order. Jobs and results must pickle."""
        for job in jobs:
            yield await self.think(job)

    async def think_ahead(self, job: Callable[[], _Result]) -> _Result:
        """Do a job that nobody waits for yet, while `idle_worker` is in use."""
        result, _ = await idle_worker.run(job)
        return result

    def ask_secret(self, prompt: str) -> str | None:
        return None

    def catching_ctrl_c(self, handled: Callable[[], bool]) -> AbstractContextManager[None]:
        """A context that offers Ctrl-C to `handled` before quitting."""
        return nullcontext()

    def write(self, text: str, *, aside: bool = False) -> None:
        self.send(to_ascii(text) if self.ascii else text.replace("\u00a0", " "), aside=aside)

    async def read_line(self) -> str | None:
        return self.unread_lines.pop() if self.unread_lines else await self.receive()

    def warn(self, text: str) -> None:
        text = clean(text, 500)
        if self.on_warning:
            self.on_warning(text)
        else:
            self.warnings.append(text)
            self.write(text, aside=True)

    def cannot_write(self, path: Path, error: OSError) -> None:
        """Warn of the first failure only, as its cause soon stops every other file too."""
        if not self._has_failed_to_write:
            self._has_failed_to_write = True
            self.warn(self.words.cannot_write(path, error))

    def not_utf8(self, path: Path) -> None:
        """Warn once of each file that was saved again in another encoding."""
        if path not in self._known_not_utf8:
            self._known_not_utf8.add(path)
            self.warn(self.words("warn.not_utf8", path))

    def remember(self, **changes: object) -> None:
        before, self.preferences = self.preferences, structs.replace(self.preferences, **changes)
        file = self._preferences_file
        if self.preferences == before or file is None:
            return
        try:
            with locked(file):
                # Read again, as another terminal or an editor may have changed the file since.
                stored = structs.replace(self._stored_preferences(), **changes)
                if self._preferences_file:  # unless it was found damaged just now
                    write_stored(file, stored, self.cannot_write)
        except OSError as error:
            self.cannot_write(file, error)

    def speak(self, language: str) -> None:
        self.words.language = language
        self.remember(language=language)

    def follow_last_place(self, of_the_table: str) -> None:
        """Use the table's word for last place, unless the player has chosen their own."""
        known = of_the_table if of_the_table in ROLE_NAMES else "pigeon"
        self.words.role_names = self.preferences.role_names or known

    @property
    def name(self) -> str:
        return self.preferences.name or "Player"
