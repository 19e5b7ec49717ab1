"""Draws the regions of a table: the seats, the felt, the log and the hand."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import islice
from math import ceil
from typing import NamedTuple

from president.client.model import TableModel
from president.client.ui.narration import Line, presence, seat_status, won_by_carre
from president.client.ui.scores import unseen_counts
from president.client.ui.screen.canvas import HEAVY, LIGHT, Area, Canvas, fit, width_of, wrap
from president.client.ui.screen.cards import LARGE, MIN_STEP, SMALL, CardSize, draw_card, fan
from president.client.ui.screen.selection import Selection
from president.client.ui.words import Words
from president.events import Event, Played, Skipped, TrickOver
from president.view import pile_of

FULL_WIDTH, FULL_HEIGHT = 80, 24
_WIDEST = 136
_SEATS_IN_A_ROW = 4
_FEWEST_LOG_ROWS = 3


class Regions(NamedTuple):
    """Where each part of the table is drawn."""

    seats: Area
    felt: Area
    log: Area
    prompt: Area  # two rows: what is asked, then any message
    hand: Area
    me: Area
    card: CardSize

    @property
    def fit(self) -> bool:
        """A window a row or two short will do: tmux takes one from a standard terminal."""
        return self.me.width >= FULL_WIDTH and self.felt.height >= self.card.height + 3


def lay_out(canvas: Canvas, others: int) -> Regions:
    width = min(canvas.width, _WIDEST)
    x = (canvas.width - width) // 2
    roomy = canvas.height >= 38 and canvas.width >= 110
    card = LARGE if roomy else SMALL
    bands = ceil(others / _SEATS_IN_A_ROW)
    band_height = 3 if bands < 3 or canvas.height >= FULL_HEIGHT + 4 else 2
    seats = Area(x, 1 + (bands == 1 or roomy), width, bands * band_height)
    me = Area(x, canvas.height - 2 - roomy, width, 1)
    hand = Area(x + 1, me.y - card.height - 1, width - 2, card.height + 1)
    prompt = Area(x + 1, hand.y - 2 - roomy, width - 2, 2)
    top = seats.bottom + roomy
    felt = Area(x + 1, top, width * 57 // 100, prompt.y - top - (bands == 1 or roomy))
    log = Area(felt.right + 2, top, x + width - felt.right - 2, felt.height)
    return Regions(seats, felt, log, prompt, hand, me, card)


def others_in_order(table: TableModel) -> list[int]:
    """The other seats in playing order, from the one on our left."""
    count = len(table.counts)
    if table.seat is None:
        return list(range(count))
    return [(table.seat + step) % count for step in range(1, count)]


def draw_seats(canvas: Canvas, area: Area, table: TableModel, words: Words) -> None:
    seats = others_in_order(table)
    bands = ceil(len(seats) / _SEATS_IN_A_ROW)
    columns = ceil(len(seats) / bands)
    width, height = min(34, (area.width - 2 * (columns < 4)) // columns), area.height // bands
    for index, seat in enumerate(seats):
        band, column = divmod(index, columns)
        x = area.x + (area.width - width * columns) // 2 + column * width
        draw = _boxed_seat if height == 3 else _bare_seat
        draw(canvas, Area(x, area.y + band * height, width, height), table, seat, words)


def _is_acting(table: TableModel, seat: int) -> bool:
    return table.acting is not None and table.acting.seat == seat


def _remark(table: TableModel, seat: int, words: Words) -> tuple[str, str]:
    if table.phase == "over":
        return "", ""
    if absence := presence(table.state.players[seat], words):
        return absence, "warning"
    status = seat_status(table, seat, words)
    return status, "quiet" if status == words("status.passed") else "news"


def _boxed_seat(canvas: Canvas, area: Area, table: TableModel, seat: int, words: Words) -> None:
    acting, count = _is_acting(table, seat), table.counts[seat]
    canvas.box(area, "turn" if acting else "quiet", HEAVY if acting else LIGHT)
    name = fit(("▸ " if acting else "") + table.names[seat], area.width - 4)
    canvas.put(area.x + 1, area.y, f" {name} ", "turn" if acting else "strong")
    remark, style = _remark(table, seat, words)
    end = canvas.put_right(area.right - 2, area.y + 1, remark, style)
    if count > 0:
        x = canvas.put(area.x + 2, area.y + 1, f"{count} ", "warning" if count <= 2 else "strong")
        canvas.put(x, area.y + 1, "▮" * min(count, end - x - bool(remark)), "chat")
    if role := table.roles[seat]:
        points = f" {words.count('unit.pts', table.scores[seat])} "
        start = canvas.put_right(area.right - 1, area.y + 2, points, "quiet")
        fits = width_of(words.role(role)) + 2 <= start - area.x - 1
        label = words.role(role) if fits else words(f"short_role.{role}")
        canvas.put(area.x + 1, area.y + 2, f" {label} ")


def _bare_seat(canvas: Canvas, area: Area, table: TableModel, seat: int, words: Words) -> None:
    acting, role = _is_acting(table, seat), table.roles[seat]
    x = canvas.put(area.x, area.y, f"{table.counts[seat]:2}▮", "chat")
    name = ("▸" if acting else " ") + fit(table.names[seat], area.right - x - 1)
    canvas.put(x, area.y, name, "turn,chosen" if acting else "strong")
    x = area.x + 4
    if role:
        x = canvas.put(area.x + 1, area.y + 1, words(f"short_role.{role}") + " ", "quiet")
    canvas.put(x, area.y + 1, *_remark(table, seat, words))


def draw_felt(canvas: Canvas, area: Area, size: CardSize, table: TableModel, words: Words) -> None:
    """The pile. A won trick stays, faded, until the next lead."""
    canvas.box(area, "felt-edge", inside="felt")
    if table.reversed:
        canvas.centre(area, area.y, f" {words('screen.reversed')} ", "felt-news")
    history: Sequence[Event] = table.history
    won = bool(history) and isinstance(history[-1], TrickOver)
    pile = pile_of(history[:-1] if won else history)
    if not pile:
        return
    last, y = pile[-1], area.y + (area.height - size.height - 1) // 2
    x = area.x + (area.width - len(last.cards) * size.width) // 2
    earlier = [card for play in pile[:-1] for card in play.cards]
    room = max(0, (x - area.x - 3) // MIN_STEP)
    earlier = earlier[max(0, len(earlier) - room) :]
    for index, card in enumerate(earlier):
        draw_card(canvas, x - MIN_STEP * (len(earlier) - index), y, card, size, words, "faded")
    for index, card in enumerate(last.cards):
        draw_card(canvas, x + index * size.width, y, card, size, words, "faded" if won else "")
    name = table.names[last.seat]
    caption = words("screen.trick_over", name=name) if won else name
    canvas.centre(area, y + size.height, caption, "felt-news" if won else "felt")
    if won_by_carre(table):
        canvas.centre(area, area.bottom - 1, f" {words('news.carre')} ", "felt-news")
    for event in reversed(history[-3:]):
        if isinstance(event, Played):
            break
        if isinstance(event, Skipped):
            who = "you" if event.seat == table.seat else "they"
            news = words(f"{who}.skipped", name=table.names[event.seat])
            canvas.centre(area, area.bottom - 1, f" {news} ", "felt-news")


def draw_unseen(canvas: Canvas, area: Area, table: TableModel, words: Words) -> None:
    """Ranks over their counts, on two rows."""
    counts = unseen_counts(table)
    step = 3 if area.width >= 3 * len(counts) else 2
    x = area.x
    for rank, count in counts:
        label = words.rank(rank)
        x += step if len(label) == 1 or step == 3 else step + 1
        canvas.put_right(x - 1, area.y + 1, label, "quiet")
        canvas.put_right(x - 1, area.y + 2, str(count or "·"), "strong" if count else "quiet")
    canvas.put(area.x, area.y, words("screen.unseen"), "quiet")


def draw_log(canvas: Canvas, area: Area, log: Sequence[Line], back: int, words: Words) -> None:
    """The latest lines, less the last `back`."""
    rows = [(words("screen.older"), "chosen")] if back else []
    for line in islice(reversed(log), back, None):
        rows += [(row, line.kind) for row in reversed(wrap(line.text, area.width, "  "))]
        if len(rows) >= area.height:
            break
    for y, (row, style) in enumerate(reversed(rows[: max(0, area.height)]), area.y):
        canvas.put(area.x, y, row, style)


def draw_hand(
    canvas: Canvas,
    regions: Regions,
    table: TableModel,
    selection: Selection | None,
    words: Words,
    click: Callable[[int], None],
) -> None:
    area, size = regions.hand, regions.card
    columns = fan(table.hand, area, size)
    for place, (card, x) in enumerate(zip(table.hand, columns, strict=True)):
        picked = selection is not None and place in selection.picked
        dimmed = selection is not None and not selection.playable(card)
        look = "picked" if picked else "dimmed" if dimmed else ""
        draw_card(canvas, x, area.y + (not picked), card, size, words, look)
        canvas.button(Area(x, area.y, size.width, area.height), partial(click, place))
    if selection and selection.giving and selection.cursor < len(columns):
        canvas.put(columns[selection.cursor] + 1, area.bottom - 1, "↑↑", "chosen")


def draw_me(canvas: Canvas, area: Area, table: TableModel, words: Words) -> None:
    seat = table.seat
    if seat is None:
        canvas.centre(area, area.y, f"{table.name} · {words('screen.watching')}", "quiet")
        return
    facts = [table.names[seat], words.role(table.roles[seat]) * table.in_match]
    facts += [words.count("unit.cards", table.counts[seat]) if table.counts[seat] else ""]
    facts += [words.count("unit.points", table.scores[seat]) if table.sheet.round else ""]
    text = " · ".join(filter(None, [*facts, _remark(table, seat, words)[0]]))
    acting = _is_acting(table, seat)
    canvas.centre(area, area.y, "▸ " * acting + text, "turn" if acting else "")


def draw_clock(canvas: Canvas, area: Area, seconds: float) -> int:
    """The time left, at the right end of the area's first row. It returns where that begins."""
    bar = "━" * min(10, ceil(seconds / 3))
    text = f"{bar} {ceil(seconds)} s" if seconds <= 30 else f"{ceil(seconds)} s"
    return canvas.put_right(area.right, area.y, text, "warning" if seconds <= 10 else "quiet")


