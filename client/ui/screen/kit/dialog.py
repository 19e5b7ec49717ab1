"""A box with a title, in the middle of the screen."""

from collections.abc import Sequence

from president.client.ui.screen.kit.canvas import Area, Canvas, Text, fit, width_of

_NARROWEST_STRIP = 30


def dialog(canvas: Canvas, within: Area, title: str, width: int, height: int) -> Area:
    """Draw a box in the middle of `within`, for that much content. It returns the inside."""
    area = within.centred(max(width, width_of(title) + 2) + 4, height + 2)
    # A narrow strip beside the box would show only scraps of what lies behind.
    if within.width - area.width < 2 * _NARROWEST_STRIP:
        canvas.fill(area._replace(x=within.x, width=within.width))
    canvas.box(area)
    if title:
        canvas.put(area.x + 2, area.y, f" {fit(title, area.width - 6)} ", "strong")
    return Area(area.x + 2, area.y + 1, area.width - 4, area.height - 2)


def draw_box(canvas: Canvas, within: Area, title: str, rows: Sequence[Text]) -> None:
    """Draw rows in a box, with a margin if there is room. Those that do not fit are left out."""
    margin = 1 if len(rows) + 4 <= within.height else 0
    width = max((width_of(text) for text, _ in rows), default=0)
    area = dialog(canvas, within, title, width, len(rows) + 2 * margin)
    for y, (text, style) in zip(range(area.y + margin, area.bottom), rows, strict=False):
        canvas.put(area.x, y, fit(text, area.width), style)


def draw_narrow_box(canvas: Canvas, within: Area, title: str, rows: Sequence[Text]) -> None:
    """Draw the box, and leave what is beside it in view."""
    width = max([width_of(title) + 2, *(width_of(text) for text, _ in rows)])
    draw_box(canvas, within.centred(width + 4, within.height), title, rows)
