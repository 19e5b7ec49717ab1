"""Who is at a table: seats, the players that hold them, watchers, and how to reach them."""

from dataclasses import dataclass, field

from president.events import Tagged
from president.protocol.wire import encode
from president.rules import RulesError
from president.server.interfaces import Link
from president.server.settings import USUAL_TURN_TIME, TableSettings

LATE_TURNS_BEFORE_IDLE = 2

BOT_NAMES = tuple(
    f"Bot {name}"
    for name in (
        *("Anna", "Léon", "Zoé", "Hugo", "Mila", "Noé"),
        *("Jade", "Paul", "Rose", "Élie", "Lou", "Max"),
    )
)


@dataclass(eq=False)
class Player:
    """A client that has said `hello`, for as long as it is connected or holds a seat."""

    key: str  # a hash of the token; the token itself is never kept
    name: str
    is_bot: bool = False
    link: Link | None = None
    seat: int | None = None
    is_host: bool = False  # the server stops when they go

    def tell(self, message: Tagged) -> None:
        if self.link:
            self.link.send(encode(message))


@dataclass
class Seat:
    """With no player, a seat is empty before the match and a bot's during it."""

    player: Player | None = None
    away_since: float = 0.0
    covered: bool = False  # the player's grace has run out
    late_turns: int = 0

    @property
    def present(self) -> bool:
        return self.player is not None and self.player.link is not None

    @property
    def away(self) -> bool:
        return self.player is not None and self.player.link is None

    @property
    def idle(self) -> bool:
        return self.late_turns >= LATE_TURNS_BEFORE_IDLE

    @property
    def bot_plays(self) -> bool:
        return self.player is None or self.covered or self.late_turns >= LATE_TURNS_BEFORE_IDLE

    @property
    def person_plays(self) -> bool:
        return self.player is not None and not self.player.is_bot and not self.bot_plays

    @property
    def claim_to_own(self) -> int:
        if self.player is None or self.covered:
            return 0
        return 1 if self.player.is_bot else 2


@dataclass
class Seating:
    """The seats and the watchers of one table, with its name and settings."""

    name: str
    settings: TableSettings
    seats: list[Seat]
    watchers: list[Player] = field(default_factory=list)
    owner: int | None = None

    @property
    def players(self) -> list[Player]:
        return [seat.player for seat in self.seats if seat.player]

    @property
    def everyone(self) -> list[Player]:
        return self.players + self.watchers

    @property
    def names(self) -> list[str]:
        return [s.player.name if s.player else BOT_NAMES[n] for n, s in enumerate(self.seats)]

    @property
    def deserted(self) -> bool:
        """Watchers don't count: they never affect a match."""
        return not any(seat.present for seat in self.seats)

    @property
    def can_start_itself(self) -> bool:
        start_at = self.settings.start_at
        return start_at is not None and sum(seat.present for seat in self.seats) >= start_at

    def add_seat(self) -> bool:
        """Pull up a chair, unless the number of seats was chosen or the rules allow no more."""
        if self.settings.seats is not None:
            return False
        try:
            self.settings.rules.for_seats(len(self.seats) + 1)
        except RulesError:
            return False
        self.seats.append(Seat())
        return True

    def choose_owner(self) -> None:
        """An owner lasts through their grace, and a person comes before a program."""
        claims = {n: seat.claim_to_own for n, seat in enumerate(self.seats) if seat.present}
        heir = max(claims, key=claims.__getitem__, default=None)
        held = next((s for n, s in enumerate(self.seats) if n == self.owner and s.player), None)
        if held is None or (heir is not None and claims[heir] > held.claim_to_own):
            self.owner = heir

    def turn_time(self, player: Player) -> float | None:
        if self.settings.turn_time is not None:
            return self.settings.turn_time or None
        if player.is_bot:
            return USUAL_TURN_TIME
        for seat in self.seats:
            if seat.player and seat.player is not player and not seat.player.is_bot:
                return USUAL_TURN_TIME
        return None

    def tell_all(self, message: Tagged) -> None:
        self.send_all(encode(message))

    def send_all(self, frames: bytes) -> None:
        for seat in self.seats:
            if (player := seat.player) and player.link:
                player.link.send(frames)
        for player in self.watchers:
            if player.link:
                player.link.send(frames)
