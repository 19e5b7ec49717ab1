"""The scenes before a table: the home screen, and a question with a few answers."""

import re
from collections.abc import Mapping, Sequence
from functools import partial

from president.client.ui.home_menu import (
    QUIT,
    HomeChoice,
    HomeEntry,
    HomeMenu,
    NotUnderstood,
    Typing,
)
from president.client.ui.screen.kit.canvas import Area, Canvas, Text, wrapped
from president.client.ui.screen.kit.key_bar import KeyTip, between_bars, key_bar
from president.client.ui.screen.kit.keys import Key
from president.client.ui.screen.kit.menu import Item, Menu, MenuBox
from president.client.ui.screen.kit.scene import Scene
from president.client.ui.screen.kit.text_field import TextField
from president.client.ui.screen.parts.cards import SMALL, draw_card
from president.client.ui.screen.title_bar import title_bar
from president.client.ui.words import Words

_TIPS = (KeyTip("down", "choose"), KeyTip("enter", "confirm"), KeyTip("quit", "quit"))
_EMBLEM = ("JC", "QD", "KS", "AH", "2S")
_HEADING_ROWS = 3
_WIDEST_NOTE = 76


class QuestionScene(Scene):
    """A question alone on the screen. `answer` is the index of the option chosen, or None."""

    def __init__(
        self, question: str, options: Sequence[str], words: Words, shortcuts: Mapping[str, int]
    ) -> None:
        super().__init__()
        self.answer: int | None = None
        self._words = words
        self._shortcuts = shortcuts
        items = [Item(option, partial(self._give, n)) for n, option in enumerate(options)]
        self._box = MenuBox("", lambda: items, question)

    def _give(self, answer: int | None) -> None:
        self.answer = answer
        self.finished.set()

    def draw(self, canvas: Canvas) -> None:
        title_bar(canvas, ())
        self._box.draw(canvas, between_bars(canvas))
        key_bar(canvas, _TIPS, self._words, self.press)

    def press(self, key: str) -> None:
        if key.lower() in ("quit", "escape", *self._shortcuts):
            self._give(self._shortcuts.get(key.lower()))
        else:
            self._box.menu.press(key)


def without_flags(text: str) -> str:
    """The text less its sentences that advise a flag, which nobody can type in a menu."""
    sentences = re.split(r"(?<=[.?]) ", text)
    return " ".join(each for each in sentences if not re.search(r"(?<![\w/-])--[a-z]", each))


class HomeScene(Scene):
    """The menu, with the cursor on its first row until a key is pressed."""

    def __init__(self, home: HomeMenu, problem: str = "") -> None:
        super().__init__()
        self.choice = QUIT
        self._home, self._words = home, home.terminal.words
        self._problem = without_flags(problem)
        self._menu = Menu(self._items)
        self._is_untouched = True
        self.spawn(home.watch(lambda: self.redraw()))

    def _items(self) -> list[Item]:
        return [self._item(entry) for entry in self._home.entries()]

    def _item(self, entry: HomeEntry) -> Item:
        item, does = Item(entry.label, value=entry.value, help=entry.help), entry.does
        if isinstance(does, HomeChoice):
            item.choose = partial(self._choose, does)
            item.style = "turn" if does.table else ""
        elif does:
            item.choose = partial(self._ask, does)
        if entry.setting:
            item.value, item.change = entry.setting.value, entry.setting.step
            if does:
                item.help += f" {self._words('home.arrows_set_level')}"
        return item

    def _choose(self, choice: HomeChoice) -> None:
        self.choice = choice
        self.finished.set()

    def _ask(self, typing: Typing) -> None:
        self.field = TextField(typing.prompt, partial(self._take_line, typing))

    def _take_line(self, typing: Typing, text: str) -> bool:
        try:
            if choice := typing.take(text):
                self._choose(choice)
        except NotUnderstood as advice:
            self._problem = str(advice)
            return False
        return True

    def take(self, key: Key) -> None:
        self._is_untouched = False
        super().take(key)

    def press(self, key: str) -> None:
        self._problem = ""
        if key.lower() in ("quit", "q"):
            self.finished.set()
        else:
            self._menu.press(key)

    def draw(self, canvas: Canvas) -> None:
        words, items = self._words, self._items()
        if self._is_untouched:
            self._menu.point_at(0, items)
        area = Area(1, 0, canvas.width - 2, canvas.height - 1).centred(100, 30)
        note_width = min(area.width, _WIDEST_NOTE)
        width = min(area.width, max(40, *(item.width + 1 for item in items)))
        status = wrapped([self._status()], note_width)
        help_rows = self._menu.help_height(note_width)
        # What there is to read comes first, then the menu's rows, and last the emblem.
        below = 1 + help_rows + (1 + len(status) if status else 0)
        height = max(1, min(self._menu.height(width), area.height - _HEADING_ROWS - below))
        y, spare = area.y, area.height - _HEADING_ROWS - height - below
        if spare >= SMALL.height:
            y += min(1, spare - SMALL.height)
            x = area.x + (area.width - 4 * len(_EMBLEM) - 1) // 2
            for index, card in enumerate(_EMBLEM):
                draw_card(canvas, x + 4 * index, y, card, SMALL, words)
            y += SMALL.height
        canvas.centre(area, y, "P R É S I D E N T", "strong")
        canvas.centre(area, y + 1, words("home.tagline"), "quiet")
        rows = Area(area.x + (area.width - width) // 2, y + _HEADING_ROWS, width, height)
        help = wrapped([(self._menu.draw(canvas, rows).help, "chat")], note_width)
        for top, lines in ((rows.bottom + 1, help), (rows.bottom + 2 + help_rows, status)):
            for y, (row, style) in enumerate(lines, top):
                canvas.centre(area, y, row, style)
        if not self.field:
            key_bar(canvas, _TIPS, words, self.press)

    def _status(self) -> Text:
        return (self._problem, "warning") if self._problem else (self._home.status, "quiet")
