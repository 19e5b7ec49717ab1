"""Runs one seat's bot for one match, so that whatever it does, a legal move comes out.

Every call blocks, for async bots too. A caller with an event loop of its own makes them from
one other thread. The driver keeps no time: see `interrupt`.
"""

import inspect
import reprlib
import signal
import threading
from collections.abc import Awaitable, Callable
from random import Random
from types import FrameType
from typing import Any, get_args

from president.botkit.faults import Fault, Overtime, fault_from
from president.botkit.loading import BotMaker
from president.cards import Card
from president.events import Event
from president.legality import IllegalPlay, UnreadableCard
from president.moves import Move, spell
from president.view import View

Cards = tuple[Card, ...]

HOOKS: dict[type, str] = {kind: f"on_{kind.__struct_config__.tag}" for kind in get_args(Event)}


class Driver:
    """Call `start`, then `notify` for each event and `decide` for each turn or offer."""

    def __init__(self, maker: BotMaker, rng: Random) -> None:
        self._maker = maker
        self._rng = rng
        self._play: Callable[[View], object] | None = None
        self.hooks: dict[type, list[Callable[[Event], object]]] = {}

    def start(self) -> Fault | None:
        """Make the bot. If that fails, `decide` gives the first legal move all match long."""
        try:
            _run_bot_code(self._make, self._rng)
        except BaseException as error:
            self._play, self.hooks = None, {}
            return _blame(error)
        return None

    @property
    def started(self) -> bool:
        return self._play is not None

    def _make(self, rng: Random) -> None:
        bot: Any = self._maker(rng)
        self._play = getattr(bot, "play", bot)
        if self._play is not bot:
            for kind, name in HOOKS.items():
                if hooks := [getattr(bot, on) for on in ("on_event", name) if hasattr(bot, on)]:
                    self.hooks[kind] = hooks

    def notify(self, event: Event) -> Fault | None:
        """Call `on_event`, then the hook named after the event."""
        try:
            for hook in self.hooks.get(type(event), ()):
                _run_bot_code(hook, event)
        except BaseException as error:
            return _blame(error)
        return None

    def decide(self, view: View) -> tuple[Cards, Fault | None]:
        """The bot's move, or the first legal one and the reason why. The view is given away."""
        legal = list(map(tuple, view.legal))
        if self._play is None:
            return legal[0], None
        # The bot may change its view, so its answer is judged on what the view held before.
        fields, hand, history = vars(view).copy(), view.hand[:], view.history[:]
        try:
            answer = _run_bot_code(self._play, view)
            if type(answer) is list and (cards := tuple(answer)) in legal:
                return legal[legal.index(cards)], None
            intact = View(**{name: fields[name] for name in View.__dataclass_fields__})
            intact.hand, intact.history, intact.legal = hand, history, list(map(list, legal))
            verdict = _judge(answer, intact)  # looking at an answer can run the bot's code too
        except BaseException as error:
            return legal[0], _blame(error)
        return (legal[0], verdict) if isinstance(verdict, Fault) else (verdict, None)


def _judge(answer: object, view: View) -> Cards | Fault:
    if isinstance(answer, Move):
        if answer not in view.moves:
            return Fault("illegal", f"It played {answer}, which is not in view.moves.", "move")
        return tuple(spell(answer, view.hand))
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


def _blame(error: BaseException) -> Fault:
    if (
        isinstance(error, KeyboardInterrupt)
        and threading.current_thread() is threading.main_thread()
        and signal.getsignal(signal.SIGINT) is not signal.SIG_IGN
    ):
        raise error  # it may be the user's Ctrl-C
    return fault_from(error)


def _run_bot_code(function: Callable[[Any], object], argument: object) -> object:
    result = function(argument)
    if type(result) is not list and inspect.isawaitable(result):
        return _await(result)
    return result


_per_thread = threading.local()


def _await(awaitable: Awaitable[object]) -> object:
    import asyncio  # slow to import, and most bots do without

    # One loop for good, as a bot may keep locks and connections from move to move.
    if not hasattr(_per_thread, "loop"):
        _per_thread.loop = asyncio.new_event_loop()
    loop: asyncio.AbstractEventLoop = _per_thread.loop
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


def interrupt(frame: FrameType | None) -> None:
    """For a timer's signal handler: if `frame` is a bot's, stop it with a `timeout` fault."""
    while frame:
        if frame.f_code is _run_bot_code.__code__:
            raise Overtime
        frame = frame.f_back
