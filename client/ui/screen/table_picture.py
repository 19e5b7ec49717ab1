"""What the screen of a table remembers, and how its parts make one picture."""

from functools import partial

from president.client.ui.company_news import pause_notes
from president.client.ui.screen import notes
from president.client.ui.screen.bare_table import draw_bare_table
from president.client.ui.screen.canvas import Area, Canvas, pad, width_of, wrap
from president.client.ui.screen.cards import draw_hand
from president.client.ui.screen.felt import draw_cloth
from president.client.ui.screen.layout import WIDE, Regions, lay_out, notes_width
from president.client.ui.screen.pages import draw_box, match_rows, round_rows
from president.client.ui.screen.panes import Pane, draw_chat, draw_reactions, draw_unseen
from president.client.ui.screen.room import WaitingRoom
from president.client.ui.screen.scene import Scene
from president.client.ui.screen.seats import clock_text, draw_ring
from president.client.ui.screen.selection import Selection
from president.client.ui.screen.text_field import TextField
from president.client.ui.screen.widgets import (
    KeyTip,
    Overlay,
    Text,
    between_bars,
    button_row,
    key_bar,
    title_bar,
)
from president.client.ui.session import TableSession

_SMALLEST = (34, 10)
_USUAL_NOTE_ROWS = 2
_LESSON_NOTE_ROWS = 4
_MOST_ROWS_OF_A_NOTE = 12
# Another's clock would only be a redraw each second, for everyone, until it is about to run out.
_THEIR_CLOCK_FROM = 20


