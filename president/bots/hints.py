"""A hint: the expert's move, and a fact about that move that the seat could check itself."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from president.bots.counting import Outlook, held
from president.bots.endings import duel_win, forced_win
from president.bots.expert import Decision, decide
from president.cards import JOKER_RANK, Card, ranks_in
from president.moves import ONLY, Move, strength
from president.view import View

REASONS = {
    "only_move": "It is your only move.",
    "goes_out": "It empties your hand.",
    "forced_win": "From here you can play out your whole hand, and nobody can stop you.",
    "wins_ending": "With two players left, it wins against any defence.",
    "revolution": "It reverses the ranks.",
    "closes_square": "It completes a carré, so you lead next.",
    "takes_lead": "It ends the trick, so you lead next.",
    "unbeatable": "Nobody can answer it, so you lead next.",
    "skips": "It skips the next player.",
    "binds": "The next player must match it or pass.",
    "raises_count": "It raises the number of cards that the others must match.",
    "blocks": "A player about to go out has too few cards to answer it.",
    "sheds_weakest": "It gets rid of your weakest cards.",
    "cheapest": "It is your weakest play that fits.",
    "whole_set": "It breaks up none of your sets.",
    "avoids_last": "Going out on those cards would rank you last.",
    "saves_best": "Any play would spend a card that can win a trick at once.",
    "keeps_sets": "Any play would break up a set or spend one of your best cards.",
    "saves_strong": "Any play would break up a set or spend the stronger half of your hand.",
    "gives_weakest": "You give away your weakest cards.",
    "gives_loose": "This gift breaks up none of your sets.",
    # These compare the move with another one.
    "safer": "It does not risk ranking you last.",
    "spares_joker": "It saves a joker.",
    "spares_top": "It saves a card that wins a trick at once.",
    "sheds_more": "It gets rid of more cards.",
    "keeps_some": "It keeps some of that rank for later.",
    "harder": "It is stronger, so harder to answer.",
    "thriftier": "It is weaker, so you keep the stronger cards.",
    "judgement": "No simple rule decides here: the expert rates this move best.",
}

_NEARLY_OUT = 2


class Hint(NamedTuple):
    """The cards to play, and why."""

    cards: list[Card]
    reason: str  # a key of REASONS


def hint(view: View, rather_than: Sequence[Card] | None = None) -> Hint:
    """Advice for a seat that has something to decide.

    `rather_than` is a legal move that the player has in mind. If the expert's is another, the
    reason is one that is not true of theirs.
    """
    if not view.legal:
        raise ValueError("This seat has nothing to decide now.")
    decision = decide(view)
    cards = view.legal[view.moves.index(decision.move)]
    other = decision.move if rather_than is None else view.check(rather_than)
    if other == decision.move:
        return Hint(cards, next(_reasons(view, decision), "judgement"))
    reasons = chain(_reasons_over(view, decision, other), _comparisons(view, decision.move, other))
    return Hint(cards, next(reasons, "judgement"))


def contrast(view: View, decision: Decision, played: Move) -> tuple[str, str]:
    """Why the expert's move beats the one played: a key of REASONS, and what is wrong with that."""
    reason = next(_reasons_over(view, decision, played), "judgement")
    return reason, next(_flaws(view, played, decision.move))


def _splits_a_set(outlook: Outlook, move: Move) -> bool:
    ranks = set(ranks_in(move.packed)) - {JOKER_RANK}
    return any(held(outlook.hand - move.packed, rank) for rank in ranks)


def _reasons_over(view: View, decision: Decision, other: Move) -> Iterator[str]:
    """What is true of the expert's move and not of the other, the most telling first."""
    outlook, shared = Outlook.of_view(view), set(_reasons(view, Decision(other, "judgement")))
    # These can be true of a move without being a reason for it.
    if not _splits_a_set(outlook, other):
        shared.add("whole_set")
    if other.size and other.rank == decision.move.rank:
        shared.add("cheapest")
    if "unbeatable" in shared:
        shared.add("takes_lead")
    if decision.grounds == "forced_win" and forced_win(outlook, [other]):
        shared.add("forced_win")
    if decision.grounds == "wins_ending" and duel_win(view, outlook, [other]):
        shared.add("wins_ending")
    return (reason for reason in _reasons(view, decision) if reason not in shared)


def _comparisons(view: View, move: Move, other: Move) -> Iterator[str]:
    """How a play differs from another move, the most telling first."""
    if view.kind == "give" or not move.size:
        return
    outlook = Outlook.of_view(view)
    if outlook.risk(other) and not outlook.risk(move):
        yield "safer"
    if other.jokers > move.jokers:
        yield "spares_joker"
    if other.size and outlook.is_boss(other) and not (outlook.is_boss(move) or move.jokers):
        yield "spares_top"
    if move.size > other.size:
        yield "sheds_more"
    elif move.rank == other.rank and move.size - move.jokers < other.size - other.jokers:
        yield "keeps_some"
    elif move.rank != other.rank and (move.size, move.jokers) == (other.size, other.jokers):
        ours, theirs = (strength(play.rank, outlook.order.reversed) for play in (move, other))
        yield "harder" if ours > theirs else "thriftier"


