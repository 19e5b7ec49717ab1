"""A grid of styled cells. All text reaches the terminal through it, as text and never markup."""

import unicodedata
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import wcwidth

from president.client.ui.words.ascii import to_ascii

LIGHT = "╭╮╰╯─│"
HEAVY = "┏┓┗┛━┃"

# A letter with its marks, and its style. Each further cell that the letter covers holds "".
Cell = tuple[str, str]
Text = tuple[str, str]  # (text, style)
_BLANK: Cell = (" ", "")
_WIDEST_LETTER = 4


def width_of(text: str) -> int:
    return len(text) if text.isascii() else len(_cells(text, "", False))


def letters_of(text: str) -> list[tuple[str, int]]:
    """Each letter with its marks, which are never parted from it, and the columns that it takes.

    A spacing mark, as many Indian vowels are, gets a column. That is what tmux and most terminals
    give it, and the others need less.
    """
    letters: list[tuple[str, int]] = []
    for char in text:
        is_spacing_mark = unicodedata.category(char) == "Mc"
        size = 1 if is_spacing_mark else wcwidth.wcwidth(char)
        if size < 0 or char == "\0":
            continue
        before, so_far = letters[-1] if letters else ("", 0)
        if before and (size == 0 or (is_spacing_mark and so_far < _WIDEST_LETTER)):
            letters[-1] = before + char, so_far + size
        elif size:
            letters.append((char, size))
    return letters


@lru_cache(maxsize=4096)
def _cells(text: str, style: str, ascii: bool) -> tuple[Cell, ...]:
    """The cells of a text. They are kept, as most of a frame is text that the last one had."""
    shown = to_ascii(text) if ascii else text.replace("\u00a0", " ")
    if shown.isascii() and shown.isprintable():
        return tuple((char, style) for char in shown)
    cells: list[Cell] = []
    for letter, size in letters_of(shown):
        cells += [(letter, style)] + [("", style)] * (size - 1)
    return tuple(cells)


def fit(text: str, width: int) -> str:
    """The text, cut with an ellipsis if it is wider than `width`."""
    if width_of(text) <= width:
        return text
    return _head(text, width - 1).rstrip() + "…" if width > 0 else ""


def _head(text: str, width: int) -> str:
    """The whole letters that fit."""
    head = ""
    for letter, size in letters_of(text):
        width -= size
        if width < 0:
            break
        head += letter
    return head


def pad(text: str, width: int) -> str:
    text = fit(text, width)
    return text + " " * (width - width_of(text))


@lru_cache(maxsize=2048)
def wrap(text: str, width: int, indent: str = "") -> tuple[str, ...]:
    """Rows of at most `width` columns, of which `indent` begins all but the first."""
    if width_of(text) <= width:
        return (text,)
    width = max(width, len(indent) + 2)
    # A fingerprint or an address stays in one piece. Only what cannot, such as a long path, is
    # broken after a slash.
    words_fit = all(width_of(word) <= width - len(indent) for word in text.split(" "))
    rows = wcwidth.wrap(
        text,
        width,
        subsequent_indent=indent,
        break_on_hyphens=False,
        line_break="ascii" if words_fit else "unicode",
    )
    # wcwidth counts a syllable as two columns at most, and never breaks one.
    if any(width_of(row) > width for row in rows):
        return tuple(_wrap_by_letters(text, width, indent))
    return tuple(rows)


def wrapped(texts: Sequence[Text], width: int, indent: str = "") -> list[Text]:
    """The rows of these texts, of which an empty one has none."""
    return [(row, style) for text, style in texts if text for row in wrap(text, width, indent)]


def _wrap_by_letters(text: str, width: int, indent: str) -> Iterator[str]:
    rest, margin = "".join(letter for letter, _ in letters_of(text)), ""
    while rest:
        row = _head(rest, width - len(margin)) or letters_of(rest)[0][0]
        if row != rest and rest[len(row)] != " ":
            row = row.rpartition(" ")[0] or row
        yield margin + row.rstrip(" ")
        rest, margin = rest[len(row) :].lstrip(" "), indent


def _blank_letter(row: list[Cell], x: int) -> None:
    """Rub out all of the wide letter that covers this cell, as part of one cannot be shown."""
    while not row[x][0]:
        x -= 1
    row[x] = (" ", row[x][1])
    while (x := x + 1) < len(row) and not row[x][0]:
        row[x] = (" ", row[x][1])


