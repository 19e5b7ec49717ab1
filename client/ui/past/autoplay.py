"""A replay that plays by itself, at a pace that whoever watches can change."""

import time
from collections.abc import Callable

from president.client.ui.past.playback import Playback
from president.events import Played, TrickOver

USUAL_PACE = 0.8
_PACES = (0.05, 0.1, 0.2, 0.4, USUAL_PACE, 1.2, 2.0, 4.0)

# How long a moment stays, as a multiple of the pace.
_AFTER_DEAL = 4.0
_AFTER_PASS = 0.6
_AFTER_TRICK = 2.0
_AFTER_ROUND = 7.0


class Autoplay:
    """The `moment` on show, and when it gives way to the next. After the last, it `is_over`."""

    def __init__(
        self, playback: Playback, pace: float, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self.playback, self.pace, self._clock = playback, pace, clock
        self.is_paused = False
        self.show_place()

    def show_place(self) -> None:
        """Go on from wherever the playback now stands."""
        self.moment, self.shown_at, self.is_over = self.playback.moment(), self._clock(), False

    @property
    def seconds_left(self) -> float | None:
        """Until the next move; None if none will come by itself."""
        if self.is_paused or self.is_over:
            return None
        return max(0.0, self.shown_at + self.pace * self._beats - self._clock())

    @property
    def _beats(self) -> float:
        playback, events = self.playback, self.moment.events
        if playback.move == playback.moves:
            return _AFTER_ROUND
        if not events:  # a deal, or a gift
            return _AFTER_DEAL
        if isinstance(events[-1], TrickOver):
            return _AFTER_TRICK
        return _AFTER_PASS if isinstance(events[0], Played) and not events[0].cards else 1.0

    def step(self, by: int = 1) -> None:
        """One move on or back. The end of the match is one step after its last move."""
        if (self.is_over and by < 0) or self.playback.step(by):
            self.show_place()
        elif by > 0 and not self.is_over:
            self.shown_at, self.is_over = self._clock(), True

    def turn_round(self, by: int) -> None:
        if by > 0 and self.playback.round + 1 == len(self.playback.record.rounds):
            self.skip_to_the_end()
        else:
            self.playback.turn_round(by)
            self.show_place()

    def skip_to_the_end(self) -> None:
        playback = self.playback
        playback.turn_round(len(playback.record.rounds))
        playback.move = playback.moves
        self.show_place()
        self.step()

    def faster(self) -> None:
        self.pace = max((pace for pace in _PACES if pace < self.pace), default=self.pace)

    def slower(self) -> None:
        self.pace = min((pace for pace in _PACES if pace > self.pace), default=self.pace)

    @property
    def status(self) -> str:
        """The pace in words, or that it is paused."""
        words = self.playback.words
        if self.is_paused:
            return words("watch.paused")
        seconds = f"{self.pace:g}".replace(".", words("watch.decimal_mark"))
        return words("watch.pace", seconds=seconds)
