"""The review of one seat's match: its few costliest moves, in words."""

import asyncio
from collections.abc import Callable
from random import Random

from president.client.ui.terminal import Terminal
from president.client.ui.words import Words
from president.events import Cards, Played
from president.record import MatchRecord
from president.view import View

_SHOWN = 5


async def review(
    record: MatchRecord, seat: int, words: Words, progress: Callable[[int, int], None]
) -> list[str]:
    """It takes a while, and calls `progress(done, total)` as it goes."""
    from president.bots.review import judge  # loads the expert

    decisions = []
    in_round: list[tuple[int, View, Cards]] = []
    is_person, index = record.names[seat] in record.people, -1
    for round, move in record.steps():
        index += 1
        if move is None:
            # An unfinished round may be resumed, so its hands stay closed.
            decisions += in_round if round.over else []
            in_round, index = [], -1
        elif is_person and index in record.rounds[round.number - 1].by_bot:
            pass  # a stand-in's move is not theirs to answer for
        elif move[0] == seat and len((view := round.view(seat)).legal) > 1:
            number = 1 + sum(isinstance(event, Played) for event in view.history)
            in_round.append((number, view, move[1]))
    if not decisions:
        return [words("review.nothing")]
    mistakes = []
    for done, (number, view, cards) in enumerate(decisions):
        progress(done, len(decisions))
        if mistake := await asyncio.to_thread(judge, view, cards, Random(done)):
            mistakes.append((mistake, number, view, cards))
    progress(len(decisions), len(decisions))

    lines = [words.count("review.title", len(decisions), name=record.names[seat])]
    mistakes.sort(key=lambda entry: -entry[0].loss)
    for mistake, number, view, cards in mistakes[:_SHOWN]:
        situation = "give" if view.kind == "give" else "answer" if view.top else "lead"
        lines += [
            "",
            words(f"review.{situation}", round=view.round, move=number, top=words.cards(view.top)),
            "  " + words("review.hand", cards=words.cards(view.hand)),
            "  "
            + words(
                "review.verdict",
                played=words.cards(cards),
                better=words.cards(mistake.better),
                loss=words.decimal(mistake.loss),
                margin=words.decimal(mistake.margin),
            ),
        ]
    return [*lines, "", words("review.method" if mistakes else "review.clean")]


async def review_in_lines(
    record: MatchRecord, seat: int, terminal: Terminal, *, aside: bool = False
) -> str:
    """Progress is a few whole lines: a screen reader would read out every redraw of a bar."""

    def progress(done: int, total: int) -> None:
        if done < total and done % max(1, total // 4) == 0:
            terminal.write(terminal.words("review.progress", done=done, total=total), aside=aside)

    return "\n".join(await review(record, seat, terminal.words, progress))
