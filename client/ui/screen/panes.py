"""What stands beside the table, or under it on a phone: the log, the chat and the unseen cards."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import islice

from president.client.model import TableModel
from president.client.ui.narration import Line
from president.client.ui.scores import unseen_counts
from president.client.ui.screen.canvas import Area, Canvas, fit, width_of, wrap
from president.client.ui.words import Words

REACTION_KEYS = ("f2", "f3", "f4", "f5")


class Pane:
    """The latest of some lines, less the last `back`."""

    def __init__(self, lines: Sequence[Line], words: Words) -> None:
        self.lines, self._words = lines, words
        self.back = 0
        self.unread = 0
        self._in_view = 0

    def scroll(self, by: int) -> None:
        self.back = max(0, min(self.back - by, len(self.lines) - 1))

    def note_new_line(self) -> None:
        """Stay on the same lines, if the player has scrolled back."""
        if self.back:
            self.back += 1

    def glance(self) -> None:
        """The player has looked at the screen, and so at the unread lines if it shows them all."""
        if self.unread <= self._in_view:
            self.unread = 0

    def draw(self, canvas: Canvas, area: Area) -> None:
        rows = [(self._words("screen.older"), "chosen")] * (self.back > 0 and area.height > 1)
        self._in_view = 0
        for age, line in enumerate(islice(reversed(self.lines), self.back, None), self.back):
            if len(rows) >= area.height:
                break
            is_new = age < self.unread
            text, style = "• " * is_new + line.text, line.kind + ",strong" * is_new
            wrapped = wrap(text, area.width, "  ")
            if not rows and len(wrapped) > area.height:  # its start says who speaks
                rest = " ".join(map(str.strip, wrapped[area.height - 1 :]))
                wrapped[area.height - 1 :] = [fit(rest, area.width)]
            elif len(rows) + len(wrapped) > area.height:
                break
            else:
                self._in_view += not self.back
            rows += [(row, style) for row in reversed(wrapped)]
        for y, (row, style) in enumerate(reversed(rows), area.y):
            canvas.put(area.x, y, row, style)


def draw_chat(canvas: Canvas, area: Area, chat: Pane, words: Words) -> None:
    """Under a heading, if it has a few rows."""
    unread = words.count("chat.unread", chat.unread) if chat.unread else ""
    if area.height > 2:
        canvas.put(area.x, area.y, "─" * area.width, "quiet")
        x = canvas.put(area.x + 1, area.y, f" {words('chat.title')} ", "strong")
        canvas.put(x, area.y, f" {unread} " * bool(unread), "chat,chosen")
        area = area._replace(y=area.y + 1, height=area.height - 1)
    elif chat.unread > 1:
        left = canvas.put_right(area.right, area.y, f" {unread} ", "chat,chosen")
        area = area._replace(width=left - area.x - 1)
    chat.draw(canvas, area)
    if not chat.lines:
        how = wrap(words("chat.how"), area.width)
        for y, row in zip(range(area.y, area.bottom), how, strict=False):
            canvas.put(area.x, y, row, "quiet")


def draw_reactions(canvas: Canvas, row: Area, words: Words, press: Callable[[str], None]) -> None:
    texts = words.reactions
    with_keys = sum(width_of(text) + 5 for text in texts) <= row.width
    canvas.fill(row)
    x = row.x
    for key, text in zip(REACTION_KEYS, texts, strict=True):
        label = canvas.put(x, row.y, f"{key.upper()} " * with_keys, "key")
        end = canvas.put(label, row.y, text if with_keys else f"[{text}]", "chat")
        canvas.button(Area(x, row.y, end - x, 1), partial(press, key))
        x = end + 1 + with_keys


def draw_unseen(canvas: Canvas, area: Area, table: TableModel, words: Words) -> int:
    """Ranks over their counts, under a heading if there is room. It returns the rows taken."""
    counts = [(words.rank(rank), count) for rank, count in unseen_counts(table)]
    per_row = len(counts) if area.width >= 2 * len(counts) + 1 else (len(counts) + 1) // 2
    step = min(3, area.width // per_row)
    y = area.y + (area.height > 3)
    canvas.put(area.x, area.y, words("screen.unseen") * (y > area.y), "quiet")
    for first in range(0, len(counts), per_row):
        x = area.x - 1
        for label, count in counts[first : first + per_row]:
            x += max(step, len(label) + 1)
            canvas.put_right(x, y, label, "quiet")
            canvas.put_right(x, y + 1, str(count or "·"), "strong" if count else "quiet")
        y += 2
    return y - area.y
