"""What each seat's choices in this round suggest about its hand. None of it is proof.

A seat shuns a rank when it passes or plays higher where that rank would have done. If it plays
that rank later, that is a surprise: the more surprises, the less its passes mean.
"""

from president.events import Played, Revolution, TrickOver
from president.legality import move_of
from president.moves import ABOVE, ONLY
from president.view import View

ALL_RANKS = sum(ONLY)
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


def answering_ranks(rank: int, reversed: bool, equal: str) -> int:
    return ABOVE[reversed][rank] | (0 if equal == "forbidden" else ONLY[rank])


def read_habits(view: View) -> list[Habits]:
    """Each seat's habits, from the round's history."""
    table = [Habits() for _ in view.counts]
    equal = view.rules.equal
    reversed = False
    situation = 0
    rank = -1
    allowed = ALL_RANKS
    for event in view.history:
        if type(event) is Played:
            habits = table[event.seat]
            if not event.cards:
                habits.shunned[situation] |= allowed
                allowed = answering_ranks(rank, reversed, equal)
                continue
            play = move_of(event.cards, reversed)
            if play.size > play.jokers:
                habits.reveal(play.rank, play.size - play.jokers)
            # Whoever spends a joker probably had no plain answer at all.
            cheaper = ~ONLY[play.rank] if play.jokers else ABOVE[not reversed][play.rank]
            habits.shunned[situation] |= allowed & cheaper
            binds = equal == "match" and play.rank == rank
            rank, situation = play.rank, min(play.size, SITUATIONS - 1)
            allowed = ONLY[rank] if binds else answering_ranks(rank, reversed, equal)
        elif type(event) is TrickOver:
            situation, rank, allowed = 0, -1, ALL_RANKS
        elif type(event) is Revolution:
            reversed = event.reversed
            allowed = answering_ranks(rank, reversed, equal)
    return table
