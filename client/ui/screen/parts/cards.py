"""Draws playing cards, alone or as a hand."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from itertools import pairwise
from math import ceil
from typing import NamedTuple

from president.cards import JOKER, RANK_OF, Card
from president.client.ui.screen.kit.canvas import LIGHT, Area, Canvas
from president.client.ui.screen.parts.selection import Selection
from president.client.ui.words import Words, sign_of

_DOTTED = "╭╮╰╯┄┆"
MIN_STEP = 3


class CardSize(NamedTuple):
    """The size of a drawn card, in cells."""

    width: int
    height: int


SMALL = CardSize(5, 4)
LARGE = CardSize(9, 7)


def ink_of(card: Card) -> str:
    if card == JOKER:
        return "joker"
    return "red" if card[1] in "DH" else "black"


def draw_card(
    canvas: Canvas, x: int, y: int, card: Card, size: CardSize, words: Words, look: str = ""
) -> None:
    """Draw a card. Its `look` may be `picked`, `faded` or `dimmed`, which dots its edge too."""
    canvas.stamp(x, y, _face(card, words.rank(RANK_OF[card]), size, look, canvas.ascii))


@cache
def _face(card: Card, label: str, size: CardSize, look: str, ascii: bool) -> Canvas:
    face = Canvas(*size, ascii)
    ink = ink_of(card)
    ink, edge = (f"{ink},{look}", f"edge,{look}") if look else (ink, "edge")
    face.box(Area(0, 0, *size), edge, _DOTTED if look == "dimmed" else LIGHT, inside=edge)
    sign = sign_of(card)
    face.put(1, 1, label, ink)
    face.put(1, 2, sign or "JK", ink)
    if size == LARGE:
        face.put(size.width // 2, size.height // 2, sign or label, ink)
        face.put_right(size.width - 1, size.height - 2, label, ink)
    return face


def _most_in_a_row(width: int, size: CardSize) -> int:
    return (width - size.width) // MIN_STEP + 1


def _rows_for(cards: int, width: int, size: CardSize) -> int:
    return max(1, ceil(cards / _most_in_a_row(width, size)))


def _row_starts(hand: Sequence[Card], rows: int, width: int, size: CardSize) -> list[int]:
    """The place in the hand where each row starts, and where the last one ends."""
    starts = [ceil(len(hand) * row / rows) for row in range(rows + 1)]
    if rows == 2:  # they part between two ranks, if both still fit
        most = _most_in_a_row(width, size)
        cuts = (n for n in range(len(hand) - most, most + 1) if hand[n][0] != hand[n - 1][0])
        starts[1] = min(cuts, key=lambda n: abs(2 * n - len(hand)), default=starts[1])
    return starts


def hand_height(cards: int, width: int) -> int:
    """The height of a hand of small cards. One too wide for the window takes a second row."""
    return _rows_for(cards, width, SMALL) * SMALL.height + 1


def _fan(cards: Sequence[Card], area: Area, axis: int, size: CardSize) -> list[int]:
    """The column of each card: a rank's cards overlap, and ranks stand apart if there is room."""
    starts_rank = [n > 0 and card[0] != cards[n - 1][0] for n, card in enumerate(cards)]
    tight = MIN_STEP if size == SMALL else MIN_STEP + 1
    spare = area.width - size.width - tight * (len(cards) - 1)
    if spare < 0:
        tight, spare = MIN_STEP, 0
    gap = min(size.width + 1 - tight, spare // max(1, sum(starts_rank)))
    columns: list[int] = []
    for is_apart in starts_rank:
        step = tight + gap if is_apart else tight
        columns.append(columns[-1] + step if columns else 0)
    width = size.width + max(columns, default=0)
    margin = max(area.x, min(axis - width // 2, area.right - width))
    return [margin + column for column in columns]


def draw_hand(
    canvas: Canvas,
    area: Area,
    axis: int,
    size: CardSize,
    hand: Sequence[Card],
    selection: Selection | None,
    words: Words,
    click: Callable[[int], None],
) -> None:
    """Centred on the column `axis`, as far as the area allows."""
    rows = _rows_for(len(hand), area.width, size) if area.height > size.height + 1 else 1
    for row, (start, end) in enumerate(pairwise(_row_starts(hand, rows, area.width, size))):
        y = area.y + row * size.height
        for place, x in enumerate(_fan(hand[start:end], area, axis, size), start):
            look, card_y = "", y + 1
            if selection is not None and place in selection.picked:
                look, card_y = "picked", y
            elif selection is not None and not selection.playable(hand[place]):
                look = "dimmed"
            draw_card(canvas, x, card_y, hand[place], size, words, look)
            top = y if row == 0 else card_y  # the gap above a lower row is the upper row's
            canvas.button(
                Area(x, top, size.width, y + size.height + 1 - top), partial(click, place)
            )
            if selection and selection.giving and selection.cursor == place:
                canvas.put(x + 1, y + size.height, "↑↑", "chosen")
