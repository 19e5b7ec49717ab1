"""Reports a bot's faults at a table, and saves each so that it can be put to the bot again.

The other hands are unknown on a LAN, so no deal can be replayed: what the bot was told is.
"""

import hashlib
import math
from pathlib import Path

import msgspec

from president.botkit.calls import Ask, Make, Notify, SavedFault
from president.botkit.child import Say
from president.botkit.faults import Fault
from president.botkit.loading import HOOKS, BotSpec
from president.botkit.process import BotProcess
from president.command_line import shell_command

_FILES_KEPT = 100


class UnreadableFault(Exception):
    """A file that is no saved fault. The message gives the cause and the remedy."""


class FaultReporter:
    """Tells in full, and saves, the first fault of each cause in a match."""

    def __init__(self, spec: BotSpec, data_dir: Path, say: Say) -> None:
        self._spec = spec
        self._folder = data_dir / "faults"
        self._say = say
        self._first_of: dict[tuple[str, str], int] = {}

    def report(self, fault: Fault, number: int, case: SavedFault, allowance: float) -> None:
        if number == 1:
            self._first_of.clear()
        cause = fault.traceback if fault.is_strike else fault.origin or fault.traceback
        first = self._first_of.setdefault((fault.kind, cause), number)
        heading = f"Fault {number} ({fault.kind}) {_occasion(case)}."
        if first != number:
            self._say(f"{heading} {fault.message} See fault {first}.")
            return
        self._say(f"{heading} {fault}")
        try:
            path = self._save(case)
        except OSError as error:
            self._say(f"It cannot be saved in {self._folder} ({error.strerror}): set --data-dir.")
            return
        words = ["bot", self._spec.text, "--replay", str(path)]
        if fault.kind == "timeout" and allowance != math.inf:
            words += ["--move-time", f"{max(allowance, 0.01):.3g}"]
        self._say(f"Reproduce it with: {shell_command(words)}")

    def _save(self, case: SavedFault) -> Path:
        data = msgspec.json.encode(case)
        self._folder.mkdir(parents=True, exist_ok=True)
        saved = sorted(self._folder.glob("fault-*.json"), key=lambda path: path.stat().st_mtime)
        for old in saved[: -_FILES_KEPT + 1]:
            old.unlink(missing_ok=True)
        path = self._folder / f"fault-{hashlib.sha256(data).hexdigest()[:8]}.json"
        path.write_bytes(data)
        return path


def _occasion(case: SavedFault) -> str:
    match case.calls[-1:]:
        case [Ask(view)]:
            return f"in round {view.round}, holding {' '.join(view.hand)}"
        case [Notify(event)]:
            return f"in {HOOKS[type(event)]} or on_event"
    return "while the bot was being made"


def _read(path: Path) -> SavedFault:
    remedy = "name a file that a fault report gave"
    try:
        case = msgspec.json.decode(path.read_bytes(), type=SavedFault)
    except OSError as error:
        raise UnreadableFault(f"{path} cannot be read ({error.strerror}): {remedy}.") from None
    except (ValueError, RecursionError, msgspec.DecodeError) as error:
        raise UnreadableFault(f"{path} is not a saved fault ({error}): {remedy}.") from None
    for view in (call.view for call in case.calls if isinstance(call, Ask)):
        if not (view.legal and view.history):
            raise UnreadableFault(f"{path} holds a view with nothing to decide: {remedy}.")
        # JSON has only lists, and the bot must get the very types that it got at the table.
        view.roles, view.scores = tuple(view.roles), tuple(view.scores)
        view.received = tuple(view.received)
    return case


async def replay_fault(path: Path, process: BotProcess, say: Say, warn: Say) -> bool:
    """Make the saved calls again, and tell how the last one went. True if it went well."""
    case = _read(path)
    for warning in await process.load(case.seed):
        warn(warning)
    reply = await process.call(Make(case.seed))
    for call in [] if reply.fault else case.calls:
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
    say(f"Fault ({reply.fault.kind}). {reply.fault}" if reply.fault else outcome)
    return reply.fault is None
