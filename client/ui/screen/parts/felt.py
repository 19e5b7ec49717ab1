"""Draws the felt: the pile, and on its rim whatever everyone should see happen."""

from collections.abc import Sequence
from functools import lru_cache
from random import Random

from president.client.model import TableModel
from president.client.ui.narration.trick import Trick
from president.client.ui.screen.kit.canvas import Area, Canvas, fit, width_of
from president.client.ui.screen.parts.cards import LARGE, MIN_STEP, CardSize, draw_card
from president.client.ui.screen.parts.flourishes import Flourish
from president.client.ui.words import Words

_SPACED_EXCHANGE = 26
_CELLS_PER_SPARKLE = 7


def on_felt(table: TableModel, ink: str = "") -> str:
    """The style for that ink. A revolution turns the felt red."""
    felt = "felt-red" if table.reversed else "felt"
    return f"{felt},felt-{ink}" if ink else felt


@lru_cache(maxsize=32)
def _cloth(width: int, height: int, felt: str, rim: str, ascii: bool) -> Canvas:
    cloth = Canvas(width, height, ascii)
    if height > 16:
        corner = [7, 4, 2, 1]
    else:
        corner = [3, 1] if height > 7 else [1]
    insets = [*corner, *[0] * (height - 2 * len(corner)), *reversed(corner)]
    for y, inset in enumerate(insets):
        is_upper = y < height / 2
        if y in (0, height - 1):
            cloth.put(inset, y, ("▄" if is_upper else "▀") * (width - 2 * inset), rim)
            continue
        step = max(0, insets[y - 1 if is_upper else y + 1] - inset - 1)
        edge = "█" + ("▀" if is_upper else "▄") * step
        inside = " " * (width - 2 * (inset + len(edge)))
        cloth.put(inset, y, edge + inside + edge[::-1], f"{felt},{rim}")
    return cloth


def draw_cloth(canvas: Canvas, area: Area, felt: str = "felt", *, is_lit: bool = False) -> None:
    """Draw an oval of felt with a wooden rim, or a golden one."""
    rim = "rim-lit" if is_lit else "rim"
    canvas.stamp(area.x, area.y, _cloth(area.width, area.height, felt, rim, canvas.ascii))


def draw_sparkles(canvas: Canvas, area: Area, felt: str, frame: int) -> None:
    """Scatter some on a lit cloth, where it is bare and clear of any text."""
    rng, bare = Random(frame), [(" ", f"{felt},rim-lit")] * 3
    # In ASCII a middle dot is a dash, which would look like a piece of the rim.
    sparkles = "*+." if canvas.ascii else "*+·"
    for _ in range(area.width * area.height // _CELLS_PER_SPARKLE):
        x, y = rng.randrange(area.x + 1, area.right), rng.randrange(area.y, area.bottom)
        if 0 <= y < canvas.height and canvas.rows[y][x - 1 : x + 2] == bare:
            canvas.put(x, y, rng.choice(sparkles), f"{felt},sparkle-{rng.randrange(3)}")


def draw_felt(
    canvas: Canvas,
    area: Area,
    size: CardSize,
    table: TableModel,
    words: Words,
    margin: int = 2,
    flourish: Flourish | None = None,
) -> None:
    """Draw the felt and its pile, `margin` columns clear of either side. A won trick stays."""
    draw_cloth(canvas, area, on_felt(table), is_lit=flourish is not None)
    for x, order_of_play in ((area.x, "↑"), (area.right - 1, "↓")):
        canvas.put(x, area.y + area.height // 2, order_of_play, "rim-arrow")
    trick = Trick(table)
    if trick.plays:
        middle = area._replace(x=area.x + margin, width=area.width - 2 * margin)
        _draw_pile(canvas, middle, size, trick, table, words)
    elif table.history:
        _draw_exchange(canvas, area, table, words)
    if flourish:
        headline = flourish.headline.upper()
        spaced = [f"★  {' '.join(headline)}  ★"] if size == LARGE else []
        write_on_rim(canvas, area, area.y, [*spaced, f"★ {headline} ★", headline])
    elif table.reversed:
        text = words.under(table.rules, "screen.reversed")
        write_on_rim(canvas, area, area.y, [text, text.partition(":")[0].strip()])
    if flourish and flourish.detail:
        write_on_rim(canvas, area, area.bottom - 1, [flourish.detail])
    elif headlines := trick.headlines(words):
        write_on_rim(canvas, area, area.bottom - 1, [" ".join(headlines), *headlines])


def write_on_rim(canvas: Canvas, felt: Area, y: int, choices: Sequence[str]) -> None:
    """Write the first of these texts that fits, if any. The log has the same news in full."""
    if text := next((text for text in choices if 0 < width_of(text) <= felt.width - 2), None):
        canvas.centre(felt, y, f" {text} ", "headline")


def _draw_pile(
    canvas: Canvas, area: Area, size: CardSize, trick: Trick, table: TableModel, words: Words
) -> None:
    last = trick.plays[-1]
    count, tight = len(last.cards), MIN_STEP + 1 if size == LARGE else MIN_STEP
    step = size.width if count * size.width <= area.width else tight
    width = size.width + step * (count - 1)
    earlier = [card for play in trick.plays[:-1] for card in play.cards]
    earlier = earlier[max(0, len(earlier) - max(0, area.width - width) // MIN_STEP) :]
    under = MIN_STEP * len(earlier)
    x = max(area.x + under, area.x + (area.width - width) // 2)
    y = area.y + (area.height - size.height) // 2
    for index, card in enumerate(earlier):
        draw_card(canvas, x - under + MIN_STEP * index, y, card, size, words, "faded")
    for index, card in enumerate(last.cards):
        draw_card(canvas, x + index * step, y, card, size, words, "faded" if trick.is_won else "")
    # Just above our own last play, the name would seem to be on that.
    if y + size.height < area.bottom - 3:
        canvas.centre(area, y + size.height, table.names[last.seat], on_felt(table))


def _draw_exchange(canvas: Canvas, area: Area, table: TableModel, words: Words) -> None:
    """Draw who trades with whom, face down."""
    exchanges = table.trades
    y = area.y + (area.height - len(exchanges)) // 2
    if exchanges:
        canvas.centre(area, y - 1, words("screen.exchange"), on_felt(table, "warning"))
    for row, trade in enumerate(exchanges, y):
        arrows = f"←{'▮' * trade.size}→"
        if area.width >= _SPACED_EXCHANGE:
            arrows = f" {arrows} "
        room = (area.width - 2 - len(arrows)) // 2
        low, high = (fit(table.names[seat], room) for seat in (trade.low, trade.high))
        canvas.centre(area, row, low + arrows + high, on_felt(table))
