"""The review of one seat's match: its few costliest moves, in words."""

from collections.abc import Callable, Iterator
from functools import partial
from random import Random

from president.client.ui.terminal import Terminal, TooMuchThinking
from president.events import Cards, Played
from president.record import MatchRecord
from president.sheet import is_bot
from president.view import View

_SHOWN = 5


def _decisions(record: MatchRecord, name: str) -> Iterator[tuple[int, View, Cards]]:
    """Each choice that was this player's own, with its number in the round."""
    # An unfinished round may be resumed, so its hands stay closed.
    for played in (played for played in record.rounds if played.played().over):
        for index, round, seat, cards in played.steps():
            stood_in = index in played.by_bot and not is_bot(name)
            if played.name_at(index, seat) == name and not stood_in:
                view = round.view(seat)
                if len(view.legal) > 1:
                    yield 1 + sum(isinstance(event, Played) for event in view.history), view, cards


async def review(
    record: MatchRecord, name: str, terminal: Terminal, progress: Callable[[int, int], None]
) -> list[str]:
    """It takes a while, and calls `progress(done, total)` as it goes."""
    from president.bots.review import judge  # loads the expert

    words, decisions = terminal.words, list(_decisions(record, name))
    if not decisions:
        return [words("review.nothing")]
    mistakes = []
    for done, (number, view, cards) in enumerate(decisions):
        progress(done, len(decisions))
        try:
            mistake = await terminal.think(partial(judge, view, cards, Random(done)))
        except TooMuchThinking:
            return [words("hint.busy")]
        if mistake:
            mistakes.append((mistake, number, view, cards))
    progress(len(decisions), len(decisions))

    lines = [words.count("review.title", len(decisions), name=name)]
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
    record: MatchRecord, name: str, terminal: Terminal, *, aside: bool = False
) -> str:
    """Progress is a few whole lines: a screen reader would read out every redraw of a bar."""

    def progress(done: int, total: int) -> None:
        if done < total and done % max(1, total // 4) == 0:
            terminal.write(terminal.words("review.progress", done=done, total=total), aside=aside)

    return "\n".join(await review(record, name, terminal, progress))
