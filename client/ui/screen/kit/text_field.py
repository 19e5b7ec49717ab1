"""A line being typed, with the editing keys of a shell."""

import re
from collections.abc import Callable

from president.client.ui.screen.kit.canvas import Area, Canvas, letters_of
from president.client.ui.screen.kit.keys import LONGEST_PASTE


def _length_of(letters: list[tuple[str, int]]) -> int:
    return sum(len(letter) for letter, _ in letters)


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
            case "backspace":  # one mark at a time, as they were typed
                there = max(0, here - 1)
            case "left":
                there = here - _length_of(letters_of(self._before)[-1:])
            case "right" | "delete" | "end-of-input":
                there = here + max(1, _length_of(letters_of(self._after)[:1]))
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
        before, room = "", row.right - x - 1
        for letter, size in reversed(letters_of(canvas.shown(self._before))):
            room -= size
            if room < 0:
                break
            before = letter + before
        x = canvas.put(x, row.y, before)
        canvas.put(x, row.y, self._after)
        canvas.cursor = x, row.y
