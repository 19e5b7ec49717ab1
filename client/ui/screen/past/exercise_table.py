"""Draws an exercise with the parts of a table, and the unseen cards, which answers rely on."""

from collections.abc import Callable, Sequence
from functools import partial

from msgspec import Struct

from president.client.model import TableModel
from president.client.ui.screen.kit.canvas import Area, Canvas, Text, wrapped
from president.client.ui.screen.kit.key_bar import KeyTip
from president.client.ui.screen.parts.bare_table import draw_bare_table
from president.client.ui.screen.parts.cards import draw_hand
from president.client.ui.screen.parts.finger_buttons import button_row
from president.client.ui.screen.parts.flourishes import Flourishes
from president.client.ui.screen.parts.layout import WIDE, Regions, lay_out, notes_width
from president.client.ui.screen.parts.panes import Pane, draw_unseen
from president.client.ui.screen.parts.seats import draw_ring
from president.client.ui.screen.parts.selection import Selection
from president.client.ui.words import Words

# Room for most verdicts, so that the table does not jump when one comes.
_NOTE_ROWS_WIDE, _NOTE_ROWS_NARROW = 3, 6
_UNSEEN_ROWS = 2


class ExerciseTable(Struct):
    """What there is to draw."""

    table: TableModel
    words: Words
    flourishes: Flourishes
    log: Pane
    selection: Selection | None
    notes: list[Text]


def draw_exercise(
    canvas: Canvas,
    shown: ExerciseTable,
    tips: Sequence[KeyTip],
    press: Callable[[str], None],
    click_card: Callable[[int], None],
) -> None:
    table, words = shown.table, shown.words
    rows = wrapped(shown.notes, notes_width(canvas.width))
    regions = _regions(canvas, table, len(rows))
    if regions is None:
        area = Area(1, 1, canvas.width - 2, max(1, canvas.height - 2 - len(rows)))
        rest = draw_bare_table(canvas, area, table, shown.selection, words)
        if rest.height >= _UNSEEN_ROWS:
            draw_unseen(canvas, rest._replace(height=_UNSEEN_ROWS), table, words)
        _draw_notes(canvas, area._replace(y=area.bottom, height=len(rows)), rows)
        return
    ring, news, notes = regions.ring, regions.news, regions.notes
    draw_ring(canvas, regions, shown)
    canvas.button(ring.felt, partial(press, "enter"))
    hand, axis = regions.hand, ring.area.middle
    draw_hand(canvas, hand, axis, regions.card, table.hand, shown.selection, words, click_card)
    if regions.buttons:
        news = news._replace(height=notes.bottom - len(rows) - news.y)
        button_row(canvas, regions.buttons, [tip for tip in tips if tip.is_main], words, press)
    else:
        for y in range(news.y, news.bottom):
            canvas.put(news.x - 2, y, "│", "quiet")
    if news.height >= _UNSEEN_ROWS:
        taken = draw_unseen(canvas, news, table, words) if table.hand else 0
        shown.log.draw(canvas, news._replace(y=news.y + taken, height=max(0, news.height - taken)))
    _draw_notes(canvas, notes, rows)


def _regions(canvas: Canvas, table: TableModel, note_rows: int) -> Regions | None:
    """With the most room for the notes that leaves a table. Longer ones cover its bottom."""
    if canvas.width >= WIDE:
        most = max(_NOTE_ROWS_WIDE, note_rows)
    else:
        most = max(_NOTE_ROWS_NARROW, note_rows + _UNSEEN_ROWS)
    fitting = partial(lay_out, canvas.width, canvas.height, len(table.counts), len(table.hand))
    return next(filter(None, map(fitting, range(most, 1, -1))), None)


def _draw_notes(canvas: Canvas, area: Area, rows: Sequence[Text]) -> None:
    for y, (row, style) in enumerate(rows, area.bottom - len(rows)):
        canvas.fill(Area(0, y, canvas.width, 1))
        canvas.centre(area, y, row, style)
