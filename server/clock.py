"""The tables' clock on a real machine, which may have slept, and the alarm that they set on it."""

import asyncio
import time
from collections.abc import Callable
from math import inf

from president.server.interfaces import Clock, Timer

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


class Alarm:
    """One timer for a deadline that keeps moving. Ringing early is cheaper than moving it."""

    def __init__(self, clock: Clock, ring: Callable[[], None]) -> None:
        self._clock = clock
        self._ring = ring
        self._timer: Timer | None = None
        self._when = inf
        self.not_before = -inf

    def ring_by(self, when: float) -> None:
        if when < self._when:
            when = max(when, self.not_before)
            if self._timer:
                self._timer.cancel()
            self._when, self._timer = when, self._clock.call_at(when, self._due)

    def switch_off(self) -> None:
        """Never ring again."""
        if self._timer:
            self._timer.cancel()
        self._when = -inf

    def _due(self) -> None:
        self._when, self._timer = inf, None
        self._ring()
