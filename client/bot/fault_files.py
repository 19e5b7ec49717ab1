"""Saves a bot's fault at a table, so that it can be put to the bot again.

The other hands are unknown on a LAN, so no deal can be replayed: what the bot was told is.
"""

import hashlib
import math
from pathlib import Path
from typing import Literal

import msgspec

from president.botkit.calls import HOOKS, Ask, Make, Notify
from president.botkit.child import Printer
from president.botkit.faults import printable
from president.botkit.process import BotProcess
from president.events import Dealt, Event
from president.storage.whole_writes import decode_text, write_whole
from president.system.command_line import shell_command

_FILES_KEPT = 100
_MOST_MEGABYTES = 8  # the longest round at twelve seats takes under one


class UnreadableFault(Exception):
    """A file that is no saved fault. The message gives the cause and the remedy."""


class SavedFault(msgspec.Struct):
    """The calls of one round, of which the last failed. `seed` made the bot.

    From version 2, the start of the match comes before them, and its end may follow.
    """

    version: Literal[1, 2]
    seed: int
    calls: list[Notify | Ask]

    @property
    def occasion(self) -> str:
        match self.calls[-1:]:
            case [Ask(view)]:
                return f"in round {view.round}, holding {' '.join(view.hand)}"
            case [Notify(event)] if isinstance(event, Event):
                return f"in {HOOKS[type(event)]} or on_event"
            case [Notify(event)]:
                return f"in {HOOKS[type(event)]}"
        return "while the bot was being made"


def save_fault(case: SavedFault, folder: Path, bot: str, move_time: float) -> str:
    """Save it, and say how to replay it within `move_time`, or why it cannot be saved."""
    data = msgspec.json.encode(case)
    path = folder / f"fault-{hashlib.sha256(data).hexdigest()[:8]}.json"
    try:
        saved = sorted(folder.glob("fault-*.json"), key=lambda path: path.stat().st_mtime)
        for old in saved[: -_FILES_KEPT + 1]:
            old.unlink(missing_ok=True)
        write_whole(path, data)
    except OSError as error:
        return f"It cannot be saved in {folder} ({error.strerror}): set --data-dir."
    limit = [] if move_time == math.inf else ["--move-time", f"{max(move_time, 0.01):.3g}"]
    return f"Reproduce it with: {shell_command(['bot', bot, '--replay', str(path), *limit])}"


def _read(path: Path) -> SavedFault:
    remedy = "name a file that a fault report gave"
    try:
        with path.open("rb") as file:
            data = file.read(_MOST_MEGABYTES * 2**20 + 1)
        if len(data) > _MOST_MEGABYTES * 2**20:
            raise ValueError(f"it is larger than {_MOST_MEGABYTES} MB")
        case = msgspec.json.decode(decode_text(data), type=SavedFault)
    except OSError as error:
        raise UnreadableFault(f"{path} cannot be read ({error.strerror}): {remedy}.") from None
    except UnicodeError:
        raise UnreadableFault(f"{path} is not UTF-8 text: save it as UTF-8, or {remedy}.") from None
    except (ValueError, RecursionError, msgspec.DecodeError) as error:
        raise UnreadableFault(f"{path} is not a saved fault ({error}): {remedy}.") from None
    for view in (call.view for call in case.calls if isinstance(call, Ask)):
        if view.kind == "wait" or not (
            view.legal and view.history and type(view.history[0]) is Dealt
        ):
            raise UnreadableFault(f"{path} holds a view with nothing to decide: {remedy}.")
    return case


async def replay_fault(path: Path, process: BotProcess, say: Printer, warn: Printer) -> bool:
    """Make the saved calls again, and tell how the last one went. True if it went well."""
    case = _read(path)
    for warning in await process.load(case.seed):
        warn(warning)
    reply = await process.call(Make(case.seed))
    if not reply.fault:
        for call in case.calls:
            reply = await process.call(call)
            if not process.alive:
                break
    outcome = "No fault."
    match case.calls[-1:]:
        case [Ask(view)]:
            say(f"kind:  {view.kind}\nhand:  {view.hand}\ntop:   {view.top}\nlegal: {view.legal}")
            outcome = f"No fault: it answered {list(reply.cards)}."
        case [Notify(event)]:
            say(f"event: {event}")
    say(printable(f"Fault ({reply.fault.kind}). {reply.fault}" if reply.fault else outcome))
    return reply.fault is None
