"""Runs a bot's file as `python bot.py` would, in the bot's own process, and finds the bot in it."""

import difflib
import inspect
import pkgutil
import re
import sys
import traceback
from collections.abc import Callable, Iterator
from importlib.machinery import FrozenImporter
from importlib.util import decode_source
from pathlib import Path
from types import ModuleType
from typing import Any

from president.botkit.calls import HOOKS
from president.botkit.faults import BotLoadError, fault_from

# What multiprocessing calls a script that it runs without its `if __name__ == "__main__"` part.
_MAIN = "__mp_main__"
# No neighbour takes the place of these: Python needs them, or we do to run a bot or tell a fault.
_RESERVED = {"ast", "asyncio", "collections", "encodings", "president", "random", "tokenize"}
_ON_NAMES = ("on_event", *HOOKS.values())
_HOOK_LIKE = re.compile(r"[oO]n(?:_|(?=[A-Z]))(\w+)")


def load_file(file: str, path: Path, name: str | None) -> tuple[Callable[[], object], list[str]]:
    """What makes the bot, a function or an object with `play`, and the warnings.

    Messages call it `file`, as it was typed, since everyone's may be named bot.py.
    """
    try:
        source = path.read_bytes()
    except OSError as error:
        raise BotLoadError(
            f"{file} cannot be read ({error.strerror})", "check its rights"
        ) from None
    if b"async def" in source:  # before a neighbour can hide a part of it
        import asyncio  # noqa: F401
    module = _become_script(path)
    try:
        exec(compile(source, path, "exec"), vars(module))
    except (Exception, SystemExit) as error:
        cause, remedy = _why_it_failed(error, path)
        raise BotLoadError(f"{file} {cause}", remedy, fault_from(error).traceback) from None
    bot = _find(module, file, name)
    warnings = [f"Warning: in {file}, {warning}" for warning in _unused_hooks(module, bot)]
    if not name and bot is vars(module).get("play") and not re.search(rb"\bplay\b", source):
        warnings.append(
            f"Warning: {file} has no play of its own, so the one that it imports plays."
        )
    if inspect.isclass(bot) and _has_play(bot):
        if not _accepts(bot):
            raise BotLoadError(
                f"{bot.__name__}() in {file} needs arguments, and a bot is made with none",
                "give them default values",
            )
        return bot, warnings
    named = f"{name or 'play'} in {file}"
    if inspect.isclass(bot) or not (_has_play(bot) or callable(bot)):
        raise BotLoadError(
            f"{named} is not a bot",
            "make it a function play(view), or a class with a method play(self, view)",
        )
    if not _accepts(getattr(bot, "play", bot), "view"):
        raise BotLoadError(f"{named} must take one argument", "write play(view)")
    return lambda: bot, warnings


def _become_script(path: Path) -> ModuleType:
    """Give the file the `__main__`, `sys.argv` and `sys.path` that Python would."""
    module = sys.modules["__main__"] = sys.modules[_MAIN] = ModuleType(_MAIN)
    module.__file__ = str(path)
    sys.argv = [str(path)]
    sys.path.insert(0, str(path.parent))
    # What we happen to have imported must not hide a neighbour, nor the file hide a library.
    neighbours = {found.name for found in pkgutil.iter_modules([str(path.parent)])}
    neighbours -= {*_RESERVED, *sys.builtin_module_names, "__main__", path.stem}
    for name in list(sys.modules):
        package = name.partition(".")[0]
        if package in neighbours and not FrozenImporter.find_spec(package):
            del sys.modules[name]
    return module


def _why_it_failed(error: BaseException, path: Path) -> tuple[str, str]:
    """The cause, to follow the file's name, and the remedy."""
    reads_input = isinstance(error, EOFError) and "reading a line" in str(error)
    if reads_input or isinstance(error, SystemExit):
        does = "asks for input" if reads_input else "exits"
        return f"{does} while it loads", 'put its script part under `if __name__ == "__main__":`'
    unreadable, save_again = "is in an encoding that Python cannot read", "save it as UTF-8"
    if isinstance(error, SyntaxError | ValueError) and "cannot contain null bytes" in str(error):
        # They are a sign of UTF-16, and Python does not say which file has them.
        cause = unreadable if _is_misencoded(path) else f"imports a file that {unreadable}"
        return cause, save_again
    if isinstance(error, SyntaxError):
        where = Path(error.filename or path)
        subject = "" if where == path else f"imports {where.name}, which "
        if _is_misencoded(where):
            return subject + unreadable, save_again
        return f"{subject}is not valid Python", f"mend line {error.lineno or 1}"
    if isinstance(error, ModuleNotFoundError):
        remedy = f"install {error.name} for {sys.executable}, or put it beside the bot"
        return "failed while it loaded", remedy
    if isinstance(error, FileNotFoundError) and (path.parent / str(error.filename)).is_file():
        remedy = f"open it as Path(__file__).parent / {str(error.filename)!r}"
        return "looks in the current folder for a file that is in its own", remedy
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if Path(frame.filename).is_relative_to(path.parent)]
    line = f"line {own[-1].lineno} of {Path(own[-1].filename).name}" if own else "its code"
    return "failed while it loaded", f"mend {line}"


