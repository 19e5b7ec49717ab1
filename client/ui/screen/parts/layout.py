"""Where each part of a table goes, from a phone held upright to a whole monitor."""

from collections.abc import Iterator
from math import ceil
from typing import Literal, NamedTuple

from president.client.ui.screen.kit.canvas import Area
from president.client.ui.screen.parts.cards import LARGE, SMALL, CardSize, hand_height

# A few columns short of 80 will do: a Windows console reports 79.
WIDE = 76
_WIDEST = 164
_ROOMY = (124, 38)
_TALLEST_TABLE = 34
_BOXED_PLATE = (22, 4)
# Rows for the buttons and for the news on a narrow screen, and the least that the felt must keep.
_NARROW_CHOICES = ((3, 2, 7), (3, 1, 6), (1, 2, 6), (1, 1, 6), (1, 0, 6))

Side = Literal["left", "top", "right", "bottom"]


class SeatArea(NamedTuple):
    """Where a seat's name goes, and which side of the felt that is."""

    plate: Area
    side: Side


class Ring(NamedTuple):
    """The felt, and the places around it: the bottom one, then on to its left in order of play."""

    area: Area
    felt: Area
    places: list[SeatArea]


class Regions(NamedTuple):
    """The parts of the screen. Only a narrow one has `buttons`, and `news` under the table."""

    ring: Ring
    news: Area
    notes: Area
    hand: Area
    buttons: Area | None
    card: CardSize


def notes_width(width: int) -> int:
    return min(width - 2, 110)


def lay_out(width: int, height: int, seats: int, cards: int, note_rows: int) -> Regions | None:
    """Divide the window into regions, or return None if it has no room for a table."""
    if width >= WIDE:
        return _wide(width, height, seats, note_rows)
    return next(_narrow(width, height, seats, cards, note_rows), None)


def _wide(full_width: int, height: int, seats: int, note_rows: int) -> Regions | None:
    roomy = full_width >= _ROOMY[0] and height >= _ROOMY[1]
    card, width = LARGE if roomy else SMALL, min(full_width, _WIDEST)
    x, gap = (full_width - width) // 2, int(height >= 30)
    hand = Area(x + 1, height - 2 - gap - card.height, width - 2, card.height + 1)
    notes = Area(x + 1, hand.y - note_rows, width - 2, note_rows)
    rows = min(notes.y - 1 - 2 * gap, _TALLEST_TABLE)
    news_width = min(width * 28 // 100, 40)
    table = Area(x + gap, notes.y - gap - rows, width - news_width - 2 - 3 * gap, rows)
    news = Area(x + width - news_width - gap, table.y, news_width, rows)
    ring = _ring(table, seats, boxed=roomy)
    return ring and Regions(ring, news, notes, hand, None, card)


def _narrow(width: int, height: int, seats: int, cards: int, note_rows: int) -> Iterator[Regions]:
    for button_rows, news_rows, least_felt in _NARROW_CHOICES:
        buttons = Area(0, height - 1 - button_rows, width, button_rows)
        hand_rows = hand_height(cards, width)
        hand = Area(0, buttons.y - hand_rows, width, hand_rows)
        notes = Area(1, hand.y - note_rows, width - 2, note_rows)
        table = Area(0, 1, width, notes.y - 1 - news_rows)
        table = table._replace(height=min(table.height, max(12, table.height * 3 // 4)))
        news = Area(1, table.bottom, width - 2, notes.y - table.bottom)
        if (ring := _ring(table, seats, boxed=False)) and ring.felt.height >= least_felt:
            yield Regions(ring, news, notes, hand, buttons, SMALL)


def _ring(area: Area, seats: int, *, boxed: bool) -> Ring | None:
    beside = max(seats // 3, ceil((seats - 4) / 2))
    above = seats - 1 - 2 * beside
    if boxed:
        width, height = _BOXED_PLATE
    else:
        width = min(18, max(min(11, area.width // 4), area.width * 22 // 100))
        height = 3 if area.height >= max(14, 4 * beside + 3) else 2
    top = height if above else 0
    gap = 1 if boxed else 0
    felt = Area(
        area.x + width + gap, area.y + top, area.width - 2 * (width + gap), area.height - top - 1
    )
    if felt.height < max(SMALL.height + 2, beside * height) or felt.width < 18:
        return None
    # Clear of the felt's corners, if that leaves a gap between the seats.
    margin = min(2 if boxed else 1, max(0, felt.height - beside * (height + 1) + 1) // 2)
    span = felt.height - 2 * margin
    rows = [
        felt.y + margin + (span * (2 * n + 1) // beside - height + 1) // 2 for n in range(beside)
    ]
    pitch = min(area.width, max(felt.width - 8, above * (width + 2))) // max(1, above)
    first = area.x + (area.width - pitch * above) // 2
    top_width = min(width, pitch) if boxed else pitch - 1
    columns = [first + n * pitch + (pitch - top_width) // 2 for n in range(above)]
    places = [
        SeatArea(Area(area.x, felt.bottom, area.width, 1), "bottom"),
        *(SeatArea(Area(area.x, y, width, height), "left") for y in reversed(rows)),
        *(SeatArea(Area(x, area.y, top_width, height), "top") for x in columns),
        *(SeatArea(Area(area.right - width, y, width, height), "right") for y in rows),
    ]
    return Ring(area, felt, places)
