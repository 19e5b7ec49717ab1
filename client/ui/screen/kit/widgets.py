"""The pieces that every scene shares: the two bars, menus and scrolling pages."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from president.client.ui.screen.kit.canvas import (
    HEAVY,
    LIGHT,
    Area,
    Canvas,
    fit,
    pad,
    width_of,
    wrap,
)
from president.client.ui.words import Words

Text = tuple[str, str]  # (text, style)

_KEY_LABELS = {"enter": "key.enter", " ": "key.space", "escape": "key.escape"}
_KEY_SIGNS = {"right": "←→", "down": "↑↓", "quit": "Ctrl-C", "tab": "Tab", "accept": "Ctrl-O"}
_KEY_SIGNS |= {"f2": "1", "f3": "2", "f4": "3", "f5": "4"}  # the reactions, once they are open
_GAME = "Président"
_NARROWEST_STRIP = 30
_MENU_WIDTHS = (46, 96)
_AROUND_A_VALUE = 4  # the arrows, and their spaces
SCROLL_KEYS = {"up": -1, "down": 1, "wheel-up": -3, "wheel-down": 3, "pageup": -10, "pagedown": 10}


class KeyTip(NamedTuple):
    """An entry of the key bar."""

    key: str
    does: str  # under `key.` in the texts
    is_main: bool = False  # on a phone, it is a large button
    text: str = ""  # in place of the text that `does` names

    def label(self, words: Words) -> str:
        return self.text or words(f"key.{self.does}")


def wrapped(texts: Sequence[Text], width: int, indent: str = "") -> list[Text]:
    """The rows of these texts, of which an empty one has none."""
    return [(row, style) for text, style in texts if text for row in wrap(text, width, indent)]


def title_bar(canvas: Canvas, parts: Sequence[str], corner: str = "") -> Area:
    """Draw the parts that fit whole, the first ones first. It returns where the corner is."""
    canvas.fill(Area(0, 0, canvas.width, 1), "bar")
    corner = corner if width_of(corner) <= canvas.width // 2 else ""
    left = canvas.put_right(canvas.width - 1, 0, corner, "bar,strong")
    x = 1
    if width_of(" · ".join([_GAME, *parts[:2]])) < left - x:
        x = canvas.put(x, 0, _GAME, "bar,strong")
    for part in parts:
        text = f" · {part}" if x > 1 else part
        if width_of(text) < left - x:
            x = canvas.put(x, 0, text, "bar")
    return Area(left, 0, canvas.width - left, 1)


def key_bar(
    canvas: Canvas, tips: Sequence[KeyTip], words: Words, press: Callable[[str], None]
) -> None:
    """Draw the keys, as buttons too. Where they don't all fit, those before the last one go."""
    labelled = [(tip.key, _key_name(tip.key, words), tip.label(words)) for tip in tips]
    text_width = sum(width_of(name) + 1 + width_of(label) for _, name, label in labelled)

    def needed(gap: int) -> int:
        return text_width + gap * (len(labelled) - 1) + 2

    while len(labelled) > 1 and needed(2) > canvas.width:
        _, name, label = labelled.pop(-2)
        text_width -= width_of(name) + 1 + width_of(label)
    gap, y = 3 if needed(3) <= canvas.width else 2, canvas.height - 1
    canvas.fill(Area(0, y, canvas.width, 1))
    x = max(1, (canvas.width - needed(gap)) // 2 + 1)
    for key, name, label in labelled:
        end = canvas.put(canvas.put(x, y, name, "key"), y, f" {label}", "quiet")
        canvas.button(Area(x, y, end - x, 1), partial(press, key))
        x = end + gap


def _key_name(key: str, words: Words) -> str:
    return words(_KEY_LABELS[key]) if key in _KEY_LABELS else _KEY_SIGNS.get(key, key)


def button_row(
    canvas: Canvas, area: Area, tips: Sequence[KeyTip], words: Words, press: Callable[[str], None]
) -> None:
    """Draw keys as buttons for fingers. Enter is always on the right, and a pass on the left."""
    places: list[KeyTip | None] = [*sorted(tips, key=lambda t: {" ": 0, "enter": 2}.get(t.key, 1))]
    if [tip.does for tip in tips] == ["play"]:
        places.insert(0, None)
    elif [tip.does for tip in tips] == ["pass"]:
        places.append(None)
    width = area.width // max(1, len(places))
    for index, tip in enumerate(places):
        if tip is None:
            continue
        button = area._replace(x=area.x + index * width, width=width)
        label = tip.label(words).upper()
        style = {"enter": "turn", "tab": "warning"}.get(tip.key, "strong")
        if area.height > 2:
            canvas.box(button, style, HEAVY if tip.key == "enter" else LIGHT)
            canvas.centre(button, button.y + 1, label, style)
        else:
            canvas.centre(button, button.y, label.center(width - 2), f"{style},chosen")
        canvas.button(button, partial(press, tip.key))


def dialog(canvas: Canvas, within: Area, title: str, width: int, height: int) -> Area:
    """Draw a box in the middle of `within`, for that much content. It returns the inside."""
    area = within.centred(max(width, width_of(title) + 2) + 4, height + 2)
    # A narrow strip beside the box would show only scraps of what lies behind.
    if within.width - area.width < 2 * _NARROWEST_STRIP:
        canvas.fill(area._replace(x=within.x, width=within.width))
    canvas.box(area)
    if title:
        canvas.put(area.x + 2, area.y, f" {fit(title, area.width - 6)} ", "strong")
    return Area(area.x + 2, area.y + 1, area.width - 4, area.height - 2)


def between_bars(canvas: Canvas) -> Area:
    return Area(0, 1, canvas.width, canvas.height - 2)


@dataclass
class Item:
    """A row of a menu. `change` gets -1 or 1 from the arrows, and 1 from Enter."""

    label: str
    choose: Callable[[], object] | None = None
    value: str = ""
    change: Callable[[int], object] | None = None
    help: str = ""
    style: str = ""

    @property
    def width(self) -> int:
        """The columns that it needs to take a single row."""
        value = 1 + width_of(self.value) + _AROUND_A_VALUE if self.value else 0
        return 2 + width_of(self.label) + value

    def label_rows(self, width: int) -> tuple[str, ...]:
        """The label, wrapped. The value stands on the last row, which is added if need be."""
        if self.width <= width:
            return (self.label,)
        rows = wrap(self.label, width - 2, "  ")
        return (*rows, "") if self.value else rows


class Menu:
    """Rows with a cursor. They are asked for afresh each time, so they always show the present."""

    def __init__(self, items: Callable[[], list[Item]]) -> None:
        self.items = items
        self.has_cursor = True  # or else Enter does nothing, until an arrow brings one
        self._index = 0
        self._label: str | None = None

    def current(self, items: list[Item]) -> int:
        # Rows come and go, and the cursor must not slip onto another one.
        if not (self._index < len(items) and items[self._index].label == self._label):
            labels = [item.label for item in items]
            if self._label is not None and self._label in labels:
                self._index = labels.index(self._label)
        return self.point_at(min(self._index, len(items) - 1), items)

    def point_at(self, index: int, items: list[Item]) -> int:
        self._index, self._label = index, items[index].label
        return index

    def press(self, key: str) -> None:
        items = self.items()
        index = self.current(items)
        item = items[index]
        if not self.has_cursor:
            self.has_cursor = key in ("up", "down")
        elif key in ("up", "down", "wheel-up", "wheel-down"):
            self.point_at((index + (1 if key.endswith("down") else -1)) % len(items), items)
        elif key in ("home", "end"):
            self.point_at(0 if key == "home" else len(items) - 1, items)
        elif key == "enter" and item.choose:
            item.choose()
        elif key in ("left", "right", "enter") and item.change:
            item.change(-1 if key == "left" else 1)

    def _click(self, index: int, items: list[Item], key: str) -> None:
        self.point_at(index, items)
        self.has_cursor = True
        self.press(key)

    def height(self, width: int) -> int:
        return sum(len(item.label_rows(width)) for item in self.items())

    def help_height(self, width: int) -> int:
        """The rows of the longest help, so that nothing moves when the cursor does."""
        return max((len(wrap(item.help, width)) for item in self.items() if item.help), default=0)

    def draw(self, canvas: Canvas, area: Area) -> Item:
        """Draw the rows that fit around the cursor, and return the item under it."""
        items = self.items()
        current = self.current(items)
        rows: list[tuple[int, str, str]] = []  # the item's index, the row's text, and any value
        for index, item in enumerate(items):
            is_here = index == current and self.has_cursor
            value = f"‹ {item.value} ›" if is_here and item.change else f"{item.value}  "
            labels = item.label_rows(area.width)
            for number, label in enumerate(labels, 1):
                mark = "▸ " if is_here and number == 1 else "  "
                rows.append(
                    (index, mark + label, value if item.value and number == len(labels) else "")
                )
        at = next(number for number, row in enumerate(rows) if row[0] == current)
        first = max(0, min(at - (area.height - 1) // 2, len(rows) - area.height))
        for y, (index, label, value) in enumerate(rows[first:][: area.height], area.y):
            is_here = index == current and self.has_cursor
            text = pad(label, area.width - width_of(value)) + value
            canvas.put(area.x, y, text, "chosen" if is_here else items[index].style)
            canvas.button(
                Area(area.x, y, area.width, 1), partial(self._click, index, items, "enter")
            )
            if value.startswith("‹"):
                arrow = Area(area.right - width_of(value), y, 2, 1)
                canvas.button(arrow, partial(self._click, index, items, "left"))
        for y, hidden, sign in (
            (area.bottom - 1, first + area.height, "↓"),
            (area.y, first - 1, "↑"),
        ):
            if 0 <= hidden < len(rows):
                canvas.put(area.x, y, sign, "strong")
                canvas.button(Area(area.x, y, 2, 1), partial(self.point_at, rows[hidden][0], items))
        return items[current]


class Overlay:
    """Something over a scene that takes the keys until it is `closed`."""

    closed = False
    wants_mouse = True
    tips: Sequence[KeyTip] = ()

    def draw(self, canvas: Canvas, within: Area) -> None:
        raise NotImplementedError

    def press(self, key: str) -> None:
        raise NotImplementedError

    def takes(self, character: str) -> bool:
        """Whether it is a key here. At a table, any other begins a play or a word."""
        return False


class MenuBox(Overlay):
    """A menu in a box, under an optional question."""

    tips = (KeyTip("down", "choose"), KeyTip("enter", "confirm"), KeyTip("escape", "close"))

    def __init__(
        self, title: str, items: Callable[[], list[Item]] | Menu, question: str = ""
    ) -> None:
        self._title, self._question = title, question
        self.menu = items if isinstance(items, Menu) else Menu(items)

    def draw(self, canvas: Canvas, within: Area) -> None:
        narrowest, widest = _MENU_WIDTHS
        width = max(narrowest, *(item.width + 1 for item in self.menu.items()))
        width = min(width, widest, within.width - 4)
        menu_rows, help_rows = self.menu.height(width), self.menu.help_height(width)
        room = within.height - 2 - min(2, menu_rows)  # the answers come before all else
        question = [*wrap(self._question, width), ""][: max(0, room)] if self._question else []
        help_rows = help_rows + 1 if 0 < help_rows < room - len(question) else 0
        area = dialog(canvas, within, self._title, width, len(question) + menu_rows + help_rows)
        for y, line in enumerate(question, area.y):
            canvas.put(area.x, y, line, "strong")
        height = max(1, area.height - len(question) - help_rows)
        rows = area._replace(y=area.y + len(question), height=height)
        item = self.menu.draw(canvas, rows)
        if help_rows:
            for y, line in enumerate(wrap(item.help, width), rows.bottom + 1):
                canvas.put(area.x, y, line, "chat")

    def press(self, key: str) -> None:
        if key == "escape":
            self.closed = True
        else:
            self.menu.press(key)


class Page(Overlay):
    """Lines to read. `lines` gets the width that there is."""

    tips = (KeyTip("down", "scroll"), KeyTip("escape", "close"))
    _widest = 110

    def __init__(self, title: str, lines: Callable[[int], list[Text]]) -> None:
        self._title, self._lines = title, lines
        self._first = 0

    def draw(self, canvas: Canvas, within: Area) -> None:
        width = min(canvas.width - 4, self._widest)
        rows = [
            (row, style) for text, style in self._lines(width) for row in wrap(text, width, "  ")
        ]
        area = self._frame(canvas, within, max(40, *(width_of(row) for row, _ in rows)), len(rows))
        self._first = max(0, min(self._first, len(rows) - area.height))
        for y, (row, style) in enumerate(rows[self._first :][: area.height], area.y):
            canvas.put(area.x, y, row, style)
        if self._first:
            canvas.put_right(area.right, area.y - 1, " ↑ ", "strong")
        if self._first + area.height < len(rows):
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
            self._first += SCROLL_KEYS[key]
        elif key in ("escape", "enter"):
            self.closed = True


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
