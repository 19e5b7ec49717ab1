"""A titled block of sentences and figures, which each face lays out in its own way."""

from collections.abc import Sequence
from typing import NamedTuple


class Section(NamedTuple):
    """More to read after the podium: sentences, a table, and a note on its terms.

    The table's first row holds its headings, and its first column names. `bars` has a number
    from -1 to 1 for each other row, which a screen with room draws beside it.
    """

    title: str
    sentences: tuple[str, ...] = ()
    table: tuple[tuple[str, ...], ...] = ()
    footnote: str = ""
    bars: tuple[float, ...] = ()


def bars_of(values: Sequence[float], least_scale: float) -> tuple[float, ...]:
    """The values as a section's bars. Only one of `least_scale` or more can be a full bar."""
    scale = max([least_scale, *map(abs, values)])
    return tuple(value / scale for value in values)
