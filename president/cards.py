"""Cards as text ("TH", "XX"), and hands packed into one integer for speed."""

from collections.abc import Iterable
from functools import cache

Card = str

RANKS = "3456789TJQKA2"
SUITS = "CDHS"
JOKER = "XX"
LETTERS = RANKS + JOKER[0]

THREE = 0
TWO = 12
JOKER_RANK = 13

RANK_OF: dict[Card, int] = {
    rank + suit: index for index, rank in enumerate(RANKS) for suit in SUITS
} | {JOKER: JOKER_RANK}

_NATURALS = [card for card in RANK_OF if card != JOKER]
_PLACE = {card: place for place, card in enumerate(RANK_OF)}
_PACKED = {card: 1 << 4 * rank for card, rank in RANK_OF.items()}


def deck(decks: int, jokers: int) -> list[Card]:
    """Every card in play, with `jokers` jokers for each deck."""
    return (_NATURALS + [JOKER] * jokers) * decks


def is_whole_deck(cards: Iterable[Card], decks: int, jokers: int, less: int = 0) -> bool:
    """Whether these are all the cards in play, but for `less` of them."""
    whole, dealt = _alphabetical_deck(decks, jokers), sorted(cards)
    if not less:
        return dealt == whole
    return len(dealt) + less == len(whole) and len(without(whole, dealt)) == less


@cache
def _alphabetical_deck(decks: int, jokers: int) -> list[Card]:
    return sorted(deck(decks, jokers))


def sort_cards(cards: Iterable[Card]) -> list[Card]:
    """The cards in order: from the 3 to the 2, then jokers."""
    return sorted(cards, key=_PLACE.__getitem__)


def without(cards: Iterable[Card], removed: Iterable[Card]) -> list[Card]:
    """`cards`, less one copy of each card of `removed` that it holds."""
    rest = list(cards)
    for card in removed:
        if card in rest:
            rest.remove(card)
    return rest


def pack(cards: Iterable[Card]) -> int:
    """The cards as one number: fourteen counts of four bits, the 3s lowest, the jokers highest."""
    return sum(map(_PACKED.__getitem__, cards))


def unpack(packed: int) -> list[int]:
    """The fourteen counts of a packed hand."""
    return [packed >> shift & 15 for shift in range(0, 56, 4)]


def ranks_in(packed: int) -> list[int]:
    """One rank for each card of a packed hand, weakest first."""
    return [rank for rank, count in enumerate(unpack(packed)) for _ in range(count)]


def letters(packed: int) -> str:
    """A packed hand as its ranks, as in "77KX"."""
    return "".join(LETTERS[rank] for rank in ranks_in(packed))
