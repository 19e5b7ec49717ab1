"""What each seat's choices in this round suggest about its hand. None of it is proof.

A seat shuns a rank when it passes or plays higher where that rank would have done. If it plays
that rank later, that is a surprise: the more surprises, the less its passes mean.
"""

from msgspec import Struct, field

from president.events import Dealt, Event, Played, TrickOver
from president.legality import read_move
from president.moves import ONLY
from president.rank_order import RankOrder, rank_order
from president.round_memory import state_after
from president.rules import Rules
from president.view import View

# Situations: a lead, then answering one card, two, and more.
SITUATIONS = 4


class Habits(Struct):
    """One seat's record. Sets of ranks are flags, as in `moves.ONLY`."""

    shunned: list[int] = field(default_factory=lambda: [0] * SITUATIONS)
    surprises: list[int] = field(default_factory=lambda: [0] * SITUATIONS)
    played: int = 0
    splits: int = 0  # plays of a rank that it had played before

    def copy(self) -> "Habits":
        return Habits(self.shunned[:], self.surprises[:], self.played, self.splits)

    def reveal(self, rank: int, copies: int) -> None:
        flag = ONLY[rank]
        for situation in range(min(copies + 1, SITUATIONS)):
            if self.shunned[situation] & flag:
                self.shunned[situation] ^= flag
                self.surprises[situation] += 1
        if self.played & flag:
            self.splits += 1
        self.played |= flag


class _Reading(Struct, frozen=True):
    """The habits that some events show, and what the next seat faces."""

    events: list[Event]
    table: list[Habits]
    order: RankOrder
    allowed: int  # the ranks that it may play
    situation: int = 0
    rank: int = -1

    def after(self, events: list[Event]) -> "_Reading":
        table = [habits.copy() for habits in self.table]
        order, allowed, situation, rank = self.order, self.allowed, self.situation, self.rank
        for event in events[len(self.events) :]:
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
                binds = order.rules.equal == "match" and play.rank == rank
                order, rank = order.after(play), play.rank
                situation = min(play.size, SITUATIONS - 1)
                allowed = ONLY[rank] if binds else order.answering[rank]
            elif type(event) is TrickOver:
                situation, rank, allowed = 0, -1, order.every
        return _Reading(events, table, order, allowed, situation, rank)


def _at_the_deal(rules: Rules, dealt: Dealt) -> _Reading:
    order, opening = rank_order(rules, False), rules.opening_rank(dealt.round)
    allowed = order.every if opening is None else ONLY[opening]
    return _Reading([], [Habits() for _ in dealt.counts], order, allowed)


def read_habits(view: View) -> list[Habits]:
    """Each seat's habits, from the round's history. Read only."""
    return state_after(_at_the_deal, view.rules, view.history).table
