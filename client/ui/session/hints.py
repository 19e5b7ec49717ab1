"""Asks the expert for a player's move, on their terminal's share of the computer."""

from collections.abc import Sequence
from functools import partial

from president.bots.hints import hint
from president.bots.reasons import Reason
from president.cards import Card
from president.client.ui.session.picks import usual_pick
from president.client.ui.session.table_session import TableSession
from president.client.ui.terminal.terminal import TooMuchThinking
from president.client.ui.words.reasons import reason_text
from president.view import View


async def ask_for_hint(
    session: TableSession, picked: Sequence[Card] | None = None
) -> tuple[list[Card] | None, str]:
    """The expert's move with why it beats the one `picked`; or no move, and why there is none."""
    table, words = session.table, session.words
    asked = table.turn or table.offer
    if not table.state.hints:
        return None, words("hint.forbidden")
    if asked is None:
        return None, words("hint.wait")
    view = table.view()
    in_mind = [usual_pick(view)] if table.turn else []
    if picked is not None and not session.playing.objection(picked):
        in_mind.insert(0, list(picked))
    try:
        cards, reason, other = await session.terminal.think(partial(_think, view, in_mind))
    except TooMuchThinking:
        return None, words("hint.busy")
    if asked is not (table.turn or table.offer):
        return None, words("hint.wait")
    shown = words.shown_cards(cards)
    if cards and other:
        shown = words("hint.rather_than", cards=shown, other=words.shown_cards(other))
    return cards, words("hint.move", cards=shown, reason=reason_text(reason, table.names, words))


def _think(view: View, in_mind: list[list[Card]]) -> tuple[list[Card], Reason, list[Card] | None]:
    """The expert's move, its reason, and the first move in mind that is not that one, if any."""
    for other in in_mind:
        cards, reason = hint(view, other)
        if view.check(cards) != view.check(other):
            return cards, reason, other
    return *hint(view), None
