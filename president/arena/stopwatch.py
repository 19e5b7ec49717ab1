"""Times a worker's calls to bots, shows them on the beacon, and interrupts a late one."""

import math
import signal
import sys
from time import perf_counter
from types import FrameType

from president.arena.beacon import BOT, CALL, NOBODY, STARTING
from president.botkit.driver import interrupt

_SOONEST_ALARM = 0.05
_LATEST_ALARM = 1.0


class Stopwatch:
    def __init__(self, beacon: memoryview, move_time: float) -> None:
        self._beacon = beacon
        self._period = min(move_time, _LATEST_ALARM)
        self._began = math.inf
        self._allowance = 0.0
        self._starting = False
        # Without this timer, a late bot is caught when it returns, or by the arena's watchdog.
        if sys.platform != "win32":
            signal.signal(signal.SIGALRM, self._ring)
            self._ring(signal.SIGALRM, None)

    def start(self, bot: int, call: int, allowance: float, starting: bool = False) -> None:
        beacon = self._beacon
        beacon[CALL] = call
        if starting is not self._starting:
            beacon[STARTING] = self._starting = starting
        beacon[BOT] = bot
        self._allowance = allowance
        self._began = perf_counter()

    def stop(self) -> float:
        """The seconds since `start`."""
        began, self._began = self._began, math.inf
        self._beacon[BOT] = NOBODY
        return perf_counter() - began

    def _ring(self, _signal: int, frame: FrameType | None) -> None:
        # The timer sets itself again, which spares each move two system calls.
        left = self._began + self._allowance - perf_counter()
        if sys.platform != "win32":
            signal.setitimer(signal.ITIMER_REAL, max(min(left, self._period), _SOONEST_ALARM))
        if left < 0:
            interrupt(frame)
