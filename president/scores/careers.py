"""The all-time standings: people's careers together, and their games alone against bots."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from math import sqrt
from statistics import fmean, variance
from typing import NamedTuple

RECENT_ROUNDS = 30
FEWEST_RECENT_ROUNDS = 5
_STANDARD_ERRORS_OF_A_TREND = 2


class Trend(NamedTuple):
    """The share of opponents beaten in the latest rounds, and in all those before."""

    before: float
    lately: float
    is_clear: bool  # chance would seldom make such a difference


@dataclass
class Career:
    """One person's totals. A `level` is that of the bots, in games alone."""

    name: str
    level: str = ""
    matches: int = 0
    wins: int = 0
    president: int = 0
    pigeon: int = 0
    points: int = 0
    shares: list[float] = field(default_factory=list)  # of the opponents beaten, in each round

    def add_round(self, beaten: int, opponents: int) -> None:
        self.points += beaten
        if beaten == opponents:
            self.president += 1
        if beaten == 0:
            self.pigeon += 1
        self.shares.append(beaten / opponents)

    @property
    def rounds(self) -> int:
        return len(self.shares)

    @property
    def share(self) -> float:
        """The share of opponents beaten. Every round weighs the same, whatever the table's size."""
        return fmean(self.shares) if self.shares else 0.0

    @property
    def trend(self) -> Trend | None:
        count = min(RECENT_ROUNDS, self.rounds // 2)
        if count < FEWEST_RECENT_ROUNDS:
            return None
        before, lately = self.shares[:-count], self.shares[-count:]
        error = sqrt(variance(self.shares) * (1 / len(before) + 1 / len(lately)))
        change = abs(fmean(lately) - fmean(before))
        return Trend(fmean(before), fmean(lately), change > _STANDARD_ERRORS_OF_A_TREND * error)


class AllTime(NamedTuple):
    """Careers in matches of two people or more, the best first; and in games alone, by level."""

    together: Sequence[Career] = ()
    alone: Sequence[Career] = ()

    def of(self, names: Collection[str]) -> "AllTime":
        return AllTime(*([c for c in careers if c.name in names] for careers in self))
