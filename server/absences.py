"""How long a table waits for someone who is away, and how long it lasts with nobody there."""

from math import inf

from president.protocol.messages import Phase
from president.server.interfaces import Clock
from president.server.seats import Player, Seating

WAITING_SEAT_KEPT = 60.0
FINISHED_TABLE_KEPT = 60.0
ABANDONED_TABLE_KEPT = 600.0


class Absences:
    """It only says what is due. The table acts."""

    def __init__(self, clock: Clock, seating: Seating) -> None:
        self._clock, self._seating = clock, seating
        self.empty_since = clock.time()

    def restart(self) -> None:
        self.empty_since = now = self._clock.time()
        for player in self._seating.everyone:
            player.away_since = now

    def deadline(self, phase: Phase) -> float:
        return min([self._expiry(phase), *(self._limit(p, phase) for p in self._seating.members)])

    def overdue(self, phase: Phase) -> list[Player]:
        """Those whom a bot should now cover for; or, if one does, whose place is given up."""
        now = self._clock.time()
        return [player for player in self._seating.members if now >= self._limit(player, phase)]

    def has_expired(self, phase: Phase) -> bool:
        """If so and the table is kept all the same, the wait begins again."""
        now = self._clock.time()
        if expired := now >= self._expiry(phase):
            self.empty_since = now
        return expired

    def _limit(self, player: Player, phase: Phase) -> float:
        grace = self._seating.settings.grace
        if player.link:
            return inf
        if not player.covered:
            return inf if phase == "paused" or self._seating.is_empty else player.away_since + grace
        is_held = phase != "waiting" and (player.seat is not None or player.wish == "rest")
        return inf if is_held else player.away_since + grace + WAITING_SEAT_KEPT

    def _expiry(self, phase: Phase) -> float:
        if not self._seating.is_empty:
            return inf
        if not self._seating.members:
            return self.empty_since
        return self.empty_since + (
            ABANDONED_TABLE_KEPT if phase == "paused" else FINISHED_TABLE_KEPT
        )
