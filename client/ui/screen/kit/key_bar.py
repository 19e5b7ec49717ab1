"""The bottom row of a screen, which names the keys that work now."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from president.client.ui.screen.kit.canvas import Area, Canvas, width_of
from president.client.ui.words import Words

_KEY_LABELS = {"enter": "key.enter", " ": "key.space", "escape": "key.escape"}
_KEY_SIGNS = {"right": "←→", "down": "↑↓", "quit": "Ctrl-C", "tab": "Tab", "accept": "Ctrl-O"}


class KeyTip(NamedTuple):
    """An entry of the key bar."""

    key: str
    does: str  # under `key.` in the texts
    is_main: bool = False  # on a phone, it is a large button
    text: str = ""  # in place of the text that `does` names
    sign: str = ""  # in place of the key's name

    def label(self, words: Words) -> str:
        return self.text or words(f"key.{self.does}")

    def name(self, words: Words) -> str:
        if self.key in _KEY_LABELS:
            return words(_KEY_LABELS[self.key])
        return self.sign or _KEY_SIGNS.get(self.key, self.key)


def key_bar(
    canvas: Canvas, tips: Sequence[KeyTip], words: Words, press: Callable[[str], None]
) -> None:
    """Draw the keys, as buttons too. Where they don't all fit, those before the last one go."""
    labelled = [(tip.key, tip.name(words), tip.label(words)) for tip in tips]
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


def between_bars(canvas: Canvas) -> Area:
    """All but the top row and the bottom one."""
    return Area(0, 1, canvas.width, canvas.height - 2)
