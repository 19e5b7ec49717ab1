"""Answers "was it the cards?": sets each player's points against their par."""

from collections.abc import Sequence
from functools import partial
from math import fsum
from typing import NamedTuple

from president.bots.par import pars
from president.client.ui.past.ending import Section, bars_of
from president.client.ui.terminal.terminal import Terminal
from president.client.ui.words import Words
from president.scores.record import MatchRecord, RecordedRound
from president.scores.sheet import is_bot

# Less than this is lost in the rounding, and in the noise of the replays.
_WORTH_TELLING = 0.25
_POINTS_OF_A_FULL_BAR = 3


class Result(NamedTuple):
    """What one name made of its cards in one round."""

    name: str
    round: int
    points: int
    par: float
    average: float  # the points of an average seat at that table
    is_own: bool  # or else someone else made most of the moves


def results_of(round: RecordedRound) -> list[Result]:
    """A result for each seat, or none if the round is unfinished."""
    if (end := round.played().result) is None:
        return []
    names, number, last = round.lineup.names, round.lineup.round, len(end.order) - 1
    return [
        Result(name, number, last - end.order.index(seat), par, last / 2, _is_own(round, seat))
        for seat, (name, par) in enumerate(zip(names, pars(round), strict=True))
    ]


def _is_own(round: RecordedRound, seat: int) -> bool:
    name = round.lineup.names[seat]
    moves = [index for index, (mover, _) in enumerate(round.moves) if mover == seat]
    own = [index for index in moves if round.name_at(index, seat) == name]
    if not is_bot(name):
        own = [index for index in own if index not in round.by_bot]
    return 2 * len(own) >= len(moves)


async def match_results(record: MatchRecord, terminal: Terminal) -> list[Result]:
    """The results of its finished rounds. It may raise `TooMuchThinking`."""
    results: list[Result] = []
    for round in list(record.rounds):
        results += await terminal.think(partial(results_of, round))
    return results


def _skill(results: Sequence[Result]) -> float:
    return fsum(result.points - result.par for result in results if result.is_own)


def _luck(results: Sequence[Result]) -> float:
    return fsum(result.par - result.average for result in results)


def _headings(first: str, words: Words) -> tuple[str, ...]:
    return first, words("screen.points"), words("luck.par"), words("luck.difference")


def _row(label: str, results: Sequence[Result], words: Words) -> tuple[str, ...]:
    points, par = sum(r.points for r in results), fsum(r.par for r in results)
    own = [result for result in results if result.is_own]
    skill = words.signed(_skill(own)) if own else ""
    mark = "" if len(own) == len(results) else "*"
    return label, str(points), words.decimal(par, 1), skill + mark


def _footnote(results: Sequence[Result], words: Words) -> str:
    if all(result.is_own for result in results):
        return words("luck.par_means")
    return f"{words('luck.par_means')} {words('luck.stand_in')}"


def luck_section(results: Sequence[Result], words: Words) -> Section:
    """Who had the best cards in a match, and who did most with theirs."""
    by_name: dict[str, list[Result]] = {}
    for result in results:
        by_name.setdefault(result.name, []).append(result)
    names = sorted(by_name, key=lambda name: (-_skill(by_name[name]), name))
    luckiest = max(sorted(names), key=lambda name: _luck(by_name[name]))
    luck, skill = _luck(by_name[luckiest]), _skill(by_name[names[0]])
    sentences = [words("luck.even_cards"), words("luck.all_at_par")]
    if luck >= _WORTH_TELLING:
        sentences[0] = words("luck.best_cards", name=luckiest)
    if skill >= _WORTH_TELLING:
        is_both = names[0] == luckiest and luck >= _WORTH_TELLING
        key = "luck.also_did_most" if is_both else "luck.did_most"
        sentences[1] = words(key, name=names[0], n=words.signed(skill))
    rows = (_headings("", words), *(_row(name, by_name[name], words) for name in names))
    bars = bars_of([_skill(by_name[name]) for name in names], _POINTS_OF_A_FULL_BAR)
    return Section(words("luck.title"), tuple(sentences), rows, _footnote(results, words), bars)


def rounds_section(results: Sequence[Result], name: str, words: Words) -> Section | None:
    """One player's par round by round, if they finished any."""
    if not (own := [result for result in results if result.name == name]):
        return None
    rows = [_headings("", words)]
    rows += [_row(words("luck.round", n=result.round), [result], words) for result in own]
    skills = [_skill([result]) for result in own]
    if len(own) > 1:
        rows.append(_row(words("luck.total"), own, words))
        skills.append(_skill(own))
    bars = bars_of(skills, _POINTS_OF_A_FULL_BAR)
    return Section(words("luck.title"), (), tuple(rows), _footnote(own, words), bars)
