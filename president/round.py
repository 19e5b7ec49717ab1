"""One round with real cards: the exchange, checked moves, events, and who may see them."""

from collections import Counter
from collections.abc import Sequence
from copy import copy
from itertools import chain

from president.cards import JOKER, Card, deck, is_whole_deck, pack, sort_cards, unpack, without
from president.events import (
    Dealt,
    Event,
    Exchanged,
    Out,
    Played,
    Revolution,
    RoundOver,
    Skipped,
    TrickOver,
)
from president.legality import IllegalPlay, check, not_a_card
from president.moves import Move, Moves, spell, spell_all
from president.position import Position, no_such_seat
from president.roles import Role, Trade, roles_for, trades
from president.rules import Rules
from president.view import Kind, View

WATCHERS = None  # an audience, as a seat is


class Round:
    """A round from the deal to the ranking. `roles` are those earned in the round before."""

    def __init__(
        self,
        rules: Rules,
        hands: Sequence[Sequence[Card]],
        leader: int,
        *,
        roles: Sequence[Role | None] | None = None,
        number: int = 1,
        scores: Sequence[int] | None = None,
    ) -> None:
        self.rules = rules.for_seats(len(hands))
        self.number = number
        self.roles = tuple(roles or [None] * len(hands))
        self.scores = tuple(scores or [0] * len(hands))
        try:
            self.hands = [sort_cards(hand) for hand in hands]
        except KeyError as error:
            raise not_a_card(error.args[0]) from None
        self._check_start(leader)
        cards = list(chain.from_iterable(self.hands))
        decks, jokers, rest = self.rules.decks, rules.jokers, self.rules.cards_set_aside(len(hands))
        is_puzzle = not is_whole_deck(cards, decks, jokers, rest)
        if is_puzzle:
            _check_copies(cards, decks, jokers)
        self._deck = tuple(sort_cards(cards)) if is_puzzle else None
        self.set_aside: tuple[Card, ...] = ()  # for nobody's eyes until the round is over
        if rest and not is_puzzle:
            self.set_aside = tuple(sort_cards(without(deck(decks, jokers), cards)))
        self.top: tuple[Card, ...] = ()
        self.result: RoundOver | None = None
        counts = tuple(self.counts)
        self.log: list[Event] = [
            Dealt(number, leader, tuple(hand), counts) for hand in (*self.hands, ())
        ]
        # Whom each of the first events is for. All those from the first play on are for everyone.
        self.audiences: tuple[int | None, ...] = (*range(len(hands)), WATCHERS)
        self._legal: Moves = ()  # the turn's moves once listed, so that `play` need not again
        self._private: dict[int | None, list[Event]] = {}
        self._received: dict[int, tuple[Card, ...]] = {}
        exchanges = trades(self.roles, rules.exchange)
        for trade in exchanges:
            if len(self.hands[trade.low]) < trade.size:
                raise ValueError(f"Seat {trade.low} has too few cards for the exchange.")
            weakest = self.hands[trade.high][: trade.size]
            best = self._received[trade.high] = tuple(self.hands[trade.low][-trade.size :])
            self._hand_over(trade.low, trade.high, best)
            if not rules.free_return:
                self._give_back(trade, weakest)
        returns = exchanges if rules.free_return else ()
        self.position = Position(
            self.rules,
            [pack(hand) for hand in self.hands],
            leader,
            returns,
            rules.opening_rank(number),
            pack(self.set_aside),
        )

    @property
    def turn(self) -> int:
        """The seat that must act."""
        return self.position.turn

    @property
    def over(self) -> bool:
        return self.position.over

    @property
    def counts(self) -> list[int]:
        return list(map(len, self.hands))

    def copy(self) -> "Round":
        twin = copy(self)
        # A hand is replaced, never changed in place, so twins can share it.
        twin.hands = self.hands[:]
        twin.log = self.log[:]
        twin._private = {}  # noqa: SLF001
        twin._received = dict(self._received)  # noqa: SLF001
        twin.position = self.position.copy()
        return twin

    def offers(self) -> list[int]:
        """The seats that may play out of turn now."""
        return self.position.offers()

    def legal(self, seat: int) -> list[list[Card]]:
        """What `seat` may play now, in or out of turn. A pass is `[]`."""
        position = self.position
        if seat == position.turn and not position.over:
            moves = self._legal = position.legal()
        else:
            self._check_seat(seat)
            moves = () if position.over else position.closing(seat)
        return spell_all(moves, self.hands[seat])

    def cards_of(self, seat: int, move: Move) -> list[Card]:
        """The cards with which `seat` would make this move."""
        self._check_seat(seat)
        if any(map(int.__gt__, unpack(move.packed), unpack(self.position.hands[seat]))):
            raise IllegalPlay("not_held")
        return spell(move, self.hands[seat])

    def play(self, seat: int, cards: Sequence[Card] | Move) -> None:
        """Play, pass, give, or decline an offer, which changes nothing. Nor does an error."""
        position = self.position
        if isinstance(cards, Move):
            cards = self.cards_of(seat, cards)
        if seat != position.turn:
            self._check_seat(seat)
            if not cards and seat in position.offers():
                return
        move = check(position, seat, self.hands[seat], cards, self._legal)
        self._legal = ()
        if position.returns:
            self._give_back(position.returns[0], sort_cards(cards))
            position.play(move)
            return
        order = position.rank_order
        position.play(move, seat)
        announce = self.log.append
        if not cards:
            announce(Played(seat, ()))
        else:
            top = self.top = tuple(sort_cards(cards) if move.size > 1 else cards)
            hand = self.hands[seat] = self.hands[seat][:]
            for card in top:
                hand.remove(card)
            announce(Played(seat, top))
            if position.rank_order is not order:
                announce(Revolution(position.reversed))
            if not hand:
                announce(Out(seat, seat in position.demoted))
            if position.skipped >= 0:
                announce(Skipped(position.skipped))
        if position.over:
            scores = tuple(score + position.points(s) for s, score in enumerate(self.scores))
            self.result = RoundOver(position.order, roles_for(position.order), scores)
            announce(self.result)
        elif not position.size:
            self.top = ()
            announce(TrickOver(position.turn))

    def _check_start(self, leader: int) -> None:
        self._check_seat(leader)
        if not len(self.roles) == len(self.scores) == len(self.hands):
            raise ValueError(f"Give a role and a score for each of the {len(self.hands)} seats.")
        if not self.hands[leader]:
            raise ValueError(f"Seat {leader} has no cards, so it cannot lead.")
        if sum(map(bool, self.hands)) < 2:
            raise ValueError("At least two seats must hold cards.")

    def _check_seat(self, seat: int) -> None:
        if not 0 <= seat < len(self.hands):
            raise no_such_seat(seat, len(self.hands))

    def history(self, seat: int | None, since: int = 0) -> list[Event]:
        """The events from `log[since]` on that a seat, or a watcher (None), may see.

        This is the one filter on events: messages, bots and hints all get theirs from here.
        """
        private = len(self.audiences)
        if since >= private:
            return self.log[since:]
        if since or len(self.log) == private:
            return self._told_in_private(seat, since) + self.log[private:]
        # Each turn asks for a whole history, so the filtering is done once.
        if seat not in self._private:
            self._private[seat] = self._told_in_private(seat, 0)
        return self._private[seat] + self.log[private:]

    def _told_in_private(self, seat: int | None, since: int) -> list[Event]:
        if seat is not None:
            self._check_seat(seat)
        return [self.log[n] for n, to in enumerate(self.audiences) if to == seat and n >= since]

    def view(self, seat: int, seconds: float | None = None) -> View:
        """All that `seat` may know."""
        position = self.position
        legal = self.legal(seat)
        kind: Kind = "wait"
        if legal and seat == position.turn:
            kind = "give" if position.returns else "play"
        elif legal:
            kind = "offer"
            legal.append([])
        return View(
            seat,
            kind,
            self.hands[seat][:],
            list(self.top),
            legal,
            self.counts,
            self.roles,
            self.scores,
            self.number,
            self.rules,
            self.history(seat),
            self.received(seat),
            seconds,
            self._deck,
        )

    def received(self, seat: int) -> tuple[Card, ...]:
        """The cards that `seat` was given and has yet to answer with a gift."""
        return self._received.get(seat, ())

    def _hand_over(self, giver: int, taker: int, cards: Sequence[Card]) -> None:
        self.hands[giver] = without(self.hands[giver], cards)
        self.hands[taker] = sort_cards([*self.hands[taker], *cards])

    def _give_back(self, trade: Trade, cards: Sequence[Card]) -> None:
        self._hand_over(trade.high, trade.low, cards)
        best = self._received.pop(trade.high)
        self.log.append(Exchanged(gave=tuple(cards), got=best))
        self.log.append(Exchanged(gave=best, got=tuple(cards)))
        self.audiences += (trade.high, trade.low)


def _check_copies(cards: Sequence[Card], decks: int, jokers: int) -> None:
    """Refuse more copies of a card than the decks in play hold."""
    for card, dealt in Counter(cards).items():
        if dealt > (held := decks * (jokers if card == JOKER else 1)):
            remedy = "allow more `jokers` in the rules" if card == JOKER else "change a suit"
            raise ValueError(f"The hands hold {dealt} of {card}, and the deck {held}: {remedy}.")
