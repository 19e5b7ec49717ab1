"""The pieces that every scene shares: the two bars, menus and scrolling pages."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from president.client.ui.screen.canvas import HEAVY, LIGHT, Area, Canvas, fit, pad, width_of, wrap
from president.client.ui.words import Words

Text = tuple[str, str]  # (text, style)

_KEY_LABELS = {"enter": "key.enter", " ": "key.space", "escape": "key.escape"}
_KEY_SIGNS = {"right": "←→", "down": "↑↓", "quit": "Ctrl-C", "tab": "Tab", "accept": "Ctrl-O"}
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
    """It returns where the corner is."""
    canvas.fill(Area(0, 0, canvas.width, 1), "bar")
    left = canvas.put_right(canvas.width - 1, 0, fit(corner, canvas.width // 2), "bar,strong")
    x = canvas.put(1, 0, "Président", "bar,strong")
    canvas.put(x, 0, fit("".join(f" · {part}" for part in parts if part), left - x - 1), "bar")
    return Area(left, 0, canvas.width - left, 1)


def key_bar(
    canvas: Canvas, tips: Sequence[KeyTip], words: Words, press: Callable[[str], None]
) -> None:
    """The keys, as buttons too. Where they don't all fit, those before the last one go."""
    labelled = [
        (key, words(_KEY_LABELS[key]) if key in _KEY_LABELS else _KEY_SIGNS.get(key, key), does)
        for key, does in ((tip.key, tip.label(words)) for tip in tips)
    ]

    def needed(gap: int) -> int:
        return sum(width_of(label + does) + 1 + gap for _, label, does in labelled) - gap + 2

    while len(labelled) > 1 and needed(2) > canvas.width:
        del labelled[-2]
    gap, y = 3 if needed(3) <= canvas.width else 2, canvas.height - 1
    canvas.fill(Area(0, y, canvas.width, 1))
    x = max(1, (canvas.width - needed(gap)) // 2 + 1)
    for key, label, does in labelled:
        end = canvas.put(canvas.put(x, y, label, "key"), y, f" {does}", "quiet")
        canvas.button(Area(x, y, end - x, 1), partial(press, key))
        x = end + gap


def button_row(
    canvas: Canvas, area: Area, tips: Sequence[KeyTip], words: Words, press: Callable[[str], None]
) -> None:
    """For fingers. What Enter does is always on the right, and a pass on the left."""
    tips = sorted(tips, key=lambda tip: {" ": 0, "enter": 2}.get(tip.key, 1))
    in_halves = len(tips) == 1 and tips[0].does in ("play", "pass")
    width = area.width // max(1, len(tips) + in_halves)
    for index, tip in enumerate(tips, in_halves and tips[0].does == "play"):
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
    """A box in the middle of `within`, for that much content. It returns the inside."""
    area = within.centred(max(width, width_of(title) + 2) + 4, height + 2)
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


class Menu:
    """Its items are asked for afresh each time, so they always show the present."""

    def __init__(self, items: Callable[[], list[Item]]) -> None:
        self.items = items
        self.has_cursor = True  # or else Enter does nothing, until an arrow brings one
        self._index = 0
        self._label: str | None = None

    def current(self, items: list[Item]) -> int:
        # Rows come and go, and the cursor must not slip onto another one.
        if not (self._index < len(items) and items[self._index].label == self._label):
            labels = [item.label for item in items]
            found = self._label in labels
            self._index = labels.index(self._label or "") if found else self._index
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

    def draw(self, canvas: Canvas, area: Area) -> Item:
        """Draw the rows that fit around the cursor, and return the item under it."""
        items = self.items()
        current = self.current(items)
        first = max(0, min(current - area.height // 2, len(items) - area.height))
        for y, index in zip(range(area.y, area.bottom), range(first, len(items)), strict=False):
            item, here = items[index], index == current and self.has_cursor
            value = f"‹ {item.value} ›" if here and item.change else f"{item.value}  "
            value = fit(value if item.value else "", area.width - 12)
            label = pad(("▸ " if here else "  ") + item.label, area.width - width_of(value))
            canvas.put(area.x, y, label + value, "chosen" if here else item.style)
            canvas.button(
                Area(area.x, y, area.width, 1), partial(self._click, index, items, "enter")
            )
            if here and item.change:
                arrow = Area(area.right - width_of(value), y, 2, 1)
                canvas.button(arrow, partial(self._click, index, items, "left"))
        if first + area.height < len(items):
            canvas.put(area.x, area.bottom - 1, "↓", "strong")
            lowest = Area(area.x, area.bottom - 1, 2, 1)
            canvas.button(lowest, partial(self.point_at, first + area.height, items))
        if first:
            canvas.put(area.x, area.y, "↑", "strong")
            canvas.button(Area(area.x, area.y, 2, 1), partial(self.point_at, first - 1, items))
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
        """At a table, any other character is the start of a play or of a word."""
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
        items = self.menu.items()
        width = max(46, *(width_of(item.label + item.value) + 8 for item in items))
        width = min(width, canvas.width - 4)
        question = [*wrap(self._question, width), ""] if self._question else []
        question = question[: max(0, within.height - 2 - min(2, len(items)))]
        help_rows = 3 * any(item.help for item in items)
        height = len(question) + len(items) + help_rows
        area = dialog(canvas, within, self._title, width, height)
        for y, line in enumerate(question, area.y):
            canvas.put(area.x, y, line, "strong")
        height = max(1, area.height - len(question) - help_rows)
        item = self.menu.draw(canvas, area._replace(y=area.y + len(question), height=height))
        below = range(area.y + len(question) + height + 1, area.bottom)
        for y, line in zip(below, wrap(item.help, width), strict=False):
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
    """It leaves the mouse to the terminal, and has nothing beside its lines to be selected too."""

    wants_mouse = False
    _widest = 1000

    def __init__(self, title: str, lines: Callable[[int], list[Text]], words: Words) -> None:
        how = [("", ""), (words("screen.select_to_copy"), "quiet")]
        super().__init__(title, lambda width: lines(width) + how)

    def _frame(self, canvas: Canvas, within: Area, width: int, height: int) -> Area:
        canvas.fill(within)
        canvas.put(2, within.y + 1, self._title, "strong")
        return Area(2, within.y + 3, within.width - 4, within.height - 4)
