"""The tables' clock on a real machine, which may have slept since it was last read."""

import asyncio
import time
from collections.abc import Callable

from president.server.interfaces import Timer

# The server's pulse rings far more often, so a longer gap between two timers is a sleep.
_SLEEP_GAP = 2.0


class LoopClock:
    """Calls `woke` after a sleep, before whichever timer happens to be first."""

    def __init__(self, woke: Callable[[], None]) -> None:
        self._loop = asyncio.get_running_loop()
        self._woke = woke
        self.time = time.monotonic
        self._last_rang = (time.monotonic(), time.time())

    def call_at(self, when: float, callback: Callable[[], object]) -> Timer:
        return self._loop.call_later(when - self.time(), self._ring, callback)

    def _ring(self, callback: Callable[[], object]) -> None:
        # Whether the monotonic clock runs through a sleep depends on the system: watch both.
        steady, wall = self._last_rang
        self._last_rang = now = (time.monotonic(), time.time())
        if max(now[0] - steady, now[1] - wall) > _SLEEP_GAP:
            self._woke()
        callback()
