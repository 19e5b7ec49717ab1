"""The podium of a replay that plays by itself, over the whole of a large window."""

from president.client.ui.past.ending import fact_sentences, verdict
from president.client.ui.screen.kit.big_letters import BIG_HEIGHT, big_width, centre_big, wrap_big
from president.client.ui.screen.kit.canvas import HEAVY, Area, Canvas, width_of, wrapped
from president.client.ui.screen.parts.felt import draw_cloth, draw_sparkles, write_on_rim
from president.client.ui.screen.score_rows import match_rows
from president.client.ui.words import Words
from president.scores.ending import Ending

_SMALLEST_CLOTH = (120, 26)
_RIM = 5
# From left to right: each step's place, its metal, and its height in sixths of the tallest.
_STEPS = ((2, "silver", 5), (1, "gold", 6), (3, "bronze", 4))


def has_room_for_large_podium(canvas: Canvas, area: Area, ending: Ending) -> bool:
    height = area.height - len(ending.standings) - 2
    return not canvas.ascii and area.width >= _SMALLEST_CLOTH[0] and height >= _SMALLEST_CLOTH[1]


def draw_large_podium(canvas: Canvas, area: Area, ending: Ending, words: Words, frame: int) -> None:
    """Draw it, and under it the standings and the match's facts. `frame` moves its sparkles."""
    half = area.width // 2 - 2
    standings = match_rows(ending.sheet, half, None, words)
    cloth = area._replace(height=area.height - len(standings) - 1)
    _draw_steps(canvas, cloth, ending, words, frame)
    facts = wrapped([(f"★ {fact}", "") for fact in fact_sentences(ending, words)], half, "  ")
    width = max(width_of(text) for text, _ in standings)
    x = area.middle - (width + 2 if facts else width // 2)
    for y, (text, style) in enumerate(standings, cloth.bottom):
        canvas.put(x, y, text, style)
    for y, (text, style) in enumerate(facts[: len(standings)], cloth.bottom + 1):
        canvas.put(area.middle + 2, y, text, style)


def _draw_steps(canvas: Canvas, cloth: Area, ending: Ending, words: Words, frame: int) -> None:
    draw_cloth(canvas, cloth, is_lit=True)
    write_on_rim(canvas, cloth, cloth.y, [verdict(ending, words)[0]])
    width, floor = (cloth.width - 2 * _RIM) // 3, cloth.bottom - 3
    left = cloth.middle - 3 * width // 2
    for column, (place, metal, sixths) in enumerate(_STEPS):
        rows = [standing.row for standing in ending.standings if standing.place == place]
        if not rows:  # after a tie
            continue
        height = cloth.height * 2 // 5 * sixths // 6
        step = Area(left + column * width, floor - height, width, height)
        canvas.box(step, metal, HEAVY, inside=metal)
        canvas.centre(step, step.y, f" {words.ordinal(place)} ", metal)
        points = words.count("unit.pts", rows[0].points)
        centre_big(canvas, step, step.y + (height - BIG_HEIGHT) // 2, points, metal)
        above = Area(step.x + 1, cloth.y + 2, width - 2, step.y - cloth.y - 2)
        style = "felt,felt-warning" if place == 1 else "felt,strong"
        _draw_names(canvas, above, [row.name for row in rows], style)
    if ending.winners:
        draw_sparkles(canvas, cloth._replace(height=cloth.height // 2), "felt", frame)


def _draw_names(canvas: Canvas, area: Area, names: list[str], style: str) -> None:
    """Stand them on the foot of the area, in large letters if they all fit so."""
    lines = [line for name in names for line in wrap_big(name, area.width)]
    if all(map(big_width, names)) and len(lines) * BIG_HEIGHT <= area.height:
        for number, line in enumerate(lines, -len(lines)):
            centre_big(canvas, area, area.bottom + number * BIG_HEIGHT, line, style)
    else:
        for y, name in enumerate(names, area.bottom - len(names)):
            canvas.centre(area, y, name, style)
