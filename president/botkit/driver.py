"""Calls and times a bot in this process, so that whatever it does, a legal move comes out."""

import inspect
import reprlib
import signal
import sys
from collections.abc import Awaitable, Callable
from functools import cache
from math import inf
from mmap import mmap
from random import Random
from struct import Struct
from time import perf_counter
from types import FrameType
from typing import Any

from president.botkit.faults import Fault, Overtime, fault_from, late
from president.botkit.imports import ImportScope, own_imports
from president.botkit.loading import HOOKS, LoadedBot
from president.events import Cards, Event, MatchEvent
from president.legality import IllegalPlay, UnreadableCard
from president.moves import Move
from president.view import View

# A call in progress: its deadline (0 between calls) and allowance, whether it is a start, and in
# the arena which bot it is to and its number.
RUNNING = Struct("dd?qq")
SOONEST_ALARM = 0.05


class Driver:
    """One seat's bot for one match: `start`, then `notify` of events and `decide` on turns."""

    def __init__(self, bot: LoadedBot, rng: Random, copy: int = 0) -> None:
        self._bot = bot
        self._copy = copy
        self._rng = rng
        self.play: Callable[[View], object] | None = None
        self.hooks: dict[type, list[Callable[[Any], object]]] = {}

    def start(self) -> Fault | None:
        """Make the bot. If that fails, `decide` gives the first legal move all match long."""
        try:
            self._run(self._make, self._rng)
        except BaseException as error:
            self.play, self.hooks = None, {}
            return fault_from(error)
        return None

    def _make(self, rng: Random) -> None:
        bot: Any = self._bot.make(rng, self._copy)
        self.play = getattr(bot, "play", bot)
        if self.play is not bot:
            for kind, name in HOOKS.items():
                names = ("on_event", name) if issubclass(kind, Event) else (name,)
                if hooks := [getattr(bot, on) for on in names if hasattr(bot, on)]:
                    self.hooks[kind] = hooks

    def notify(self, event: Event | MatchEvent) -> Fault | None:
        """Call `on_event` for a round's event, then the hook named after the event."""
        try:
            for hook in self.hooks.get(type(event), ()):
                self._run(hook, event)
        except BaseException as error:
            return fault_from(error)
        return None

    def decide(self, view: View, view_again: Callable[[], View]) -> tuple[Cards, Fault | None]:
        """The bot's move, or the first legal one and the reason why.

        The bot may change `view`, so an answer that is not as listed is judged on a new one.
        """
        legal = list(map(tuple, view.legal))
        if self.play is None:
            return legal[0], None
        try:
            answer = self._run(self.play, view)
            if type(answer) is list and (cards := tuple(answer)) in legal:
                return legal[legal.index(cards)], None
            verdict = _judge(answer, view_again())  # looking at an answer can run bot code too
        except BaseException as error:
            return legal[0], fault_from(error)
        return (legal[0], verdict) if isinstance(verdict, Fault) else (verdict, None)

    def _run(self, function: Callable[[Any], object], argument: object) -> object:
        result = function(argument)
        if type(result) is not list and inspect.isawaitable(result):
            return _await(result, self._bot.scope)
        return result


def _judge(answer: object, view: View) -> Cards | Fault:
    if isinstance(answer, Move):
        if answer not in view.moves:
            return Fault("illegal", f"It played {answer}, which is not in view.moves.", "move")
        return tuple(view.legal[view.moves.index(answer)])
    if not isinstance(answer, list | tuple) or not all(isinstance(card, str) for card in answer):
        return Fault(
            "nonsense",
            f"It returned {reprlib.repr(answer)}: return one entry of view.legal, which is a "
            "list of cards such as ['9H', '9S'], or [] to pass.",
            type(answer).__name__,
        )
    cards = tuple(map(str, answer))
    try:
        view.check(cards)
    except UnreadableCard as error:
        return Fault("nonsense", str(error), "card")
    except IllegalPlay as error:
        tried = f"It played {reprlib.repr(list(cards))}" if cards else "It passed"
        return Fault("illegal", f"{tried}. {error}", error.reason)
    return cards


@cache
@own_imports()
def _event_loop(scope: ImportScope | None) -> tuple[Any, Any]:
    """One loop for each file, for good, as a bot may keep locks and tasks from move to move."""
    import asyncio  # slow to import, and most bots do without

    return asyncio, asyncio.new_event_loop()


def _await(awaitable: Awaitable[object], scope: ImportScope | None) -> object:
    asyncio, loop = _event_loop(scope)
    task = asyncio.ensure_future(awaitable, loop=loop)
    try:
        return loop.run_until_complete(task)
    except Overtime as overtime:
        if task.done():
            raise
        task.cancel()
        try:
            loop.run_until_complete(task)
        except asyncio.CancelledError as cancelled:  # its frames show where the bot waited
            raise overtime.with_traceback(cancelled.__traceback__) from None
        raise


class Stopwatch:
    """Times calls to bots and interrupts a late one. Another process may be reading `shown`."""

    def __init__(self, shown: mmap) -> None:
        self._shown, self._shown_deadline = shown, memoryview(shown).cast("d")
        self._alarm_at = self._deadline = inf
        self.seconds = 0.0  # that the last call took
        # With no alarm, a late bot is caught when it returns, or its process is killed.
        if sys.platform != "win32":
            signal.signal(signal.SIGALRM, self._ring)

    def start(self, allowance: float, starting: bool, bot: int = 0, call: int = 0) -> None:
        self._began = began = perf_counter()
        self._deadline = deadline = began + allowance
        RUNNING.pack_into(self._shown, 0, deadline, allowance, starting, bot, call)
        # An earlier alarm is left to ring and set the next, which spares a move two system calls.
        if deadline < self._alarm_at:
            self.set_alarm(deadline)

    def start_over(self, allowance: float, starting: bool) -> None:
        """Time the call in progress afresh."""
        self.start(allowance, starting, *RUNNING.unpack(self._shown)[3:])

    def extend(self, seconds: float) -> None:
        self._shown_deadline[0] = self._deadline = self._deadline + seconds

    def seconds_left(self) -> float:
        return self._deadline - perf_counter()

    @property
    def allowance(self) -> float:
        return float(RUNNING.unpack(self._shown)[1])

    def stop(self, fault: Fault | None) -> Fault | None:
        """The call's fault, which is a timeout if it was late, whatever else it did."""
        ended, deadline, self._deadline = perf_counter(), self._deadline, inf
        self._shown_deadline[0], self.seconds = 0.0, ended - self._began
        if ended <= deadline:
            return fault
        _, allowance, starting, _, _ = RUNNING.unpack(self._shown)
        return late(allowance, starting, fault.traceback if fault else "")

    def set_alarm(self, when: float) -> None:
        self._alarm_at = when
        if sys.platform != "win32":
            wait = 0 if when == inf else max(when - perf_counter(), SOONEST_ALARM)
            signal.setitimer(signal.ITIMER_REAL, wait)

    def _ring(self, _signal: int, frame: FrameType | None) -> None:
        self.set_alarm(self._deadline)
        while frame and self._deadline < perf_counter():
            if frame.f_code is Driver._run.__code__:
                raise Overtime
            frame = frame.f_back
