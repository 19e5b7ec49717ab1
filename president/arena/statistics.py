"""Adds deals up, with intervals. The games of a deal share its cards, so a deal is one sample."""

import math
from collections.abc import Sequence
from statistics import NormalDist

from msgspec import Struct

from president.arena.plan import Plan, Score
from president.arena.sequential import ConfidenceSequence

RISK = 0.05
FEWEST_DEALS_TO_JUDGE = 20
_MOST_REPORTS = 3


class Estimate(Struct, frozen=True):
    """A mean, give or take `margin`. One deal gives no margin."""

    mean: float
    margin: float | None
    scale: tuple[float, float]  # the least and the most that it could be

    @property
    def interval(self) -> tuple[float, float] | None:
        if self.margin is None:
            return None
        least, most = self.scale
        return max(self.mean - self.margin, least), min(self.mean + self.margin, most)


def student_quantile(probability: float, freedom: int) -> float:
    """Student's quantile: exact up to two degrees of freedom, then a series from the normal."""
    if freedom == 1:
        return math.tan(math.pi * (probability - 0.5))
    if freedom == 2:
        return (2 * probability - 1) / math.sqrt(2 * probability * (1 - probability))
    z = NormalDist().inv_cdf(probability)
    terms = (
        z,
        (z**3 + z) / 4,
        (5 * z**5 + 16 * z**3 + 3 * z) / 96,
        (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384,
        (79 * z**9 + 776 * z**7 + 1482 * z**5 - 1920 * z**3 - 945 * z) / 92160,
    )
    return math.fsum(term / freedom**power for power, term in enumerate(terms))


class Tally:
    """The totals of the deals played so far."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.deals = 0
        self.scores = [Score() for _ in plan.bots]
        self.retired_at: list[int | None] = [None for _ in plan.bots]
        # Sums of products of two bots' points in a deal: whole numbers, so nothing is rounded.
        self._products = [[0 for _ in plan.bots] for _ in plan.bots]
        # Of the first bot's lead over the last. Student's interval would not survive the peeking.
        self._sequence = ConfidenceSequence(plan.seats - 1, RISK) if plan.stop_early else None

    def add(self, scores: Sequence[Score]) -> None:
        self.deals += 1
        if self._sequence:
            first, last = (scores[bot].points / self._rounds(bot) for bot in (0, len(scores) - 1))
            self._sequence.add(first - last)
        for bot, (total, score) in enumerate(zip(self.scores, scores, strict=True)):
            total.points += score.points
            total.roles.update(score.roles)
            total.moves += score.moves
            total.unasked += score.unasked
            total.played_for += score.played_for
            total.forfeited += score.forfeited
            total.seconds += score.seconds
            total.slowest = max(total.slowest, score.slowest)
            total.faults.update(score.faults)
            total.strikes += score.strikes
            for cause, report in score.reports.items():
                # A few of each kind, so that many exceptions cannot hide the one timeout.
                if sum(kind == report.kind for kind, _ in total.reports) < _MOST_REPORTS:
                    total.reports.setdefault(cause, report)
            if total.strikes >= self.plan.strikes_to_retire and self.retired_at[bot] is None:
                self.retired_at[bot] = self.deals
            for other, theirs in enumerate(scores):
                self._products[bot][other] += score.points * theirs.points

    @property
    def is_settled(self) -> bool:
        """Whether a run that may stop early has its answer."""
        enough = self.deals >= FEWEST_DEALS_TO_JUDGE
        return enough and self._sequence is not None and self._sequence.excludes_zero()

    @property
    def best_first(self) -> list[int]:
        """A tournament's entrants by their points, and equals as they were named."""
        playing = range(len(self.scores) if self.deals else 0)
        return sorted(playing, key=lambda bot: -self.scores[bot].points)

    def _rounds(self, bot: int) -> int:
        """The rounds that a bot plays in a deal, over all its seats."""
        return self.plan.times_dealt(bot) * self.plan.seats * self.plan.rounds

    def played_for(self, bot: int) -> float:
        """The share of a bot's moves that it did not choose."""
        score = self.scores[bot]
        return score.played_for / max(score.moves + score.unasked, 1)

    def points(self, bot: int) -> Estimate:
        """A bot's points in a round, for one seat."""
        mean, margin = self._estimate({bot: 1}, self.plan.times_dealt(bot), RISK)
        return Estimate(mean, margin, (0.0, self.plan.seats - 1.0))

    def difference(self, bot: int, other: int, risk: float = RISK) -> Estimate:
        """By how much `bot` outscores `other` on the same deals."""
        scale = (1.0 - self.plan.seats, self.plan.seats - 1.0)
        if self._sequence:
            lead = self._sequence.mean
            return Estimate(-lead if bot else lead, self._sequence.margin(), scale)
        seats, their_seats = self.plan.times_dealt(bot), self.plan.times_dealt(other)
        mean, margin = self._estimate({bot: their_seats, other: -seats}, seats * their_seats, risk)
        return Estimate(mean, margin, scale)

    def _estimate(
        self, weights: dict[int, int], divisor: int, risk: float
    ) -> tuple[float, float | None]:
        count = self.deals
        scale = divisor * self.plan.seats * self.plan.rounds
        total = sum(weight * self.scores[bot].points for bot, weight in weights.items())
        if count < 2:
            return total / scale, None
        squares = sum(
            weights[a] * weights[b] * self._products[a][b] for a in weights for b in weights
        )
        error = math.sqrt((count * squares - total**2) / (count - 1)) / count / scale
        return total / count / scale, student_quantile(1 - risk / 2, count - 1) * error
