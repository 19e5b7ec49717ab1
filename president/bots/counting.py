"""What counting the cards proves, with no guess about who holds which."""

from functools import lru_cache
from typing import NamedTuple

from msgspec import Struct

from president.cards import JOKER_RANK, RANK_OF, pack
from president.events import Exchanged
from president.moves import AT_LEAST, JOKER_SHIFT, MAX_PLAY, ONLY, Move
from president.position import Position
from president.rank_order import RankOrder
from president.roles import trades
from president.rules import Rules
from president.view import View, public_state_of

_EVERY_RANK = sum(ONLY[:JOKER_RANK]) >> 3
_EVEN_COUNTS = 0x0F_0F0F_0F0F_0F0F


def held(hand: int, rank: int) -> int:
    return hand >> 4 * rank & 15


@lru_cache(maxsize=4096)  # playouts ask about the same hands at each move
def size_of(hand: int) -> int:
    """How many cards a packed hand holds."""
    # A number and the sum of its bytes leave the same remainder by 255.
    return ((hand & _EVEN_COUNTS) + (hand >> 4 & _EVEN_COUNTS)) % 255


def ranks_held(hand: int) -> int:
    """How many different ranks a packed hand holds, jokers aside."""
    return (hand + AT_LEAST[1] & _EVERY_RANK << 3).bit_count()


def unseen_by(view: View) -> int:
    """`view.unseen`, packed, at a fraction of its cost."""
    if view.deck:
        return pack(view.unseen)
    rules = view.rules
    deck = rules.decks * (4 * _EVERY_RANK + (rules.jokers << JOKER_SHIFT))
    return deck - pack(view.hand) - sum(public_state_of(view).played)


class Partner(NamedTuple):
    """What a seat's own exchange proves about the other seat in it."""

    seat: int
    holds: int  # packed: cards that it was given and cannot have parted with
    ceiling: int  # none of its other cards has a higher rank


def partner_of(view: View) -> Partner | None:
    """The other seat of our exchange. None without a finished one, or once that seat is out."""
    every = trades(view.roles, view.rules.exchange)
    trade = next((t for t in every if view.seat in (t.high, t.low)), None)
    done = trade and next((event for event in view.history if type(event) is Exchanged), None)
    if not trade or not done:
        return None
    if view.seat == trade.high:
        seat, gone, ceiling = trade.low, 0, min(RANK_OF[card] for card in done.got)
    else:
        seat, gone, ceiling = trade.high, pack(done.got), JOKER_RANK
    if not view.counts[seat]:
        return None
    gone += public_state_of(view).played[seat]
    gave = pack(done.gave)
    ranks = {RANK_OF[card] for card in done.gave}
    holds = sum(max(held(gave, rank) - held(gone, rank), 0) << 4 * rank for rank in ranks)
    return Partner(seat, holds, ceiling)


class Outlook(Struct, frozen=True):
    """A seat's hand, and what it faces."""

    rules: Rules
    hand: int
    unseen: int  # the other hands and the cards set aside, which cannot be told apart
    rivals: list[int]  # the card counts of the other seats still in, from the left
    order: RankOrder
    rank: int  # of the pile; -1 on a lead
    run: int

    @classmethod
    def of_view(cls, view: View) -> "Outlook":
        position, seat = view.position, view.seat
        rivals = [count for count in view.counts[seat + 1 :] + view.counts[:seat] if count]
        return cls(
            view.rules,
            position.hands[seat],
            unseen_by(view),
            rivals,
            position.rank_order,
            position.rank,
            position.run,
        )

    @classmethod
    def of_position(cls, position: Position) -> "Outlook":
        """The outlook of the seat to act, with only what it could count of the other hands."""
        hands, seat = position.hands, position.turn
        others = hands[seat + 1 :] + hands[:seat]
        return cls(
            position.rules,
            hands[seat],
            sum(others, position.set_aside),
            [*map(size_of, filter(None, others))],
            position.rank_order,
            position.rank,
            position.run,
        )

    def run_after(self, play: Move) -> int:
        return play.size + self.run if play.rank == self.rank else play.size

    def is_boss(self, play: Move) -> bool:
        """Whether this play ends the trick by its rank."""
        return play.rank == self.order.ending

    def spends_best(self, play: Move) -> bool:
        """Whether this play has a 2 (a 3 in a revolution) or a joker."""
        return bool(play.jokers) or play.rank == self.order.two

    def closes_square(self, play: Move) -> bool:
        return self.rules.square != "off" and self.run_after(play) >= MAX_PLAY

    def demotes(self, play: Move) -> bool:
        """Whether this play goes out in the way that `no-two-finish` ranks last."""
        return play.packed == self.hand and self.order.bars_finish(play.rank)

    def risk(self, play: Move) -> str | None:
        """A play's danger: it `demotes`, or `strands` us with nothing else to go out on."""
        if not (self.rules.no_two_finish and play.size):
            return None
        if not (rest := self.hand - play.packed):
            return "demotes" if self.demotes(play) else None
        order = self.order.after(play)
        twos, jokers = held(rest, order.two), rest >> JOKER_SHIFT
        if twos + jokers < size_of(rest):
            return None
        # A revolution would make the 2s that it leaves safe to go out on.
        revolutions = [lead for lead in order.leads(rest) if order.after(lead) is not order]
        can_escape = any(held(rest - lead.packed, order.two) for lead in revolutions)
        return None if can_escape else "strands"

    def goes_out(self, play: Move) -> bool:
        return play.packed == self.hand and not self.demotes(play)

    def is_sure(self, play: Move) -> bool:
        """Whether this play wins the trick wherever the unseen cards lie."""
        order = self.order
        if play.rank == order.ending or self.closes_square(play):
            return True
        if play.size == MAX_PLAY:
            order = order.after(play)
        contested = self.contested_ranks(order, play.size, self.run_after(play), max(self.rivals))
        return not contested & ONLY[play.rank]

    def contested_ranks(self, order: RankOrder, size: int, run: int, most: int) -> int:
        """The ranks whose play of this size a rival with `most` cards might answer, or close.

        `order` and `run` are as that play would leave them.
        """
        ranks = order.ranks_answered_by(self.unseen, size, most)
        if self.rules.square == "anytime" and MAX_PLAY - run <= most:
            ranks |= order.ranks_playable(self.unseen, MAX_PLAY - run)
        return ranks