class Area(NamedTuple):
    """A rectangle of cells."""

    x: int
    y: int
    width: int
    height: int

    @property
    def right(self) -> int:
        return self.x + self.width

    @property
    def bottom(self) -> int:
        return self.y + self.height

    @property
    def middle(self) -> int:
        return self.x + self.width // 2

    def centred(self, width: int, height: int) -> "Area":
        width, height = min(width, self.width), min(height, self.height)
        x, y = self.x + (self.width - width) // 2, self.y + (self.height - height) // 2
        return Area(x, y, width, height)


class Canvas:
    """One frame, with the buttons that can be clicked in it."""

    def __init__(self, width: int, height: int, ascii: bool = False) -> None:
        self.width, self.height = width, height
        self.ascii = ascii
        self.rows = [[_BLANK] * width for _ in range(height)]
        self.cursor: tuple[int, int] | None = None  # shown only where text is being typed
        self._buttons: list[tuple[Area, Callable[[], object]]] = []

    def shown(self, text: str) -> str:
        return to_ascii(text) if self.ascii else text.replace("\u00a0", " ")

    def put(self, x: int, y: int, text: str, style: str = "") -> int:
        """Write what fits, and return the column after it."""
        return self.put_cells(x, y, _cells(text, style, self.ascii))

    def put_cells(self, x: int, y: int, cells: Sequence[Cell]) -> int:
        end = after = x + len(cells)
        if not (cells and 0 <= y < self.height and x < self.width and end > 0):
            return after
        if x < 0 or end > self.width:
            cells = self._cut(cells, max(0, -x), self.width - x)
            x, end = max(0, x), min(end, self.width)
        row = self.rows[y]
        if not row[x][0]:
            _blank_letter(row, x)
        if end < self.width and not row[end][0]:
            _blank_letter(row, end)
        row[x:end] = cells
        return after

    @staticmethod
    def _cut(cells: Sequence[Cell], start: int, stop: int) -> list[Cell]:
        kept = list(cells)
        for edge in (start, stop):
            if edge < len(kept) and not kept[edge][0]:
                _blank_letter(kept, edge)
        return kept[start:stop]

    def is_blank_from(self, x: int, y: int) -> bool:
        return set(self.rows[y][x:]) <= {_BLANK}

    def stamp(self, x: int, y: int, picture: "Canvas") -> None:
        for below, row in enumerate(picture.rows):
            self.put_cells(x, y + below, row)

    def slices(self, height: int) -> Iterator["Canvas"]:
        """The canvas in pieces of at most that many rows."""
        for first in range(0, self.height, height):
            piece = Canvas(self.width, min(height, self.height - first), self.ascii)
            piece.rows = self.rows[first : first + height]
            yield piece

    def centre(self, area: Area, y: int, text: str, style: str = "") -> None:
        text = fit(text, area.width)
        self.put(area.x + (area.width - width_of(text)) // 2, y, text, style)

    def put_right(self, right: int, y: int, text: str, style: str = "") -> int:
        """Write so as to end at `right`, and return the column where it begins."""
        self.put(right - width_of(text), y, text, style)
        return right - width_of(text)

    def fill(self, area: Area, style: str = "") -> None:
        for y in range(area.y, area.bottom):
            self.put(area.x, y, " " * area.width, style)

    def box(self, area: Area, style: str = "", lines: str = LIGHT, inside: str = "") -> None:
        top_left, top_right, bottom_left, bottom_right, across, down = list(lines)
        self.put(area.x, area.y, top_left + across * (area.width - 2) + top_right, style)
        side = _cells(down, style, self.ascii)
        middle = side + _cells(" " * (area.width - 2), inside, False) + side
        for y in range(area.y + 1, area.bottom - 1):
            self.put_cells(area.x, y, middle)
        last = bottom_left + across * (area.width - 2) + bottom_right
        self.put(area.x, area.bottom - 1, last, style)

    def button(self, area: Area, action: Callable[[], object]) -> None:
        self._buttons.append((area, action))

    def forget_buttons(self) -> None:
        self._buttons.clear()

    def click(self, x: int, y: int) -> None:
        """Press the topmost button there."""
        for area, action in reversed(self._buttons):
            if area.x <= x < area.right and area.y <= y < area.bottom:
                action()
                return
