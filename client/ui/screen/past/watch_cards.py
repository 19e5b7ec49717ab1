"""Cards in a row, for a replay that plays by itself: with large ranks, or as mere labels."""

from collections.abc import Sequence
from itertools import groupby

from president.cards import RANK_OF, Card
from president.client.ui.screen.kit.big_letters import BIG_HEIGHT, big_rows
from president.client.ui.screen.kit.canvas import Canvas, width_of
from president.client.ui.screen.parts.cards import ink_of
from president.client.ui.words import Words, sign_of


def sets_of(cards: Sequence[Card]) -> list[list[Card]]:
    return [list(same) for _, same in groupby(cards, RANK_OF.__getitem__)]


def card_strip(
    cards: Sequence[Card], words: Words, *, is_big: bool, ascii: bool = False, look: str = ""
) -> Canvas:
    """A picture of the cards, with a gap between two ranks. `look` may be `faded`."""
    pieces: list[tuple[Sequence[str], str]] = []  # each with its rows and its style
    for same in sets_of(cards):
        if pieces:
            pieces.append(([" "], ""))
        for card in same:
            rank, sign = words.rank(RANK_OF[card]), sign_of(card)
            ink = f"{ink_of(card)},{look}" if look else ink_of(card)
            pieces.append((_big_face(rank, sign) if is_big else [rank + sign], ink))
        if is_big:
            pieces.append(([" "] * BIG_HEIGHT, ink))
    width = sum(width_of(rows[0]) for rows, _ in pieces)
    strip, x = Canvas(width, BIG_HEIGHT if is_big else 1, ascii), 0
    for rows, style in pieces:
        for y, row in enumerate(rows):
            strip.put(x, y, row, style)
        x += width_of(rows[0])
    return strip


def _big_face(rank: str, sign: str) -> list[str]:
    """The suit goes where a letter would have its accent."""
    top, *rest = big_rows(rank)
    gap = " " * len(rank)  # or two 10s would read as one number
    return [gap + row for row in (sign.center(len(top)), *rest)]
