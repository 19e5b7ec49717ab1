"""One seat's bot in a process of its own, as its caller sees it, be it Python or a program."""

import os
import reprlib
import sys
from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from threading import Event

from msgspec import Struct, structs

from president.botkit.calls import Call, Outcome
from president.botkit.child import Child, Prints, finish
from president.botkit.faults import BotFault, BotLoadError, Fault, crashed
from president.botkit.loading import BotSpec
from president.botkit.private_copy import PrivateCopy
from president.legality import IllegalPlay, UnreadableCard
from president.moves import Move
from president.view import View

_ENDS_WITHIN = 1.0  # seconds, for a process whose output has ended


class Conditions(Struct, frozen=True):
    """A bot's limits in seconds, and in a replay, the terminal on which it may be debugged."""

    move_time: float
    start_time: float
    terminal: str = ""
    shares_files: bool = False  # with its other seats


def debugging_terminal() -> str:
    """The name of the terminal that we are run at, or nothing."""
    if not (os.isatty(0) and os.isatty(1)):
        return ""
    if sys.platform == "win32":
        return "CONIN$"
    with suppress(OSError):
        return os.ttyname(0)
    return ""


class HostedBot(ABC):
    """One bot, for one call at a time. It raises `NoRoom`, and `Stopped` once `stopping` is set.

    A call that ends the process, or gets it killed, leaves no `child`: `load` it again.
    """

    def __init__(
        self, spec: BotSpec, conditions: Conditions, prints: Prints, stopping: Event
    ) -> None:
        self.spec = spec
        self.move_time, self.start_time = conditions.move_time, conditions.start_time
        self.child: Child | None = None
        self.copy = PrivateCopy(spec.original) if spec.original else None
        self._terminal, self._prints, self._stopping = conditions.terminal, prints, stopping

    @property
    def _variables(self) -> dict[str, str]:
        return self.copy.variables if self.copy else {}

    def load(self, seed: int) -> list[str]:
        """Start the process. Gives the warnings, or raises `BotLoadError`."""
        try:
            if self.copy:
                self.copy.renew()
            return self._load(seed)
        except BotFault as failure:
            fault = self._lose(failure)
            parts = f"{self.spec.text} did not load. {fault.message}", "", fault.traceback
        except BotLoadError as error:
            self.kill()
            parts = error.cause, error.remedy, error.details
        except BaseException:
            self.kill()
            raise
        cause, remedy, details = map(self._in_original, parts)
        if advice := self._advice_on(details):
            cause, remedy = f"{self.spec.text} did not load. {advice}", ""
        raise BotLoadError(cause, remedy, details)

    def send_ahead(self, calls: Sequence[Call]) -> None:  # noqa: B027 - a program needs nothing
        """Say which calls come next, to save trips. Unless one has a fault, all must be made."""

    def call(self, call: Call, allowance: float) -> Outcome:
        try:
            outcome = self._call(call, allowance)
        except BotFault as failure:
            outcome = Outcome(self._lose(failure))
        except BaseException:
            self.kill()
            raise
        if fault := outcome.fault:
            texts = ("message", "origin", "traceback")
            changes = {name: self._in_original(getattr(fault, name)) for name in texts}
            if advice := self._advice_on(changes["traceback"]):
                changes["message"] += f" {advice}"
            outcome.fault = structs.replace(fault, **changes)
        return outcome

    def _in_copy(self, word: str | Path) -> str:
        return self.copy.in_copy(str(word)) if self.copy else str(word)

    def _in_original(self, text: str) -> str:
        return self.copy.in_original(text) if self.copy else text

    def _advice_on(self, failure: str) -> str:
        return self.copy.advice_on(failure) if self.copy else ""

    def kill(self) -> None:
        if self.child:
            self.child.kill()
            self.child = None

    def finish(self) -> None:
        """End an idle process, once it has closed its files."""
        if self.child:
            finish([self.child])
            self.child = None

    @abstractmethod
    def _load(self, seed: int) -> list[str]: ...

    @abstractmethod
    def _call(self, call: Call, allowance: float) -> Outcome: ...

    def _lose(self, failure: BotFault) -> Fault:
        self.kill()
        return failure.fault


def why_it_stopped(child: Child, if_running: Fault) -> BotFault:
    """The fault of a process that gives no more answers."""
    status = child.exit_status(_ENDS_WITHIN)
    return BotFault(if_running if status is None else crashed(status))


def judge(answer: Outcome, view: View) -> Outcome:
    """The answer, with its cards if they are legal, or else the rule that they break."""
    if answer.move:
        for move, listed in zip(view.moves, view.legal, strict=True):
            if (move.rank, move.size, move.packed) == answer.move:
                return Outcome(cards=tuple(listed), seconds=answer.seconds)
        message = f"It played {Move(*answer.move)}, which is not in view.moves."
        return Outcome(Fault("illegal", message, "move"))
    try:
        if (cards := list(answer.cards)) not in view.legal:
            view.check(cards)
    except UnreadableCard as error:
        return Outcome(Fault("nonsense", str(error), "card"))
    except IllegalPlay as error:
        tried = f"It played {reprlib.repr(cards)}" if cards else "It passed"
        return Outcome(Fault("illegal", f"{tried}. {error}", error.reason))
    return answer
