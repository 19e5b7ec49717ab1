"""Text to read over a scene, which scrolls if it is long."""

from collections.abc import Callable, Sequence
from functools import partial

from president.client.ui.screen.kit.canvas import Area, Canvas, Text, width_of, wrap
from president.client.ui.screen.kit.dialog import dialog
from president.client.ui.screen.kit.key_bar import KeyTip
from president.client.ui.screen.kit.scroller import SCROLL_KEYS, Scroller
from president.client.ui.screen.kit.stack import Overlay
from president.client.ui.words import Words


class Page(Overlay):
    """Lines to read. `lines` gets the width that there is."""

    tips: Sequence[KeyTip] = (KeyTip("down", "scroll"), KeyTip("escape", "close"))
    _widest = 110

    def __init__(self, title: str, lines: Callable[[int], list[Text]]) -> None:
        self._title, self._lines = title, lines
        self._scroller = Scroller()

    def draw(self, canvas: Canvas, within: Area) -> None:
        width = min(canvas.width - 4, self._widest)
        rows = [
            (row, style) for text, style in self._lines(width) for row in wrap(text, width, "  ")
        ]
        area = self._frame(canvas, within, max(40, *(width_of(row) for row, _ in rows)), len(rows))
        for y, (row, style) in enumerate(self._scroller.in_view(rows, area.height), area.y):
            canvas.put(area.x, y, row, style)
        if self._scroller.above:
            canvas.put_right(area.right, area.y - 1, " ↑ ", "strong")
        if self._scroller.below:
            canvas.put_right(area.right, area.bottom, " ↓ ", "strong")
        half = area._replace(y=area.y - 1, height=area.height // 2 + 1)
        canvas.button(half, partial(self.press, "pageup"))
        canvas.button(
            half._replace(y=half.bottom, height=half.height + 1), partial(self.press, "pagedown")
        )

    def _frame(self, canvas: Canvas, within: Area, width: int, height: int) -> Area:
        return dialog(canvas, within, self._title, width, height)

    def press(self, key: str) -> None:
        if key in SCROLL_KEYS:
            self._scroller.scroll(SCROLL_KEYS[key])
        elif key in ("escape", "enter"):
            self.dismiss()


class PageToCopy(Page):
    """A page that leaves the mouse to the terminal, and has no frame to be selected with it."""

    wants_mouse = False
    _widest = 1000

    def __init__(self, title: str, lines: Callable[[int], list[Text]], words: Words) -> None:
        how = [("", ""), (words("screen.select_to_copy"), "quiet")]
        super().__init__(title, lambda width: lines(width) + how)

    def _frame(self, canvas: Canvas, within: Area, width: int, height: int) -> Area:
        canvas.fill(within)
        canvas.put(2, within.y + 1, self._title, "strong")
        return Area(2, within.y + 3, within.width - 4, within.height - 4)
