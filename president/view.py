"""All that one seat may know. A view is built from that alone, so it cannot leak a hand."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from random import Random
from typing import Literal

from president.cards import Card, deck, pack, sort_cards, without
from president.events import Dealt, Event, Played, TrickOver
from president.legality import check, read_move
from president.moves import Move, gift_of
from president.position import Position
from president.public_state import PublicState, public_state
from president.rank_order import rank_order
from president.roles import Role, Trade, trades
from president.rules import Rules
from president.sampling import Sampler

Kind = Literal["play", "give", "offer", "wait"]


@dataclass
class View:
    """What a seat knows when it must decide.

    `kind` is `play`, `give` (choose a gift), `offer` (close a carré out of turn, or decline
    with `[]`) or `wait` (nothing to decide, and `legal` is empty).
    """

    seat: int
    kind: Kind
    hand: list[Card]
    top: list[Card]
    legal: list[list[Card]]
    counts: list[int]
    roles: Sequence[Role | None]
    scores: Sequence[int]
    round: int
    rules: Rules
    history: Sequence[Event] = field(repr=False)
    received: Sequence[Card] = ()
    seconds: float | None = None
    deck: Sequence[Card] | None = field(default=None, repr=False)  # None: the whole one

    @cached_property
    def _public(self) -> PublicState:
        return public_state(self.rules, self.history)

    @cached_property
    def position(self) -> Position:
        """The public state of the round, with this seat's hand; other hands are 0. Read only."""
        position = self._public.watched_position()
        position.hands[self.seat] = pack(self.hand)
        if self.kind in ("give", "wait") and (pending := self._gifts_to_come()):
            position.returns = pending
            position.turn = pending[0].high
        return position

    def _gifts_to_come(self) -> tuple[Trade, ...]:
        dealt = self.history[0]
        assert isinstance(dealt, Dealt)
        every = trades(self.roles, self.rules.exchange)
        if self.kind == "give":
            return every[[trade.high for trade in every].index(self.seat) :]
        # Only a seat that has yet to give back holds more cards than it was dealt.
        return tuple(trade for trade in every if self.counts[trade.high] > dealt.counts[trade.high])

    @cached_property
    def moves(self) -> list[Move]:
        """`legal`, entry for entry, as the simulator's moves."""
        if self.kind == "give":
            return [gift_of(pack(cards)) for cards in self.legal]
        order = rank_order(self.rules, self.reversed)
        return [read_move(cards, order) for cards in self.legal]

    @property
    def reversed(self) -> bool:
        """Whether a revolution has turned the ranks over."""
        return self.rules.revolution and self._public.position.reversed

    @cached_property
    def pile(self) -> list[Played]:
        """The plays of the trick in progress, oldest first."""
        return pile_of(self.history)

    @cached_property
    def unseen(self) -> list[Card]:
        """The cards in the other hands and those set aside, all together and sorted."""
        return unseen_cards(self.rules, self.hand, self.history, self.deck)

    def check(self, cards: Sequence[Card]) -> Move:
        """The move that these cards make, or `IllegalPlay` with the rule that they break."""
        # Most answers are one of `legal`, which is far quicker to look at than the position.
        if len(without(self.hand, cards)) == len(self.hand) - len(cards):
            packed = pack(cards)
            for index, listed in enumerate(self.legal):
                if pack(listed) == packed:
                    return self.moves[index]
        return check(self.position, self.seat, self.hand, cards)

    def sample(self, rng: Random | None = None) -> Position:
        """This moment of the round, with hidden hands drawn to fit all that the seat knows."""
        position = self.position.copy()
        *position.hands, position.set_aside = self._sampler.hands(rng)
        return position

    @cached_property
    def _sampler(self) -> Sampler:
        known = self.hand, self.received, self.unseen, self.counts, self.roles, self.history
        return Sampler(self.rules, self.position.returns, self.seat, *known)


def public_state_of(view: View) -> PublicState:
    """For our own bots, which read it at every move. It is no part of a bot author's `View`."""
    return view._public  # noqa: SLF001


def public_position(rules: Rules, history: Sequence[Event]) -> Position:
    """Where a round's plays and passes have led, as a watcher knows it: every hand is 0."""
    return public_state(rules, history).watched_position()


def pile_of(history: Sequence[Event]) -> list[Played]:
    pile: list[Played] = []
    for event in reversed(history):
        if isinstance(event, TrickOver):
            break
        if isinstance(event, Played) and event.cards:
            pile.append(event)
    return pile[::-1]


def unseen_cards(
    rules: Rules,
    hand: Sequence[Card],
    history: Sequence[Event],
    dealt: Sequence[Card] | None = None,
) -> list[Card]:
    played = [card for event in history if isinstance(event, Played) for card in event.cards]
    return sort_cards(without(dealt or deck(rules.decks, rules.jokers), [*hand, *played]))
