"""The log, the chat, the reactions and the unseen cards, each drawn in the area that it gets."""

from collections import deque
from collections.abc import Callable, Sequence
from functools import partial
from itertools import islice
from math import inf

from president.client.model import TableModel
from president.client.ui.narration.play import Line
from president.client.ui.narration.unseen import unseen_counts
from president.client.ui.screen.kit.canvas import Area, Canvas, Text, fit, width_of, wrap, wrapped
from president.client.ui.screen.kit.scroller import Scroller
from president.client.ui.words import Words

REACTION_KEYS = ("f2", "f3", "f4", "f5")
_INDENT = "  "
_MOST_UNREAD = 99
_UNREAD_WIDTH = 12
_TIME_TO_READ = 1.5
_LINES_KEPT_IN_VIEW = 3
_USUAL_WIDTH = 40


class Pane:
    """The latest of some lines. It scrolls by rows, so that a line of any length can be read."""

    def __init__(self, lines: Sequence[Line], words: Words) -> None:
        self.lines, self._words = lines, words
        self._scroller = Scroller(from_end=True)
        self._area = Area(0, 0, _USUAL_WIDTH, 0)  # where it was last drawn

    @property
    def is_scrolled_back(self) -> bool:
        return self._scroller.offset > 0

    def show_latest(self) -> None:
        self._scroller.offset = 0

    def scroll(self, by: int) -> None:
        """A step never passes over a row."""
        most = max(1, self._area.height - 1)
        self._scroller.scroll(max(-most, min(most, by)))

    def keep_place(self) -> None:
        """Stay on the same rows after a new line, if the player has scrolled back."""
        if self.is_scrolled_back:
            self._scroller.scroll(-_height(self.lines[-1], self._area.width))

    def draw(self, canvas: Canvas, area: Area) -> None:
        self._area = area
        rows = self._scrolled_rows() if self.is_scrolled_back else self._latest_rows()
        _draw_rows(canvas, area, rows)

    def _latest_rows(self) -> list[Text]:
        """The latest lines, whole. One too long for the pane is left to scrolling."""
        area, shown = self._area, list[Line]()
        room = area.height
        for line in reversed(self.lines):
            if room <= 0:
                break
            if (rows := _height(line, area.width)) <= area.height:
                room -= rows
                if room >= 0:
                    shown.insert(0, line)
        return wrapped(shown, area.width, _INDENT)

    def _scrolled_rows(self) -> list[Text]:
        height, rows = self._area.height, wrapped(list(self.lines), self._area.width, _INDENT)
        has_note = self.is_scrolled_back and 1 < height < len(rows)
        note = [(self._words("screen.older"), "chosen")] if has_note else []
        return self._scroller.in_view(rows, height - len(note)) + note


