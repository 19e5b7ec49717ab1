"""Picks up to three things worth telling about a match.

Each is true whatever happened in the rounds that an `Ending` lacks: one that speaks of the whole
match comes from the sheet's totals, or is told only when every round is known. None rests on a
round that a stand-in played for the name that it is about.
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
    # A match that an earlier release began has counted its stand-ins' moves, but not their rounds.
    rows = ending.sheet.rows
    absent = {r.name for r in rows if 2 * r.stand_in_moves > r.moves and not r.stand_in_rounds}
    return (fact for fact in _candidates(ending) if fact.name not in absent)


def _candidates(ending: Ending) -> Iterator[Fact]:
    yield from _reigns(ending)
    for run in _runs(ending, place=-1):
        if run.length >= _SHORTEST_SLUMP and run.is_whole:
            yield Fact("slump", run.name, 2 + run.length / 2, run.length)
    ends = zip(ending.own_places(0), ending.own_places(-1), strict=True)
    rounds = enumerate(pairwise(ends), ending.rounds_before + 2)
    for number, ((was_first, was_last), (first, last)) in rounds:
        if first and first == was_last:
            yield Fact("leap", first, 7, round=number)
        if last and last == was_first:
            yield Fact("fall", last, 5, round=number)
    if len(ending.sheet.rows) < MAX_ROWS:  # a full sheet may have forgotten someone
        yield from _race(ending)
        yield from _spared(ending)


def _spared(ending: Ending) -> Iterator[Fact]:
    # Someone else may have been Pigeon only through their stand-in.
    rows = [s.row for s in ending.standings if s.row.pigeon <= s.row.stand_in_rounds]
    if len(rows) == 1 and not rows[0].stand_in_rounds:
        row = rows[0]
        if row.rounds == ending.sheet.round >= _ROUNDS_FOR_A_TREND:
            yield Fact("spared", row.name, 4)


class _Run(NamedTuple):
    name: str
    length: int
    is_whole: bool  # or else it may have begun in the rounds that we lack


def _runs(ending: Ending, place: int) -> list[_Run]:
    """Each stretch of rounds in which one name finished in that place."""
    runs: list[_Run] = []
    for index, (name, rounds) in enumerate(groupby(ending.own_places(place))):
        if name:
            runs.append(_Run(name, len(list(rounds)), index > 0 or not ending.rounds_before))
    return runs


def _reigns(ending: Ending) -> Iterator[Fact]:
    runs = _runs(ending, place=0)
    longest = max((run.length for run in runs), default=0)
    best = [run for run in runs if run.length == longest >= _SHORTEST_REIGN]
    # The sheet may show a longer reign, which a stand-in had a part in.
    knows_longest = not ending.rounds_before and all(ending.own_places(0))
    for run in best:
        if not run.is_whole:
            kind = "reign_at_least"
        elif run.length == ending.sheet.round:
            kind = "reign_throughout"
        elif not knows_longest or len({each.name for each in best}) > 1:
            kind = "reign"
        else:
            kind = "reign_longest"
        yield Fact(kind, run.name, 4 + min(run.length, 5), run.length)


def _race(ending: Ending) -> Iterator[Fact]:
    """How a single winner got there."""
    totals, winners = dict(ending.totals), ending.winners
    if len(winners) != 1 or winners[0] not in totals or len(totals) < 2 or ending.sheet.round < 2:
        return
    if ending.sheet.row(winners[0]).stand_in_rounds:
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
