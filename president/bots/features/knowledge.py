"""What the features of the table, of a play and of the hand all start from."""

from functools import lru_cache

from msgspec import Struct

from president.bots.counting import Outlook, partner_of, size_of
from president.bots.features.blocks import EQUALS
from president.bots.habits import Habits
from president.cards import JOKER_RANK, TWO
from president.moves import AT_LEAST, JOKER_SHIFT, strength
from president.rank_order import RankOrder
from president.view import View


class Rival(Struct, frozen=True):
    """Another seat that holds cards."""

    seat: int
    place: int  # see `blocks.PLACES`
    cards: int
    habits: Habits


class Knowledge:
    """One decision's view, and what is counted from it."""

    def __init__(self, view: View, outlook: Outlook, habits: list[Habits]) -> None:
        self.view, self.outlook, self.habits = view, outlook, habits
        counts = view.counts
        around = *range(view.seat + 1, len(counts)), *range(view.seat)
        seats = [seat for seat in around if counts[seat]]
        self.rivals = [
            Rival(seat, place, counts[seat], habits[seat])
            for seat, place in zip(seats, _places(len(seats)), strict=True)
        ]
        # By size, the ranks of which that many copies are unseen.
        self.unseen_sets = [outlook.unseen + bias for bias in AT_LEAST]
        self.unseen_cards = size_of(outlook.unseen)
        self.partner = partner_of(view)
        self.equal = EQUALS.index(view.rules.equal)
        self.variants = _variants(outlook.order, len(counts))

    def stronger(self, rank: int, order: RankOrder) -> int:
        """How many unseen cards are stronger than this rank, jokers included."""
        ranks = (order.above[rank] >> 3) * 15 | 15 << JOKER_SHIFT
        return size_of(self.outlook.unseen & ranks)


def play_strength(rank: int, order: RankOrder) -> int:
    """Where a block has no row for a play of jokers, they share that of the 2."""
    return TWO if rank == JOKER_RANK else strength(rank, order.reversed)


@lru_cache
def _places(rivals: int) -> list[int]:
    places = [0, 2, *[3] * rivals][:rivals]
    if rivals > 1:
        places[-1] = 1
    return places


@lru_cache
def _variants(order: RankOrder, seats: int) -> tuple[int, ...]:
    rules = order.rules
    variants = (
        not order.jokers_are_wild,
        rules.top_open,
        rules.more_cards == "allowed",
        rules.more_cards == "beats",
        seats == 2,
    )
    return tuple(index for index, on in enumerate(variants) if on)
