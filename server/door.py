"""Who may sit at a table, and where. Nothing here changes the table."""

import ipaddress
from collections import deque
from contextlib import suppress
from typing import Literal

from president.round import Round
from president.server.interfaces import Refusal
from president.server.seats import Player, Seating
from president.sheet import is_bot

_REMEMBERED = 300

# A seat and its cards at once, a seat but no cards until the next deal, or no seat yet.
Entry = tuple[Literal["now", "reserve"], int] | tuple[Literal["wait", "knock"], None]


def _marks(player: Player) -> list[str]:
    """What a removed player is known by. All the players on the host's computer share loopback."""
    marks = [player.key, f"name {player.name.casefold()}"]
    with suppress(ValueError):
        if not ipaddress.ip_address(player.address).is_loopback:
            marks.append(player.address)
    return marks


class Doorkeeper:
    """It remembers who has been let in, and who was removed."""

    def __init__(self, seating: Seating) -> None:
        self._seating = seating
        self._admitted: deque[str] = deque(maxlen=_REMEMBERED)
        self._removed: deque[str] = deque(maxlen=_REMEMBERED)

    def admit(self, player: Player) -> None:
        if player.key not in self._admitted:
            self._admitted.append(player.key)

    def shut_out(self, player: Player) -> None:
        with suppress(ValueError):
            self._admitted.remove(player.key)
        self._removed += _marks(player)

    def was_removed(self, player: Player) -> bool:
        if not self._removed or player.is_host or player.key in self._admitted:
            return False
        return any(mark in self._removed for mark in _marks(player))

    def entry(self, player: Player, phase: str, round: Round | None) -> Entry:
        """How this player gets in, or `Refusal`. `round` is the one being played, if any."""
        seating, door = self._seating, self._seating.settings.door
        in_match = phase in ("playing", "paused")
        known = player.is_host or player.key in self._admitted
        if self.was_removed(player) or (in_match and door == "closed" and not known):
            if player.version == 1:
                message = "The owner must let you in: join as a watcher, and ask."
                raise Refusal("table_full", message, "door")
            return "knock", None
        free = [number for number, seat in enumerate(seating.seats) if seat.player is None]
        for number in free if in_match else ():
            seat = seating.seats[number]
            if seat.name == player.name and (door == "open" or seat.key == player.key):
                return "now", number  # leaving and coming back changes nothing
        # A seat with cards comes first, and a bot's before a leaver's.
        free.sort(key=lambda n: (not (round and round.hands[n]), not is_bot(seating.seats[n].name)))
        coming = sum(other.wish == "play" and other is not player for other in seating.everyone)
        if free and round and round.hands[free[0]] and door == "open":
            return "now", free[0]
        if player.version > 1 and coming < seating.settings.most_seats:
            return "wait", None
        if player.version == 1 and free and (coming < len(seating.seats) or not in_match):
            return "reserve", free[0] if round else min(free)
        may_grow = phase == "waiting" and seating.settings.seats is None
        if player.version == 1 and may_grow and coming < seating.settings.most_seats:
            return "reserve", len(seating.seats)
        raise Refusal("table_full", "Every seat is taken: watch, or name another table.")
