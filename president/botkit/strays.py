"""Finds what looks like a hook but would never be called. It may be a helper, so we only warn."""

import difflib
import inspect
import re
from collections.abc import Iterator
from types import ModuleType

from president.botkit.driver import HOOKS
from president.botkit.loading import BotSpec, find_bot

_NAMES = ("on_event", *HOOKS.values())
_HOOK_LIKE = re.compile(r"[oO]n(?:_|(?=[A-Z]))(\w+)")


def stray_hooks(spec: BotSpec) -> list[str]:
    """A warning for each, for a bot that has been loaded."""
    if spec.path is None:
        return []
    module, bot = find_bot(spec)
    return [f"Warning: in {spec.path.name}, {stray}" for stray in _strays(module, bot)]


def _strays(module: ModuleType, bot: object) -> Iterator[str]:
    has_hooks = hasattr(bot, "play")
    methods = _hook_like(bot.__self__ if inspect.ismethod(bot) else bot, module)
    functions = _hook_like(module, module)
    for name, guess in (functions | methods).items():
        if has_hooks and name in methods:
            if name not in _NAMES:
                advice = f"Did you mean {guess}?" if guess else f"Hooks are {', '.join(_NAMES)}."
                yield f"{name} is not a hook, so no event calls it. {advice}"
        elif guess:
            yield (
                f"no event calls {name}, as hooks belong to a class. "
                f"Did you mean a class with the methods play and {guess} as the bot?"
            )


def _hook_like(holder: object, module: ModuleType) -> dict[str, str | None]:
    """Each such function of `holder`, with the hook that is nearest in name."""
    stems = [name.removeprefix("on_") for name in _NAMES]
    found = {}
    for name in dir(holder):
        if not (match := _HOOK_LIKE.fullmatch(name)):
            continue
        value = inspect.getattr_static(holder, name, None)  # a property must not run
        close = difflib.get_close_matches(match[1].lower(), stems, n=1, cutoff=0.7)
        # A library's base class may have many on_ methods of its own.
        if callable(value) and (close or getattr(value, "__module__", None) == module.__name__):
            found[name] = f"on_{close[0]}" if close else None
    return found
