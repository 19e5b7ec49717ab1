"""The `expert` bot: a proven win if it finds one, or else the move that it rates best."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from president.bots.counting import Outlook
from president.bots.endings import duel_win, forced_win
from president.bots.normal import normal
from president.cards import Card
from president.moves import Move
from president.view import View


class Decision(NamedTuple):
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
    if view.kind == "play" and len(outlook.rivals) == 1:
        position = view.position.copy()
        position.hands[(position.holding ^ 1 << view.seat).bit_length() - 1] = outlook.unseen
        if move := duel_win(position, view.moves):
            return Decision(move, "wins_ending")
    return Decision(view.moves[view.legal.index(list(normal(view)))], "judgement")
