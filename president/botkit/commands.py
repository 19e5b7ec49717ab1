"""Turns the text after `cmd:`, or a `command.txt`, into the words that start a program.

No shell is involved.
"""

import os
import re
import shlex
import shutil
import sys
from contextlib import suppress
from itertools import pairwise
from pathlib import Path

from msgspec import Struct

from president.botkit.folder_contents import whole_path
from president.storage.whole_writes import decode_text

_RUNNABLE = re.compile(r"\.(exe|com|bat|cmd)$", re.IGNORECASE)
_SHELL_SIGNS = re.compile(r"&&?|\|\|?|;|\d?[<>].*")
_PYTHONS = ("python", "python3", "py")
_LONGEST_COMMAND_FILE = 2**16
_EXAMPLE = "as in node bot.js"

# Unlike Path's, these do not raise on a name too long.
_is_file, _is_dir, _exists = os.path.isfile, os.path.isdir, os.path.exists


class ProgramCommand(Struct, frozen=True):
    """A program's whole path and its arguments, where it runs, and the bot's own file.

    `may_need` are the folders that its bare words would name where it was typed.
    """

    words: tuple[str, ...]
    folder: Path
    file: Path
    may_need: tuple[Path, ...] = ()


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
    words = [text] if _is_file(text) else split_words(text)
    if not words:
        raise ValueError('Put a command after it, as in "cmd:node bot.js".')
    typed, *arguments = map(_with_home, words)
    program = _find_program(typed)
    is_a_tool = any(_exists(Path(place, program.name)) for place in os.get_exec_path())
    file = next((Path(word).absolute() for word in arguments if _exists(word)), program)
    folder = Path.cwd()
    paths = _paths_among(arguments, is_a_tool)
    if own_folder and (paths or not is_a_tool):
        own = whole_path(arguments[paths[0]] if paths else program)
        folder = own if own.is_dir() else own.parent
        for index in paths:  # they were typed from here, and it runs there
            arguments[index] = str(whole_path(arguments[index]))
    bare = (word for word in dict.fromkeys(arguments) if word and Path(word).name == word)
    may_need = [whole_path(word) for word in bare if _is_dir(word) and not _exists(folder / word)]
    return ProgramCommand((str(program), *arguments), folder, file, tuple(may_need))


def _paths_among(arguments: list[str], is_a_tool: bool) -> list[int]:
    """The places of those that are paths. Any bare word could be a folder's name by chance.

    So it is a path only as the first that a tool gets, as in `java -cp ana Bot`, and never as the
    module of `python -m ana`.
    """
    paths: list[int] = []
    may_be_bare = is_a_tool
    for index, (before, word) in enumerate(pairwise(["", *arguments])):
        is_bare = Path(word).name == word != ".." and not _is_file(word)
        if before == "-m" and may_be_bare:
            return []  # Python looks for it in the current folder, so it must run there
        if _exists(word) and (may_be_bare or not is_bare):
            paths.append(index)
            may_be_bare = False
    return paths


def read_command(file: Path) -> ProgramCommand:
    """The command in this file, run in its folder. ValueError gives the remedy."""
    line, folder = _only_line(file), file.parent
    typed, *arguments = map(_with_home, _words_in(line, folder))
    if sign := next(filter(_SHELL_SIGNS.fullmatch, arguments), None):
        raise ValueError(
            f"No shell reads it, so {sign} does nothing: compile first, and keep only the command "
            "that starts the bot."
        )
    if typed in _PYTHONS and not shutil.which(typed):  # each system has its own name for it
        typed = sys.executable
    is_installed = Path(typed).name == typed and shutil.which(typed)
    is_its_own = _is_file(folder / typed) and (
        not is_installed or os.access(folder / typed, os.X_OK)
    )
    if is_its_own or Path(typed).name != typed or _is_file(folder / f"{typed}.exe"):
        program = _find_program(typed, folder)
    else:
        program = _find_program(typed)
    return ProgramCommand((str(program), *arguments), folder, file)


def _only_line(file: Path) -> str:
    try:
        with file.open("rb") as opened:
            data = opened.read(_LONGEST_COMMAND_FILE + 1)
        if len(data) > _LONGEST_COMMAND_FILE:
            raise ValueError(f"It is over 64 KiB: keep only the command, {_EXAMPLE}.")
        if "\0" in (text := decode_text(data)):  # a sign of UTF-16
            raise UnicodeError
    except OSError as error:
        raise ValueError(f"It cannot be read ({error.strerror}): check its rights.") from None
    except UnicodeError:
        raise ValueError("It is not UTF-8 text: save it as UTF-8.") from None
    if text.startswith("{\\rtf"):
        raise ValueError("It is rich text: save it as plain text.")
    lines = [line for line in map(str.strip, text.splitlines()) if line and line[0] != "#"]
    if len(lines) > 1:
        raise ValueError(f"It has {len(lines)} lines: keep only the one that starts the bot.")
    if not (line := "".join(lines).removeprefix("cmd:").strip()):
        raise ValueError(f"It is empty: write the command that starts the bot, {_EXAMPLE}.")
    return line


def _words_in(line: str, folder: Path) -> list[str]:
    """The words of a line that may have been written on another system, or in a word processor."""
    if _is_file(folder / line):
        return [line]
    line = line.translate(str.maketrans("\u00a0\u202f“”", '  ""'))
    as_on_windows = split_words(line, windows=True)
    if sys.platform == "win32":
        return as_on_windows
    slashed = [word.replace("\\", "/") for word in as_on_windows]
    if not any(
        "\\" in word and _exists(folder / word.replace("\\", "/")) for word in as_on_windows
    ):
        with suppress(ValueError):  # a lone apostrophe is part of a name
            return split_words(line)
    return slashed


def _with_home(word: str) -> str:
    return os.path.expanduser(word) if word[:2] in ("~/", "~\\") else word  # noqa: PTH111


def _find_program(typed: str, folder: Path | None = None) -> Path:
    """The program, which is looked for in `folder` if there is one, or else as a shell would."""
    wanted = str(folder / typed) if folder else typed
    # Before Python 3.12, Windows adds no ".exe" to a name that has a folder.
    names = (wanted, f"{wanted}.exe") if sys.platform == "win32" else (wanted,)
    for name in names:
        # Windows also finds scripts, which only its shell can start.
        if (found := shutil.which(name)) and (sys.platform != "win32" or _RUNNABLE.search(found)):
            return Path(found).absolute()  # not resolved: a link may be what picks a venv
    if (
        _is_file(wanted if _RUNNABLE.search(wanted) else f"{wanted}.exe")
        and sys.platform != "win32"
    ):
        raise ValueError(f"{typed} is made for Windows: compile it for this computer.")
    if not _is_file(wanted):
        raise ValueError(f"There is no program {typed}: check its name, or install or compile it.")
    if sys.platform != "win32" and shutil.which(here := f"./{wanted}"):
        raise ValueError(f"A program in this folder needs its path: write {here}.")
    example = "node bot.js" if folder else '"cmd:node bot.js"'
    raise ValueError(
        f"{typed} is not a program: make it executable, or name what runs it, as in {example}."
    )
