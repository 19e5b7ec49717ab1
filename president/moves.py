"""Moves without suits, and the tables that list them quickly from a packed hand.

Every list here is in the order of `legal`: fewest jokers, weakest rank, most cards.
"""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from functools import cache
from itertools import combinations
from typing import TypeVar

from president.cards import JOKER, JOKER_RANK, LETTERS, RANK_OF, THREE, TWO, Card, letters, ranks_in

MAX_PLAY = 4
JOKER_SHIFT = 4 * JOKER_RANK


class Move:
    """A move without suits: `size` cards that count as `rank`, `jokers` of them jokers.

    Ranks go from 0 for the 3 to 12 for the 2, and 13 for jokers where they are a rank. A pass
    and a gift have size 0 and rank -1. `packed` holds the cards that leave the hand. Each move
    exists once, so they compare by identity.
    """

    __slots__ = ("jokers", "packed", "rank", "size")

    def __init__(self, rank: int, size: int, packed: int) -> None:
        self.rank = rank
        self.size = size
        self.packed = packed
        self.jokers = packed >> JOKER_SHIFT

    def __repr__(self) -> str:
        return f"<{' '.join(letters(self.packed)) or 'pass'}>"

    def __reduce__(self) -> tuple[Callable[..., "Move"], tuple[int, ...]]:
        if self.size:
            return play_of, (self.rank, self.size, self.jokers)
        return gift_of, (self.packed,)


@cache
def play_of(rank: int, size: int, jokers: int, /) -> Move:
    return Move(rank, size, (size - jokers << 4 * rank) + (jokers << JOKER_SHIFT))


@cache
def gift_of(packed: int, /) -> Move:
    return Move(-1, 0, packed)


PASS = gift_of(0)
Moves = tuple[Move, ...]


def boss_rank(reversed: bool) -> int:
    """The strongest rank, jokers aside. `RankOrder` says what it can do under a table's rules."""
    return THREE if reversed else TWO


def strength(rank: int, reversed: bool) -> int:
    return TWO - rank if reversed and rank != JOKER_RANK else rank


def in_legal_order(moves: set[Move], reversed: bool) -> Moves:
    return tuple(sorted(moves, key=lambda m: (m.jokers, strength(m.rank, reversed), -m.size)))


def spell(move: Move, hand: Sequence[Card]) -> list[Card]:
    """Cards of the sorted `hand` that make this move."""
    rank_of = RANK_OF.__getitem__
    if move.size:
        first = bisect_left(hand, move.rank, key=rank_of)
        cards = list(hand[first : first + move.size - move.jokers])
        return cards + [JOKER] * move.jokers if move.jokers else cards
    if not move.packed:
        return []
    ranks = ranks_in(move.packed)
    return [
        hand[bisect_left(hand, rank, key=rank_of) + ranks[:index].count(rank)]
        for index, rank in enumerate(ranks)
    ]


def spell_all(moves: Moves, hand: list[Card]) -> list[list[Card]]:
    """The cards of each move, at half the cost of calling `spell` on each."""
    find = "".join(hand).find  # no suit is written like a rank
    spelled = []
    for move in moves:
        if not move.size:
            spelled.append(spell(move, hand) if move.packed else [])
            continue
        first = find(LETTERS[move.rank]) >> 1
        if jokers := move.jokers:
            spelled.append(hand[first : first + move.size - jokers] + hand[-jokers:])
        else:
            spelled.append(hand[first : first + move.size])
    return spelled


def gifts(hand: int, size: int) -> Moves:
    choices = sorted(
        set(combinations(ranks_in(hand), size)), key=lambda ranks: (ranks.count(JOKER_RANK), ranks)
    )
    return tuple(gift_of(sum(1 << 4 * rank for rank in ranks)) for ranks in choices)


_Value = TypeVar("_Value")


class _Table(dict[int, _Value]):
    """A cache that fills as it is read. A hit costs one subscript, much less than a call."""

    def __init__(self, compute: Callable[[int], _Value]) -> None:
        self._compute = compute

    def __missing__(self, key: int) -> _Value:
        value = self[key] = self._compute(key)
        return value


def _flags(ranks: Sequence[int]) -> int:
    return sum(8 << 4 * rank for rank in ranks)


# Adding 8 - n to a count sets its top bit just when the count is at least n. A count is at
# most 8, so nothing carries: one addition finds every rank that is held n times.
AT_LEAST = [(8 - n) * (_flags(range(14)) >> 3) for n in range(MAX_PLAY + 1)]
ONLY = [_flags([rank]) for rank in range(14)]


def _answer_table(reversed: bool, size: int, jokers: int) -> _Table[Moves]:
    ranks = [*range(13)[:: -1 if reversed else 1], JOKER_RANK]
    plays = [(ONLY[r], play_of(r, size, size if r == JOKER_RANK else jokers)) for r in ranks]
    return _Table(lambda held: tuple([play for flag, play in plays if held & flag]))


# ANSWERS[reversed][size][jokers][flags of the ranks] are the plays of those ranks.
ANSWERS = [
    [[_answer_table(rev, size, jokers) for jokers in range(size)] for size in range(MAX_PLAY + 1)]
    for rev in (False, True)
]


def _lead_table(reversed: bool, jokers: int, ranks: range) -> _Table[Moves]:
    ordered = ranks[:: -1 if reversed else 1]
    return _Table(
        lambda hand: tuple(
            play_of(rank, count + jokers, jokers)
            for rank in ordered
            for count in range(min(hand >> 4 * rank & 15, MAX_PLAY - jokers), 0, -1)
        )
    )


# A hand is looked up in three slices, which keeps the tables small.
_SLICES = (range(4), range(4, 8), range(8, 13))
_LEADS = [
    [[_lead_table(rev, jokers, ranks) for ranks in _SLICES] for jokers in range(MAX_PLAY + 1)]
    for rev in (False, True)
]


def leads(hand: int, reversed: bool) -> Moves:
    """Every play of a packed hand whose jokers are wild."""
    low, middle, high = hand & 0xFFFF, hand & 0xFFFF_0000, hand & 0xF_FFFF_0000_0000
    moves: Moves = ()
    for jokers, (lows, middles, highs) in enumerate(_LEADS[reversed][: (hand >> JOKER_SHIFT) + 1]):
        if reversed:
            moves += highs[high] + middles[middle] + lows[low]
        else:
            moves += lows[low] + middles[middle] + highs[high]
        if jokers:
            moves += (play_of(boss_rank(reversed), jokers, jokers),)
    return moves
