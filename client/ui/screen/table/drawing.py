"""Puts the parts of a table together on one canvas."""

from functools import partial

from president.client.ui.narration.round_end import round_end
from president.client.ui.screen.kit.canvas import Area, Canvas, Text, pad, width_of, wrap, wrapped
from president.client.ui.screen.kit.dialog import draw_box, draw_narrow_box
from president.client.ui.screen.kit.key_bar import between_bars, key_bar
from president.client.ui.screen.kit.stack import Stack
from president.client.ui.screen.parts.bare_table import draw_bare_table
from president.client.ui.screen.parts.cards import draw_hand
from president.client.ui.screen.parts.felt import draw_cloth
from president.client.ui.screen.parts.finger_buttons import button_row
from president.client.ui.screen.parts.layout import WIDE, Regions, lay_out, notes_width
from president.client.ui.screen.parts.panes import draw_reactions
from president.client.ui.screen.parts.seats import clock_text, draw_ring
from president.client.ui.screen.past.ending import EndingView
from president.client.ui.screen.score_rows import round_rows, with_round_end
from president.client.ui.screen.table import captions
from president.client.ui.screen.table.side_panes import draw_news
from president.client.ui.screen.table.table_screen import TableScreen
from president.client.ui.screen.table.waiting_room import draw_room
from president.client.ui.screen.title_bar import title_bar

_SMALLEST = (34, 10)
_USUAL_NOTE_ROWS = 2
_LESSON_NOTE_ROWS = 4
_WIDEST_NOTICE = 50
_WIDEST_ENDING = 150
_ENDING_WITH_NEWS_BESIDE = 124
_NEWS_WIDTH = 34
_ROWS_FOR_BUTTONS = 14
_NARROWEST_NOTICE = 26


def draw_table(canvas: Canvas, screen: TableScreen) -> None:
    words, tips = screen.words, screen.key_tips
    screen.chat.note_hidden()
    if canvas.width < _SMALLEST[0] or canvas.height < _SMALLEST[1]:
        for y, row in enumerate(wrap(words("screen.too_small"), canvas.width)):
            canvas.put(0, y, row)
        return
    _draw_title(canvas, screen)
    if screen.table.phase == "waiting":
        notes = _note_rows(screen, notes_width(canvas.width))
        area = between_bars(canvas)
        area = draw_room(canvas, area._replace(height=area.height - max(1, len(notes))), screen)
        _draw_notes(canvas, area._replace(y=area.bottom), area.middle, notes, screen)
    elif buttons := (
        _draw_ending(canvas, screen, screen.ending)
        if screen.ending
        else _draw_match(canvas, screen)
    ):
        button_row(canvas, buttons, [tip for tip in tips if tip.is_main], words, screen.tap)
        tips = [tip for tip in tips if tip.key not in ("right", "down", " ") and not tip.is_main]
    if screen.overlay:
        tips = list(screen.overlay.tips)
        _draw_overlay(canvas, screen.stack, screen.answer)
        screen.chat.note_hidden()
    elif not screen.chat.is_shown:
        count = screen.chat.draw_count(canvas, Area(0, 0, canvas.width, 1))
        canvas.button(count, partial(screen.do, "say"))
    if screen.is_chatting and not screen.answer:
        draw_reactions(canvas, Area(1, canvas.height - 2, canvas.width - 1, 1), words, screen.tap)
    key_bar(canvas, tips, words, screen.tap)


def _draw_title(canvas: Canvas, screen: TableScreen) -> None:
    name = [screen.table.state.table] if canvas.width >= WIDE else []
    note = captions.corner(screen.session, table_is_covered=screen.overlay is not None)
    corner = title_bar(canvas, [*name, *captions.title(screen.session)], note)
    if screen.session.host:
        canvas.button(corner, partial(screen.do, "invite"))


def _draw_overlay(canvas: Canvas, stack: Stack, answer: Text | None) -> None:
    """The overlay, and under it any answer to the player's last key."""
    rows = wrapped([answer] if answer else [], notes_width(canvas.width))
    area = between_bars(canvas)
    area = area._replace(height=area.height - len(rows))
    stack.draw(canvas, area)
    for y, (row, style) in enumerate(rows, area.bottom):
        canvas.fill(Area(0, y, canvas.width, 1))
        canvas.centre(area, y, row, style)


