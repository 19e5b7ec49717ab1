"""The arena from Python.

It runs the command itself, so the two cannot differ, and it leaves the caller's event loop, threads
and signals alone: a notebook has its own.
"""

import json
import os
import sys
from collections.abc import Iterable, Iterator
from threading import Event
from typing import Any

from president.arena.plan import ArenaError
from president.botkit.child import Child, NoRoom, finish, python_running
from president.botkit.faults import ending

_ERROR = "Error: "  # how the command's last words begin
_USAGE = ("Usage: ", "Try '")

_Name = str | os.PathLike[str]


def run(bots: _Name | Iterable[_Name], **options: Any) -> dict[str, Any]:
    """Play `president arena` with these bots, and give what its `--json` prints.

    Options are its flags, as in `deals=200`, `stop_early=True` or `rule=["jokers=2"]`. What the
    command would refuse raises `ArenaError`, with the same words.
    """
    if sys.modules["__main__"].__name__ == "__mp_main__":  # it would load this bot again, for ever
        raise ArenaError('A bot cannot run the arena: call it under `if __name__ == "__main__":`.')
    names = [bots] if isinstance(bots, str | os.PathLike) or callable(bots) else bots
    words = ["arena", "--json", *_flags(options), "--", *map(_word, names)]
    said: list[str] = []
    try:
        child = Child(python_running("president", *words), said.append, Event())
    except NoRoom as error:
        raise ArenaError(f"The arena cannot start, as {error}: close some programs.") from None
    try:
        output = b"".join(iter(child.receive, b""))
    except BaseException:
        child.process.terminate()
        raise
    finally:
        finish([child])
    if status := child.process.returncode:
        raise ArenaError(_last_words(said) or f"The arena was ended ({ending(status)}).")
    sys.stderr.write("".join(said))
    results: dict[str, Any] = json.loads(output)
    return results


def _flags(options: dict[str, Any]) -> Iterator[str]:
    for name, given in options.items():
        flag = f"--{name.replace('_', '-')}"
        if name == "help":
            raise ArenaError("help is no option here: run `president arena --help`.")
        for value in given if isinstance(given, list | tuple) else [given]:
            if value is True:
                yield flag
            elif value is not None and value is not False:
                yield f"{flag}={_word(value) if name == 'baseline' else value}"


def _word(bot: object) -> str:
    if isinstance(bot, str | os.PathLike):
        return os.fspath(bot)
    raise TypeError(
        f"A bot has a process of its own, so it cannot be {bot!r:.60}: give its name, as in "
        "'normal' or 'mybot.py'. In a notebook, begin its cell with %%writefile mybot.py."
    )


def _last_words(said: list[str]) -> str:
    start = next((index for index, line in enumerate(said) if line.startswith(_ERROR)), 0)
    lines = [line for line in said[start:] if not line.startswith(_USAGE)]
    return "".join(lines).removeprefix(_ERROR).strip()
