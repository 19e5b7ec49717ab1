"""Draws the waiting room: who is there, and the table's settings, which its owner can change."""

from collections.abc import Mapping
from functools import partial
from math import ceil

from president.client.ui.narration.play import presence
from president.client.ui.past.careers import together_section, whose_count
from president.client.ui.screen.kit.canvas import Area, Canvas, fit, width_of, wrap, wrapped
from president.client.ui.screen.score_rows import table_rows
from president.client.ui.screen.table import captions
from president.client.ui.screen.table.side_panes import draw_news
from president.client.ui.screen.table.table_screen import TableScreen

_TWO_COLUMNS = 64
_NUMBER_WIDTH = 4
_NEWS_ROWS = 3
_FEWEST_MENU_ROWS = 4


def draw_room(canvas: Canvas, within: Area, screen: TableScreen) -> Area:
    """Draw the people and the news beside the settings; or on a phone, above them.

    It returns the area that it took.
    """
    area = within.centred(100, 30)
    area = Area(area.x + 1, area.y, area.width - 2, area.height)
    heading = wrapped(captions.room_heading(screen.session), area.width)
    for y, (row, style) in enumerate(heading, area.y if len(heading) > 1 else area.y + 1):
        canvas.centre(area, y, row, style)
    top = max(3, len(heading) + 1)
    if screen.session.host:
        canvas.button(area._replace(height=top), partial(screen.do, "invite"))
    help_rows = screen.settings.help_height(area.width)
    body = Area(area.x, area.y + top, area.width, area.height - top - help_rows)
    if area.width >= _TWO_COLUMNS:
        left = body._replace(width=area.width * 45 // 100)
        menu = body._replace(x=left.right + 2, width=body.right - left.right - 2)
        y = _draw_people(canvas, left, left.height - _NEWS_ROWS, screen) + 1
    else:
        y = _draw_people(canvas, body._replace(height=body.height // 2), body.height // 2, screen)
        # The settings scroll, so they make way for the chat, with a row of the log and a gap.
        chat_rows = screen.chat.height_wanted(body.width - 1)
        bottom = min(y + chat_rows + 2, body.bottom - _FEWEST_MENU_ROWS) if chat_rows else y
        left = body._replace(height=max(y - body.y, body.height // 3, bottom - body.y))
        menu = body._replace(y=left.bottom, height=body.bottom - left.bottom)
    news = Area(left.x + 1, y, left.width - 1, max(0, left.bottom - y - 1))
    if screen.is_chatting and screen.chat.height_wanted(news.width) > news.height:
        canvas.fill(body)
        draw_news(canvas, body._replace(height=area.bottom - body.y), screen)
        return area
    draw_news(canvas, news, screen, log_rows=1)
    help = wrap(screen.settings.draw(canvas, menu).help, area.width)
    for y, row in enumerate(help, body.bottom):
        canvas.centre(area, y, row, "chat")
    return area


def _draw_people(canvas: Canvas, area: Area, most_rows: int, screen: TableScreen) -> int:
    """Draw the seats and their all-time standings, and return the next row.

    Where the standings' table would pass `most_rows`, each seat has its own figures instead.
    """
    words, state, careers = (
        screen.words,
        screen.table.state,
        screen.session.standings_and_luck.of_present.together,
    )
    whose = fit(whose_count(screen.session.standings_and_luck.counted_by, words), area.width - 2)
    rows_needed = len(state.players) + len(careers) + 3
    if state.watchers:
        rows_needed += 1
    if not careers or rows_needed > most_rows:
        briefs = {
            career.name: words.count(
                "history.in_brief", career.wins, share=words.percent(career.share)
            )
            for career in careers
        }
        top = _draw_seats(canvas, area, briefs, screen)
        if briefs and top < area.bottom:
            canvas.put(area.x + 2, top, whose, "quiet")
            top += 1
        return top
    top = _draw_seats(canvas, area, {}, screen) + 1
    headings, *figures = together_section(careers, words).table
    table = [(words("history.all_time_short"), *headings[1:]), *figures]
    for y, (row, style) in enumerate(table_rows(table, area.width, screen.table.name), top):
        canvas.put(area.x, y, row, style)
    canvas.button(area._replace(y=top, height=len(table)), partial(screen.do, "scores"))
    canvas.put(area.x + 2, top + len(table), whose, "quiet")
    return top + len(table) + 1


def _draw_seats(canvas: Canvas, area: Area, briefs: Mapping[str, str], screen: TableScreen) -> int:
    """Draw the seats, in as many columns as they need, and the watchers. Return the next row."""
    words, table = screen.words, screen.table
    players = table.state.players
    columns = ceil(len(players) / max(1, area.height - 1))
    width = area.width // max(1, columns)
    for seat, player in enumerate(players):
        y, left = area.y + seat // columns, area.x + seat % columns * width
        x = canvas.put(left, y, f"{seat + 1:2}".ljust(_NUMBER_WIDTH), "quiet")
        room = width - _NUMBER_WIDTH
        if not player.name:
            empty = words("room.empty_seat")
            canvas.put(x, y, empty if width_of(empty) <= room else "·", "quiet")
            continue
        x = canvas.put(x, y, fit(player.name, room), "strong")
        reaction = screen.flourishes.reactions.get(player.name)
        if reaction and x + width_of(reaction) + 3 <= left + width:
            canvas.put(x + 1, y, f" {reaction} ", "bubble")
            continue
        notes = [words("room.you")] if seat == table.seat else []
        if absence := presence(player, words):
            notes.append(absence)
        if seat == table.state.owner:
            notes.append(words("room.owner"))
        right, brief = left + width, briefs.get(player.name)
        if brief and x + 2 + width_of(brief) < right:
            right = canvas.put_right(right - 1, y, brief) - 1
        while notes and x + 2 + width_of(", ".join(notes)) > right:
            notes.pop()
        canvas.put(x + 2, y, ", ".join(notes), "quiet")
    y = area.y + ceil(len(players) / max(1, columns))
    if watchers := table.state.watchers:
        text = words("room.watchers", names=", ".join(watchers))
        if width_of(text) >= area.width:
            text = words("screen.watchers", n=len(watchers))
        canvas.put(area.x + 1, y, text, "quiet")
        y += 1
    return y
