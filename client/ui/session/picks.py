"""The play that is raised when a turn comes. It follows from the rules and one's own hand alone."""

from collections.abc import Sequence

from president.bots.counting import Outlook
from president.cards import JOKER_RANK, Card, ranks_in
from president.moves import MAX_PLAY, Move
from president.view import View


def risk(view: View, cards: Sequence[Card]) -> str | None:
    """How this legal play would rank the player last: `demotes` at once, or `strands` them."""
    if not view.rules.no_two_finish or view.kind == "give":
        return None
    return Outlook.of_view(view).risk(view.check(cards))


def usual_pick(view: View) -> list[Card]:
    """The weakest play, unless another is sure to go out, or it would rank the player last."""
    if view.kind == "give":
        return view.legal[0]
    outlook = Outlook.of_view(view)

    def merit(choice: tuple[Move, list[Card]]) -> tuple[bool, ...]:
        move = choice[0]
        is_safe = outlook.risk(move) is None
        return is_safe, outlook.goes_out(move), is_safe and _leads_to_last_play(outlook, move)

    return max(zip(view.moves, view.legal, strict=True), key=merit)[1]


def _leads_to_last_play(outlook: Outlook, move: Move) -> bool:
    """Whether a move wins the trick by its rank, and leaves one set and only such winners."""
    top = (outlook.order.after(move).ending, JOKER_RANK)
    rest = [rank for rank in ranks_in(outlook.hand - move.packed) if rank not in top]
    return outlook.is_boss(move) and len(set(rest)) == 1 and len(rest) <= MAX_PLAY