class TablePicture(Scene):
    """A table that can be drawn. `TableActions` and `TableScene` make it play."""

    room: WaitingRoom
    chat_field: TextField

    def __init__(self, session: TableSession) -> None:
        super().__init__()
        self.session, self.table, self.words = session, session.table, session.words
        self.finished = session.finished
        self.overlay: Overlay | None = None
        self.selection: Selection | None = None
        self.typed: str | None = None
        self.message: Text | None = None
        self.log, self.chat = Pane(session.log, self.words), Pane(session.chat, self.words)
        self.is_ready = False

    def click_card(self, place: int) -> None:
        raise NotImplementedError

    def play_selection(self) -> None:
        raise NotImplementedError

    def do(self, action: str, argument: str = "") -> None:
        raise NotImplementedError

    def tap(self, key: str) -> None:
        """A button that stands for a key."""
        raise NotImplementedError

    @property
    def wants_mouse(self) -> bool:
        return self.overlay is None or self.overlay.wants_mouse

    @property
    def changes_in(self) -> float | None:
        if (seconds := self._clock) is not None:
            return seconds % 1 + 0.01 if seconds else None
        seconds = self.table.seconds if self._clock_runs else None
        return None if seconds is None else seconds - _THEIR_CLOCK_FROM + 0.01

    @property
    def _clock_runs(self) -> bool:
        return self.table.phase == "playing" and self.session.link.is_up

    @property
    def _clock(self) -> float | None:
        seconds = self.table.seconds if self._clock_runs else None
        return seconds if self.table.turn or (seconds or 0) <= _THEIR_CLOCK_FROM else None

    @property
    def _picking(self) -> Selection | None:
        return self.selection if self.session.must_act else None

    @property
    def _shows_standings(self) -> bool:
        return self.table.phase == "over" or bool(self.table.result)

    @property
    def tips(self) -> list[KeyTip]:
        return notes.key_tips(self.session, self._picking, self.is_ready)

    def draw(self, canvas: Canvas) -> None:
        words, tips = self.words, self.tips
        if canvas.width < _SMALLEST[0] or canvas.height < _SMALLEST[1]:
            for y, row in enumerate(wrap(words("screen.too_small"), canvas.width)):
                canvas.put(0, y, row)
            return
        self._draw_title(canvas)
        rows = self._note_rows(notes_width(canvas.width))
        if self.table.phase == "waiting":
            area = between_bars(canvas)
            area = area._replace(height=area.height - max(1, len(rows)))
            area = self.room.draw(canvas, area, self._draw_news, partial(self.do, "invite"))
            _draw_rows(canvas, area._replace(y=area.bottom), area.x + area.width // 2, rows)
        elif buttons := self._draw_match(canvas, rows):
            button_row(canvas, buttons, [tip for tip in tips if tip.is_main], words, self.tap)
            tips = [tip for tip in tips if len(tip.key.strip()) == 1 and not tip.is_main]
        if self.overlay:
            canvas.forget_buttons()
            self.overlay.draw(canvas)
            if self.typed is not None:
                canvas.fill(Area(0, canvas.height - 2, canvas.width, 1))
                canvas.put(1, canvas.height - 2, *self._message())
        if self.field is self.chat_field and not self.message:
            draw_reactions(canvas, Area(1, canvas.height - 2, canvas.width - 1, 1), words, self.tap)
        elif not self.field:
            key_bar(canvas, self.overlay.tips if self.overlay else tips, words, self.tap)

    def _draw_title(self, canvas: Canvas) -> None:
        words, table, state, session = self.words, self.table, self.table.state, self.session
        if table.phase == "waiting":
            stage = words("room.title")
        elif state.rounds:
            stage = words("screen.round_of", n=max(1, table.round), total=state.rounds)
        else:
            stage = words("screen.round", n=max(1, table.round))
        parts = [
            state.table * (canvas.width >= WIDE),
            words("screen.watching") * (table.seat is None),
            stage,
            words.rules_name(state.rules),
            words("screen.seeded") * state.seeded,
            words("screen.watchers", n=len(state.watchers)) * bool(state.watchers),
        ]
        corner = "".join(session.host.addresses[:1]) if session.host else session.terminal.reminder
        if session.must_act and self.overlay:
            corner = f"▸ {words('screen.your_turn')}"
        elif not state.saving:
            corner = words("screen.unsaved")
        area = title_bar(canvas, parts, corner)
        if session.host:
            canvas.button(area, partial(self.do, "invite"))

    # Between the table and the hand

    def _message(self) -> Text:
        session, table = self.session, self.table
        if self.typed is not None:
            return f"> {self.typed[-60:]}_", "strong"
        if self.message and (session.link.host_is_gone or session.link.is_up):
            return self.message
        if not session.link.is_up:
            is_in_a_box = table.in_match and not table.result
            return notes.NOTHING if is_in_a_box else (notes.link_note(session), "warning")
        if session.is_stood_in_for:
            return self.words("notice.idle"), "warning"
        return notes.standing_note(session, self._picking)

    def _note_rows(self, width: int) -> list[Text]:
        guide, rows = self.session.guide, []
        instruction = guide.instruction * self.session.must_act
        if self.table.phase != "paused":
            texts = [*((note, "tip") for note in guide.notes), (instruction, "turn")]
            rows = _wrapped(texts, width - 2)
            # A block with a bar at its side reads better than centred lines.
            longest = max((width_of(row) for row, _ in rows), default=0)
            rows = [(f"┃ {pad(row, longest)}", style) for row, style in rows]
        prompt = notes.NOTHING if instruction else notes.prompt(self.session)
        return rows + _wrapped([prompt, self._message()], width)

    # A match

    def _draw_match(self, canvas: Canvas, rows: list[Text]) -> Area | None:
        """It returns the place for buttons, if this screen has them."""
        table, words = self.table, self.words
        fitting = partial(lay_out, canvas.width, canvas.height, len(table.counts), len(table.hand))
        # Long notes take rows from the felt, or cover it if it has none to give.
        least = _LESSON_NOTE_ROWS if self.session.guide.is_lesson else _USUAL_NOTE_ROWS
        wanted = range(max(least, len(rows)), _USUAL_NOTE_ROWS - 1, -1)
        regions = next(filter(None, map(fitting, wanted)), None)
        if regions is None:
            stage = Area(1, 1, canvas.width - 2, canvas.height - 2 - _USUAL_NOTE_ROWS)
            area = stage._replace(y=stage.bottom, height=_USUAL_NOTE_ROWS)
            self._draw_news(canvas, draw_bare_table(canvas, stage, table, self._picking, words))
        else:
            stage, area = regions.ring.area, regions.notes
            self._draw_table(canvas, regions)
        if table.phase == "over":  # the hand no longer matters
            lowest = (regions and regions.buttons) or Area(0, canvas.height - 1, 0, 0)
            stage = stage._replace(height=max(stage.height, len(table.sheet.rows) + 3))
            area = area._replace(y=min(max(area.y, stage.bottom), lowest.y - area.height))
            stage = stage._replace(height=min(stage.height, area.y - stage.y))
            canvas.fill(Area(0, area.y, canvas.width, lowest.y - area.y))
        self._draw_box(canvas, stage, regions.ring.felt if regions else stage)
        area = area._replace(y=min(area.y, area.bottom - len(rows)))
        _draw_rows(canvas, area, stage.x + stage.width // 2, rows)
        if (seconds := self._clock) is not None:
            clock = clock_text(seconds, with_bar=canvas.width >= WIDE)
            left = area.right - width_of(clock[0]) - 1
            free = (y for y in range(area.y, area.bottom) if canvas.is_blank_from(left, y))
            canvas.put_right(area.right, next(free, stage.bottom - 1), *clock)
        return regions.buttons if regions else None

    def _draw_table(self, canvas: Canvas, regions: Regions) -> None:
        table, words, ring = self.table, self.words, regions.ring
        if self._shows_standings:
            if ring.area.height >= len(table.sheet.rows) + 7:
                draw_cloth(canvas, ring.area, table)
        else:
            draw_ring(canvas, regions, table, words)
            canvas.button(ring.felt, self.play_selection)
        axis = ring.area.x + ring.area.width // 2
        hand = table.hand if table.phase != "over" else []
        draw_hand(
            canvas, regions.hand, axis, regions.card, hand, self._picking, words, self.click_card
        )
        news = regions.news
        if regions.buttons and (self.field is self.chat_field or self.log.back):
            news = news._replace(y=ring.felt.y, height=news.bottom - ring.felt.y)
            canvas.fill(news._replace(x=0, width=canvas.width))
        elif not regions.buttons:
            for y in range(news.y, news.bottom):
                canvas.put(news.x - 2, y, "│", "quiet")
        self._draw_news(canvas, news)

    def _draw_news(self, canvas: Canvas, area: Area) -> None:
        """The chat has rows of its own, which no move scrolls."""
        session, table = self.session, self.table
        in_round = table.phase == "playing" and not table.result
        if session.terminal.preferences.show_unseen and in_round and area.height >= 2:
            taken = draw_unseen(canvas, area, table, self.words) + (area.height > 16)
            area = area._replace(y=area.y + taken, height=max(0, area.height - taken))
        is_chatting = self.field is self.chat_field
        if area.height > 0 and (session.chat or (session.has_audience and area.height > 4)):
            rows = max(1, area.height * (4 if is_chatting else 2) // 5)
            area = area._replace(height=area.height - rows)
            below = area._replace(y=area.bottom, height=rows)
            canvas.button(below, partial(self.do, "chat"))
            if rows > 8:
                below = below._replace(height=rows - 1)
                draw_reactions(
                    canvas, below._replace(y=below.bottom, height=1), self.words, self.tap
                )
            draw_chat(canvas, below, self.chat, self.words)
        self.log.draw(canvas, area)

    def _draw_box(self, canvas: Canvas, stage: Area, felt: Area) -> None:
        """The standings take the whole table. A notice stays on the felt, if it fits there."""
        table, words, session = self.table, self.words, self.session
        if table.phase == "over":
            rows = match_rows(table.sheet, canvas.width - 4, table.name, words)
            width = max(stage.width, *(width_of(text) + 4 for text, _ in rows))
            draw_box(canvas, stage._replace(width=width), words("screen.match_over"), rows)
            return
        if not session.link.is_up and not table.result:
            title, texts = "", [(notes.link_note(session), "warning")] * (not self.overlay)
        elif table.phase == "paused":
            why, *more = pause_notes(table, words, "screen")
            title, texts = words("pause.title"), [(why, "strong"), *((text, "") for text in more)]
        else:
            if table.result:
                rows = round_rows(table.sheet, stage.width - 4, table.name, words)
                draw_box(canvas, stage, words("screen.round_over", n=table.round), rows)
            return
        for area in (felt, stage):
            width = min(area.width - 4, 50)
            rows = _wrapped(texts, width)
            if len(rows) + 2 <= area.height and width >= 26:
                break
        if rows:
            draw_box(canvas, area, title, rows)


def _wrapped(texts: list[Text], width: int) -> list[Text]:
    return [
        (row, style)
        for text, style in texts
        for row in (wrap(text, width)[:_MOST_ROWS_OF_A_NOTE] if text else ())
    ]


def _draw_rows(canvas: Canvas, area: Area, axis: int, rows: list[Text]) -> None:
    """Centred under the felt, as far as the area allows."""
    for y, (row, style) in enumerate(rows, area.y):
        width = width_of(row)
        canvas.fill(Area(0, y, canvas.width, 1))
        canvas.put(max(area.x, min(axis - width // 2, area.right - width)), y, row, style)
