"""One timer for a deadline that keeps moving."""

from collections.abc import Callable
from math import inf

from president.server.interfaces import Clock, Timer


class Alarm:
    """It may ring early, for nothing: that is cheaper than moving a timer on every turn."""

    def __init__(self, clock: Clock, ring: Callable[[], None]) -> None:
        self._clock = clock
        self._ring = ring
        self._timer: Timer | None = None
        self._when = inf

    def ring_by(self, when: float) -> None:
        if when < self._when:
            if self._timer:
                self._timer.cancel()
            self._when, self._timer = when, self._clock.call_at(when, self._due)

    def switch_off(self) -> None:
        """For good."""
        if self._timer:
            self._timer.cancel()
        self._when = -inf

    def _due(self) -> None:
        self._when, self._timer = inf, None
        self._ring()
