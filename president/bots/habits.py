"""What each seat's choices in this round suggest about its hand. None of it is proof.

A seat shuns a rank when it passes or plays higher where that rank would have done. If it plays
that rank later, that is a surprise: the more surprises, the less its passes mean.
"""

from president.events import Played, TrickOver
from president.legality import read_move
from president.moves import ONLY
from president.rank_order import rank_order
from president.view import View

# Situations: a lead, then answering one card, two, and more.
SITUATIONS = 4


class Habits:
    """One seat's record. Sets of ranks are flags, as in `moves.ONLY`."""

    __slots__ = ("played", "shunned", "splits", "surprises")

    def __init__(self) -> None:
        self.shunned = [0] * SITUATIONS
        self.surprises = [0] * SITUATIONS
        self.played = 0
        self.splits = 0  # plays of a rank that it had played before

    def reveal(self, rank: int, copies: int) -> None:
        flag = ONLY[rank]
        for situation in range(min(copies + 1, SITUATIONS)):
            if self.shunned[situation] & flag:
                self.shunned[situation] ^= flag
                self.surprises[situation] += 1
        if self.played & flag:
            self.splits += 1
        self.played |= flag


def read_habits(view: View) -> list[Habits]:
    """Each seat's habits, from the round's history."""
    table = [Habits() for _ in view.counts]
    rules = view.rules
    order, opening = rank_order(rules, False), rules.opening_rank(view.round)
    situation = 0
    rank = -1
    allowed = order.every if opening is None else ONLY[opening]
    for event in view.history:
        if type(event) is Played:
            habits = table[event.seat]
            if not event.cards:
                habits.shunned[situation] |= allowed
                allowed = order.answering[rank]
                continue
            play = read_move(event.cards, order)
            if play.size > play.jokers:
                habits.reveal(play.rank, play.size - play.jokers)
            # Whoever spends a joker probably had no plain answer at all.
            cheaper = ~ONLY[play.rank] if play.jokers else order.below[play.rank]
            habits.shunned[situation] |= allowed & cheaper
            binds = rules.equal == "match" and play.rank == rank
            order, rank, situation = order.after(play), play.rank, min(play.size, SITUATIONS - 1)
            allowed = ONLY[rank] if binds else order.answering[rank]
        elif type(event) is TrickOver:
            situation, rank, allowed = 0, -1, order.every
    return table
