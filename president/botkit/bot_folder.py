"""Finds what plays in a folder: its `command.txt`, or its only Python file that holds a bot.

The files are read and never run, as most of them are no bot, and any may write or wait for input.
"""

import ast
import re
import warnings
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from president.botkit.faults import BotLoadError
from president.botkit.folder_contents import contents_within_limits

_COMMAND_FILES = ("command.txt", "command.txt.txt")  # Windows hides the ending that it adds
_LONGEST_TO_PARSE = 2**20
_MOST_LISTED = 5
_DEFINES_PLAY = re.compile(rb"\bdef\s+play\b")
_MENTIONS_PLAY = re.compile(rb"\bplay\b")
_FUNCTION = ast.FunctionDef | ast.AsyncFunctionDef


def file_that_plays(folder: Path, typed: str) -> Path:
    """Its command file or its Python file, or `BotLoadError`, which calls the folder `typed`."""
    try:
        beside = sorted(path for path in folder.iterdir() if path.is_file())
    except OSError as error:
        raise BotLoadError(
            f"{typed} cannot be read ({error.strerror})", "check its rights"
        ) from None
    if commands := _command_files(beside):
        return commands[0]
    found = (item.path for item in contents_within_limits(folder) if item.kind == "file")
    files = [path for path in found if not _is_hidden(path.relative_to(folder))]
    files.sort(key=lambda path: (len(path.parts), len(path.name), path))
    sources = _python_sources(files)
    # Failing a true bot, take what is nearest to one: loading it tells what is wrong with it.
    choices = (
        _holding_bots(sources)
        or _command_files(files)
        or [path for path, source in sources.items() if _MENTIONS_PLAY.search(source)]
        or (list(sources) if len(sources) == 1 else [])
    )
    if len(choices) == 1:
        return choices[0]
    if choices:
        raise BotLoadError(
            f"{typed} holds several bots ({_listed(choices, folder)})",
            f"keep one, or name it, as in {Path(typed, choices[0].relative_to(folder))}",
        )
    if not files:
        raise BotLoadError(f"{typed} has no file in it", "put the bot there")
    if archives := [path for path in files if is_archive(path)]:
        raise BotLoadError(f"{typed} holds no bot", f"unpack {archives[0].name} there")
    raise BotLoadError(
        f"{typed} holds no bot, only {_listed(files, folder)}",
        "define play(view) in a .py file, or write the command that starts it in command.txt",
    )


def is_archive(path: Path) -> bool:
    return path.suffix.lower() in (".zip", ".rar", ".7z", ".tar", ".gz", ".tgz")


def _command_files(files: Sequence[Path]) -> list[Path]:
    return [path for path in files if path.name.lower() in _COMMAND_FILES]


def _is_hidden(path: Path) -> bool:
    return any(part.startswith(".") for part in path.parts)


def _listed(files: Sequence[Path], folder: Path) -> str:
    names = ", ".join(str(path.relative_to(folder)) for path in files[:_MOST_LISTED])
    more = len(files) - _MOST_LISTED
    return f"{names} and {more:,} more" if more > 0 else names


def _python_sources(files: Sequence[Path]) -> dict[Path, bytes]:
    """By file. Of twins in one folder, as are `bot.py` and `bot (1).py`, only the first."""
    first_with: dict[tuple[Path, bytes], Path] = {}
    for path in files:
        if path.suffix.lower() == ".py":
            source = b""
            with suppress(OSError):
                source = path.read_bytes()
            first_with.setdefault((path.parent, source), path)
    return {path: source for (_, source), path in first_with.items()}


def _holding_bots(sources: dict[Path, bytes]) -> list[Path]:
    modules = {name for path in sources for name in (path.stem, path.parent.name)}
    parsed = {path: _statements(source) for path, source in sources.items()}
    classes = _playing_classes([node for nodes in parsed.values() for node in nodes or ()])

    def holds_a_bot(path: Path) -> bool:
        if (nodes := parsed[path]) is None:  # a broken bot must not yield to an older one
            return bool(_DEFINES_PLAY.search(sources[path].replace(b"\0", b"")))
        return any(node in classes or _binds_play(node, modules) for node in nodes)

    return list(filter(holds_a_bot, sources))


def _statements(source: bytes) -> list[ast.stmt] | None:
    """Those that run on import, or None if the file cannot be parsed."""
    if len(source) > _LONGEST_TO_PARSE:
        return None
    try:
        with warnings.catch_warnings(action="ignore"):
            return list(_run_on_import(ast.parse(source).body))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def _run_on_import(body: list[ast.stmt]) -> Iterator[ast.stmt]:
    for node in body:
        yield node
        is_script_part = isinstance(node, ast.If) and "__main__" in ast.unparse(node.test)
        if isinstance(node, ast.If | ast.Try) and not is_script_part:
            yield from _run_on_import(node.body + node.orelse)


def _binds_play(
    node: ast.stmt, neighbours: Collection[str] = (), *, in_class: bool = False
) -> bool:
    """Whether it makes a `play` that could take a view. Importing a neighbour's makes none."""
    match node:
        case ast.FunctionDef(name="play") | ast.AsyncFunctionDef(name="play"):
            return _takes_a_view(node, in_class)
        case ast.Assign(targets=[ast.Name(id="play")]) | ast.AnnAssign(target=ast.Name(id="play")):
            return True
        case ast.ImportFrom(module=module, names=names):
            is_neighbour = (module or "").rpartition(".")[2] in neighbours
            return any(
                (alias.asname or alias.name) == "play" and not (is_neighbour and not alias.asname)
                for alias in names
            )
    return False


def _takes_a_view(function: _FUNCTION, in_class: bool) -> bool:
    is_static = "staticmethod" in map(ast.unparse, function.decorator_list)
    given, arguments = 2 if in_class and not is_static else 1, function.args
    most = len(arguments.posonlyargs + arguments.args)
    return most - len(arguments.defaults) <= given and (given <= most or bool(arguments.vararg))


def _playing_classes(nodes: Sequence[ast.stmt]) -> set[ast.ClassDef]:
    """Those that have a `play`, their own or a parent's, and are made with no argument."""
    classes = [node for node in nodes if isinstance(node, ast.ClassDef)]
    playing = {each for each in classes if any(_binds_play(n, in_class=True) for n in each.body)}
    while True:
        names = {each.name for each in playing}
        heirs = {each for each in classes if names & _parents(each)}
        if heirs <= playing:
            return {each for each in playing if not _is_a_helper(each)}
        playing |= heirs


def _parents(node: ast.ClassDef) -> set[str]:
    return {ast.unparse(base).rpartition(".")[2] for base in node.bases}


def _is_a_helper(node: ast.ClassDef) -> bool:
    """Whether it needs arguments and plays something else than a view, as a search's node does."""
    methods = {each.name: each.args for each in node.body if isinstance(each, _FUNCTION)}
    if "__init__" not in methods or "play" not in methods:
        return False
    needs_arguments = len(methods["__init__"].args) - len(methods["__init__"].defaults) > 1
    return needs_arguments and "view" not in ast.unparse(methods["play"]).lower()
