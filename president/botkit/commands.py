"""Turns the text after `cmd:` into the words that start a program. No shell is involved."""

import os
import re
import shlex
import shutil
import sys
from pathlib import Path

from msgspec import Struct

_RUNNABLE = re.compile(r"\.(exe|com|bat|cmd)$", re.IGNORECASE)


class ProgramCommand(Struct, frozen=True):
    """A program's whole path and its arguments, where it runs, and the bot's own file."""

    words: tuple[str, ...]
    folder: Path
    file: Path


def split_words(text: str, windows: bool = sys.platform == "win32") -> list[str]:
    """Split it as a shell would. On Windows, a backslash and an apostrophe are plain."""
    reader = shlex.shlex(text, posix=True)
    reader.whitespace_split, reader.commenters = True, ""
    if windows:
        reader.escape, reader.quotes = "", '"'
    try:
        return list(reader)
    except ValueError as error:
        raise ValueError(f"{error}: check its quotes and backslashes.") from None


def parse_command(text: str, own_folder: bool) -> ProgramCommand:
    """The command, run with `own_folder` beside the bot's file. ValueError gives the remedy."""
    words = [text] if os.path.isfile(text) else split_words(text)  # noqa: PTH113 - never raises
    if not words:
        raise ValueError('Put a command after it, as in "cmd:node bot.js".')
    typed, *arguments = (_with_home(word) for word in words)
    program = _find_program(typed)
    paths = {word: Path(word).absolute() for word in arguments if os.path.exists(word)}  # noqa: PTH110
    # The bot is `ana/bot.js` in `node ana/bot.js`, and has no file in `.venv/bin/python -m ana`.
    is_a_tool = arguments and any(
        Path(place, program.name).exists() for place in os.get_exec_path()
    )
    own = next(iter(paths.values()), None if is_a_tool else program)
    folder = Path.cwd()
    if own_folder and own:
        folder = own if own.is_dir() else own.parent
        arguments = [str(paths.get(word, word)) for word in arguments]
    return ProgramCommand((str(program), *arguments), folder, own or program)


def _with_home(word: str) -> str:
    return os.path.expanduser(word) if word[:2] in ("~/", "~\\") else word  # noqa: PTH111


def _find_program(typed: str) -> Path:
    # Before Python 3.12, Windows adds no ".exe" to a name that has a folder.
    names = (typed, f"{typed}.exe") if sys.platform == "win32" else (typed,)
    for name in names:
        # Windows also finds scripts, which only its shell can start.
        if (found := shutil.which(name)) and (sys.platform != "win32" or _RUNNABLE.search(found)):
            return Path(found).absolute()  # not resolved: a link may be what picks a venv
    if not os.path.isfile(typed):  # noqa: PTH113
        raise ValueError(f"There is no program {typed}: check its name, or install or compile it.")
    if sys.platform != "win32" and shutil.which(here := f"./{typed}"):
        raise ValueError(f"A program in this folder needs its path: write {here}.")
    raise ValueError(
        f"{typed} is not a program: make it executable, or name what runs it, as in "
        '"cmd:node bot.js".'
    )
