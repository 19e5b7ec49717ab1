"""What a round's history tells anyone who watches it."""

from collections.abc import Sequence

from msgspec import Struct

from president.events import Dealt, Event, Played
from president.legality import read_move
from president.position import Position
from president.round_memory import state_after
from president.rules import Rules

# Above every real count: it keeps a seat "holding cards" while its plays are replayed.
_UNKNOWN_CARDS = 1 << 60


class PublicState(Struct, frozen=True):
    """Where some events have led, as `round_memory` keeps it."""

    events: list[Event]
    position: Position  # its hands only say who holds cards
    left: tuple[int, ...]  # by seat, how many cards are still to be played
    played: tuple[int, ...]  # by seat, packed

    def after(self, events: list[Event]) -> "PublicState":
        position, left, played = self.position.copy(), list(self.left), list(self.played)
        for event in events[len(self.events) :]:
            if type(event) is Played:
                seat, move = event.seat, read_move(event.cards, position.rank_order)
                if move.size:
                    played[seat] += move.packed
                    left[seat] -= move.size
                    if not left[seat]:
                        position.hands[seat] = move.packed
                position.play(move, seat)
        return PublicState(events, position, tuple(left), tuple(played))

    def watched_position(self) -> Position:
        """A position of the caller's own, in which every hand is 0."""
        position = self.position.copy()
        position.hands = [0] * len(self.left)
        return position


def public_state(rules: Rules, history: Sequence[Event]) -> PublicState:
    """The state after this history, which starts with its `Dealt`."""
    return state_after(_at_the_deal, rules, history)


def _at_the_deal(rules: Rules, dealt: Dealt) -> PublicState:
    hands = [_UNKNOWN_CARDS if count else 0 for count in dealt.counts]
    position = Position(rules, hands, dealt.leader, opening=rules.opening_rank(dealt.round))
    return PublicState([], position, dealt.counts, (0,) * len(hands))
