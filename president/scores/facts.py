"""Picks up to three things worth telling about a match.

Each is true whatever happened in the rounds that an `Ending` lacks: one that speaks of the whole
match comes from the sheet's totals, or is told only when every round is known.
"""

from collections.abc import Iterator
from itertools import groupby, pairwise
from typing import NamedTuple

from president.scores.ending import Ending
from president.scores.sheet import MAX_ROWS, is_bot

_MOST_FACTS = 3
_SHORTEST_REIGN = 2
_SHORTEST_SLUMP = 3
_SMALLEST_COMEBACK = 3
_ROUNDS_FOR_A_TREND = 3
# What a fact loses for being about a bot, and for each one already told of the same name.
_BOT_HANDICAP = 2.5
_REPEAT_HANDICAP = 3


class Fact(NamedTuple):
    """A true thing about a match. `n` counts rounds or points, as its `kind` needs."""

    kind: str
    name: str
    interest: float
    n: int = 0
    round: int = 0


def best_facts(ending: Ending) -> list[Fact]:
    """The most interesting, each of another kind, and if possible about different people."""
    candidates, chosen = list(all_facts(ending)), list[Fact]()

    def interest(fact: Fact) -> float:
        repeats = sum(other.name == fact.name for other in chosen)
        handicap = _BOT_HANDICAP if is_bot(fact.name) else 0
        return fact.interest - handicap - repeats * _REPEAT_HANDICAP

    while candidates and len(chosen) < _MOST_FACTS:
        chosen.append(best := max(candidates, key=interest))
        candidates = [fact for fact in candidates if _family(fact) != _family(best)]
    return chosen


def _family(fact: Fact) -> str:
    return fact.kind.partition("_")[0]


def all_facts(ending: Ending) -> Iterator[Fact]:
    yield from _reigns(ending)
    for run in _runs(ending, place=-1):
        if run.length >= _SHORTEST_SLUMP and run.is_whole:
            yield Fact("slump", run.name, 2 + run.length / 2, run.length)
    rounds = enumerate(pairwise(ending.rankings), ending.rounds_before + 2)
    for number, (before, after) in rounds:
        if before[-1] == after[0]:
            yield Fact("leap", after[0], 7, round=number)
        if before[0] == after[-1]:
            yield Fact("fall", after[-1], 5, round=number)
    if len(ending.sheet.rows) < MAX_ROWS:  # a full sheet may have forgotten someone
        yield from _race(ending)
        spared = [s.row for s in ending.standings if not s.row.pigeon]
        if len(spared) == 1 and spared[0].rounds == ending.sheet.round >= _ROUNDS_FOR_A_TREND:
            yield Fact("spared", spared[0].name, 4)


class _Run(NamedTuple):
    name: str
    length: int
    is_whole: bool  # or else it may have begun in the rounds that we lack


def _runs(ending: Ending, place: int) -> list[_Run]:
    """Each stretch of rounds in which one name finished in that place."""
    runs: list[_Run] = []
    for name, rounds in groupby(ranking[place] for ranking in ending.rankings):
        runs.append(_Run(name, len(list(rounds)), bool(runs) or not ending.rounds_before))
    return runs


def _reigns(ending: Ending) -> Iterator[Fact]:
    runs = _runs(ending, place=0)
    longest = max((run.length for run in runs), default=0)
    best = [run for run in runs if run.length == longest >= _SHORTEST_REIGN]
    for run in best:
        if not run.is_whole:
            kind = "reign_at_least"
        elif run.length == ending.sheet.round:
            kind = "reign_throughout"
        elif ending.rounds_before or len({each.name for each in best}) > 1:
            kind = "reign"
        else:
            kind = "reign_longest"
        yield Fact(kind, run.name, 4 + min(run.length, 5), run.length)


def _race(ending: Ending) -> Iterator[Fact]:
    """How a single winner got there."""
    totals, winners = dict(ending.totals), ending.winners
    if len(winners) != 1 or winners[0] not in totals or len(totals) < 2 or ending.sheet.round < 2:
        return
    winner, ours = winners[0], totals.pop(winners[0])
    # Before the first of the rankings, then after each.
    leads = [own - max(others) for own, *others in zip(ours, *totals.values(), strict=True)]
    deficit = -min(leads)
    if deficit >= _SMALLEST_COMEBACK:
        after = ending.rounds_before + leads.index(-deficit)
        yield Fact("race_comeback", winner, 6 + min(deficit, 8) / 2, deficit, after)
    if len(leads) > 1 and leads[-2] < 0:
        yield Fact("race_snatched", winner, 8.5)
    is_known_whole = not ending.rounds_before and ending.sheet.round >= _ROUNDS_FOR_A_TREND
    if is_known_whole and min(leads[1:]) > 0:
        yield Fact("race_led", winner, 5)
    if leads[-1] == 1:
        yield Fact("margin", winner, 6)
