"""Finds the bot that a user names: a level, `file.py[:name]` or `cmd:COMMAND`."""

import difflib
import os
from pathlib import Path

from msgspec import Struct

from president.botkit.commands import ProgramCommand, parse_command
from president.botkit.faults import BotLoadError as BotLoadError
from president.bots import LEVELS

_is_file = os.path.isfile  # unlike Path's, it does not raise on a name too long


class BotSpec(Struct, frozen=True):
    """Which bot: `text` is as typed. A Python file has a `path`, and a program a `command`."""

    text: str
    path: Path | None = None
    name: str | None = None
    command: ProgramCommand | None = None
    folder: Path | None = None  # where a Python file runs, if not in the current one

    @property
    def file(self) -> Path | None:
        """The bot's own file, or None for a built-in bot."""
        return self.command.file if self.command else self.path

    @property
    def player_name(self) -> str:
        return self.name or (self.file.stem if self.file else self.text)


def parse_spec(text: str, own_folder: bool = False) -> BotSpec:
    """Check all that can be checked without running the author's code."""
    if text[:4].lower() == "cmd:":
        try:
            return BotSpec(text, command=parse_command(text[4:].strip(), own_folder))
        except ValueError as error:
            raise BotLoadError(f"{text} cannot be run. {error}") from None
    if text.lower() in LEVELS:
        return BotSpec(text.lower())
    # Only a colon right after ".py" starts a name, which leaves drive letters alone.
    file, colon, name = text.rpartition(":")
    if not (colon and file.lower().endswith(".py")):
        file, name = text, ""
    if not file.lower().endswith(".py"):
        close = difflib.get_close_matches(text.lower(), LEVELS, n=1)
        guess = f"{text}.py" if _is_file(f"{text}.py") else next(iter(close), None)
        raise BotLoadError(
            f"There is no bot {text!r}. {f'Did you mean {guess}? ' if guess else ''}"
            f"Name a built-in bot ({', '.join(LEVELS)}), a Python file, as in mybot.py "
            'or mybot.py:name, or a program, as in "cmd:node bot.js".'
        )
    if not _is_file(file):
        raise BotLoadError(f"There is no file {file}", "check its name, and the folder you are in")
    path = Path(file).resolve()
    return BotSpec(text, path, name or None, folder=path.parent if own_folder else None)
