"""The table as bare text, for a window too low for cards."""

from president.client.model import TableModel
from president.client.ui.narration.play import presence
from president.client.ui.screen.kit.canvas import Area, Canvas, fit, wrap
from president.client.ui.screen.parts.seats import is_acting
from president.client.ui.screen.parts.selection import Selection
from president.client.ui.words import Words
from president.view import pile_of

_FEWEST_NEWS_ROWS = 3


def draw_bare_table(
    canvas: Canvas, area: Area, table: TableModel, selection: Selection | None, words: Words
) -> Area:
    """Draw the table as a few lines of text, and return what is left of the area."""

    def describe(seat: int) -> str:
        text = f"{fit(table.names[seat], 9)} {table.counts[seat]}▮"
        if is_acting(table, seat):
            text = f"▸{text}"
        if absence := presence(table.state.players[seat], words):
            text += f" ({absence})"
        return text.replace(" ", "\u00a0")

    picked, count = selection.picked if selection else [], len(table.counts)
    hand = (
        f"[{words.cards([card])}]" if place in picked else words.cards([card])
        for place, card in enumerate(table.hand)
    )
    others = list(range(count))
    if table.seat is not None:
        others = others[table.seat + 1 :] + others[: table.seat]
    lines = [(words("screen.reversed"), "warning")] if table.reversed else []
    lines.append(("  ".join(map(describe, others)), ""))
    for play in pile_of(table.history)[-1:]:
        pile = words("plain.pile", cards=words.shown_cards(play.cards))
        lines.append((f"{pile} ({table.names[play.seat]})", "strong"))
    lines.append((" ".join(hand), "turn"))
    # The hand comes last, and is the last thing to be cut.
    rows = [(row, style) for text, style in lines for row in wrap(text, area.width)][-area.height :]
    note = wrap(words("screen.cramped"), area.width)
    if area.height - len(rows) - len(note) >= _FEWEST_NEWS_ROWS:
        rows += [(row, "quiet") for row in note]
    for y, (row, style) in enumerate(rows, area.y):
        canvas.put(area.x, y, row, style)
    return area._replace(y=area.y + len(rows), height=area.height - len(rows))
