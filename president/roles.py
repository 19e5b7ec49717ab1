"""The five roles, and who trades cards with whom."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

Role = Literal["president", "vice_president", "neutral", "vice_pigeon", "pigeon"]

_EXCHANGES: dict[str, list[tuple[Role, Role, int]]] = {
    "classic": [("president", "pigeon", 2), ("vice_president", "vice_pigeon", 1)],
    "one": [("president", "pigeon", 1)],
    "none": [],
}


class Trade(NamedTuple):
    """One exchange: `low` gives its `size` best cards to `high`, who gives as many back."""

    high: int
    low: int
    size: int


def roles_for(order: Sequence[int]) -> tuple[Role, ...]:
    """Each seat's role, given the seats in finishing order."""
    ladder: list[Role] = ["neutral"] * len(order)
    ladder[0], ladder[-1] = "president", "pigeon"
    if len(order) > 3:
        ladder[1], ladder[-2] = "vice_president", "vice_pigeon"
    return tuple(ladder[order.index(seat)] for seat in range(len(order)))


def trades(roles: Sequence[Role | None], exchange: str) -> tuple[Trade, ...]:
    """The exchanges that follow a deal, the Président's first. `exchange` is that rule's value."""
    return tuple(
        Trade(roles.index(high), roles.index(low), size)
        for high, low, size in _EXCHANGES[exchange]
        if high in roles and low in roles
    )
