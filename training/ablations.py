"""The expert with one ingredient left out, as bots for the arena.

president arena training/ablations.py:no_duel normal
"""

from collections.abc import Sequence

from president import Move, View
from president.bots.counting import Outlook
from president.bots.endings import duel_win, forced_win
from president.bots.expert import best_first
from president.bots.habits import Habits, read_habits
from president.bots.normal import normal


def no_network(view: View) -> Sequence[str]:
    outlook = Outlook.of_view(view)
    move = forced_win(outlook, view.moves) or duel_win(view, outlook, view.moves)
    return _cards(view, move) if move else normal(view)


def no_habits(view: View) -> Sequence[str]:
    outlook = Outlook.of_view(view)
    moves = best_first(view, outlook, [Habits() for _ in view.counts])
    return _cards(view, forced_win(outlook, moves) or duel_win(view, outlook, moves) or moves[0])


def no_forced_win(view: View) -> Sequence[str]:
    outlook = Outlook.of_view(view)
    moves = best_first(view, outlook, read_habits(view))
    return _cards(view, duel_win(view, outlook, moves) or moves[0])


def no_duel(view: View) -> Sequence[str]:
    outlook = Outlook.of_view(view)
    moves = best_first(view, outlook, read_habits(view))
    return _cards(view, forced_win(outlook, moves) or moves[0])


def _cards(view: View, move: Move) -> Sequence[str]:
    return view.legal[view.moves.index(move)]
