"""Draws a `Picture`: puts the parts of a table together on one canvas."""

from functools import partial

from president.client.ui.screen.bare_table import draw_bare_table
from president.client.ui.screen.canvas import Area, Canvas, pad, width_of, wrap
from president.client.ui.screen.cards import draw_hand
from president.client.ui.screen.felt import draw_cloth
from president.client.ui.screen.layout import WIDE, Regions, lay_out, notes_width
from president.client.ui.screen.news import draw_news
from president.client.ui.screen.pages import draw_box, match_rows, round_rows
from president.client.ui.screen.panes import draw_reactions
from president.client.ui.screen.picture import Notice, Picture
from president.client.ui.screen.room import draw_room
from president.client.ui.screen.seats import clock_text, draw_ring
from president.client.ui.screen.widgets import (
    Overlay,
    Text,
    between_bars,
    button_row,
    key_bar,
    title_bar,
    wrapped,
)

_SMALLEST = (34, 10)
_USUAL_NOTE_ROWS = 2
_LESSON_NOTE_ROWS = 4
_WIDEST_NOTICE = 50
_NARROWEST_NOTICE = 26


def draw_table(canvas: Canvas, picture: Picture) -> None:
    words, clicks, tips = picture.words, picture.clicks, picture.key_tips
    if canvas.width < _SMALLEST[0] or canvas.height < _SMALLEST[1]:
        for y, row in enumerate(wrap(words("screen.too_small"), canvas.width)):
            canvas.put(0, y, row)
        return
    _draw_title(canvas, picture)
    notes = _note_rows(picture, notes_width(canvas.width))
    if picture.table.phase == "waiting":
        area = between_bars(canvas)
        area = draw_room(canvas, area._replace(height=area.height - max(1, len(notes))), picture)
        _draw_notes(canvas, area._replace(y=area.bottom), area.middle, notes, picture)
    elif buttons := _draw_match(canvas, picture, notes):
        button_row(canvas, buttons, [tip for tip in tips if tip.is_main], words, clicks.key)
        tips = [tip for tip in tips if tip.key not in ("right", "down", " ") and not tip.is_main]
    if picture.overlay:
        tips = list(picture.overlay.tips)
        _draw_overlay(canvas, picture.overlay, picture.answer)
    if picture.is_chatting and not picture.answer:
        draw_reactions(canvas, Area(1, canvas.height - 2, canvas.width - 1, 1), words, clicks.key)
    key_bar(canvas, tips, words, clicks.key)


def _draw_title(canvas: Canvas, picture: Picture) -> None:
    name = [picture.table.state.table] if canvas.width >= WIDE else []
    corner = title_bar(canvas, [*name, *picture.title], picture.corner)
    if picture.is_host:
        canvas.button(corner, partial(picture.clicks.action, "invite"))


def _draw_overlay(canvas: Canvas, overlay: Overlay, answer: Text | None) -> None:
    """The overlay, and under it any answer to the player's last key."""
    rows = wrapped([answer] if answer else [], notes_width(canvas.width))
    area = between_bars(canvas)
    area = area._replace(height=area.height - len(rows))
    canvas.forget_buttons()
    overlay.draw(canvas, area)
    for y, (row, style) in enumerate(rows, area.bottom):
        canvas.fill(Area(0, y, canvas.width, 1))
        canvas.centre(area, y, row, style)


def _note_rows(picture: Picture, width: int) -> list[Text]:
    block = wrapped([(picture.offer, "warning"), *picture.guidance], width - 2)
    # A block with a bar at its side reads better than centred lines.
    longest = max((width_of(row) for row, _ in block), default=0)
    rows = [(f"┃ {pad(row, longest)}", style) for row, style in block]
    last = picture.answer if picture.answer and not picture.overlay else picture.status
    return rows + wrapped([picture.prompt, last], width)