def _is_misencoded(path: Path) -> bool:
    try:
        return "\0" in decode_source(path.read_bytes())
    except (SyntaxError, UnicodeError):
        return True
    except OSError:
        return False


def _find(module: ModuleType, file: str, name: str | None) -> object:
    names = vars(module)
    own = {key: value for key, value in names.items() if _is_own(value)}
    classes = [key for key, value in own.items() if inspect.isclass(value) and _has_play(value)]
    if not name and "play" in names and (rivals := _rivals(names["play"], own, classes)):
        raise BotLoadError(
            f"{file} has both a play and a class that plays ({', '.join(rivals)})",
            f"end it with the line `play = {rivals[-1]}`, or name one, as in {file}:{rivals[-1]} "
            f"or {file}:play",
        )
    if (name or "play") in names:
        return names[name or "play"]
    if not name and len({own[key] for key in classes}) == 1:
        return own[classes[0]]
    if not name and classes:
        raise BotLoadError(
            f"{file} holds several bots ({', '.join(classes)})",
            f"choose one, as in {file}:{classes[-1]}",
        )
    found = classes + [key for key, value in own.items() if inspect.isfunction(value)]
    remedy = "define play(view) in it"
    if found:
        remedy += f", or name one of {', '.join(found)}, as in {file}:{found[0]}"
    raise BotLoadError(f"{file} has no bot called {name or 'play'}", remedy)


def _is_own(value: object) -> bool:
    return getattr(value, "__module__", "") == _MAIN


def _rivals(play: object, own: dict[str, Any], classes: list[str]) -> list[str]:
    """The file's classes that could be meant rather than `play`. None if that is one of them."""
    holder = play.__self__ if inspect.ismethod(play) else play
    if any(own[key] in (holder, type(holder)) for key in classes):
        return []
    if not _is_own(play):  # it may have come with `from template import *`
        return classes
    return [key for key in classes if _accepts(own[key]) and _plays_views(own[key])]


def _plays_views(kind: Any) -> bool:
    """Whether its `play` takes one argument: a helper's may take a seat and cards."""
    takes_self = inspect.isfunction(inspect.getattr_static(kind, "play"))
    return _accepts(kind.play, *(["self"] if takes_self else []), "view")


def _has_play(bot: object) -> bool:
    return callable(getattr(bot, "play", None))


def _accepts(function: Any, *arguments: object) -> bool:
    try:
        inspect.signature(function).bind(*arguments)
    except TypeError:
        return False
    except ValueError:  # compiled code may have no signature to read
        return True
    return True


def _unused_hooks(module: ModuleType, bot: object) -> Iterator[str]:
    """What looks like a hook but would never be called. It may be a helper, so we only warn."""
    methods = _hook_like(bot.__self__ if inspect.ismethod(bot) else bot)
    for name, guess in (_hook_like(module) | methods).items():
        if hasattr(bot, "play") and name in methods:
            if name not in _ON_NAMES:
                advice = f"Did you mean {guess}?" if guess else f"Hooks are {', '.join(_ON_NAMES)}."
                yield f"{name} is not a hook, so no event calls it. {advice}"
        elif guess:
            yield (
                f"no event calls {name}, as hooks belong to a class. "
                f"Did you mean a class with the methods play and {guess} as the bot?"
            )


def _hook_like(holder: object) -> dict[str, str | None]:
    """Each such function of `holder`, with the hook that is nearest in name."""
    stems = [name.removeprefix("on_") for name in _ON_NAMES]
    found = {}
    for name in dir(holder):
        if not (match := _HOOK_LIKE.fullmatch(name)):
            continue
        value = inspect.getattr_static(holder, name, None)  # a property must not run
        close = difflib.get_close_matches(match[1].lower(), stems, n=1, cutoff=0.7)
        # A library's base class may have many on_ methods of its own.
        if callable(value) and (close or getattr(value, "__module__", None) == _MAIN):
            found[name] = f"on_{close[0]}" if close else None
    return found
