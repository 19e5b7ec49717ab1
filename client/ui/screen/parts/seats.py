"""Draws the players around the felt, each with what they last did in the trick."""

from collections.abc import Sequence
from math import ceil
from typing import Protocol

from president.cards import RANK_OF, Card
from president.client.model import TableModel
from president.client.ui.narration.play import presence
from president.client.ui.narration.trick import Trick, finishing_place
from president.client.ui.screen.kit.canvas import HEAVY, LIGHT, Area, Canvas, fit, width_of
from president.client.ui.screen.parts.cards import MIN_STEP, SMALL, draw_card, ink_of
from president.client.ui.screen.parts.felt import draw_felt, draw_sparkles, on_felt
from president.client.ui.screen.parts.flourishes import Flourishes
from president.client.ui.screen.parts.layout import Regions, SeatArea, Side
from president.client.ui.words import Words, sign_of

Spans = list[tuple[str, str]]  # (text, style), side by side

_CHIP_WIDTH = 7
_FELT_WITH_CHIPS = (30, 9)
_FELT_WITH_CARDS = (62, 22)
_LAID_WIDTH = SMALL.width + 3 * MIN_STEP


class RingScreen(Protocol):
    """As much of a screen as the felt and the seats need."""

    table: TableModel
    words: Words
    flourishes: Flourishes


def draw_ring(canvas: Canvas, regions: Regions, screen: RingScreen) -> None:
    """Draw the felt and the seats, ours at the bottom. A watcher has the first seat there."""
    table, words, flourish = screen.table, screen.words, screen.flourishes.flourish
    felt, places, trick = regions.ring.felt, regions.ring.places, Trick(table)
    has_cards = felt.width >= _FELT_WITH_CARDS[0] and felt.height >= _FELT_WITH_CARDS[1]
    has_chips = felt.width >= _FELT_WITH_CHIPS[0] and felt.height >= _FELT_WITH_CHIPS[1]
    if has_cards:
        margin = _LAID_WIDTH + 3
    else:
        margin = _CHIP_WIDTH + 2 if has_chips else 2
    draw_felt(canvas, felt, regions.card, table, words, margin, flourish)
    for step, place in enumerate(places):
        seat = ((table.seat or 0) + step) % len(places)
        action, is_top = trick.actions.get(seat, ()), seat == trick.top_seat
        chip: Spans = []
        front = _clear_of_top_cards(felt, place, places) if has_cards else place
        if isinstance(action, str):
            style = "warning" if action == "skipped" else "quiet"
            style = on_felt(table, style) if has_chips else style
            chip = [(words(f"status.{action}"), style)]
        elif has_cards:
            _lay_cards(canvas, felt, front, action, words, "" if is_top else "faded")
        elif action:
            chip = _chip(action, words, "" if is_top else ",faded", on_the_felt=has_chips)
        if has_chips:
            _put(canvas, *_spot(felt, front, _width(chip), 1), chip, see_through=True)
        if place.side == "bottom":
            _draw_bottom_seat(canvas, place.plate, screen, seat)
        elif place.plate.height > 3:
            _draw_boxed_seat(canvas, place.plate, screen, seat)
        else:
            _draw_seat(canvas, place, screen, seat, [] if has_chips else chip)
    if flourish:
        draw_sparkles(canvas, felt, on_felt(table), flourish.frame)


def is_acting(table: TableModel, seat: int) -> bool:
    return table.acting is not None and table.acting.seat == seat


def _width(spans: Spans) -> int:
    return sum(width_of(text) for text, _ in spans)


def _put(canvas: Canvas, x: int, y: int, spans: Spans, see_through: bool = False) -> None:
    for text, style in spans:
        x = x + 1 if see_through and text == " " else canvas.put(x, y, text, style)


def _clear_of_top_cards(felt: Area, place: SeatArea, places: Sequence[SeatArea]) -> SeatArea:
    """The place, lowered if the cards of several seats at the top reach its corner."""
    if place.side not in ("left", "right") or sum(each.side == "top" for each in places) < 2:
        return place
    above = sum(each.side == place.side and each.plate.y < place.plate.y for each in places)
    highest = felt.y + 1 + SMALL.height * (above + 1)
    return place._replace(plate=place.plate._replace(y=max(place.plate.y, highest)))