def _flaws(view: View, played: Move, better: Move) -> Iterator[str]:
    """What is true of the move played and not of the better one, the most telling first."""
    outlook = Outlook.of_view(view)

    def lets_out(move: Move) -> bool:
        sizes = _answer_sizes(outlook, move) if move.size and not outlook.is_sure(move) else []
        return any(size <= _NEARLY_OUT and size in outlook.rivals for size in sizes)

    if view.kind != "give" and not played.size:
        yield "passes"
    if (risk := outlook.risk(played)) and not outlook.risk(better):
        yield risk
    if played.jokers > better.jokers:
        yield "spends_joker"
    if outlook.is_boss(played) and not outlook.is_boss(better):
        yield "spends_top"
    if _splits_a_set(outlook, played) and not _splits_a_set(outlook, better):
        yield "splits"
    if lets_out(played) and better.size and not lets_out(better):
        yield "lets_out"
    if view.kind == "give":
        yield "gift"
    if not better.size:
        yield "spends"
    if played.rank == better.rank and played.size == better.size:
        yield "keeps_joker"
    elif played.rank == better.rank:
        yield "more" if played.size > better.size else "fewer"
    theirs, ours = (strength(move.rank, outlook.order.reversed) for move in (played, better))
    yield "stronger" if theirs > ours else "weaker"


def _reasons(view: View, decision: Decision) -> Iterator[str]:
    """What is true of the move, the most telling first."""
    move, grounds = decision
    outlook = Outlook.of_view(view)
    if outlook.goes_out(move):
        yield "goes_out"
    if grounds != "judgement":
        yield grounds
    if view.kind == "give":
        yield from _gift_reasons(outlook, move)
    elif not move.size:
        yield from _pass_reasons(outlook, [play for play in view.moves if play.size])
    elif not outlook.demotes(move):
        yield from _play_reasons(view, outlook, move)


def _gift_reasons(outlook: Outlook, gift: Move) -> Iterator[str]:
    ranks = ranks_in(gift.packed)
    if ranks == ranks_in(outlook.hand)[: len(ranks)]:
        yield "gives_weakest"
    if not any(held(outlook.hand - gift.packed, rank) for rank in ranks):
        yield "gives_loose"


def _pass_reasons(outlook: Outlook, plays: list[Move]) -> Iterator[str]:
    if all(map(outlook.demotes, plays)):
        yield "avoids_last"
    if all(_spends_a_winner(outlook, play) for play in plays):
        yield "saves_best"
    ordinary = [play for play in plays if not outlook.spends_best(play)]
    whole = [play for play in ordinary if not held(outlook.hand - play.packed, play.rank)]
    if not whole:
        yield "keeps_sets"
    if all(_leaves_mostly_weaker(outlook, play) for play in whole):
        yield "saves_strong"


def _spends_a_winner(outlook: Outlook, play: Move) -> bool:
    """Whether a play has a card that would end a trick if it were led alone."""
    return (outlook.order.top if play.jokers else play.rank) == outlook.order.ending


def _leaves_mostly_weaker(outlook: Outlook, play: Move) -> bool:
    left = ranks_in(outlook.hand - play.packed)
    weaker = sum(bool(outlook.order.below[play.rank] & ONLY[rank]) for rank in left)
    return 2 * weaker >= len(left) > 0


def _answer_sizes(outlook: Outlook, play: Move) -> list[int]:
    """The numbers of cards that can answer a play, fewest first."""
    return [cards for cards, _ in outlook.order.after(play).ways_to_answer[play.rank][play.size]]


def _blocks(outlook: Outlook, play: Move) -> bool:
    """Whether a seat about to go out is short of any answer, and no seat could go out by one."""
    sizes = _answer_sizes(outlook, play)
    if not sizes or outlook.rules.square == "anytime":  # a carré may take fewer cards
        return False
    is_short = min(outlook.rivals) <= min(_NEARLY_OUT, sizes[0] - 1)
    return is_short and not any(size in outlook.rivals for size in sizes)


def _play_reasons(view: View, outlook: Outlook, play: Move) -> Iterator[str]:
    after = view.position.copy()
    after.play(play, view.seat)
    if after.reversed != outlook.order.reversed:
        yield "revolution"
    if outlook.closes_square(play):
        yield "closes_square"
    if not after.size:
        yield "takes_lead"
    if outlook.is_sure(play):
        yield "unbeatable"
    if after.skipped >= 0:
        yield "skips"
    if after.bound:
        yield "binds"
    if view.top and play.size > len(view.top) and after.size:
        yield "raises_count"
    if _blocks(outlook, play):
        yield "blocks"

    def power(rank: int) -> int:
        return strength(rank, outlook.order.reversed)

    whole = not held(outlook.hand - play.packed, play.rank)
    naturals = [rank for rank in ranks_in(outlook.hand) if rank != JOKER_RANK]
    if whole and naturals and play.rank == min(naturals, key=power):
        yield "sheds_weakest"
    playable = [move.rank for move in view.moves if move.size]
    if view.top and not play.jokers and play.rank == min(playable, key=power):
        yield "cheapest"
    if whole and not play.jokers:
        yield "whole_set"
