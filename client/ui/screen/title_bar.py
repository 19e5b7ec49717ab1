"""The top row of a screen, which begins with the game's name."""

from collections.abc import Sequence

from president.client.ui.screen.kit.canvas import Area, Canvas, width_of

_GAME = "Président"


def title_bar(canvas: Canvas, parts: Sequence[str], corner: str = "") -> Area:
    """Draw the parts that fit whole, the first ones first. It returns where the corner is."""
    canvas.fill(Area(0, 0, canvas.width, 1), "bar")
    corner = corner if width_of(corner) <= canvas.width // 2 else ""
    left = canvas.put_right(canvas.width - 1, 0, corner, "bar,strong")
    x = 1
    if width_of(" · ".join([_GAME, *parts[:2]])) < left - x:
        x = canvas.put(x, 0, _GAME, "bar,strong")
    for part in parts:
        text = f" · {part}" if x > 1 else part
        if width_of(text) < left - x:
            x = canvas.put(x, 0, text, "bar")
    return Area(left, 0, canvas.width - left, 1)
