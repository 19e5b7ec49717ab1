"""A reason for a move, or a flaw in one, as a sentence."""

from collections import Counter
from collections.abc import Sequence

from president.bots.reasons import Reason
from president.cards import JOKER_RANK
from president.client.ui.words import Words

_MOST_RANKS_SPELLED = 2


def reason_text(reason: Reason, names: Sequence[str], words: Words) -> str:
    """`names` are the players', by seat."""
    at_zero = f"reason_at_zero.{reason.code}"
    return words(
        at_zero if reason.number == 0 and words.get(at_zero, "") else f"reason.{reason.code}",
        cards=_cards(reason.ranks, words),
        rank=words.so_many(None, reason.ranks[0]) if reason.ranks else "",
        name="" if reason.seat is None else names[reason.seat],
        holds=words.count("unit.cards", reason.holds),
        count=words.count("unit.cards", reason.number),
        place=words.ordinal(reason.number),
        percent=words.percent(reason.number / 100),
    )


def _cards(ranks: Sequence[int], words: Words) -> str:
    """In words, as in "a 7 and two kings"; or if there are many, as a hand is written."""
    counts = Counter(ranks)
    if len(counts) <= _MOST_RANKS_SPELLED:
        return words("card.and").join(words.so_many(n, rank) for rank, n in counts.items())
    return " ".join(words.rank_name(r) if r == JOKER_RANK else words.rank(r) for r in ranks)
