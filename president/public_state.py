"""What a round's history tells anyone who watches it.

A seat is shown a slightly longer history at each turn. So the state that its last one led to is
remembered, and only the events that are new since then are replayed.
"""

from collections.abc import Sequence
from functools import lru_cache

from msgspec import Struct

from president.events import Dealt, Event, Played
from president.legality import read_move
from president.position import Position
from president.rules import Rules

# Above every real count: it keeps a seat "holding cards" while its plays are replayed.
_UNKNOWN_CARDS = 1 << 60
# Seats that one process may follow at once, as in a batch of environments, before any is forgotten.
_SEATS_REMEMBERED = 1024


class PublicState(Struct, frozen=True):
    """Where some events have led. It is shared, so nothing in it is ever changed."""

    events: list[Event]
    position: Position  # its hands only say who holds cards
    left: tuple[int, ...]  # by seat, how many cards are still to be played
    played: tuple[int, ...]  # by seat, packed

    def after(self, events: list[Event]) -> "PublicState":
        """The state after a history that begins with this one's."""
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


class _Memory:
    """The states of one deal as one seat saw it: at the deal, and when it last asked."""

    def __init__(self, rules: Rules, dealt: Dealt) -> None:
        hands = [_UNKNOWN_CARDS if count else 0 for count in dealt.counts]
        position = Position(rules, hands, dealt.leader, opening=rules.opening_rank(dealt.round))
        self.first = self.latest = PublicState([], position, dealt.counts, (0,) * len(hands))


_memory_of = lru_cache(maxsize=_SEATS_REMEMBERED)(_Memory)


def public_state(rules: Rules, history: Sequence[Event]) -> PublicState:
    """The state after this history, which starts with its `Dealt`."""
    events = list(history)
    assert isinstance(events[0], Dealt)
    memory = _memory_of(rules, events[0])
    known = memory.latest
    if events[: len(known.events)] != known.events:  # the same deal, played another way
        known = memory.first
    state = memory.latest = known.after(events)
    return state