def _note_rows(screen: TableScreen, width: int, tips_left_out: int = 0) -> list[Text]:
    guidance = captions.guidance(screen.session)[tips_left_out:]
    block = wrapped([(screen.offer_note, "warning"), *guidance], width - 2)
    # A block with a bar at its side reads better than centred lines.
    longest = max((width_of(row) for row, _ in block), default=0)
    rows = [(f"┃ {pad(row, longest)}", style) for row, style in block]
    answer = None if screen.overlay else screen.answer
    last = answer or captions.status(screen.session, screen.selection)
    return rows + wrapped([captions.prompt(screen.session), last], width)


def _draw_notes(
    canvas: Canvas, area: Area, axis: int, rows: list[Text], screen: TableScreen
) -> None:
    """The rows, centred on the column `axis` as far as the area allows."""
    for y, (row, style) in enumerate(rows, area.y):
        width = width_of(row)
        canvas.fill(Area(0, y, canvas.width, 1))
        canvas.put(max(area.x, min(axis - width // 2, area.right - width)), y, row, style)
    if screen.offer_note:
        canvas.button(area._replace(height=len(rows)), partial(screen.do, "offer"))


def _draw_ending(canvas: Canvas, screen: TableScreen, view: EndingView) -> Area | None:
    """Draw it, with the notes and the news. It returns the place for buttons, if any."""
    area, buttons = between_bars(canvas).centred(_WIDEST_ENDING, canvas.height - 2), None
    if canvas.width < WIDE and area.height > _ROWS_FOR_BUTTONS:
        area = area._replace(height=area.height - 1)
        buttons = area._replace(y=area.bottom, height=1)
    notes = _note_rows(screen, notes_width(canvas.width))
    area = area._replace(height=max(3, area.height - max(1, len(notes))))
    below = Area(area.x + 1, area.bottom, area.width - 2, len(notes))
    if canvas.width >= _ENDING_WITH_NEWS_BESIDE:
        area = area._replace(width=area.width - _NEWS_WIDTH - 3)
        news = Area(area.right + 2, area.y, _NEWS_WIDTH, area.height).centred(_NEWS_WIDTH, 34)
    else:
        rows = 2 if area.height > _ROWS_FOR_BUTTONS else 0
        area = area._replace(height=area.height - rows)
        news = Area(area.x + 1, area.bottom, area.width - 2, rows)
    view.round_end = round_end(screen.table, screen.words)
    view.draw(canvas, area)
    if (
        screen.is_chatting or screen.log.is_scrolled_back
    ) and canvas.width < _ENDING_WITH_NEWS_BESIDE:
        news = news._replace(
            y=area.y + area.height // 2, height=news.bottom - area.y - area.height // 2
        )
        canvas.fill(news._replace(x=0, width=canvas.width))
    draw_news(canvas, news, screen)
    _draw_notes(canvas, below, area.middle, notes, screen)
    return buttons


def _arrange(canvas: Canvas, screen: TableScreen) -> tuple[Regions | None, list[Text]]:
    """The regions and the notes. Long notes take rows from the felt, and older tips give way.

    If that is not enough, the notes cover the bottom of the felt.
    """
    table, width = screen.table, notes_width(canvas.width)
    fitting = partial(lay_out, canvas.width, canvas.height, len(table.counts), len(table.hand))
    least = _LESSON_NOTE_ROWS if screen.session.guide.is_lesson else _USUAL_NOTE_ROWS
    for tips_left_out in range(max(1, len(captions.guidance(screen.session)))):
        notes = _note_rows(screen, width, tips_left_out)
        if regions := fitting(max(least, len(notes))):
            return regions, notes
    fewer_rows = range(max(least, len(notes)), _USUAL_NOTE_ROWS - 1, -1)
    return next(filter(None, map(fitting, fewer_rows)), None), notes


def _draw_match(canvas: Canvas, screen: TableScreen) -> Area | None:
    """Draw the table, its notes and the hand. It returns the place for buttons, if any."""
    table, words = screen.table, screen.words
    regions, notes = _arrange(canvas, screen)
    if regions is None:
        stage = Area(1, 1, canvas.width - 2, canvas.height - 2 - _USUAL_NOTE_ROWS)
        area = stage._replace(y=stage.bottom, height=_USUAL_NOTE_ROWS)
        rest = draw_bare_table(canvas, stage, table, screen.selection, words)
        if screen.is_chatting:
            rest = stage
            canvas.fill(stage)
        draw_news(canvas, _above(rest, area.bottom - len(notes)), screen)
    else:
        stage, area = regions.ring.area, regions.notes
        news = _above(regions.news, area.bottom - len(notes))
        _draw_regions(canvas, regions._replace(news=news), screen)
    felt = regions.ring.felt if regions else stage
    chat_is_beside = regions is not None and not regions.buttons
    bottom = regions.buttons.y if regions and regions.buttons else canvas.height - 1
    box = _box_for(screen, felt, stage, tallest=bottom - len(notes) - 1)
    if box and (chat_is_beside or not screen.is_chatting):
        title, rows, place = box
        if not regions:
            screen.chat.note_hidden()
        if len(rows) + 2 > place.height and not screen.is_chatting:
            # It covers the hand and the news, and the notes move down.
            screen.chat.note_hidden()
            canvas.fill(Area(0, 1, canvas.width, bottom - 1))
            canvas.forget_buttons()
            area = area._replace(y=bottom - len(notes), height=len(notes))
            place = place._replace(y=1, height=area.y - 1)
        elif place is stage and not table.result:
            canvas.fill(stage)  # the seats would show in scraps around it
        draw = draw_narrow_box if table.result and not captions.notice(screen.session) else draw_box
        draw(canvas, place, title, rows)
    area = area._replace(y=min(area.y, area.bottom - len(notes)))
    _draw_notes(canvas, area, stage.middle, notes, screen)
    if (seconds := screen.seconds_shown) is not None:
        clock = clock_text(seconds, with_bar=canvas.width >= WIDE)
        left = area.right - width_of(clock[0]) - 1
        nearest = (*range(area.y, area.bottom), *range(area.y - 1, 0, -1))
        free = (y for y in nearest if canvas.is_blank_from(left, y))
        canvas.put_right(area.right, next(free, stage.bottom - 1), *clock)
    return regions.buttons if regions else None


def _above(area: Area, y: int) -> Area:
    return area._replace(height=max(0, min(area.height, y - area.y)))


def _draw_regions(canvas: Canvas, regions: Regions, screen: TableScreen) -> None:
    table, words = screen.table, screen.words
    ring, news = regions.ring, regions.news
    if not table.result:
        draw_ring(canvas, regions, screen)
        canvas.button(ring.felt, screen.play)
    elif ring.area.height >= len(table.sheet.rows) + 7:
        draw_cloth(canvas, ring.area)
    end = round_end(table, words)
    draw_hand(
        canvas,
        regions.hand,
        ring.area.middle,
        regions.card,
        end.cards if end else table.hand,  # the last hand is laid out for all to see
        screen.selection,
        words,
        screen.click_card,
    )
    if not regions.buttons:
        for y in range(news.y, news.bottom):
            canvas.put(news.x - 2, y, "│", "quiet")
    elif screen.is_chatting or screen.log.is_scrolled_back:
        news = news._replace(y=ring.felt.y, height=news.bottom - ring.felt.y)
        canvas.fill(news._replace(x=0, width=canvas.width))
    draw_news(canvas, news, screen)


def _box_for(
    screen: TableScreen, felt: Area, stage: Area, tallest: int
) -> tuple[str, list[Text], Area] | None:
    """The title, the rows and the place of a notice or of the standings, if there are any."""
    table, words = screen.table, screen.words
    if not screen.overlay and (notice := captions.notice(screen.session)):
        title, texts = notice
        rows = wrapped(texts, min(felt.width - 4, _WIDEST_NOTICE))
        if len(rows) + 2 <= felt.height and felt.width - 4 >= _NARROWEST_NOTICE:
            return title, rows, felt
        return title, wrapped(texts, min(stage.width - 4, _WIDEST_NOTICE)), stage
    if table.result:
        end, width, reactions = (
            round_end(table, words),
            stage.width - 4,
            screen.flourishes.reactions,
        )
        rows = round_rows(
            table.sheet, width, table.name, words, reactions, end.steps if end else {}
        )
        rows = with_round_end(rows, end, width, tallest - 2)
        return words("screen.round_over", n=table.round), rows, stage
    return None
