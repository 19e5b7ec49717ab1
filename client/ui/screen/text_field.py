"""A line being typed, with the editing keys of a shell."""

import re
from collections.abc import Callable

from president.client.ui.screen.canvas import Area, Canvas, width_of
from president.client.ui.screen.keys import LONGEST_PASTE


class TextField:
    """A line being typed. `accept` gets it at Enter, and returns False to keep it open."""

    def __init__(self, label: str, accept: Callable[[str], bool]) -> None:
        self.label, self.accept = label, accept
        self._before = self._after = ""  # the cursor

    @property
    def text(self) -> str:
        return self._before + self._after

    def insert(self, text: str) -> None:
        self._before += text[: LONGEST_PASTE - len(self.text)]

    def press(self, key: str) -> None:
        text, here = self.text, len(self._before)
        match key:
            case "left" | "backspace":
                there = max(0, here - 1)
            case "right" | "delete" | "end-of-input":
                there = here + 1
            case "home" | "erase-start":
                there = 0
            case "end" | "erase-end":
                there = len(text)
            case "word-left" | "erase-word":
                there = self._before.rstrip().rfind(" ") + 1
            case "word-right":
                there = len(text) - len(re.sub(r"^\s*\S*", "", self._after))
            case _:
                self.insert(key if len(key) == 1 else "")
                return
        if key in ("left", "right", "home", "end", "word-left", "word-right"):
            self._before, self._after = text[:there], text[there:]
        else:
            self._before, self._after = text[: min(here, there)], text[max(here, there) :]

    def draw(self, canvas: Canvas, row: Area) -> None:
        """A long line slides left, to keep the cursor in view."""
        canvas.fill(row)
        x = canvas.put(row.x + 1, row.y, self.label, "strong")
        before = canvas.shown(self._before[-row.width :])
        while before and x + width_of(before) >= row.right:
            before = before[1:]
        x = canvas.put(x, row.y, before)
        canvas.put(x, row.y, self._after[: row.width])
        canvas.cursor = x, row.y
