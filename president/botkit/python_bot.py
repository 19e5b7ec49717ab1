"""The caller's end of a Python bot's process. `driver.py` is the other."""

import signal
import sys
from collections.abc import Sequence
from dataclasses import replace
from math import inf

import msgspec

from president.botkit.call_timer import Late
from president.botkit.calls import TERMINAL_VARIABLE, Ask, Call, Make, Outcome
from president.botkit.child import Child, NoRoom, python_running
from president.botkit.faults import BotFault, BotLoadError, Fault, ending, late
from president.botkit.hosted_bot import HostedBot, judge, why_it_stopped
from president.events import Event

_LONGEST_ANSWER = 2**20
_INTERRUPTIONS, _INTERRUPT_EVERY = 5, 0.2  # a bare `except` can swallow one
_MEDDLED = Fault("crash", "It closed or wrote on a file of the game's: use only its own.", "pipe")
_encode = msgspec.json.Encoder().encode
_decode = msgspec.json.Decoder(Outcome).decode


class PythonBot(HostedBot):
    """A bot file, or a built-in bot that must not think in its caller's process."""

    def _load(self, seed: int) -> list[str]:
        spec = self.spec
        self._history: Sequence[Event] = []  # of the last view that the process got
        self._is_ahead = False  # whether it has the next call already
        arguments = [spec.text]
        if spec.path:
            path, folder = self._in_copy(spec.path), self._in_copy(spec.folder or "")
            arguments = [spec.typed_file, path, spec.name or "", folder]
        variables = self._variables | {TERMINAL_VARIABLE: self._terminal}
        words = python_running("president.botkit.driver", *arguments)
        try:
            self.child = child = Child(words, self._prints, self._stopping, None, variables)
        except OSError as error:
            raise NoRoom(f"Python could not start ({error.strerror})") from None
        if not child.greet(b"%d\n" % seed):  # none of the bot's code has run yet
            raise NoRoom(f"Python could not start ({ending(child.exit_status(1) or 0)})")
        child.timer.start(self.start_time)
        try:
            reply = _receive(child)
        except Late:
            raise BotFault(late(self.start_time, starting=True)) from None
        except BotFault as failure:
            message = f"{failure.fault.message} Mend the code that runs on import."
            raise BotFault(Fault("crash", message)) from None
        if reply.load_error:
            raise BotLoadError(*reply.load_error)
        return list(reply.warnings)

    def send_ahead(self, calls: Sequence[Call]) -> None:
        assert self.child
        if not self._is_ahead:
            self._is_ahead = True
            shortened = [self._shorten(call) if isinstance(call, Ask) else call for call in calls]
            self.child.send(_encode(shortened) + b"\n")

    def _call(self, call: Call, allowance: float) -> Outcome:
        child = self.child
        assert child
        child.timer.start(allowance)
        self.send_ahead((call,))
        try:
            reply = _receive(child)
        except Late:
            reply = Outcome(_interrupt(child, allowance, starting=isinstance(call, Make)))
        self._is_ahead = reply.goes_on
        if not isinstance(call, Ask):
            return reply
        self._history = self._history_sent  # only now, as a question that is sent may be dropped
        return reply if reply.fault else judge(reply, call.view)

    def _shorten(self, ask: Ask) -> Ask:
        """The call, less the history that the process has, which would be most of the line."""
        history, known = ask.view.history, len(self._history)
        if history[:known] != self._history:
            known = 0
        self._history_sent = history[:]
        return Ask(replace(ask.view, history=history[known:]), ask.seed, known)


def _receive(child: Child) -> Outcome:
    while line := child.receive(_LONGEST_ANSWER):
        try:
            outcome = _decode(line)
        except (msgspec.DecodeError, ValueError, RecursionError):
            raise BotFault(_MEDDLED) from None
        if not outcome.is_debugging:
            return outcome
        child.timer.start(inf)
    raise why_it_stopped(child, _MEDDLED)


def _interrupt(child: Child, allowance: float, starting: bool) -> Fault:
    """The fault of a late bot, with the line at which it was. `BotFault` if it will not stop."""
    for _ in range(_INTERRUPTIONS):
        if sys.platform == "win32":  # it has no signal to send
            break
        child.process.send_signal(signal.SIGALRM)
        child.timer.start(_INTERRUPT_EVERY)
        try:
            reply = _receive(child)
        except Late:
            continue
        except BotFault:
            break
        if reply.goes_on:  # it was late to begin, and is now in a call that we have not made
            break
        return late(allowance, starting, reply.fault.traceback if reply.fault else "")
    raise BotFault(late(allowance, starting, killed=True))
