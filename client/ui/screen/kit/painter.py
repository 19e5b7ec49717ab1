"""Writes to a terminal the cells in which a frame differs from the one before.

prompt_toolkit's own layout and renderer would cost twice as much as drawing the frame.
"""

import re
import sys
from functools import cache, lru_cache
from itertools import compress, count, groupby
from operator import ne

from prompt_toolkit.output import Output
from prompt_toolkit.output.vt100 import Vt100_Output
from prompt_toolkit.styles import Attrs, Style

from president.client.ui.screen.kit.canvas import Canvas, Cell, width_of
from president.client.ui.screen.kit.window_title import WindowTitle

# Text keeps the terminal's own colours, so light and dark themes both work; cards and the felt
# bring their own background. Whatever a colour says, a word or a shape says too.
_STYLE = Style.from_dict(
    {
        "bar": "reverse",
        "strong": "bold",
        "quiet": "#808080",
        "move": "",
        "news": "bold",
        "pause": "bold",
        "setting": "bold",
        "chat": "#0087af",
        "warning": "bold #d75f00",
        "last_round": "bold #d75f00",
        "alert": "bold #d75f00",
        "turn": "bold #00875f",
        "chosen": "reverse bold",
        "key": "bold",
        "tip": "bold #af5fd7",
        "back": "#0087af",
        "felt": "bg:#005f00 #ffffff",
        "felt-red": "bg:#5f0000 #ffffff",
        "felt-quiet": "#afd7af",
        "felt-warning": "#ffd75f bold",
        "rim": "#875f00",
        "rim-lit": "#ffd75f",
        "sparkle-0": "#ffd75f bold",
        "sparkle-1": "#ffffff bold",
        "sparkle-2": "#ff87af bold",
        "bubble": "#0087af bg:#ffffff reverse bold",
        "gold": "bg:#ffd75f #000000 bold",
        "silver": "bg:#d0d0d0 #000000 bold",
        "bronze": "bg:#d7875f #000000 bold",
        "line-0": "#d7af00",
        "line-1": "#0087d7",
        "line-2": "#d75f5f",
        "line-3": "#af5fd7",
        "line-4": "#00afaf",
        "line-5": "#8a8a8a",
        "rim-arrow": "bg:#875f00 #ffffff bold",
        "headline": "#ffd75f bg:#000000 reverse bold",
        "edge": "bg:#ffffff #9e9e9e",
        "black": "bg:#ffffff #000000 bold",
        "red": "bg:#ffffff #d70000 bold",
        "joker": "bg:#ffffff #8700af bold",
        "picked": "bg:#ffffaf",
        "faded": "bg:#bcbcbc nobold",
        "dimmed": "bg:default #808080 nobold",
    }
)


# Latin, Greek, Cyrillic, punctuation, and the symbols that the game is drawn with.
_SIMPLE_LETTER = re.compile("[ -\u058f\u1e00-\u2bff]")


@lru_cache(maxsize=1024)
def _is_simple(text: str) -> bool:
    """Whether every terminal gives it one column, whatever stands next to it."""
    return bool(_SIMPLE_LETTER.fullmatch(text)) and width_of(text) == 1


@cache
def _attributes(style: str) -> Attrs:
    return _STYLE.get_attrs_for_style_str(f"class:{style}" if style else "")


def _first_cell(output: Output) -> int:
    """Escape codes count from 1, and an old Windows console from 0."""
    if sys.platform == "win32":
        from prompt_toolkit.output.win32 import Win32Output

        if isinstance(output, Win32Output):
            return 0
    return 1


class Painter:
    """The full screen of one terminal, between `enter` and `leave`."""

    def __init__(self, output: Output) -> None:
        self._output = output
        self._depth = output.get_default_color_depth()
        self._origin = _first_cell(output)
        self._shown: Canvas | None = None
        self._style: str | None = None
        self.title = WindowTitle(output)
        self._has_mouse = False

    def enter(self) -> None:
        output = self._output
        output.enter_alternate_screen()
        output.enable_bracketed_paste()
        output.reset_cursor_key_mode()
        self._shown, self._has_mouse = None, False
        self.title.forget()

    def leave(self) -> None:
        output = self._output
        self.title.put_back()
        output.disable_mouse_support()
        output.enable_autowrap()
        output.reset_attributes()
        output.disable_bracketed_paste()
        output.quit_alternate_screen()
        output.show_cursor()
        output.flush()

    def forget(self) -> None:
        """Forget what is on the terminal, so that the next frame is written whole."""
        self._shown = None

    def take_mouse(self, wanted: bool) -> None:
        """Take the mouse, or leave it to the terminal, which then selects text with it."""
        output, had, self._has_mouse = self._output, self._has_mouse, wanted
        if had and not wanted:
            output.disable_mouse_support()
        elif wanted and not had:
            output.enable_mouse_support()
            if isinstance(output, Vt100_Output):
                output.write_raw("\x1b[?1003l\x1b[?1000h")  # clicks, and not every movement

    def paint(self, canvas: Canvas) -> None:
        output, shown = self._output, self._shown
        if shown is None or (shown.width, shown.height) != (canvas.width, canvas.height):
            shown, self._style = Canvas(canvas.width, canvas.height), ""
            output.reset_attributes()
            output.erase_screen()
            # The output skips what it takes to be so already, and a shell may have come between.
            output.show_cursor()
            output.hide_cursor()
        self._shown = canvas
        changed = list(compress(count(), map(ne, shown.rows, canvas.rows)))
        if changed:
            # Only for a frame, as a host that dies cannot restore its SSH guests' terminals.
            output.disable_autowrap()
            for y in changed:
                self._paint_row(y, shown.rows[y], canvas.rows[y])
            output.enable_autowrap()
        if canvas.cursor and (changed or canvas.cursor != shown.cursor):
            self._go_to(*canvas.cursor)
            output.show_cursor()
        elif shown.cursor and not canvas.cursor:
            output.hide_cursor()
        output.flush()

    def _go_to(self, x: int, y: int) -> None:
        self._output.cursor_goto(y + self._origin, x + self._origin)

    def _write(self, text: str, style: str) -> None:
        if style != self._style:
            self._style = style
            self._output.set_attributes(_attributes(style), self._depth)
        self._output.write(text)

    def _paint_row(self, y: int, old: list[Cell], new: list[Cell]) -> None:
        changed, at = list(compress(count(), map(ne, old, new))), -1
        if not all(_is_simple(old[x][0]) and _is_simple(new[x][0]) for x in changed):
            self._paint_whole_row(y, new)
            return
        for x in changed:
            if x != at:
                self._go_to(x, y)
            self._write(*new[x])
            at = x + 1

    def _paint_whole_row(self, y: int, row: list[Cell]) -> None:
        """For text on whose width terminals disagree, so that nobody knows which cells it took.

        Each stretch of it is written in one piece, for its letters to join, and on cleared cells.
        """
        x = 0
        for (is_simple, style), stretch in groupby(row, lambda c: (_is_simple(c[0]), c[1])):
            texts = [text for text, _ in stretch]
            self._go_to(x, y)
            if not is_simple:
                self._write(" " * len(texts), style)
                self._go_to(x, y)
            self._write("".join(texts), style)
            x += len(texts)
