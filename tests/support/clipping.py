"""Watches a frame being drawn, and lists each text that was cut, pushed off or half hidden."""

import re
import sys
from contextlib import ExitStack
from functools import cache
from unittest.mock import patch

from president.client.ui.screen.kit.canvas import Canvas, fit, width_of, wrap

_SCROLLS = re.compile(r" [↑↓] ─|^ +[↑↓] +$|^[│ ]*[↑↓] {1,5}[\w*]", re.MULTILINE)
_HAS_A_WORD = re.compile(r"[^\W\d]{3}")
# Shorter first rows turn up on a screen by chance.
_TELLING_ROW = 16


def clipped(scene, size, may_shorten=()):
    """What is wrong with the scene's frame. The names in `may_shorten` can get an ellipsis."""
    watcher = _Watcher(may_shorten)
    with ExitStack() as stack:
        watcher.watch(stack)
        frame = scene.frame(*size)
    screen = "\n".join("".join(char for char, _ in row) for row in frame.rows)
    faults = [*watcher.cut, *watcher.damaged()]
    if not _SCROLLS.search(screen):
        faults += watcher.unfinished(screen)
    return [f"{fault} in:\n{screen}" for fault in faults]


@cache
def _users_of(function, modules_loaded):
    """The game's modules that import it. They are looked for again once more are loaded."""
    ours = [module for name, module in sys.modules.items() if name.startswith("president.")]
    return [module for module in ours if vars(module).get(function.__name__) is function]


class _Watcher:
    def __init__(self, may_shorten):
        self._may_shorten = may_shorten
        self.cut = []
        self._written = []  # a canvas, a column, a row, a text, and the cells that it became
        self._wrappings = {}  # by text

    def watch(self, stack):
        put = Canvas.put

        def watched_put(canvas, x, y, text, style=""):
            end = put(canvas, x, y, text, style)
            if _HAS_A_WORD.search(text):
                cells = canvas.rows[y][x:end] if 0 <= y < canvas.height else []
                self._written.append((canvas, x, y, text, cells))
            return end

        stack.enter_context(patch.object(Canvas, "put", watched_put))
        # Something is about to cover the table, whose paragraphs may then be hidden in part.
        stack.enter_context(patch.object(Canvas, "forget_buttons", self._wrappings.clear))
        for function, watched in ((fit, self._fit), (wrap, self._wrap)):
            for module in _users_of(function, len(sys.modules)):
                setattr(module, function.__name__, watched)
                stack.callback(setattr, module, function.__name__, function)

    def _fit(self, text, width):
        if width_of(text) > width and not any(name in text for name in self._may_shorten):
            self.cut.append(f"cut: {text!r}")
        return fit(text, width)

    def _wrap(self, text, width, *indent):
        rows = wrap(text, width, *indent)
        self._wrappings.setdefault(text, []).append(rows)
        return rows

    def damaged(self):
        """A row of text must be all there, or all hidden by something else."""
        for canvas, x, y, text, cells in self._written:
            if x < 0 or len(cells) < width_of(text.rstrip()):
                yield f"off the screen: {text!r}"
                continue
            now = zip(cells, canvas.rows[y][x:], strict=False)
            if {cell is shown for cell, shown in now if cell[0].isalnum()} == {True, False}:
                yield f"half hidden: {text!r}"

    def unfinished(self, screen):
        """A wrapped text whose first row is in view must have them all in view."""
        screen = " ".join(screen.split())
        for text, wrappings in self._wrappings.items():
            is_begun = is_whole = False
            for rows in wrappings:
                shown = [" ".join(row.split()) in screen for row in rows]
                is_begun = is_begun or (shown[0] and len(rows[0]) >= _TELLING_ROW)
                is_whole = is_whole or all(shown)
            if is_begun and not is_whole:
                yield f"unfinished: {text!r}"
