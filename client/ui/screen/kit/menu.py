"""Rows to choose from, alone or in a box."""

from collections.abc import Callable
from functools import partial

from msgspec import Struct

from president.client.ui.screen.kit.canvas import Area, Canvas, pad, width_of, wrap
from president.client.ui.screen.kit.dialog import dialog
from president.client.ui.screen.kit.key_bar import KeyTip
from president.client.ui.screen.kit.scroller import Scroller
from president.client.ui.screen.kit.stack import Overlay

_MENU_WIDTHS = (46, 96)
_AROUND_A_VALUE = 4  # the arrows, and their spaces


class Item(Struct):
    """A row of a menu. `change` gets -1 or 1 from the arrows, and 1 from Enter."""

    label: str
    choose: Callable[[], object] | None = None
    value: str = ""
    change: Callable[[int], object] | None = None
    help: str = ""
    style: str = ""
    name: str = ""  # what the cursor knows it by, if its label can change

    @property
    def identity(self) -> str:
        return self.name or self.label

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
        self._identity: str | None = None
        self._scroller = Scroller()

    def current(self, items: list[Item]) -> int:
        # Rows come and go, and the cursor must not slip onto another one.
        if not (self._index < len(items) and items[self._index].identity == self._identity):
            identities = [item.identity for item in items]
            if self._identity is not None and self._identity in identities:
                self._index = identities.index(self._identity)
        return self.point_at(min(self._index, len(items) - 1), items)

    def point_at(self, index: int, items: list[Item]) -> int:
        self._index, self._identity = index, items[index].identity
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
        in_view = self._scroller.around(rows, area.height, at, margin=(area.height - 1) // 2)
        for y, (index, label, value) in enumerate(in_view, area.y):
            is_here = index == current and self.has_cursor
            text = pad(label, area.width - width_of(value)) + value
            canvas.put(area.x, y, text, "chosen" if is_here else items[index].style)
            canvas.button(
                Area(area.x, y, area.width, 1), partial(self._click, index, items, "enter")
            )
            if value.startswith("‹"):
                arrow = Area(area.right - width_of(value), y, 2, 1)
                canvas.button(arrow, partial(self._click, index, items, "left"))
        first = self._scroller.above
        for y, hidden, sign in (
            (area.bottom - 1, first + area.height, "↓"),
            (area.y, first - 1, "↑"),
        ):
            if 0 <= hidden < len(rows):
                canvas.put(area.x, y, sign, "strong")
                canvas.button(Area(area.x, y, 2, 1), partial(self.point_at, rows[hidden][0], items))
        return items[current]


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
            self.dismiss()
        else:
            self.menu.press(key)
