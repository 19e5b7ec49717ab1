"""The yardstick: a smaller network with the expert's searches, as a bot for the arena.

president arena expert training/released.py
"""

from collections.abc import Sequence

from weights import RELEASED, Weights

from president import Move, View
from president.bots.counting import Outlook
from president.bots.endings import duel_win, forced_win
from president.bots.features import Situation
from president.bots.habits import read_habits
from president.bots.network import Network

# `Weights` pads it to today's inputs.
_NETWORK = Network(Weights.from_bytes(RELEASED.read_bytes()).to_bytes())


def play(view: View) -> Sequence[str]:
    if len(view.legal) == 1:
        return view.legal[0]
    return view.legal[view.moves.index(_choose(view))]


def _choose(view: View) -> Move:
    """The best rated move that is a proven win, however long, or else the best rated."""
    outlook = Outlook.of_view(view)
    situation = Situation(view, outlook, read_habits(view))
    scores = _NETWORK.scores(situation.shared(), map(situation.of_move, view.moves))
    score_of = dict(zip(view.moves, scores, strict=True))
    moves = sorted(view.moves, key=score_of.__getitem__, reverse=True)
    for move in moves:
        if forced_win(outlook, [move]):
            return move
    for move in moves:
        if duel_win(view, outlook, [move]):
            return move
    return moves[0]
