"""From what a user types, a built-in level or `file.py[:name]`, to a maker of bots."""

import difflib
import importlib.util
import inspect
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from random import Random
from types import ModuleType

from president.botkit.faults import fault_from
from president.bots import LEVELS, make_bot

# Gives the bot of one seat for one match: a function of the view, or an object with `play`.
BotMaker = Callable[[Random], object]

_modules: dict[Path, ModuleType] = {}


class BotLoadError(Exception):
    """A bot that cannot be loaded. The message gives the cause and the remedy."""


@dataclass(frozen=True)
class BotSpec:
    """`text` as it was typed. A built-in bot has no `path`."""

    text: str
    path: Path | None = None
    name: str | None = None


def parse_spec(text: str) -> BotSpec:
    """Check all that can be checked without running the author's code."""
    if text.lower() in LEVELS:
        return BotSpec(text.lower())
    # Only a colon right after ".py" starts a name, which leaves drive letters alone.
    file, colon, name = text.rpartition(":")
    if not (colon and file.lower().endswith(".py")):
        file, name = text, ""
    if not file.lower().endswith(".py"):
        close = difflib.get_close_matches(text.lower(), LEVELS, n=1)
        guess = f"{text}.py" if _is_file(Path(f"{text}.py")) else next(iter(close), None)
        raise BotLoadError(
            f"There is no bot {text!r}. {f'Did you mean {guess}? ' if guess else ''}"
            f"Name a built-in bot ({', '.join(LEVELS)}) or a Python file, as in mybot.py "
            "or mybot.py:name."
        )
    if not _is_file(Path(file)):
        raise BotLoadError(f"There is no file {file}: check its name, and the folder you are in.")
    return BotSpec(text, Path(file).resolve(), name or None)


def _is_file(path: Path) -> bool:
    try:
        return path.is_file()
    except OSError:  # a name too long, or a folder that may not be read
        return False


def load_bot(spec: BotSpec) -> BotMaker:
    """Run the bot's file, once in a process, and find the bot in it."""
    if spec.path is None:
        return partial(make_bot, spec.text)
    _, bot = find_bot(spec)
    if inspect.isclass(bot) and _has_play(bot):
        if not _accepts(bot):
            raise BotLoadError(
                f"{bot.__name__}() in {spec.path.name} needs arguments, and a bot is made with "
                "none: give them default values."
            )
        return lambda _: bot()
    if inspect.isclass(bot) or not (_has_play(bot) or callable(bot)):
        raise BotLoadError(
            f"{spec.name or 'play'} in {spec.path.name} is not a bot: make it a function "
            "play(view), or a class with a method play(self, view)."
        )
    if not _accepts(getattr(bot, "play", bot), "view"):
        raise BotLoadError(
            f"{spec.name or 'play'} in {spec.path.name} must take one argument: write play(view)."
        )
    return lambda _: bot


def find_bot(spec: BotSpec) -> tuple[ModuleType, object]:
    """A bot file's module, and what `spec` names in it."""
    assert spec.path
    if spec.path not in _modules:
        _modules[spec.path] = _import(spec.path)
    return _modules[spec.path], _find(_modules[spec.path], spec.path.name, spec.name)


def _import(path: Path) -> ModuleType:
    _put_first(path.parent)
    # Under a name of its own, a bot called random.py hides nothing, and two bot.py can meet.
    name = f"president_bot_{len(_modules)}"
    spec = importlib.util.spec_from_loader(name, loader=None, origin=str(path))
    assert spec is not None
    module = importlib.util.module_from_spec(spec)
    module.__file__ = str(path)
    try:
        source = path.read_bytes()
    except OSError as error:
        raise BotLoadError(f"{path} cannot be read ({error.strerror}): check its rights.") from None
    sys.modules[name] = module  # dataclasses and pickle look a class's module up there
    try:
        # Not from cached bytecode, which misses an edit made within the same second.
        exec(compile(source, path, "exec"), vars(module))
    except SyntaxError as error:
        where = Path(error.filename or path).name
        raise BotLoadError(
            f"{where} is not valid Python: mend line {error.lineno or 1}.\n"
            f"{fault_from(error).traceback}".rstrip()
        ) from None
    except SystemExit:
        raise BotLoadError(
            f"{path.name} exits while it loads: put its script part under "
            '`if __name__ == "__main__":`.'
        ) from None
    except Exception as error:
        remedy = "mend the error below"
        if isinstance(error, ModuleNotFoundError):
            remedy = f"install {error.name} for {sys.executable}, or put it beside the bot"
        raise BotLoadError(
            f"{path.name} failed while it loaded: {remedy}.\n{fault_from(error).traceback}".rstrip()
        ) from None
    return module


def _put_first(folder: Path) -> None:
    """Let a bot import its neighbours, even if another bot's neighbours have the same names."""
    sys.path.insert(0, str(folder))
    importlib.invalidate_caches()
    others = {path.parent for path in _modules} - {folder}
    if not others:
        return
    for name, module in list(sys.modules.items()):
        top = name.partition(".")[0]
        file = Path(getattr(module, "__file__", None) or "")
        if any(
            file == other / f"{top}.py" or file.is_relative_to(other / top) for other in others
        ) and ((folder / f"{top}.py").exists() or (folder / top).is_dir()):
            del sys.modules[name]


def _find(module: ModuleType, file: str, name: str | None) -> object:
    names = vars(module)
    if (name or "play") in names:
        return names[name or "play"]
    own = {
        key: value
        for key, value in names.items()
        if getattr(value, "__module__", None) == module.__name__
    }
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


def _accepts(function: object, *arguments: object) -> bool:
    assert callable(function)
    try:
        inspect.signature(function).bind(*arguments)
    except TypeError:
        return False
    except ValueError:  # compiled code may have no signature to read
        return True
    return True