def _draw_notes(canvas: Canvas, area: Area, axis: int, rows: list[Text], picture: Picture) -> None:
    """The rows, centred on the column `axis` as far as the area allows."""
    for y, (row, style) in enumerate(rows, area.y):
        width = width_of(row)
        canvas.fill(Area(0, y, canvas.width, 1))
        canvas.put(max(area.x, min(axis - width // 2, area.right - width)), y, row, style)
    if picture.offer:
        canvas.button(area._replace(height=len(rows)), partial(picture.clicks.action, "offer"))


def _draw_match(canvas: Canvas, picture: Picture, notes: list[Text]) -> Area | None:
    """The table, its notes and the hand. It returns the place for buttons, if there is one."""
    table, words = picture.table, picture.words
    fitting = partial(lay_out, canvas.width, canvas.height, len(table.counts), len(table.hand))
    # Long notes take rows from the felt, or cover it if it has none to give.
    least = _LESSON_NOTE_ROWS if picture.is_lesson else _USUAL_NOTE_ROWS
    wanted = range(max(least, len(notes)), _USUAL_NOTE_ROWS - 1, -1)
    regions = next(filter(None, map(fitting, wanted)), None)
    if regions is None:
        stage = Area(1, 1, canvas.width - 2, canvas.height - 2 - _USUAL_NOTE_ROWS)
        area = stage._replace(y=stage.bottom, height=_USUAL_NOTE_ROWS)
        rest = draw_bare_table(canvas, stage, table, picture.selection, words)
        draw_news(canvas, rest, picture)
    else:
        stage, area = regions.ring.area, regions.notes
        _draw_regions(canvas, regions, picture)
    if table.phase == "over":  # the hand no longer matters
        lowest = (regions and regions.buttons) or Area(0, canvas.height - 1, 0, 0)
        stage = stage._replace(height=max(stage.height, len(table.sheet.rows) + 3))
        area = area._replace(y=min(max(area.y, stage.bottom), lowest.y - area.height))
        stage = stage._replace(height=min(stage.height, area.y - stage.y))
        canvas.fill(Area(0, area.y, canvas.width, lowest.y - area.y))
        rows = match_rows(table.sheet, canvas.width - 4, table.name, words)
        width = max(stage.width, *(width_of(text) + 4 for text, _ in rows))
        draw_box(canvas, stage._replace(width=width), words("screen.match_over"), rows)
    elif picture.notice and not picture.overlay:
        _draw_notice(canvas, regions.ring.felt if regions else stage, stage, picture.notice)
    elif table.result:
        rows = round_rows(table.sheet, stage.width - 4, table.name, words)
        draw_box(canvas, stage, words("screen.round_over", n=table.round), rows)
    area = area._replace(y=min(area.y, area.bottom - len(notes)))
    _draw_notes(canvas, area, stage.middle, notes, picture)
    if picture.seconds is not None:
        clock = clock_text(picture.seconds, with_bar=canvas.width >= WIDE)
        left = area.right - width_of(clock[0]) - 1
        free = (y for y in range(area.y, area.bottom) if canvas.is_blank_from(left, y))
        canvas.put_right(area.right, next(free, stage.bottom - 1), *clock)
    return regions.buttons if regions else None


def _draw_regions(canvas: Canvas, regions: Regions, picture: Picture) -> None:
    table, words, ring, news = picture.table, picture.words, regions.ring, regions.news
    if table.phase != "over" and not table.result:
        draw_ring(canvas, regions, table, words)
        canvas.button(ring.felt, picture.clicks.pile)
    elif ring.area.height >= len(table.sheet.rows) + 7:
        draw_cloth(canvas, ring.area, table)
    hand = table.hand if table.phase != "over" else []
    draw_hand(
        canvas,
        regions.hand,
        ring.area.middle,
        regions.card,
        hand,
        picture.selection,
        words,
        picture.clicks.card,
    )
    if not regions.buttons:
        for y in range(news.y, news.bottom):
            canvas.put(news.x - 2, y, "│", "quiet")
    elif picture.is_chatting or picture.log.back:
        news = news._replace(y=ring.felt.y, height=news.bottom - ring.felt.y)
        canvas.fill(news._replace(x=0, width=canvas.width))
    draw_news(canvas, news, picture)


def _draw_notice(canvas: Canvas, felt: Area, stage: Area, notice: Notice) -> None:
    """A box on the felt, or over the whole table if it does not fit there."""
    for area in (felt, stage):
        width = min(area.width - 4, _WIDEST_NOTICE)
        rows = wrapped(notice.texts, width)
        if len(rows) + 2 <= area.height and width >= _NARROWEST_NOTICE:
            break
    draw_box(canvas, area, notice.title, rows)
