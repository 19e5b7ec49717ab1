"""The program that a Python bot's process runs: it loads one bot, and answers each call to it.

Its arguments are a level, or the file as typed, its path, the bot's name and the folder to run in.
Its first line of input is a seed. Each of the others is a list of calls, answered one by one.
"""

import faulthandler
import gc
import inspect
import os
import reprlib
import signal
import sys
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from random import Random
from time import perf_counter
from types import FrameType
from typing import TYPE_CHECKING, Any

import msgspec

from president.botkit.bot_file import load_file
from president.botkit.calls import HOOKS, TERMINAL_VARIABLE, Ask, Call, Make, Outcome
from president.botkit.faults import BotLoadError, Fault, Overtime, fault_from, sendable
from president.botkit.seeding import Seeder
from president.bots import make_bot
from president.events import Event
from president.moves import Move
from president.view import View

if TYPE_CHECKING:
    from president.botkit.debugger import TerminalDebugger

_MOST_CARDS = 16  # that are sent to be judged: any more are as illegal
_NEVER_LATE = 0.002  # seconds: less than the caller waits before it first looks at the time


class Driver:
    """One seat's bot, from match to match."""

    def __init__(self) -> None:
        self._seeder, self._rng = Seeder(), Random()
        self._hooks: dict[type, list[Callable[[Any], object]]] = {}
        self._history: list[Event] = []

    def load(
        self, seed: int, bot: str, path: str = "", name: str = "", folder: str = ""
    ) -> Outcome:
        self._seeder.seed(seed)
        if not path:
            make_bot(bot, self._rng)  # for what it imports
            self._new_bot: Callable[[], Any] = partial(make_bot, bot, self._rng)
            return Outcome()
        try:
            if folder:
                os.chdir(folder)
            self._new_bot, warnings = load_file(bot, Path(path), name or None)
        except BotLoadError as error:
            return Outcome(load_error=tuple(map(sendable, error.args)))
        return Outcome(warnings=tuple(map(sendable, warnings)))

    def answer(self, call: Call) -> Outcome:
        try:
            if call.seed is not None:
                self._seeder.seed(call.seed)
                self._rng.seed(call.seed)
            if isinstance(call, Ask):
                return _as_reply(_run(self._play, self._whole_view(call)))
            if isinstance(call, Make):
                _run(Driver._make, self)
                return Outcome(hooks=tuple(HOOKS[kind] for kind in self._hooks))
            for hook in self._hooks.get(type(call.event), ()):
                _run(hook, call.event)
            return Outcome()
        except BaseException as error:
            return Outcome(fault=fault_from(error))

    def _make(self) -> None:
        self._hooks = {}
        bot = self._new_bot()
        self._play = getattr(bot, "play", bot)
        if self._play is not bot:
            for kind, name in HOOKS.items():
                names = ("on_event", name) if issubclass(kind, Event) else (name,)
                if hooks := [getattr(bot, on) for on in names if hasattr(bot, on)]:
                    self._hooks[kind] = hooks

    def _whole_view(self, ask: Ask) -> View:
        view = ask.view
        self._history[ask.known :] = view.history
        view.history = self._history[:]  # the bot may change it
        # JSON has only lists, and the bot must get the engine's own types.
        view.roles, view.scores = tuple(view.roles), tuple(view.scores)
        view.received = tuple(view.received)
        return view


def _as_reply(result: object) -> Outcome:
    if isinstance(result, Move):
        return Outcome(move=(int(result.rank), int(result.size), int(result.packed)))
    if isinstance(result, list | tuple) and all(isinstance(card, str) for card in result):
        return Outcome(cards=tuple(map(sendable, result[:_MOST_CARDS])))
    message = (
        f"It returned {reprlib.repr(result)}: return one entry of view.legal, which is a "
        "list of cards such as ['9H', '9S'], or [] to pass."
    )
    return Outcome(fault=Fault("nonsense", sendable(message), type(result).__name__))


def _run(function: Callable[[Any], object], argument: object) -> object:
    """Call the bot. Only within this can it be interrupted."""
    result = function(argument)
    if result is not None and type(result) is not list and inspect.isawaitable(result):
        return _await(result)
    return result


def _interrupt(_signal: int, frame: FrameType | None) -> None:
    while frame:
        if frame.f_code is _run.__code__:
            raise Overtime
        frame = frame.f_back


@cache
def _event_loop() -> tuple[Any, Any]:
    """One loop for good, as a bot may keep locks and tasks from move to move."""
    import asyncio  # slow to import, and most bots do without

    return asyncio, asyncio.new_event_loop()


def _await(awaitable: Awaitable[object]) -> object:
    asyncio, loop = _event_loop()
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


def _set_up_breakpoints(lift_limit: Callable[[], None]) -> "TerminalDebugger | None":
    """Make `breakpoint()` stop at the terminal, if we were given one, and otherwise go on."""
    terminal = os.environ.pop(TERMINAL_VARIABLE, "")
    if os.environ.get("PYTHONBREAKPOINT") == "0":
        return None
    if terminal:
        from president.botkit.debugger import TerminalDebugger  # slow, and only for a replay

        with suppress(OSError):
            debugger = TerminalDebugger(terminal, lift_limit)
            sys.breakpointhook = debugger.on_breakpoint
            return debugger
    sys.breakpointhook = lambda *_, **__: _say_that_breakpoints_are_skipped()
    return None


@cache
def _say_that_breakpoints_are_skipped() -> None:
    with suppress(OSError):
        os.write(2, b"breakpoint() is skipped: it stops only with --replay, at a terminal.\n")


def main() -> None:
    gc.freeze()  # or Python would look through all that was imported, as it exits
    # The pipes are ours: the bot reads nothing, and all that it writes goes to stderr.
    calls, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb", closefd=False)
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(2, 1)
    faulthandler.enable(all_threads=False)
    if sys.platform != "win32":
        signal.signal(signal.SIGALRM, _interrupt)
        for pipe in (calls, answers):  # a bot's fork must not play
            os.register_at_fork(after_in_child=partial(os.dup2, nowhere, pipe.fileno()))

    def send(outcome: Outcome) -> None:
        answers.write(msgspec.json.encode(outcome) + b"\n")
        answers.flush()

    debugger = _set_up_breakpoints(partial(send, Outcome(is_debugging=True)))
    driver, decoder = Driver(), msgspec.json.Decoder(list[Call])
    outcome = driver.load(int(calls.readline()), *sys.argv[1:])
    waiting: list[Call] = []
    while True:
        if debugger:
            debugger.end_call()
        send(outcome)
        if not outcome.goes_on:
            if not (line := calls.readline()):
                return
            waiting = decoder.decode(line)
        if debugger:
            debugger.begin_call()
        began = perf_counter()
        outcome = driver.answer(waiting.pop(0))
        outcome.seconds = perf_counter() - began
        # After what may be a strike, only the caller knows whether the bot is to be called again.
        outcome.goes_on = bool(waiting) and not outcome.fault and outcome.seconds < _NEVER_LATE


if __name__ == "__main__":
    main()
