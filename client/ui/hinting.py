"""Asks the expert for a player's move, on their terminal's share of the computer."""

from functools import partial

from president.cards import Card
from president.client.ui.session import TableSession
from president.client.ui.terminal import TooMuchThinking
from president.view import View


async def ask_for_hint(session: TableSession) -> tuple[list[Card] | None, str]:
    """The expert's move with its reason, or no move and why there is none."""
    table, words = session.table, session.words
    asked = table.turn or table.offer
    if not table.state.hints:
        return None, words("hint.forbidden")
    if asked is None:
        return None, words("hint.wait")
    try:
        cards, code = await session.terminal.think(partial(_think, table.view()))
    except TooMuchThinking:
        return None, words("hint.busy")
    if asked is not (table.turn or table.offer):
        return None, words("hint.wait")
    shown = words.shown_cards(cards, session.face)
    return cards, words("hint.move", cards=shown, reason=words.reason(code))


def _think(view: View) -> tuple[list[Card], str]:
    from president.bots.hints import hint  # loads the expert

    return hint(view)
