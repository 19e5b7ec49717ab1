"""Spares reading a round's history from its start at each turn.

A seat is shown a slightly longer history each time. So the state that its last one led to is
remembered, and only the events that are new since then are read.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any, Protocol, Self, TypeVar

from president.events import Dealt, Event
from president.rules import Rules

# States that one process may follow at once, as in a batch of environments: one or two a seat.
_REMEMBERED = 2048


class _State(Protocol):
    """Where its `events` have led. It is shared, so nothing in it is ever changed."""

    @property
    def events(self) -> list[Event]: ...

    def after(self, events: list[Event]) -> Self:
        """The state after a history that begins with this one's."""


_Kind = TypeVar("_Kind", bound=_State)


class _Memory:
    """The states of one deal as one seat saw it: at the deal, and when it last asked."""

    def __init__(self, start: Callable[[Rules, Dealt], Any], rules: Rules, dealt: Dealt) -> None:
        self.first = self.latest = start(rules, dealt)


_memory_of = lru_cache(maxsize=_REMEMBERED)(_Memory)


def state_after(
    start: Callable[[Rules, Dealt], _Kind], rules: Rules, history: Sequence[Event]
) -> _Kind:
    """The state after this history. `start` gives the one before any event, from the deal."""
    events = list(history)
    assert isinstance(events[0], Dealt)
    memory = _memory_of(start, rules, events[0])
    known: _Kind = memory.latest
    if events[: len(known.events)] != known.events:  # the same deal, played another way
        known = memory.first
    state = memory.latest = known.after(events)
    return state
