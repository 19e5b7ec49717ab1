"""Draws playing cards, alone or fanned."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from president.cards import JOKER, RANK_OF, Card
from president.client.ui.screen.canvas import LIGHT, Area, Canvas
from president.client.ui.words import Words

_SUIT_SIGNS = dict(zip("CDHS", "♣♦♥♠", strict=True))
_DOTTED = "╭╮╰╯┄┆"
MIN_STEP = 3


class CardSize(NamedTuple):
    """In cells."""

    width: int
    height: int


SMALL = CardSize(5, 4)
LARGE = CardSize(9, 7)


def draw_card(
    canvas: Canvas, x: int, y: int, card: Card, size: CardSize, words: Words, look: str = ""
) -> None:
    """`look` is nothing, `picked`, `faded` or `dimmed`; a dimmed card has a dotted edge too."""
    canvas.stamp(x, y, _face(card, words.rank(RANK_OF[card]), size, look, canvas.ascii))


@cache
def _face(card: Card, label: str, size: CardSize, look: str, ascii: bool) -> Canvas:
    face = Canvas(*size, ascii)
    ink = "joker" if card == JOKER else "red" if card[1] in "DH" else "black"
    ink, edge = (f"{ink},{look}", f"edge,{look}") if look else (ink, "edge")
    face.box(Area(0, 0, *size), edge, _DOTTED if look == "dimmed" else LIGHT, inside=edge)
    sign = _SUIT_SIGNS.get(card[1], "")
    face.put(1, 1, label, ink)
    face.put(1, 2, sign or "JK", ink)
    if size == LARGE:
        face.put(size.width // 2, size.height // 2, sign or label, ink)
        face.put_right(size.width - 1, size.height - 2, label, ink)
    return face


def fan(cards: Sequence[Card], area: Area, size: CardSize) -> list[int]:
    """The column of each card: a rank's cards overlap, and ranks stand apart if there is room."""
    starts_rank = [n > 0 and card[0] != cards[n - 1][0] for n, card in enumerate(cards)]
    tight = MIN_STEP if size == SMALL else MIN_STEP + 1
    spare = area.width - size.width - tight * (len(cards) - 1)
    if spare < 0:
        tight, spare = MIN_STEP, 0
    gap = min(size.width + 1 - tight, spare // max(1, sum(starts_rank)))
    columns: list[int] = []
    for apart in starts_rank:
        columns.append(columns[-1] + tight + gap * apart if columns else 0)
    margin = area.x + max(0, area.width - size.width - max(columns, default=0)) // 2
    return [margin + column for column in columns]
