"""The features of the hand that a move leaves.

A move leaves most sets as they are, so their rows are summed once, with those of the table.
"""

from functools import lru_cache

from msgspec import Struct

from president.bots.counting import held, size_of
from president.bots.features import blocks
from president.bots.features.blocks import band, cap
from president.bots.features.knowledge import Knowledge
from president.cards import JOKER_RANK, TWO, ranks_in
from president.moves import JOKER_SHIFT, MAX_PLAY, Move, strength
from president.rank_order import RankOrder


class _Set(Struct, frozen=True):
    """The cards of one rank below the 2."""

    rows: list[int]
    size: int  # 3 for more too
    is_answerable: bool  # by an unseen set
    as_weakest: int  # its row if it is the weakest set
    as_best: int


class HandRows:
    """`rows_of_sets` are those of the whole hand."""

    def __init__(self, known: Knowledge) -> None:
        self._known = known
        self._sets = self._sets_of(known.outlook.hand, known.outlook.order)
        self.rows_of_sets = _rows_of(self._sets)

    def change(self, move: Move) -> tuple[list[int], list[int]]:
        """The rows that the move adds to `rows_of_sets`, and those that it takes away."""
        outlook = self._known.outlook
        hand, order = outlook.hand - move.packed, outlook.order.after(move)
        if order is not outlook.order:
            sets = self._sets_of(hand, order)
            return _rows_of(sets) + self._outline(hand, order, sets), self.rows_of_sets
        sets, added, removed = self._sets.copy(), [], []
        for rank in (move.rank,) if move.size else set(ranks_in(move.packed)):
            if rank not in sets:
                continue
            removed += sets[rank].rows
            if copies := held(hand, rank):
                sets[rank] = self._set(rank, copies, order)
                added += sets[rank].rows
            else:
                del sets[rank]
        return added + self._outline(hand, order, sets), removed

    def _sets_of(self, hand: int, order: RankOrder) -> dict[int, _Set]:
        """By rank, weakest first."""
        return {
            rank: self._set(rank, copies, order)
            for rank in order.weakest_first[:TWO]
            if (copies := hand >> 4 * rank & 15)
        }

    def _set(self, rank: int, copies: int, order: RankOrder) -> _Set:
        known = self._known
        size = cap(copies, MAX_PLAY)
        answers = (known.unseen_sets[size] & order.answering[rank]).bit_count()
        twins = held(known.outlook.unseen, rank)
        stronger = known.stronger(rank, order)
        stronger_band = band(stronger)
        rows = [
            *_copies(strength(rank, order.reversed), copies, known.variants),
            blocks.KEEPS_SET + (size - 1) * 8 + cap(answers, 7),
            blocks.KEEPS_TWINS + (known.equal * 4 + size - 1) * 4 + cap(twins, 3),
            blocks.KEEPS_STRONGER + (size - 1) * 10 + stronger_band,
        ]
        size = cap(size, 3)
        as_weakest = (
            blocks.KEEPS_WEAKEST + (size - 1) * 6 + 6 * stronger // (known.unseen_cards + 1)
        )
        return _Set(rows, size, answers > 0, as_weakest, blocks.KEEPS_BEST + stronger_band)

    def _outline(self, hand: int, order: RankOrder, by_rank: dict[int, _Set]) -> list[int]:
        """The rows of the hand as a whole, and of its best cards."""
        sets = list(by_rank.values())
        twos, jokers = held(hand, order.two), hand >> JOKER_SHIFT
        weak, by_size = 0, [0, 0, 0, 0]
        for kept in sets:
            weak += kept.is_answerable
            by_size[kept.size] += 1
        _, singles, pairs, larger = by_size
        rows = [
            blocks.KEEPS_CARDS + cap(size_of(hand), 18),
            blocks.KEEPS_SHAPE + cap(weak, 9) * 6 + cap(twos + jokers, 5),
            blocks.KEEPS_MIX + (cap(singles, 5) * 4 + cap(pairs, 3)) * 3 + cap(larger, 2),
        ]
        if twos:
            rows += _copies(TWO, twos, self._known.variants)
        if jokers:
            rows += _copies(JOKER_RANK, jokers, self._known.variants)
        for place in range(cap(len(sets), 3)):
            rows += sets[place].as_weakest + place * 18, sets[-1 - place].as_best + place * 10
        return rows


def _rows_of(sets: dict[int, _Set]) -> list[int]:
    return [row for kept in sets.values() for row in kept.rows]


@lru_cache(maxsize=1024)
def _copies(power: int, copies: int, variants: tuple[int, ...]) -> list[int]:
    rows = [blocks.KEEPS + power * 5 + cap(copies, 5) - 1]
    for variant in variants:
        block = variant * 7 + blocks.TIERS[power]
        rows.append(blocks.VARIANT_KEEPS + block * 4 + cap(copies, 4) - 1)
    return rows
