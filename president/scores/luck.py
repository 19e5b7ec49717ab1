"""Answers "was it the cards?": sets each player's points against their par."""

from collections.abc import Sequence
from math import fsum
from typing import NamedTuple

from president.bots.par import pars
from president.scores.record import RecordedRound

# Less than this is lost in the rounding, and in the noise of the replays.
_WORTH_TELLING = 0.25


class ParResult(NamedTuple):
    """What one name made of its cards in one round."""

    name: str
    round: int
    points: int
    par: float
    average: float  # the points of an average seat at that table
    is_own: bool  # or else someone else made most of the moves


def results_of(round: RecordedRound) -> list[ParResult]:
    """A result for each seat, or none if the round is unfinished."""
    if not (order := round.finishing_order()):
        return []
    names, number = round.lineup.names, round.lineup.round
    points = [order[::-1].index(seat) for seat in range(len(names))]  # the seats that it beat
    average = sum(points) / len(points)
    return [
        ParResult(name, number, points[seat], par, average, round.is_own(seat))
        for seat, (name, par) in enumerate(zip(names, pars(round), strict=True))
    ]


class ParTotals(NamedTuple):
    """Some results added up."""

    rounds: int
    own_rounds: int
    points: int
    par: float
    skill: float  # points above par, in the player's own rounds
    luck: float  # par above that of an average seat


def totals_of(results: Sequence[ParResult]) -> ParTotals:
    own = [result for result in results if result.is_own]
    return ParTotals(
        rounds=len(results),
        own_rounds=len(own),
        points=sum(result.points for result in results),
        par=fsum(result.par for result in results),
        skill=fsum(result.points - result.par for result in own),
        luck=fsum(result.par - result.average for result in results),
    )


class MatchLuck(NamedTuple):
    """Each name's totals, the most skilful first; and who stood out, if anyone did."""

    totals: dict[str, ParTotals]
    had_best_cards: str | None
    did_most: str | None


def match_luck(results: Sequence[ParResult]) -> MatchLuck:
    names = sorted({result.name for result in results})
    totals = {name: totals_of([r for r in results if r.name == name]) for name in names}
    luckiest = max(names, key=lambda name: totals[name].luck)
    by_skill = sorted(names, key=lambda name: -totals[name].skill)
    return MatchLuck(
        {name: totals[name] for name in by_skill},
        luckiest if totals[luckiest].luck >= _WORTH_TELLING else None,
        by_skill[0] if totals[by_skill[0]].skill >= _WORTH_TELLING else None,
    )
