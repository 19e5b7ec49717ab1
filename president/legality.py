"""Turns cards into a legal move, or says which rule they break."""

from collections.abc import Sequence
from functools import lru_cache

from president.cards import JOKER_RANK, RANK_OF, Card, pack
from president.moves import MAX_PLAY, ONLY, PASS, Move, Moves, gift_of, play_of
from president.position import Position
from president.rank_order import RankOrder

# reason: (the rule broken, by its number or its name; what to tell the player)
REASONS = {
    "round_over": ("12", "The round is over."),
    "not_your_turn": ("6", "It is not your turn."),
    "not_held": ("1", "You do not hold those cards."),
    "must_lead": ("5", "You lead, so you cannot pass."),
    "mixed_ranks": ("5", "The cards of a play must all be of one rank."),
    "too_many": ("5", "A play is at most four cards."),
    "wrong_count": ("6", "Play as many cards as the last play: {count}."),
    "too_low": ("6", "That rank is weaker than the last play."),
    "must_beat": ("equal=forbidden", "An equal rank is not allowed: play higher."),
    "must_match": ("equal=match", "After an equal play, play that same rank or pass."),
    "too_few": ("more-cards", "Play at least as many cards as the last play: {count}."),
    "joker_not_wild": ("joker-is", "Jokers are a rank of their own: play them alone."),
    "must_open": ("opening-card", "The first play must be of the opening card's rank."),
    "gift_size": ("free-return", "Give back as many cards as you got: {count}."),
}


class UnreadableCard(ValueError):
    """Something that is not a card at all."""


class IllegalPlay(ValueError):
    """Real cards that may not be played now. `reason` is a code, `rule` the rule broken."""

    def __init__(self, reason: str, count: int = 0) -> None:
        super().__init__(reason, count)
        self.reason = reason
        self.count = count
        self.rule = REASONS[reason][0]

    def __str__(self) -> str:
        return f"{REASONS[self.reason][1].format(count=self.count)} (rule {self.rule})"


def not_a_card(thing: object) -> UnreadableCard:
    return UnreadableCard(f"{thing!r:.30} is not a card: write cards like 'TH' or 'XX'.")


def check(
    position: Position, seat: int, hand: Sequence[Card], cards: Sequence[Card], legal: Moves = ()
) -> Move:
    """The move that `seat`, holding `hand`, makes with `cards`.

    `legal` is `position.legal()`, if the caller has it already.
    """
    for card in cards:
        if not isinstance(card, str) or card not in RANK_OF:
            raise not_a_card(card)
    if position.over:
        raise IllegalPlay("round_over")
    in_turn = seat == position.turn
    if not in_turn and not (cards and position.closing(seat)):
        raise IllegalPlay("not_your_turn")
    for card in cards:
        if hand.count(card) < cards.count(card):
            raise IllegalPlay("not_held")
    if position.returns:
        if len(cards) != position.returns[0].size:
            raise IllegalPlay("gift_size", position.returns[0].size)
        return gift_of(pack(cards))
    if not cards:
        if not position.size:
            raise IllegalPlay("must_lead")
        return PASS
    move = _as_play(tuple(cards), position.rank_order.top)
    if move in ((legal or position.legal()) if in_turn else position.closing(seat)):
        return move
    if not in_turn:
        raise IllegalPlay("not_your_turn")
    raise _refusal(position, move)


def _refusal(position: Position, play: Move) -> IllegalPlay:
    """Why the seat to act may not make a play that is not among its legal ones."""
    if not position.size:
        return IllegalPlay("must_open")
    if position.bound and play.rank != position.rank:
        return IllegalPlay("must_match")
    fit = position.rank_order.ranks_that_fit(position.size, play.size, position.bound)
    if not fit & ONLY[play.rank]:
        reason = "wrong_count" if position.rules.more_cards == "off" else "too_few"
        return IllegalPlay(reason, position.size)
    return IllegalPlay("must_beat" if play.rank == position.rank else "too_low")


@lru_cache(maxsize=4096)
def _as_play(cards: tuple[Card, ...], top: int) -> Move:
    ranks = [rank for card in cards if (rank := RANK_OF[card]) != JOKER_RANK]
    if ranks and ranks.count(ranks[0]) != len(ranks):
        raise IllegalPlay("mixed_ranks")
    if top == JOKER_RANK and 0 < len(ranks) < len(cards):
        raise IllegalPlay("joker_not_wild")
    if len(cards) > MAX_PLAY:
        raise IllegalPlay("too_many")
    return play_of(ranks[0] if ranks else top, len(cards), len(cards) - len(ranks))


def read_move(cards: Sequence[Card], order: RankOrder) -> Move:
    """The play or pass that these cards make, wherever they come from."""
    return _as_play(tuple(cards), order.top) if cards else PASS
