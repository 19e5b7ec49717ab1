"""Shares out the room beside the table, or under it on a phone, among the panes."""

from functools import partial

from president.client.ui.screen.kit.canvas import Area, Canvas
from president.client.ui.screen.parts.panes import draw_reactions, draw_unseen
from president.client.ui.screen.table.table_screen import TableScreen

_USUAL_LOG_ROWS = 4


def draw_news(
    canvas: Canvas, area: Area, screen: TableScreen, log_rows: int = _USUAL_LOG_ROWS
) -> None:
    """Share the area out. The chat has rows of its own, which no move scrolls.

    It grows for long lines, but leaves the log its `log_rows`, or one while there is news in it.
    """
    table, words, chat = screen.table, screen.words, screen.chat
    in_round = table.phase == "playing" and not table.result
    shows_unseen = screen.session.terminal.preferences.show_unseen
    if shows_unseen and in_round and area.height >= 2 and not screen.is_chatting:
        taken = draw_unseen(canvas, area, table, words)
        area = area._replace(y=area.y + taken, height=max(0, area.height - taken))
    if area.height > 0 and (chat.lines or (table.has_audience and area.height > 4)):
        wanted = chat.height_wanted(area.width)
        if screen.is_chatting:
            usual, most = area.height * 4 // 5, area.height
        else:
            usual, most = area.height * 2 // 5, area.height - (1 if chat.has_news else log_rows)
        rows = max(1, usual, min(most, wanted))
        area = area._replace(height=area.height - rows)
        below = area._replace(y=area.bottom, height=rows)
        canvas.button(below, partial(screen.do, "say"))
        if rows > max(4, wanted) and not screen.is_chatting:
            below = below._replace(height=rows - 1)
            row = below._replace(y=below.bottom, height=1)
            draw_reactions(canvas, row, words, screen.tap)
        chat.draw(canvas, below, screen.is_chatting)
    screen.log.draw(canvas, area)