def _spot(felt: Area, place: SeatArea, width: int, height: int) -> tuple[int, int]:
    """Where something of that size goes on the felt, in front of that place."""
    plate, inset = place.plate, 3 if felt.height > 16 else 2
    left, right = felt.x + inset, felt.right - inset - width
    top, bottom = felt.y + 1, felt.bottom - 1 - height
    if place.side in ("left", "right"):
        y = min(max(plate.y + (plate.height - height) // 2, top + 1), bottom)
        return left if place.side == "left" else right, y
    x = min(max(plate.x + (plate.width - width) // 2, left + 1), right - 1)
    return x, top if place.side == "top" else bottom


def _lay_cards(
    canvas: Canvas, felt: Area, place: SeatArea, cards: Sequence[Card], words: Words, look: str
) -> None:
    x, y = _spot(felt, place, SMALL.width + MIN_STEP * (len(cards) - 1), SMALL.height)
    for index, card in enumerate(cards):
        draw_card(canvas, x + MIN_STEP * index, y, card, SMALL, words, look)


def _chip(cards: Sequence[Card], words: Words, look: str, *, on_the_felt: bool) -> Spans:
    """A play in a few cells: with its suits if they fit, and at worst as a count and a rank.

    Off the felt it stands beside a count of cards, where bare ranks would read as more counts.
    """
    ranks = [words.rank(RANK_OF[card]) for card in cards]
    suited = [rank + sign_of(card) for rank, card in zip(ranks, cards, strict=True)]
    for labels in (suited, ranks) if on_the_felt else (suited,):
        if len(" ".join(labels)) <= _CHIP_WIDTH:
            faces = zip(labels, (ink_of(card) + look for card in cards), strict=True)
            return [span for face in faces for span in ((" ", ""), face)][1:]
    return [(f"{len(cards)}×{suited[0]}", ink_of(cards[0]) + look)]


def _cards_held(table: TableModel, seat: int, words: Words, backs: int) -> Spans:
    """The count, with up to that many backs of cards; or how the seat finished."""
    if place := finishing_place(table, seat, words):
        return [(place, "turn")]
    if not (count := table.counts[seat]):
        return []
    shown = max(1, min(count, backs))
    return [(f"{count} ", "warning" if count <= 2 else "strong"), ("▮" * shown, "back")]


def _absence(table: TableModel, seat: int, words: Words, width: int) -> str:
    player = table.state.players[seat]
    text = presence(player, words)
    return text if width_of(text) <= width else words.get(f"short_status.{player.status}", "")


def _name(table: TableModel, seat: int, mark: str = "▸ ") -> str:
    return mark + table.names[seat] if is_acting(table, seat) else table.names[seat]


def _role(table: TableModel, seat: int, words: Words, width: int) -> str:
    role = table.roles[seat]
    fits = width_of(words.role(role)) <= width
    return words.role(role) if fits or not role else words.short_role(role)


def _points(table: TableModel, seat: int, words: Words) -> str:
    return words.count("unit.pts", table.scores[seat]) if table.sheet.round else ""


def _bubble(screen: RingScreen, seat: int, width: int) -> Spans:
    """The reaction that this seat's player has just sent, if any."""
    if not (text := screen.flourishes.reactions.get(screen.table.names[seat])):
        return []
    return [(f" {text} " if width_of(text) + 2 <= width else text, "bubble")]


def _draw_seat(canvas: Canvas, place: SeatArea, screen: RingScreen, seat: int, chip: Spans) -> None:
    table, words, area = screen.table, screen.words, place.plate
    width = area.width if place.side == "top" else area.width - 1
    style = "turn,chosen" if is_acting(table, seat) else "strong"
    rows: list[Spans] = [[(fit(_name(table, seat, "▸"), width), style)]]
    held = _cards_held(table, seat, words, min(width - 3, 14))
    if area.height > 2:
        rows += [held, _bubble(screen, seat, width) or _standing(table, seat, words, width)]
    elif table.counts[seat]:
        count = f"{table.counts[seat]} "
        room = width - len(count)
        beside = _bubble(screen, seat, room) or chip
        beside = beside or _standing(table, seat, words, room, with_points=False)
        with_a_back = [*_cards_held(table, seat, words, 1), (" ", ""), *beside]
        if not _width(beside):
            rows.append(held)
        elif _width(with_a_back) <= width:
            rows.append(with_a_back)
        elif beside is chip and chip[0][0][0].isdecimal():  # two numbers need the back between them
            gap = [(" ", "")] if _width(with_a_back) - 1 <= width else []
            rows.append([(count.strip(), "strong"), ("▮", "back"), *gap, *chip])
        else:
            rows.append([(count, "strong"), *beside])
    else:
        rows.append(_bubble(screen, seat, width) or held)
    for y, row in enumerate(rows, area.y):
        _put_towards_felt(canvas, area._replace(y=y), place.side, row, width)


def _standing(
    table: TableModel, seat: int, words: Words, width: int, *, with_points: bool = True
) -> Spans:
    """The line under a name: an absence, or else the role, and the points if there is room."""
    if absence := _absence(table, seat, words, width):
        return [(absence, "warning")]
    points = _points(table, seat, words) if with_points else ""
    role = _role(table, seat, words, width - len(points) - 1)
    return [(f"{role} {points}".strip() if len(role + points) < width else role, "quiet")]


def _put_towards_felt(canvas: Canvas, row: Area, side: Side, spans: Spans, width: int) -> None:
    if spans and (excess := _width(spans) - width) > 0:
        text, style = spans[-1]
        spans = [*spans[:-1], (fit(text, width_of(text) - excess), style)]
    spare = width - _width(spans)
    _put(canvas, row.x + {"left": spare, "right": 1}.get(side, spare // 2), row.y, spans)


def _draw_boxed_seat(canvas: Canvas, area: Area, screen: RingScreen, seat: int) -> None:
    table, words = screen.table, screen.words
    acting = is_acting(table, seat)
    canvas.box(area, "turn" if acting else "quiet", HEAVY if acting else LIGHT)
    name = fit(_name(table, seat), area.width - 4)
    canvas.put(area.x + 1, area.y, f" {name} ", "turn,chosen" if acting else "strong")
    _put(canvas, area.x + 2, area.y + 1, _cards_held(table, seat, words, area.width - 7))
    if bubble := _bubble(screen, seat, area.width - 4):
        _put(canvas, area.x + 2, area.y + 2, bubble)
    elif absence := presence(table.state.players[seat], words):
        canvas.put(area.x + 2, area.y + 2, absence, "warning")
    else:
        canvas.put(area.x + 2, area.y + 2, _role(table, seat, words, area.width - 4))
    if points := _points(table, seat, words):
        canvas.put_right(area.right - 1, area.bottom - 1, f" {points} ", "quiet")


def _draw_bottom_seat(canvas: Canvas, area: Area, screen: RingScreen, seat: int) -> None:
    table, words = screen.table, screen.words
    held = finishing_place(table, seat, words)
    if table.counts[seat]:
        held = words.count("unit.cards", table.counts[seat])
    name, bubble = _name(table, seat), _bubble(screen, seat, area.width)
    width = area.width - (_width(bubble) + 1 if bubble else 0)

    def facts(room: int) -> tuple[str, ...]:
        return name, _role(table, seat, words, room), held, _absence(table, seat, words, room)

    for choice in ((*facts(width), _points(table, seat, words)), facts(0), (name, held)):
        if width_of(text := " · ".join(filter(None, choice))) <= width:
            break
    spans = [(text, "turn" if is_acting(table, seat) else "")]
    if bubble:
        spans += [(" ", ""), *bubble]
    _put(canvas, area.x + (area.width - _width(spans)) // 2, area.y, spans)


def clock_text(seconds: float, *, with_bar: bool) -> tuple[str, str]:
    bar = "━" * ceil(seconds / 3) + " " if with_bar and seconds <= 30 else ""
    return f"{bar}{ceil(seconds)} s", "warning" if seconds <= 10 else "quiet"
