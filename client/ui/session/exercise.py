"""What practice and a second try share: one seat of a round that has no server."""

import asyncio
from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol, TypeVar

from president.cards import Card
from president.client.model import TableModel
from president.client.ui.narration.play import Line, tell_events
from president.client.ui.past.playback import table_of
from president.client.ui.terminal.terminal import Terminal, TooMuchThinking
from president.client.ui.words import Words
from president.legality import IllegalPlay
from president.round import Round
from president.view import View

_Result = TypeVar("_Result")
_REST_SECONDS = 0.5
GOOD_NEWS = "turn"  # the kind of a verdict's first line, when the player has done well


class ExerciseStart(NamedTuple):
    """A position as a seat finds it. `log` is the round so far, and `intro` says what this is."""

    title: str
    intro: str
    table: TableModel
    log: list[Line]


class ExerciseFace(Protocol):
    """Shows an exercise. When the player leaves, the face ends the call that is in progress."""

    def open(self, opening: ExerciseStart) -> None: ...

    def advance(self, table: TableModel, lines: Sequence[Line]) -> None:
        """A move has been made."""

    def warn(self, text: str) -> None: ...

    def keep_score(self, text: str) -> None: ...

    async def pause(self) -> None:
        """Leave the time to follow the others' moves."""

    async def choose(self, view: View) -> list[Card]:
        """A legal move."""

    async def give_verdict(self, lines: Sequence[Line], best: Sequence[Card]) -> None:
        """It returns when the next position may come."""

    async def wants_more(self, lines: Sequence[Line], more: str) -> bool:
        """Show how it ended. `more` names another go, for a face that offers one."""


def opening_of(
    round: Round, names: Sequence[str], seat: int, title: str, intro: str, words: Words
) -> ExerciseStart:
    table = table_of(round, names, seat)
    return ExerciseStart(title, intro, table, list(tell_events(table.history, table, words)))


def objection(view: View, cards: Sequence[Card], words: Words) -> str | None:
    """Why these cards cannot be played, if they cannot."""
    try:
        view.check(cards)
    except IllegalPlay as error:
        return words.illegal(error)
    return None


async def think_patiently(terminal: Terminal, work: Callable[[], _Result]) -> _Result:
    """An SSH guest who has used up their share of the host waits for more."""
    while True:
        try:
            return await terminal.think(work)
        except TooMuchThinking:
            await asyncio.sleep(_REST_SECONDS)
