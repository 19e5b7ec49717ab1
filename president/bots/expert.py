"""The `expert` bot: a proven win if it finds one, or else the move that its network rates best."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from president.bots.counting import Outlook
from president.bots.endings import duel_win, forced_win
from president.bots.features import Situation
from president.bots.habits import Habits, read_habits
from president.bots.network import shipped
from president.cards import Card
from president.moves import Move
from president.view import View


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
    moves = best_first(view, outlook, read_habits(view))
    if move := forced_win(outlook, moves):
        return Decision(move, "forced_win")
    if move := duel_win(view, outlook, moves):
        return Decision(move, "wins_ending")
    return Decision(moves[0], "judgement")


def best_first(view: View, outlook: Outlook, habits: list[Habits]) -> list[Move]:
    """The legal moves, as the network ranks them."""
    situation = Situation(view, outlook, habits)
    scores = shipped().scores(situation.shared(), map(situation.of_move, view.moves))
    score_of = dict(zip(view.moves, scores, strict=True))
    return sorted(view.moves, key=score_of.__getitem__, reverse=True)
