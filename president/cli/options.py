"""The flags that several commands share, and what they add up to."""

import logging
import math
import os
import sys
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any, TypeVar

import click

from president.client.tickets import SettingsFile, remembered_language
from president.client.ui.terminal import has_full_screen, has_unicode, to_ascii
from president.client.ui.words import LANGUAGES, Words, system_language
from president.command_line import shell_command
from president.protocol.address import Address, parse_address
from president.protocol.text import clean

_Command = TypeVar("_Command", bound=Callable[..., Any])


def _data_dir(typed: Path | str | None) -> Path:
    typed = typed or os.environ.get("PRESIDENT_DATA_DIR")
    if typed:
        return Path(os.path.expanduser(typed))  # noqa: PTH111 - Path's raises on an unknown user
    import platformdirs

    return platformdirs.user_data_path("president-lan", appauthor=False)


def _early_language() -> str:
    """Flags are described, and found wrong, before they are parsed."""
    typed = [part for argument in sys.argv for part in argument.split("=", 1)]
    following = dict(pairwise(typed))
    named = following.get("--lang", "").lower()
    named = named or remembered_language(_data_dir(following.get("--data-dir"))) or ""
    return named if named in LANGUAGES else system_language()


EARLY = Words(_early_language())


def flag(name: str, *declarations: str, **settings: Any) -> Callable[[_Command], _Command]:
    return click.option(f"--{name}", *declarations, help=EARLY(f"flag.{name}"), **settings)


def flags(*options: Callable[[Any], Any]) -> Callable[[_Command], _Command]:
    def add(command: _Command) -> _Command:
        for option in reversed(options):
            command = option(command)
        return command

    return add


def number(name: str, low: int, high: int, metavar: str = "N", **settings: Any) -> Any:
    """A whole number, or for SECONDS any number, with a decimal comma if need be."""

    def parse(ctx: click.Context, param: click.Parameter, text: str | None) -> float | None:
        if text is None:
            return None
        try:
            value = float(text.replace(",", ".")) if metavar == "SECONDS" else int(text)
        except ValueError:
            value = math.nan
        if not low <= value <= high:
            raise BadFlag(EARLY("cli.bad_number", flag=name, text=text, low=low, high=high))
        return value

    return flag(name, metavar=metavar, callback=parse, **settings)


data_flags = flags(
    flag("data-dir", metavar="DIR", type=click.Path(path_type=Path)),
    flag("lang", type=click.Choice(LANGUAGES, case_sensitive=False)),
)
face_flags = flags(flag("plain", is_flag=True), flag("ascii", is_flag=True), data_flags)
player_flags = flags(flag("name"), face_flags)
no_announce = flag("no-announce", is_flag=True)


class Problem(click.ClickException):
    """Ends the command with one sentence that says what to do."""

    def show(self, file: Any = None) -> None:
        text = clean(self.message, 2000)
        click.echo(text if has_unicode() else to_ascii(text), err=True)


class BadFlag(Problem):
    exit_code = 2


def command_line(start: list[str], given: dict[str, Any]) -> str:
    """The command to type to come back, with those of the given flags that say where."""
    words = list(start)
    for name in ("bind", "port", "data_dir"):
        if given.get(name):
            words += [f"--{name.replace('_', '-')}", str(given[name])]
    return shell_command(words + ["--no-announce"] * bool(given.get("no_announce")))


def typed_address(text: str, words: Words) -> Address:
    try:
        return parse_address(text)
    except ValueError:
        raise BadFlag(words("cli.bad_address", text=text)) from None


class _Warnings(logging.Handler):
    """Shows the server's and the files' warnings in the player's language."""

    def __init__(self, player: "Player") -> None:
        super().__init__(logging.WARNING)
        self._player = player

    def emit(self, record: logging.LogRecord) -> None:
        words, text = self._player.words, record.getMessage()
        if words.language != "en" and (code := getattr(record, "code", None)):
            text = words(f"warn.{code}", *(record.args or ()))
        if record.exc_info:
            text += f" ({record.exc_info[1]!r})"
        self._player.warn(clean(text, 500))


@dataclass
class Player:
    """The person at this terminal: their files, their language and their kind of screen."""

    data_dir: Path
    words: Words
    plain: bool
    ascii: bool
    typed_name: str | None

    def __post_init__(self) -> None:
        self.warnings: list[str] = []
        self.on_warning: Callable[[str], None] | None = None
        # asyncio's and zeroconf's records come here too: stderr would tear the screen.
        logging.getLogger().handlers = [_Warnings(self)]
        logging.getLogger("zeroconf").setLevel(logging.CRITICAL)
        self.settings = SettingsFile(self.data_dir)

    @classmethod
    def from_flags(cls, given: dict[str, Any], *, remember: bool = True) -> "Player":
        name, language = clean(given.get("name") or "", 64) or None, given.get("lang")
        player = cls(
            _data_dir(given.get("data_dir")),
            Words(language or EARLY.language),
            plain=bool(given.get("plain")) or not has_full_screen(),
            ascii=bool(given.get("ascii")) or not has_unicode(),
            typed_name=name,
        )
        saved = player.settings.values
        if remember:
            player.settings.change(name=name or saved.name, language=language or saved.language)
        return player

    @property
    def name(self) -> str:
        return self.typed_name or self.settings.name

    def write(self, text: str, *, err: bool = False) -> None:
        click.echo(to_ascii(text) if self.ascii else text.replace("\u00a0", " "), err=err)

    def warn(self, text: str) -> None:
        if self.on_warning:
            self.on_warning(text)
        else:
            self.warnings.append(text)
            self.write(text, err=True)
