"""The process in which a LAN bot runs: calls come on standard input, and replies go out."""

import faulthandler
import math
import os
import pickle
import random
import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from queue import SimpleQueue
from typing import BinaryIO

from president.botkit.calls import HEADER_BYTES, Ask, Call, Load, Make, Notify, Reply, framed
from president.botkit.driver import Driver, interrupt
from president.botkit.faults import Fault
from president.botkit.loading import BotLoadError, BotMaker, load_bot
from president.botkit.strays import stray_hooks
from president.botkit.streams import take_standard_streams

_TIDY_UP_WITHIN = 2.0
_ORPHAN_AFTER = 10.0
_RING_AGAIN = 0.1


class _Seat:
    _maker: BotMaker
    _driver: Driver

    def __init__(self) -> None:
        self._rng = random.Random()

    def answer(self, call: Call) -> Reply:
        # Seeded for each call, so that a saved call draws the same numbers when it is replayed.
        random.seed(call.seed)
        self._rng.seed(call.seed)
        match call:
            case Load(spec):
                try:
                    self._maker = load_bot(spec)
                except BotLoadError as error:
                    sentence, _, traceback = str(error).partition("\n")
                    return Reply(Fault("exception", sentence, traceback=traceback))
                return Reply(warnings=tuple(stray_hooks(spec)))
            case Make():
                self._driver = Driver(self._maker, self._rng)
                return Reply(self._driver.start(), hooked=frozenset(self._driver.hooks))
            case Notify(event):
                return Reply(self._driver.notify(event))
            case Ask(view):
                cards, fault = self._driver.decide(view)
                return Reply(fault, cards)


def _receive(pipe: BinaryIO, calls: SimpleQueue[tuple[Call, float] | None]) -> None:
    try:
        while size := int.from_bytes(pipe.read(HEADER_BYTES)):
            calls.put(pickle.loads(pipe.read(size)))
    finally:
        # The runner has gone, however it went. An idle bot gets to close its files.
        calls.put(None)
        time.sleep(_TIDY_UP_WITHIN)
        os._exit(0)


@contextmanager
def _limited_to(seconds: float, nowhere: int) -> Iterator[None]:
    if seconds != math.inf:
        # If the runner is killed while the bot is stuck in compiled code, only this still works.
        faulthandler.dump_traceback_later(seconds + _ORPHAN_AFTER, exit=True, file=nowhere)
        if sys.platform != "win32":
            signal.setitimer(signal.ITIMER_REAL, max(seconds, 0.001), _RING_AGAIN)
    yield
    faulthandler.cancel_dump_traceback_later()
    if sys.platform != "win32":
        signal.setitimer(signal.ITIMER_REAL, 0)


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform != "win32":
        signal.signal(signal.SIGALRM, lambda _, frame: interrupt(frame))
    pipe_in, pipe_out = take_standard_streams()
    nowhere = os.open(os.devnull, os.O_WRONLY)
    faulthandler.enable()
    calls: SimpleQueue[tuple[Call, float] | None] = SimpleQueue()
    threading.Thread(target=_receive, args=(pipe_in, calls), daemon=True).start()
    seat = _Seat()
    for call, allowance in iter(calls.get, None):
        with _limited_to(allowance, nowhere):
            reply = seat.answer(call)
        try:
            pipe_out.write(framed(reply))
            pipe_out.flush()
        except OSError:
            os._exit(0)


if __name__ == "__main__":
    main()
