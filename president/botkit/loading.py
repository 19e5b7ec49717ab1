"""From what a user types, a level, `file.py[:name]` or `cmd:COMMAND`, to a bot that can be made."""

import difflib
import inspect
import os
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from pathlib import Path
from random import Random
from types import ModuleType
from typing import Any, get_args

from msgspec import Struct

from president.botkit.commands import Command, parse_command
from president.botkit.faults import Fault, fault_from
from president.botkit.imports import MAIN, ImportScope, own_imports
from president.bots import LEVELS, make_bot
from president.events import Event, MatchEvent

HOOKS: dict[type, str] = {
    kind: f"on_{kind.__struct_config__.tag}" for kind in get_args(Event | MatchEvent)
}
_ON_NAMES = ("on_event", *HOOKS.values())
_HOOK_LIKE = re.compile(r"[oO]n(?:_|(?=[A-Z]))(\w+)")
_is_file = os.path.isfile  # unlike Path's, it does not raise on a name too long


class BotLoadError(Exception):
    """A bot that cannot be loaded. The first line gives the cause and the remedy."""

    bot = 0  # which of those that were loaded together


def load_error(name: str, failure: BotLoadError | Fault, bot: int = 0) -> BotLoadError:
    """For a bot whose loading gave an error, or cost its process."""
    if isinstance(failure, BotLoadError):
        return failure
    remedy = " Mend the code that runs on import." if failure.kind == "crash" else ""
    error = BotLoadError(f"{name} did not load. {failure.message}{remedy}")
    error.bot = bot
    return error


class BotSpec(Struct, frozen=True):
    """Which bot: `text` is as typed. A Python file has a `path`, and a program a `command`."""

    text: str
    path: Path | None = None
    name: str | None = None
    command: Command | None = None
    folder: Path | None = None  # where a Python file runs, if not in the current one

    @property
    def file(self) -> Path | None:
        """None for a built-in bot."""
        return self.command.file if self.command else self.path

    @property
    def player_name(self) -> str:
        return self.name or (self.file.stem if self.file else self.text)


class LoadedBot(Struct, frozen=True):
    """`make` gives one seat's bot, a function or an object with `play`, to be called in `scope`.

    It is told how many copies of the bot have been made for that table already.
    """

    make: Callable[[Random, int], object]
    scope: ImportScope | None = None
    warnings: Sequence[str] = ()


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
        raise BotLoadError(f"There is no file {file}: check its name, and the folder you are in.")
    path = Path(file).resolve()
    return BotSpec(text, path, name or None, folder=path.parent if own_folder else None)


def load_bot(spec: BotSpec) -> LoadedBot:
    """Run the bot's file, once in a process, and find the bot in it. Its scope is left entered."""
    if spec.path is None:
        with own_imports():
            make_bot(spec.text, Random(0))  # for what it imports
        return LoadedBot(lambda rng, _: make_bot(spec.text, rng))
    # As typed, since everyone's file may be called bot.py.
    file = spec.text.removesuffix(f":{spec.name or ''}")
    try:
        module, scope = _run_file(spec.path, spec.folder)
    except BotLoadError as error:
        raise BotLoadError(f"{file} {error}") from None
    scope.enter()
    bot = _find(module, file, spec.name)
    warnings = [f"Warning: in {file}, {warning}" for warning in _unused_hooks(module, bot)]
    if inspect.isclass(bot) and _has_play(bot):
        if not _accepts(bot):
            raise BotLoadError(
                f"{bot.__name__}() in {file} needs arguments, and a bot is made with none: "
                "give them default values."
            )
        return LoadedBot(lambda *_: bot(), scope, warnings)
    named = f"{spec.name or 'play'} in {file}"
    if inspect.isclass(bot) or not (_has_play(bot) or callable(bot)):
        raise BotLoadError(
            f"{named} is not a bot: make it a function play(view), or a class with a method "
            "play(self, view)."
        )
    if not _accepts(getattr(bot, "play", bot), "view"):
        raise BotLoadError(f"{named} must take one argument: write play(view).")
    return LoadedBot(lambda *_: bot, scope, warnings)


@cache
def _run_file(path: Path, folder: Path | None) -> tuple[ModuleType, ImportScope]:
    """Its errors are to follow the file's name."""
    try:
        source = path.read_bytes()
    except OSError as error:
        raise BotLoadError(f"cannot be read ({error.strerror}): check its rights.") from None
    module = ModuleType(MAIN)
    module.__file__ = str(path)
    scope = ImportScope(module, path, folder)
    scope.enter()
    try:
        exec(compile(source, path, "exec"), vars(module))
    except (Exception, SystemExit) as error:
        details = fault_from(error).traceback
        why = "failed while it loaded: mend the error below."
        if isinstance(error, SystemExit):
            guard, details = '`if __name__ == "__main__":`', ""
            why = f"exits while it loads: put its script part under {guard}."
        elif isinstance(error, SyntaxError):
            where = Path(error.filename or path)
            why = f"imports {where.name}, which " * (where != path)
            why += f"is not valid Python: mend line {error.lineno or 1}."
        elif isinstance(error, ModuleNotFoundError):
            remedy = f"install {error.name} for {sys.executable}, or put it beside the bot"
            why = f"failed while it loaded: {remedy}."
        elif isinstance(error, FileNotFoundError) and _is_file(path.parent / str(error.filename)):
            remedy = f"open it as Path(__file__).parent / {str(error.filename)!r}"
            why = f"looks in the current folder for a file that is in its own: {remedy}."
        raise BotLoadError(f"{why}\n{details}".rstrip()) from None
    return module, scope


def _find(module: ModuleType, file: str, name: str | None) -> object:
    names = vars(module)
    if (name or "play") in names:
        return names[name or "play"]
    own = {key: value for key, value in names.items() if getattr(value, "__module__", "") == MAIN}
    classes = [key for key, value in own.items() if inspect.isclass(value) and _has_play(value)]
    if not name and len({own[key] for key in classes}) == 1:
        return own[classes[0]]
    if not name and classes:
        raise BotLoadError(
            f"{file} holds several bots ({', '.join(classes)}): choose one, "
            f"as in {file}:{classes[-1]}."
        )
    found = classes + [key for key, value in own.items() if inspect.isfunction(value)]
    remedy = "define play(view) in it"
    if found:
        remedy += f", or name one of {', '.join(found)}, as in {file}:{found[0]}"
    raise BotLoadError(f"{file} has no bot called {name or 'play'}: {remedy}.")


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
        if callable(value) and (close or getattr(value, "__module__", None) == MAIN):
            found[name] = f"on_{close[0]}" if close else None
    return found
