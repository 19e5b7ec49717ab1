"""Draws the podium on a cloth of felt, with who won said on its rim."""

from president.client.ui.past.ending import verdict
from president.client.ui.screen.kit.canvas import Area, Canvas, wrap
from president.client.ui.screen.parts.felt import draw_cloth, draw_sparkles, write_on_rim
from president.client.ui.words import Words
from president.scores.ending import Ending

SMALLEST_PODIUM = (35, 9)
_WIDEST_STEP = 18
_WIDTH_WITH_MARGINS = 46
_METALS = {1: "gold", 2: "silver", 3: "bronze"}
_FROM_LEFT_TO_RIGHT = (2, 1, 3)


def draw_podium(canvas: Canvas, area: Area, ending: Ending, words: Words, frame: int) -> None:
    """Draw it over the whole area. The winner's own is lit, and `frame` moves its sparkles."""
    is_ours = ending.is_your_win
    draw_cloth(canvas, area, is_lit=is_ours)
    headline, detail = verdict(ending, words)
    if is_ours:
        headline = headline.upper()
        choices = [f"★  {' '.join(headline)}  ★", f"★ {headline} ★", headline]
    else:
        choices = [headline]
    write_on_rim(canvas, area, area.y, choices)
    write_on_rim(canvas, area, area.bottom - 1, [detail])
    margin = 2 if area.width >= _WIDTH_WITH_MARGINS else 1
    width = min(_WIDEST_STEP, (area.width - 2 * margin) // 3)
    tallest = max(4, area.height - 6)
    heights = {1: tallest, 2: max(3, tallest * 3 // 4), 3: max(2, tallest // 2)}
    floor = area.bottom - (2 if area.height > SMALLEST_PODIUM[1] else 1)
    for column, place in enumerate(_FROM_LEFT_TO_RIGHT):
        x = area.x + (area.width - 3 * width) // 2 + column * width
        step = Area(x, floor - heights[place], width, heights[place])
        _draw_step(canvas, step, step.y - area.y - 1, place, ending, words)
    if is_ours:
        draw_sparkles(canvas, area, "felt", frame)


def _draw_step(
    canvas: Canvas, step: Area, headroom: int, place: int, ending: Ending, words: Words
) -> None:
    """Draw the step, and on it those who share that place. After a tie, a step can be missing."""
    rows = [standing.row for standing in ending.standings if standing.place == place]
    if not rows:
        return
    metal, inside = _METALS[place], step.width - 2
    canvas.put(step.x, step.y, f"┏{f' {place} '.center(inside, '━')}┓", metal)
    for y in range(step.y + 1, step.bottom):
        canvas.put(step.x, y, f"┃{' ' * inside}┃", metal)
    canvas.centre(step, step.y + 1, words.count("unit.pts", rows[0].points), metal)
    lines: list[tuple[str, str]] = []
    names = sorted((row.name for row in rows), key=lambda name: name != ending.you)
    for shown, name in enumerate(names):
        wrapped = wrap(name, step.width)
        room = headroom if name == names[-1] else headroom - 1
        if len(lines) + len(wrapped) > room:
            lines.append((f"+{len(names) - shown}", "felt"))
            break
        lines += [
            (row, "felt,felt-warning" if name == ending.you else "felt,strong") for row in wrapped
        ]
    for y, (text, style) in enumerate(lines, step.y - len(lines)):
        canvas.centre(step, y, text, style)
