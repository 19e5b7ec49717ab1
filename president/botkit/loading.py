"""Finds the bot that a user names: a level, `file.py[:name]`, a folder or `cmd:COMMAND`."""

import difflib
import os
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct

from president.botkit.bot_folder import file_that_plays, is_archive
from president.botkit.commands import ProgramCommand, parse_command, read_command
from president.botkit.faults import BotLoadError as BotLoadError
from president.botkit.folder_contents import whole_path
from president.botkit.private_copy import Original
from president.bots import LEVELS

# Unlike Path's, these do not raise on a name too long.
_is_file, _is_dir = os.path.isfile, os.path.isdir


class BotSpec(Struct, frozen=True):
    """Which bot: `text` is as typed. A Python file has a `path`, and a program a `command`."""

    text: str
    path: Path | None = None
    name: str | None = None
    command: ProgramCommand | None = None
    folder: Path | None = None  # where a Python file runs, if not in the current one
    typed_file: str = ""  # a Python file, as messages call it
    table_name: str = ""  # if it is not its file's
    original: Original | None = None  # if it runs in a copy

    @property
    def file(self) -> Path | None:
        """The bot's own file, or None for a built-in bot."""
        return self.command.file if self.command else self.path

    @property
    def player_name(self) -> str:
        return self.table_name or self.name or (self.file.stem if self.file else self.text)


def named_folder(text: str) -> Path | None:
    """The folder that is the bot, if `text` names one. A level's name is always the level."""
    return whole_path(text) if text.lower() not in LEVELS and _is_dir(text) else None


def labels_of(texts: Sequence[str]) -> tuple[str, ...]:
    """What results call each bot: a folder by its name, unless another has it too."""
    labels = [_label(text) for text in texts]
    uses = Counter(label for label, _ in set(zip(labels, texts, strict=True)))
    return tuple(
        text if uses[label] > 1 and named_folder(text) else label
        for label, text in zip(labels, texts, strict=True)
    )


def _label(text: str) -> str:
    if folder := named_folder(text):
        return folder.name or text
    return text.lower() if text.lower() in LEVELS else text


def parse_spec(text: str, own_folder: bool = False) -> BotSpec:
    """Check all that can be checked without running the author's code."""
    if text[:4].lower() == "cmd:":
        try:
            return BotSpec(text, command=parse_command(text[4:].strip(), own_folder))
        except ValueError as error:
            raise BotLoadError(f"{text} cannot be run. {error}") from None
    if text.lower() in LEVELS:
        return BotSpec(text.lower())
    if folder := named_folder(text):
        return _spec_of_folder(text, folder)
    # Only a colon right after ".py" starts a name, which leaves drive letters alone.
    file, colon, name = text.rpartition(":")
    if not (colon and file.lower().endswith(".py")):
        file, name = text, ""
    if not file.lower().endswith(".py"):
        raise _no_such_bot(text)
    if not _is_file(file):
        raise BotLoadError(f"There is no file {file}", "check its name, and the folder you are in")
    path = Path(file).resolve()
    folder = path.parent if own_folder else None
    return BotSpec(text, path, name or None, folder=folder, typed_file=file)


def _spec_of_folder(text: str, folder: Path) -> BotSpec:
    file = file_that_plays(folder, text)
    typed_file = str(Path(text, file.relative_to(folder)))
    if file.suffix.lower() == ".py":
        return BotSpec(
            text, file, folder=file.parent, typed_file=typed_file, table_name=folder.name
        )
    try:
        return BotSpec(text, command=read_command(file), table_name=folder.name)
    except ValueError as error:
        raise BotLoadError(f"{typed_file} cannot be run. {error}") from None


def _no_such_bot(text: str) -> BotLoadError:
    if _is_file(text) and is_archive(Path(text)):
        return BotLoadError(f"{text} is an archive", "unpack it, and name its folder")
    close = difflib.get_close_matches(text.lower(), LEVELS, n=1)
    guess = f"{text}.py" if _is_file(f"{text}.py") else next(iter(close), None)
    return BotLoadError(
        f"There is no bot {text!r}. {f'Did you mean {guess}? ' if guess else ''}"
        f"Name a built-in bot ({', '.join(LEVELS)}), a Python file, as in mybot.py "
        'or mybot.py:name, a folder, or a program, as in "cmd:node bot.js".'
    )
