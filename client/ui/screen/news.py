"""Draws what stands beside the table, or under it on a phone: unseen cards, log and chat."""

from functools import partial

from president.client.ui.screen.canvas import Area, Canvas
from president.client.ui.screen.panes import draw_reactions, draw_unseen
from president.client.ui.screen.picture import Picture

_FEWEST_LOG_ROWS = 4


def draw_news(canvas: Canvas, area: Area, picture: Picture) -> None:
    """Share the area out. The chat has rows of its own, which no move scrolls."""
    table, words = picture.table, picture.words
    in_round = table.phase == "playing" and not table.result
    if picture.shows_unseen and in_round and area.height >= 2:
        taken = draw_unseen(canvas, area, table, words)
        area = area._replace(y=area.y + taken, height=max(0, area.height - taken))
    if area.height > 0 and (picture.chat.lines or (picture.has_audience and area.height > 4)):
        rows = max(1, area.height * (4 if picture.is_chatting else 2) // 5)
        most = area.height if picture.is_chatting else area.height - _FEWEST_LOG_ROWS
        rows = max(rows, min(most, picture.chat.height_of_latest(area.width)))
        area = area._replace(height=area.height - rows)
        below = area._replace(y=area.bottom, height=rows)
        canvas.button(below, partial(picture.clicks.action, "say"))
        if rows > max(4, picture.chat.height_of_latest(area.width)) and not picture.is_chatting:
            below = below._replace(height=rows - 1)
            row = below._replace(y=below.bottom, height=1)
            draw_reactions(canvas, row, words, picture.clicks.key)
        picture.chat.draw(canvas, below)
    picture.log.draw(canvas, area)
