"""The facts that the expert's network reads, each as the number of a row of weights.

Ranks are told by strength, so that what is learnt also serves during a revolution.
training/features.h is a second form of this package: change both, and train again.
"""

from president.bots.counting import Outlook
from president.bots.features import blocks
from president.bots.features.hand import HandRows
from president.bots.features.knowledge import Knowledge
from president.bots.features.play import PlayRows
from president.bots.features.table import table_rows
from president.bots.habits import Habits
from president.cards import ranks_in
from president.moves import Move
from president.view import View

# The rows that a move adds to the shared ones, and those of them that it takes away.
Change = tuple[list[int], list[int]]


class Situation:
    """One decision, ready to be described."""

    def __init__(self, view: View, outlook: Outlook, habits: list[Habits]) -> None:
        self._known = known = Knowledge(view, outlook, habits)
        self._hand, self._plays = HandRows(known), PlayRows(known)

    def shared(self) -> list[int]:
        """The table, and the sets of the hand as it is."""
        return table_rows(self._known) + self._hand.rows_of_sets

    def of_move(self, move: Move) -> Change:
        added, removed = self._hand.change(move)
        if move.size:
            added += self._plays.of(move)
        elif move.packed:
            added += [blocks.GIVES + rank for rank in ranks_in(move.packed)]
        else:
            added.append(blocks.PASSES)
        return added, removed