def draw_cramped(
    canvas: Canvas,
    table: TableModel,
    selection: Selection | None,
    log: Sequence[Line],
    back: int,
    words: Words,
) -> Area:
    """The table as bare text, for a small window. It returns the rows left for the prompt."""

    def describe(seat: int) -> str:
        absence = presence(table.state.players[seat], words)
        name = "▸" * _is_acting(table, seat) + fit(table.names[seat], 9)
        text = f"{name} {table.counts[seat]}" + f" ({absence})" * bool(absence)
        return text.replace(" ", "\u00a0")

    picked = selection.picked if selection else []
    hand = (
        f"[{words.cards([card])}]" if place in picked else words.cards([card])
        for place, card in enumerate(table.hand)
    )
    lines = [(words("screen.reversed"), "warning")] if table.reversed else []
    lines.append(("  ".join(map(describe, others_in_order(table))), ""))
    for play in pile_of(table.history)[-1:]:
        pile = words("plain.pile", cards=words.cards(play.cards))
        lines.append((f"{pile} ({table.names[play.seat]})", "strong"))
    lines.append((" ".join(hand), "turn"))
    area = Area(1, 1, canvas.width - 2, canvas.height - 4)
    # The hand comes last, and is the last thing to be cut.
    rows = [(row, style) for text, style in lines for row in wrap(text, area.width)][-area.height :]
    note = wrap(words("screen.cramped", width=FULL_WIDTH, height=FULL_HEIGHT), area.width)
    if area.height - len(rows) - len(note) >= _FEWEST_LOG_ROWS:
        rows += [(row, "quiet") for row in note]
    for y, (row, style) in enumerate(rows, area.y):
        canvas.put(area.x, y, row, style)
    below = area._replace(y=area.y + len(rows), height=area.height - len(rows))
    draw_log(canvas, below, log, back, words)
    return Area(1, canvas.height - 3, canvas.width - 2, 2)
