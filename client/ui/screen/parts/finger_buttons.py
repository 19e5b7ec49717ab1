"""Draws the main keys as large buttons, for a phone."""

from collections.abc import Callable, Sequence
from functools import partial

from president.client.ui.screen.kit.canvas import HEAVY, LIGHT, Area, Canvas
from president.client.ui.screen.kit.key_bar import KeyTip
from president.client.ui.words import Words

_LEFT_TO_RIGHT = {" ": 0, "enter": 2}  # any other key goes between them


def button_row(
    canvas: Canvas, area: Area, tips: Sequence[KeyTip], words: Words, press: Callable[[str], None]
) -> None:
    """Enter is always on the right, and a pass on the left."""
    places: list[KeyTip | None] = [*sorted(tips, key=lambda tip: _LEFT_TO_RIGHT.get(tip.key, 1))]
    if [tip.does for tip in tips] == ["play"]:
        places.insert(0, None)
    elif [tip.does for tip in tips] == ["pass"]:
        places.append(None)
    width = area.width // max(1, len(places))
    for index, tip in enumerate(places):
        if tip is None:
            continue
        button = area._replace(x=area.x + index * width, width=width)
        label = tip.label(words).upper()
        style = {"enter": "turn", "tab": "warning"}.get(tip.key, "strong")
        if area.height > 2:
            canvas.box(button, style, HEAVY if tip.key == "enter" else LIGHT)
            canvas.centre(button, button.y + 1, label, style)
        else:
            canvas.centre(button, button.y, label.center(width - 2), f"{style},chosen")
        canvas.button(button, partial(press, tip.key))
