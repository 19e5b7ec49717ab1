"""Chooses which rows are in view, when there are more than fit."""

from collections.abc import Sequence
from typing import TypeVar

SCROLL_KEYS = {"up": -1, "down": 1, "wheel-up": -3, "wheel-down": 3, "pageup": -10, "pagedown": 10}
_Row = TypeVar("_Row")


class Scroller:
    """A place in some rows. It rests on the first ones, or with `from_end` on the last ones."""

    def __init__(self, *, from_end: bool = False) -> None:
        self._from_end = from_end
        self.offset = 0  # how many rows it is from where it rests
        self.above = self.below = 0  # how many rows the latest `in_view` left out

    def scroll(self, rows_down: int) -> None:
        self.offset = max(0, self.offset + (-rows_down if self._from_end else rows_down))

    def in_view(self, rows: Sequence[_Row], height: int) -> list[_Row]:
        """The rows to draw. An offset that is past either end is brought back to it."""
        hidden = max(0, len(rows) - height)
        self.offset = max(0, min(self.offset, hidden))
        self.above = hidden - self.offset if self._from_end else self.offset
        self.below = hidden - self.above
        return list(rows[self.above : self.above + height])

    def around(self, rows: Sequence[_Row], height: int, cursor: int, margin: int) -> list[_Row]:
        """The rows to draw, from `margin` rows above the one at `cursor`."""
        self.offset = cursor - margin
        return self.in_view(rows, height)
