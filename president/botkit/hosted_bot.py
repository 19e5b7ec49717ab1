"""One seat's bot in a process of its own, as its caller sees it, be it Python or a program."""

import reprlib
from abc import ABC, abstractmethod
from threading import Event

from president.botkit.calls import Call, Outcome
from president.botkit.child import Child, Prints, finish
from president.botkit.faults import BotFault, BotLoadError, Fault, crashed
from president.botkit.loading import BotSpec
from president.legality import IllegalPlay, UnreadableCard
from president.moves import Move
from president.view import View

_ENDS_WITHIN = 1.0  # seconds, for a process whose output has ended


class HostedBot(ABC):
    """One bot, for one call at a time. It raises `NoRoom`, and `Stopped` once `stopping` is set.

    A call that ends the process, or gets it killed, leaves no `child`: `load` it again.
    """

    def __init__(
        self, spec: BotSpec, move_time: float, start_time: float, prints: Prints, stopping: Event
    ) -> None:
        self.spec, self.move_time, self.start_time = spec, move_time, start_time
        self.child: Child | None = None
        self._prints, self._stopping = prints, stopping

    def load(self, seed: int) -> list[str]:
        """Start the process. Gives the warnings, or raises `BotLoadError`."""
        try:
            return self._load(seed)
        except BotFault as failure:
            fault = self._lose(failure)
            cause = f"{self.spec.text} did not load. {fault.message}"
            raise BotLoadError(cause, details=fault.traceback) from None
        except BaseException:
            self.kill()
            raise

    def call(self, call: Call, allowance: float) -> Outcome:
        try:
            return self._call(call, allowance)
        except BotFault as failure:
            return Outcome(self._lose(failure))
        except BaseException:
            self.kill()
            raise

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
