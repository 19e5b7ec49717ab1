"""Points against par, in words: for a whole match, and round by round for one player."""

import time
from collections.abc import Callable, Sequence
from contextlib import aclosing
from functools import partial

from president.client.ui.past.section import Section, bars_of
from president.client.ui.terminal.terminal import Terminal
from president.client.ui.words import Words
from president.scores.luck import ParResult, ParTotals, match_luck, results_of, totals_of
from president.scores.record import MatchRecord

_POINTS_OF_A_FULL_BAR = 3
_SECONDS_BETWEEN_REDRAWS = 0.5


async def match_results(
    record: MatchRecord, terminal: Terminal, progress: Callable[[int], None] = lambda _: None
) -> list[ParResult]:
    """The results of its finished rounds. It may raise `TooMuchThinking`."""
    results: list[ParResult] = []
    jobs = [partial(results_of, round) for round in record.rounds]
    async with aclosing(terminal.think_each(jobs)) as found:
        for done in range(len(jobs)):
            progress(done)
            results += await anext(found)
    return results


def now_and_then(show: Callable[[int], None]) -> Callable[[int], None]:
    """A `progress` that spares a screen most redraws, and says nothing of a short match."""
    shown_at = time.monotonic()

    def progress(done: int) -> None:
        nonlocal shown_at
        if time.monotonic() >= shown_at + _SECONDS_BETWEEN_REDRAWS:
            shown_at = time.monotonic()
            show(done)

    return progress


def awaited_luck_section(done: int, total: int, words: Words) -> Section:
    return Section(words("luck.title"), (words("luck.progress", done=done, total=total),))


def luck_section(results: Sequence[ParResult], words: Words, length: int = 0) -> Section:
    """Who had the best cards in a match of that length, and who did most with theirs."""
    totals, had_best_cards, did_most = match_luck(results)
    cards, play = words("luck.even_cards"), words("luck.all_at_par")
    if had_best_cards is not None:
        cards = words("luck.best_cards", name=had_best_cards)
    if did_most is not None:
        key = "luck.also_did_most" if did_most == had_best_cards else "luck.did_most"
        play = words(key, name=did_most, n=words.signed(totals[did_most].skill))
    sentences: tuple[str, ...] = (cards, play)
    if (covered := len({result.round for result in results})) < length:
        sentences += (words("luck.covers", n=covered, total=length),)
    return _section(sentences, totals, words)


def rounds_section(results: Sequence[ParResult], name: str, words: Words) -> Section | None:
    """One player's par round by round, if they finished any."""
    if not (own := [result for result in results if result.name == name]):
        return None
    by_label = {words("luck.round", n=result.round): totals_of([result]) for result in own}
    if len(own) > 1:
        by_label[words("luck.total")] = totals_of(own)
    return _section((), by_label, words)


def _section(sentences: tuple[str, ...], by_label: dict[str, ParTotals], words: Words) -> Section:
    rows = [("", words("screen.points"), words("luck.par"), words("luck.difference"))]
    footnote = words("luck.par_means")
    for label, totals in by_label.items():
        skill = words.signed(totals.skill) if totals.own_rounds else ""
        if totals.own_rounds < totals.rounds:
            skill += words("luck.stand_in_mark")
            footnote = f"{words('luck.par_means')} {words('luck.stand_in')}"
        rows.append((label, str(totals.points), words.decimal(totals.par, 1), skill))
    bars = bars_of([totals.skill for totals in by_label.values()], _POINTS_OF_A_FULL_BAR)
    return Section(words("luck.title"), sentences, tuple(rows), footnote, bars)
