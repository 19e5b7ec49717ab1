"""A hint: the expert's move, and a fact about that move that the seat could check itself."""

from collections.abc import Sequence
from typing import NamedTuple

from president.bots.expert import decide
from president.bots.reasons import Reason, reason_for
from president.cards import Card
from president.view import View


class Hint(NamedTuple):
    """The cards to play, and why."""

    cards: list[Card]
    reason: Reason


def hint(view: View, rather_than: Sequence[Card] | None = None) -> Hint:
    """Advice for a seat that has something to decide.

    `rather_than` is a legal move that the player has in mind. If the expert's is another, the
    reason is one that is not true of theirs.
    """
    if not view.legal:
        raise ValueError("This seat has nothing to decide now.")
    decision = decide(view)
    other = None if rather_than is None else view.check(rather_than)
    return Hint(view.legal[view.moves.index(decision.move)], reason_for(view, decision, other))
