"""What stands beside the table, or under it on a phone: the log, the chat and the unseen cards."""

from collections import deque
from collections.abc import Callable, Sequence
from functools import partial
from itertools import islice
from math import inf

from president.client.model import TableModel
from president.client.ui.narration import Line
from president.client.ui.scores import unseen_counts
from president.client.ui.screen.canvas import Area, Canvas, fit, width_of, wrap
from president.client.ui.screen.widgets import wrapped
from president.client.ui.words import Words

REACTION_KEYS = ("f2", "f3", "f4", "f5")
_INDENT = "  "
_MOST_UNREAD = 99
_UNREAD_WIDTH = 12
_TIME_TO_READ = 1.5


class Pane:
    """The latest of some lines, less the last `back`."""

    def __init__(self, lines: Sequence[Line], words: Words) -> None:
        self.lines, self._words = lines, words
        self.back = 0

    def scroll(self, by: int) -> None:
        self.back = max(0, min(self.back - by, len(self.lines) - 1))

    def keep_place(self) -> None:
        """Stay on the same lines after a new one, if the player has scrolled back."""
        if self.back:
            self.back += 1

    def whole_lines(self, area: Area) -> list[Line]:
        """The lines that the area shows, the latest first. One too long for it is passed over."""
        height, shown = area.height - 1 if self.back else area.height, []
        room = height
        for line in islice(reversed(self.lines), self.back, None):
            if room <= 0:
                break
            rows = len(wrap(line.text, area.width, _INDENT))
            if rows <= height:
                room -= rows
                if room >= 0:
                    shown.append(line)
        return shown

    def draw(self, canvas: Canvas, area: Area) -> None:
        rows = wrapped([*reversed(self.whole_lines(area))], area.width, _INDENT)
        if self.back and area.height > 0:
            rows.append((self._words("screen.older"), "chosen"))
        for y, (row, style) in enumerate(rows, area.y):
            canvas.put(area.x, y, row, style)


class ChatPane(Pane):
    """The chat, which counts the lines of others that the player has had no chance to read."""

    def __init__(self, lines: Sequence[Line], words: Words) -> None:
        super().__init__(lines, words)
        self.in_view: list[Line] = []  # in the latest frame
        self._unread: deque[tuple[Line, float]] = deque(maxlen=_MOST_UNREAD)  # and when each came

    @property
    def unread(self) -> int:
        return sum(not self._is_in_view(line) for line, _ in self._unread)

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

    @staticmethod
    def _draw_start(canvas: Canvas, area: Area, line: Line) -> None:
        """Draw as much as fits of a long message. Opening the chat shows it whole."""
        rows = wrap(line.text, area.width, _INDENT)
        rest = " ".join(row.strip() for row in rows[area.height - 1 :])
        for y, row in enumerate([*rows[: area.height - 1], fit(rest, area.width)], area.y):
            canvas.put(area.x, y, row, line.kind)

    def height_of_latest(self, width: int) -> int:
        """The rows that the latest line needs, with the heading."""
        return 1 + len(wrap(self.lines[-1].text, width, _INDENT)) if self.lines else 0

    def _is_in_view(self, line: Line) -> bool:
        return any(line is shown for shown in self.in_view)  # two lines can have the same text

    def draw(self, canvas: Canvas, area: Area) -> None:
        """Draw the lines, under a heading if there are a few rows, and the count of the unread."""
        words, heading = self._words, area._replace(height=1)
        has_heading = area.height > 2
        if has_heading:
            area = area._replace(y=area.y + 1, height=area.height - 1)
            canvas.put(heading.x, heading.y, "─" * heading.width, "quiet")
            canvas.put(heading.x + 1, heading.y, f" {words('chat.title')} ", "strong")
        self.in_view = self.whole_lines(area)
        if self.unread and not has_heading:
            area = area._replace(width=area.width - _UNREAD_WIDTH)
            self.in_view = self.whole_lines(area)
        if self.lines and not self.back and not self._is_in_view(self.lines[-1]):
            self.in_view = []
            self._draw_start(canvas, area, self.lines[-1])
        else:
            super().draw(canvas, area)
        if self.unread:
            count = f" {words.count('chat.unread', self.unread)} "
            canvas.put_right(heading.right, heading.y, count, "chat,chosen")
        if not self.lines and len(how := wrap(words("chat.how"), area.width)) <= area.height:
            for y, row in enumerate(how, area.y):
                canvas.put(area.x, y, row, "quiet")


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
        canvas.put(area.x, y, words("screen.unseen"), "quiet")
        y += 1
    for first in range(0, len(counts), per_row):
        x = area.x - 1
        for label, count in counts[first : first + per_row]:
            x += max(step, len(label) + 1)
            canvas.put_right(x, y, label, "quiet")
            canvas.put_right(x, y + 1, str(count or "·"), "strong" if count else "quiet")
        y += 2
    return y - area.y
