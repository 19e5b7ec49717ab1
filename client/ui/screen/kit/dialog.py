"""A box with a title, in the middle of the screen."""

from president.client.ui.screen.kit.canvas import Area, Canvas, fit, width_of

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
