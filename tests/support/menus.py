"""Chooses a menu's row by its label, with the arrows, on a real terminal or on a scene."""

import re

from tests.support.scenes import Player
from tests.support.terminal import DOWN, ENTER, Terminal

_MOST_ROWS = 60
# What follows the cursor, less the star of a house rule, and up to the gap before a value.
_LABEL = re.compile(r"▸[ *]+(.+?)(?:  | ‹|$)")


def point_at(screen, label):
    """Move the cursor to the row that begins with `label`, on a Terminal, a Player or a Scene."""
    if isinstance(screen, Terminal):
        screen.catch_up()
        screen.until(lambda: _label_at_cursor(screen))
    passed = []
    while not (here := _label_at_cursor(screen)).startswith(label):
        passed.append(here)
        assert len(passed) < _MOST_ROWS, f"no row {label!r} among {set(passed)}"
        _press(screen, DOWN, "down")
        if isinstance(screen, Terminal):
            screen.until(lambda: _label_at_cursor(screen) not in ("", here))


def choose(screen, label):
    point_at(screen, label)
    _press(screen, ENTER, "enter")
    if isinstance(screen, Terminal):
        screen.catch_up()  # text that arrives together with an Enter is taken for a paste


def _press(screen, sent, name):
    if isinstance(screen, Terminal | Player):
        screen.send(sent)
    else:
        screen.take(name)


def _label_at_cursor(screen):
    """It is empty while no menu shows a cursor. The title bar's own ▸ is passed over."""
    labels = (found[1] for row in _highlighted(screen)[1:] if (found := _LABEL.search(row)))
    return next(labels, "")


def _highlighted(screen):
    """The highlighted text of each row."""
    if isinstance(screen, Terminal):
        lines = (screen.screen.buffer[y] for y in range(screen.screen.lines))
        columns = range(screen.screen.columns)
        return ["".join(line[x].data for x in columns if line[x].reverse) for line in lines]
    frame = screen.draw() if isinstance(screen, Player) else screen.frame(80, 24)
    return ["".join(text for text, style in row if style == "chosen") for row in frame.rows]
