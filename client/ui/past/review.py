"""The review of one seat's match: its few costliest moves, in words."""

from collections.abc import Callable, Iterator
from contextlib import aclosing
from functools import partial
from random import Random
from typing import NamedTuple

from president.bots import review as judging
from president.client.ui.past.luck import match_results, rounds_section
from president.client.ui.past.practice_book import keep_mistakes
from president.client.ui.past.section import Section
from president.client.ui.terminal.terminal import Terminal, TooMuchThinking
from president.client.ui.words import Words
from president.client.ui.words.reasons import reason_text
from president.events import Cards
from president.scores.record import MatchRecord
from president.scores.sheet import is_bot
from president.view import View

_SHOWN = 5


class _Decision(NamedTuple):
    move: int  # from 1, as the replay counts
    view: View
    played: Cards
    names: list[str]


class Finding(NamedTuple):
    """A costly move: the `position` that it was made in, and the `verdict` on it."""

    round: int
    move: int
    heading: str
    position: list[str]
    verdict: list[str]


class Review(NamedTuple):
    """A player's costliest moves. With nothing to review, `title` says why."""

    title: str
    findings: tuple[Finding, ...] = ()
    closing: str = ""
    luck: Section | None = None  # their points against par, round by round


def _decisions(record: MatchRecord, name: str) -> Iterator[_Decision]:
    """Each choice that was this player's own."""
    # An unfinished round may be resumed, so its hands stay closed.
    for played in (played for played in record.rounds if played.played().over):
        for index, round, seat, cards in played.steps():
            stood_in = index in played.by_bot and not is_bot(name)
            if played.name_at(index, seat) == name and not stood_in:
                view = round.view(seat)
                if len(view.legal) > 1:
                    names = [played.name_at(index, other) for other in range(len(view.counts))]
                    yield _Decision(index + 1, view, cards, names)


async def review(
    record: MatchRecord, name: str, terminal: Terminal, progress: Callable[[int, int], None]
) -> Review:
    """Judge each of this player's decisions, calling `progress(done, total)` as it goes."""
    words, decisions = terminal.words, list(_decisions(record, name))
    jobs = [
        partial(judging.judge, decision.view, decision.played, Random(seed))
        for seed, decision in enumerate(decisions)
    ]
    mistakes = []
    try:
        async with aclosing(terminal.think_each(jobs)) as verdicts:
            for done, decision in enumerate(decisions):
                progress(done, len(decisions))
                if mistake := await anext(verdicts):
                    mistakes.append((decision, mistake))
        luck = rounds_section(await match_results(record, terminal), name, words)
    except TooMuchThinking:
        return Review(words("hint.busy"))
    if not decisions:
        return Review(words("review.nothing"), luck=luck)
    progress(len(decisions), len(decisions))
    mistakes.sort(key=lambda entry: -entry[1].loss)
    await keep_mistakes(terminal, record, name, [(d.view.round, d.move) for d, _ in mistakes])
    return Review(
        words.count("review.title", len(decisions), name=name),
        tuple(_finding(*entry, words) for entry in mistakes[:_SHOWN]),
        words("review.method" if mistakes else "review.clean"),
        luck,
    )


def _finding(decision: _Decision, mistake: judging.Mistake, words: Words) -> Finding:
    move, view, played, names = decision
    shown, seats = words.shown_cards, len(names)
    if view.kind == "give":
        situation = "give"
    else:
        situation = "answer" if view.top else "lead"
    others = ((view.seat + step) % seats for step in range(1, seats))
    counts = ", ".join(
        f"{names[seat]} ({view.counts[seat]})" for seat in others if view.counts[seat]
    )
    loss, margin = words.decimal(mistake.loss), words.decimal(mistake.margin)
    reason = reason_text(mistake.reason, names, words)
    position = [
        words("review.hand", cards=words.cards(view.hand)),
        words("review.others", counts=counts),
    ]
    if view.reversed:
        position.append(words("review.reversed"))
    return Finding(
        view.round,
        move,
        words(f"review.{situation}", round=view.round, move=move, top=shown(view.top)),
        position,
        [
            words(
                "review.played", cards=shown(played), why=reason_text(mistake.flaw, names, words)
            ),
            words("review.better", cards=shown(mistake.better), why=reason),
            words("review.cost", loss=loss, margin=margin),
        ],
    )
