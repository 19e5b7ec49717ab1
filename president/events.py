"""What happens in a round. These are also the wire's messages, and the entries of a history."""

from typing import Annotated

from msgspec import Meta, Struct

from president.roles import Role
from president.rules import MAX_SEATS, Rules

Seat = Annotated[int, Meta(ge=0, lt=MAX_SEATS)]
Cards = tuple[Annotated[str, Meta(pattern=r"^([3-9TJQKA2][CDHS]|XX)$", max_length=2)], ...]


class Tagged(Struct, frozen=True, tag_field="type"):
    """A value that travels as a map with a `type`."""


class Dealt(Tagged, frozen=True, tag="dealt"):
    """A round begins. `hand` is the hand before any exchange, and empty for a watcher."""

    round: int
    leader: Seat
    hand: Cards
    counts: tuple[int, ...]


class Exchanged(Tagged, frozen=True, tag="exchanged"):
    """This seat's exchange is done. Only the two seats concerned are told."""

    gave: Cards
    got: Cards


class Played(Tagged, frozen=True, tag="played"):
    """A play, or with no cards a pass."""

    seat: Seat
    cards: Cards


class Skipped(Tagged, frozen=True, tag="skipped"):
    """An equal play took this seat's turn away."""

    seat: Seat


class Revolution(Tagged, frozen=True, tag="revolution"):
    """Four cards turned the order of the ranks over."""

    reversed: bool


class TrickOver(Tagged, frozen=True, tag="trick_over"):
    """The pile is cleared, and `leader` leads."""

    leader: Seat


class Out(Tagged, frozen=True, tag="out"):
    """This seat has no cards left. `demoted`: it broke `no-two-finish` and ranks last."""

    seat: Seat
    demoted: bool = False


class RoundOver(Tagged, frozen=True, tag="round_over"):
    """A round ends. `order` is the final ranking; `roles` and `scores` (totals) are by seat."""

    order: tuple[Seat, ...]
    roles: tuple[Role, ...]
    scores: tuple[int, ...]


Event = Dealt | Exchanged | Played | Skipped | Revolution | TrickOver | Out | RoundOver


# Bots hear of these too. They belong to no round, so they are in no history.


class MatchStart(Tagged, frozen=True, tag="match_start"):
    """A bot is dealt into a match. `names` are by seat, and `rounds` is None for no limit."""

    seat: Seat
    rules: Rules
    names: tuple[str, ...]
    rounds: int | None


class MatchOver(Tagged, frozen=True, tag="match_over"):
    """The match ends, with these totals by seat."""

    scores: tuple[int, ...]


MatchEvent = MatchStart | MatchOver
