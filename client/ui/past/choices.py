"""A player's own choices in a match, and the verdict on each once it has been worked out."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from random import Random

from president.bots.review import MoveVerdict, assess
from president.events import Cards
from president.scores.record import MatchRecord, RecordedRound
from president.scores.sheet import is_bot
from president.view import View


@dataclass
class Choice:
    """A move that the player made, where there was more than one."""

    move: int  # from 1, as the replay counts
    view: View
    played: Cards
    names: list[str]
    verdict: MoveVerdict | None = None

    @property
    def judging(self) -> Callable[[], MoveVerdict]:
        """The job that finds the verdict: the same one, whenever and wherever it is done."""
        return partial(assess, self.view, self.played, Random(f"{self.view.round} {self.move}"))


class JudgedChoices:
    """Remembers the choices of the match last asked for, so that none is judged twice."""

    def __init__(self) -> None:
        self._name = ""
        # By the round's `id`, which stays its own for as long as the round is held here.
        self._rounds: dict[int, tuple[RecordedRound, list[Choice]]] = {}

    def of(self, record: MatchRecord, name: str) -> list[Choice]:
        known = self._rounds if name == self._name else {}
        self._name = name
        self._rounds = {
            id(round): known.get(id(round)) or (round, list(_choices(round, name)))
            for round in record.rounds
        }
        return [choice for _, choices in self._rounds.values() for choice in choices]


def _choices(played: RecordedRound, name: str) -> Iterator[Choice]:
    if not played.finishing_order():  # it may be resumed, so its hands stay closed
        return
    for index, round, seat, cards in played.steps():
        stood_in = index in played.by_bot and not is_bot(name)
        if played.name_at(index, seat) == name and not stood_in:
            view = round.view(seat)
            if len(view.legal) > 1:
                names = [played.name_at(index, other) for other in range(len(view.counts))]
                yield Choice(index + 1, view, cards, names)
