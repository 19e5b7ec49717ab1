"""The `expert` bot: a proven win if it finds one, or else the move that its network rates best."""

from collections.abc import Sequence
from operator import itemgetter
from typing import Literal, NamedTuple

from president.bots.counting import Outlook, held
from president.bots.endings import duel_win, forced_win
from president.bots.features import Situation
from president.bots.habits import Habits, read_habits
from president.bots.network import Network, glance, shipped
from president.cards import JOKER_RANK, Card
from president.moves import MAX_PLAY, Move
from president.view import View

_FEW_CARDS = 7
# A move that the glance scores this far below its best is the network's choice once in 200 times.
_CLOSE = 1.5


class Decision(NamedTuple):
    """A move, and which of the expert's ways of choosing found it."""

    move: Move
    grounds: Literal["only_move", "forced_win", "wins_ending", "judgement"]


def expert(view: View) -> Sequence[Card]:
    if len(view.legal) == 1:
        return view.legal[0]
    return view.legal[view.moves.index(decide(view).move)]


def decide(view: View) -> Decision:
    """The expert's move. It draws nothing at random: the same view gets the same move."""
    if len(view.legal) == 1:
        return Decision(view.moves[0], "only_move")
    outlook = Outlook.of_view(view)
    if move := forced_win(outlook, view.moves):
        return Decision(move, "forced_win")
    moves = best_first(view, outlook, read_habits(view))
    if move := duel_win(view, outlook, moves):
        return Decision(move, "wins_ending")
    return Decision(moves[0], "judgement")


def best_first(view: View, outlook: Outlook, habits: list[Habits]) -> list[Move]:
    """The legal moves, as the network ranks them. Those not worth asking it about come last."""
    wasteful = [move for move in view.moves if is_wasteful(view, outlook, move)]
    moves = [move for move in view.moves if move not in wasteful]
    if len(moves) > 1:
        moves = _ranked(Situation(view, outlook, habits), moves)
    return moves + wasteful


def _ranked(situation: Situation, moves: list[Move]) -> list[Move]:
    """The glance settles a clear case, and the full network the moves that it finds close."""
    shared, changes = situation.shared(), {move: situation.of_move(move) for move in moves}

    def rated_by(network: Network, some: list[Move]) -> list[tuple[float, Move]]:
        scores = network.scores(shared, map(changes.__getitem__, some))
        return sorted(zip(scores, some, strict=True), key=itemgetter(0), reverse=True)

    rated = rated_by(glance(), moves)
    close = [move for score, move in rated if score > rated[0][0] - _CLOSE]
    if len(close) > 1:
        rated[: len(close)] = rated_by(shipped(), close)
    return [move for _, move in rated]


def is_wasteful(view: View, outlook: Outlook, move: Move) -> bool:
    """Whether this is a kind of play that the network all but never picks."""
    if not move.size or move.rank == JOKER_RANK or move.size == MAX_PLAY:
        return False
    splits_a_set = held(outlook.hand - move.packed, move.rank) > 0
    if splits_a_set and move.jokers:
        return True  # a joker for a card that we hold
    is_early_lead = outlook.rank < 0 and len(view.hand) > _FEW_CARDS
    is_a_four = held(outlook.hand, move.rank) >= MAX_PLAY  # it may want no revolution
    return is_early_lead and (move.jokers > 0 or (splits_a_set and not is_a_four))