class ChatPane(Pane):
    """The chat, which counts the lines of others that the player has had no chance to read."""

    def __init__(self, lines: Sequence[Line], words: Words) -> None:
        super().__init__(lines, words)
        self.in_view: list[Line] = []  # whole, in the latest frame
        self.is_shown = False  # in the latest frame
        self._unread: deque[tuple[Line, float]] = deque(maxlen=_MOST_UNREAD)  # and when each came

    @property
    def unread(self) -> int:
        return sum(not self._is_in_view(line) for line, _ in self._unread)

    @property
    def has_news(self) -> bool:
        """Whether a line has come that the player may not have read, in view or not."""
        return bool(self._unread)

    def note_unread(self, line: Line, now: float) -> None:
        """A line has come. Those that it may push out are read if they have been there a while."""
        self.note_seen(came_before=now - _TIME_TO_READ)
        self._unread.append((line, now))

    def note_seen(self, came_before: float = inf) -> None:
        """The player has looked at the screen, and so at the lines in view."""
        left = [e for e in self._unread if e[1] >= came_before or not self._is_in_view(e[0])]
        self._unread = deque(left, _MOST_UNREAD)

    def note_all_read(self) -> None:
        self._unread.clear()

    def note_hidden(self) -> None:
        self.in_view, self.is_shown = [], False

    def height_wanted(self, width: int) -> int:
        """The rows that the last few lines need, or all the unread ones, with the heading."""
        latest = islice(reversed(self.lines), max(_LINES_KEPT_IN_VIEW, len(self._unread)))
        return 1 + sum(_height(line, width) for line in latest) if self.lines else 0

    def _is_in_view(self, line: Line) -> bool:
        return any(line is shown for shown in self.in_view)  # two lines can have the same text

    def _latest_rows(self) -> list[Text]:
        """The latest lines, with none passed over. Of the oldest, there may be only the start."""
        area, rows = self._area, list[Text]()
        self.in_view = []
        for line in reversed(self.lines):
            room, own = area.height - len(rows), wrap(line.text, area.width, _INDENT)
            if len(own) > room:
                return _start_of(line, area.width, room) + rows
            rows[:0] = [(row, line.kind) for row in own]
            self.in_view.append(line)
        return rows

    def draw(self, canvas: Canvas, area: Area, is_open: bool = False) -> None:
        """Draw the lines, under a heading if there are a few rows, and the count of the unread."""
        words, heading = self._words, area._replace(height=1)
        has_heading = area.height > 2
        if has_heading:
            area = area._replace(y=area.y + 1, height=area.height - 1)
            canvas.put(heading.x, heading.y, "─" * heading.width, "quiet")
            canvas.put(heading.x + 1, heading.y, f" {words('chat.title')} ", "strong")
        self._area, self.is_shown = area, True
        rows = self._latest_rows()
        if is_open:
            rows = self._scrolled_rows()
            self._draw_way_back(canvas, heading, area)
        elif self.unread and not has_heading:
            self._area = area._replace(width=area.width - _UNREAD_WIDTH)
            rows = self._latest_rows()
        _draw_rows(canvas, area, rows)
        self.draw_count(canvas, heading)
        if not self.lines and len(how := wrap(words("chat.how"), area.width)) <= area.height:
            _draw_rows(canvas, area, [(row, "quiet") for row in how])

    def _draw_way_back(self, canvas: Canvas, heading: Area, area: Area) -> None:
        """Say that there is more above, and let a tap on either half scroll that way."""
        if self._scroller.above and heading.y < area.y:
            canvas.put_right(heading.right, heading.y, f" {self._words('chat.earlier')} ", "strong")
        upper = heading._replace(height=1 + area.height // 2)
        canvas.button(area, partial(self.scroll, area.height))
        canvas.button(upper, partial(self.scroll, -area.height))

    def draw_count(self, canvas: Canvas, row: Area) -> Area:
        """Draw the count of the unread, if any, at the end of the row. It returns where."""
        count = f" {self._words.count('chat.unread', self.unread)} " if self.unread else ""
        x = canvas.put_right(row.right, row.y, count, "chat,chosen")
        return Area(x, row.y, row.right - x, 1)


def _height(line: Line, width: int) -> int:
    return len(wrap(line.text, width, _INDENT))


def _start_of(line: Line, width: int, height: int) -> list[Text]:
    """As much as fits of a long message. Opening the chat shows it whole."""
    if height <= 0:
        return []
    *whole, last = wrap(line.text, width, _INDENT)[:height]
    return [(row, line.kind) for row in (*whole, fit(f"{last}…", width))]


def _draw_rows(canvas: Canvas, area: Area, rows: Sequence[Text]) -> None:
    for y, (row, style) in enumerate(rows, area.y):
        canvas.put(area.x, y, row, style)


def draw_reactions(canvas: Canvas, row: Area, words: Words, press: Callable[[str], None]) -> None:
    """Draw the reactions as buttons, with their keys if there is room."""
    texts = words.reactions
    spare = row.width + 1 - sum(width_of(text) + 1 for text in texts)
    if spare < 0:
        return
    canvas.fill(row)
    x = row.x
    for key, text in zip(REACTION_KEYS, texts, strict=True):
        if spare >= len("F2 []") * len(texts):
            end = canvas.put(
                canvas.put(x, row.y, f"{key.upper()} ", "key"), row.y, f"[{text}]", "chat"
            )
        elif spare >= len("[]") * len(texts):
            end = canvas.put(x, row.y, f"[{text}]", "chat")
        else:
            end = canvas.put(x, row.y, text, "chat,chosen")
        canvas.button(Area(x, row.y, end - x, 1), partial(press, key))
        x = end + 1


def draw_unseen(canvas: Canvas, area: Area, table: TableModel, words: Words) -> int:
    """Draw ranks over their counts, under a heading if there is room. It returns the rows taken."""
    counts = [(words.rank(rank), count) for rank, count in unseen_counts(table)]
    per_row = len(counts) if area.width >= 2 * len(counts) + 1 else (len(counts) + 1) // 2
    step = min(3, area.width // per_row)
    y = area.y
    if area.height > 3:
        aside = table.cards_set_aside
        title = words("screen.unseen_and_aside" if aside else "screen.unseen", n=aside)
        canvas.put(area.x, y, fit(title, area.width), "quiet")
        y += 1
    for first in range(0, len(counts), per_row):
        x = area.x - 1
        for label, count in counts[first : first + per_row]:
            x += max(step, len(label) + 1)
            canvas.put_right(x, y, label, "quiet")
            canvas.put_right(x, y + 1, str(count or "·"), "strong" if count else "quiet")
        y += 2
    return y - area.y
