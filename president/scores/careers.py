"""The all-time standings: people's careers together, and their games alone against bots."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from math import fsum, sqrt
from statistics import fmean, variance
from typing import NamedTuple

from president.scores.people import People

AVERAGE_SHARE = 0.5
ASSUMED_ROUNDS = 20  # average ones, which everyone is ranked as if they had also played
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
    """One person's totals, less their stand-ins'. A `level` is that of the bots, when alone."""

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
    def cautious_share(self) -> float:
        """The share that ranks a career: the fewer its rounds, the closer to the average."""
        assumed = ASSUMED_ROUNDS * AVERAGE_SHARE
        return (fsum(self.shares) + assumed) / (self.rounds + ASSUMED_ROUNDS)

    @property
    def trend(self) -> Trend | None:
        count = min(RECENT_ROUNDS, self.rounds // 2)
        if count < FEWEST_RECENT_ROUNDS:
            return None
        before, lately = self.shares[:-count], self.shares[-count:]
        error = sqrt(variance(self.shares) * (1 / len(before) + 1 / len(lately)))
        change = abs(fmean(lately) - fmean(before))
        return Trend(fmean(before), fmean(lately), change > _STANDARD_ERRORS_OF_A_TREND * error)


@dataclass(frozen=True)
class AllTime:
    """Careers in matches of two people or more, the best first; and in games alone, by level."""

    together: Sequence[Career] = ()
    alone: Sequence[Career] = ()
    people: People = field(default_factory=People, compare=False)

    def of(self, names: Collection[str]) -> "AllTime":
        """The careers of those at a table, under the names that they have there."""
        people, here = self.people, dict[str, str]()
        # Of two namesakes who meet for the first time, the career is the closer spelling's.
        for name in sorted(names, key=lambda name: (not people.has_played(name), name)):
            person = people.person(name)
            if person not in here or name == person:
                here[person] = name

        def present(careers: Sequence[Career]) -> list[Career]:
            return [replace(c, name=here[c.name]) for c in careers if c.name in here]

        return AllTime(present(self.together), present(self.alone))
