"""Who is at a table: the seats, the players that hold them, and those who have none."""

from collections.abc import Callable
from dataclasses import dataclass, field

from president.events import Tagged
from president.protocol.checkpoint import (
    USUAL_TURN_TIME,
    Checkpoint,
    Member,
    Place,
    TableSettings,
    Wish,
)
from president.protocol.wire import encode
from president.server.interfaces import Link
from president.sheet import BOT_NAMES, Sheet, is_bot

LATE_TURNS_BEFORE_IDLE = 2
# Whoever takes their seat back after that, and until they make a move, gets a shorter turn.
_SHORT_TURN_SHARE = 0.25
_SHORTEST_TURN = 5.0


@dataclass(eq=False, slots=True)
class Player:
    """A client that has said `hello`, for as long as it is connected or its place is held."""

    key: str  # a hash of the token; the token itself is never kept
    name: str
    is_program: bool = False
    version: int = 1
    wish: Wish = "watch"
    link: Link | None = None
    seat: int | None = None
    address: str = ""
    can_host: bool = False
    ssh_key: str | None = None
    is_host: bool = False  # the server stops when they go
    away_since: float = 0.0
    covered: bool = False  # they are away, and their grace has run out

    @classmethod
    def of(cls, member: Member, seat: int | None) -> "Player":
        player = cls(member.key, member.name, member.is_program, member.version, member.wish)
        player.seat, player.address, player.can_host = seat, member.address, member.can_host
        player.ssh_key = member.ssh_key
        return player

    @property
    def member(self) -> Member:
        who = self.name, self.key, self.is_program, self.version
        return Member(
            *who, self.wish, self.can_host, self.address, self.link is not None, self.ssh_key
        )

    @property
    def is_member(self) -> bool:
        """Whether their place is held through a drop."""
        return self.wish in ("play", "rest")

    @property
    def claim_to_own(self) -> int:
        return 0 if self.covered else 1 if self.is_program else 2

    def tell(self, message: Tagged) -> None:
        if self.link:
            self.link.send(encode(message))


@dataclass(slots=True)
class Seat:
    """It scores for `name`, and a bot plays it unless its player has the `key` to its cards.

    So a leaver's round stays theirs, and a newcomer can hold a seat before being dealt in.
    """

    name: str = ""
    player: Player | None = None
    key: str = ""
    late_turns: int = 0  # in a row
    idle: bool = False

    @property
    def dealt_in(self) -> bool:
        return self.player is not None and self.player.key == self.key

    @property
    def present(self) -> bool:
        return self.player is not None and self.player.link is not None

    @property
    def bot_plays(self) -> bool:
        player = self.player
        return player is None or player.covered or self.idle or player.key != self.key

    @property
    def person_plays(self) -> bool:
        return self.player is not None and not self.player.is_program and not self.bot_plays


@dataclass(slots=True)
class Seating:
    """The seats of one table, and its `watchers`: everyone else, whatever their wish."""

    name: str
    settings: TableSettings
    seats: list[Seat]
    watchers: list[Player] = field(default_factory=list)
    founder: Player | None = None  # the owner, whenever they are there
    owner: Player | None = None

    @property
    def players(self) -> list[Player]:
        return [seat.player for seat in self.seats if seat.player]

    @property
    def everyone(self) -> list[Player]:
        return self.players + self.watchers

    @property
    def members(self) -> list[Player]:
        return [player for player in self.everyone if player.is_member]

    @property
    def is_empty(self) -> bool:
        return not any(player.link for player in self.everyone)

    @property
    def old_clients(self) -> list[Player]:
        """While one is seated, the seats keep their numbers, and a match its size and rules."""
        return [player for player in self.players if player.version == 1]

    @property
    def places(self) -> tuple[Place, ...]:
        return tuple(
            Place(s.name, s.player.member if s.player else None, s.dealt_in) for s in self.seats
        )

    def restore(self, checkpoint: Checkpoint, is_still_here: Callable[[str], bool]) -> None:
        self.seats = [Seat(place.name) for place in checkpoint.seats]
        for number, place in enumerate(checkpoint.seats):
            if place.member and is_still_here(place.member.key):
                key = place.member.key if place.dealt_in else ""
                self.seats[number] = Seat(place.name, Player.of(place.member, number), key)
        self.watchers = [Player.of(m, None) for m in checkpoint.bench if is_still_here(m.key)]
        self.founder = self.owner = self.named(checkpoint.owner or "")

    def named(self, name: str) -> Player | None:
        return next((player for player in self.everyone if player.name == name), None)

    def hand_of(self, player: Player) -> int | None:
        """The seat whose cards this player may see."""
        return None if player.seat is None or not self.seats[player.seat].dealt_in else player.seat

    # Who plays the next round

    def room(self, in_match: bool) -> int:
        """How many clients the next round can seat."""
        return len(self.seats) if in_match and self.old_clients else self.settings.most_seats

    def next_players(self, in_match: bool) -> list[Player]:
        """Those who stay, then those who wait, as far as there is room."""
        staying = [player for player in self.players if player.wish == "play"]
        waiting = [player for player in self.watchers if player.wish == "play" and player.link]
        return staying + waiting[: max(0, self.room(in_match) - len(staying))]

    def rearrange(self, in_match: bool) -> None:
        """Seat the next round's players. Bots fill the table up to its set number of seats."""
        playing = self.next_players(in_match) or self.players
        for number, seat in enumerate(self.seats):
            if seat.player and seat.player not in playing:
                self.watchers.append(seat.player)
                seat.player.seat = None
                self.seats[number] = Seat()
            elif not seat.player and not is_bot(seat.name):
                self.seats[number] = Seat()
        free = sorted((s for s in self.seats if not s.player), key=lambda seat: bool(seat.name))
        for player in playing:
            if player.seat is None:
                self.watchers.remove(player)
                if not free:
                    self.seats.append(Seat())
                (free.pop(0) if free else self.seats[-1]).player = player
        if not (in_match and self.old_clients):
            self._resize(max(self.settings.opening_seats, len(playing)))
        for number, seat in enumerate(self.seats):
            if seat.player:
                seat.player.seat = number

    def _resize(self, size: int) -> None:
        self.seats += [Seat() for _ in range(len(self.seats), size)]
        pinned = max((player.seat or 0 for player in self.old_clients), default=-1)
        spare = [n for n in range(len(self.seats) - 1, pinned, -1) if not self.seats[n].player]
        going = sorted(spare, key=lambda n: bool(self.seats[n].name))[: len(self.seats) - size]
        self.seats = [seat for number, seat in enumerate(self.seats) if number not in going]

    def name_seats(self, sheet: Sheet) -> list[str]:
        """Give each seat to its player or to a bot, for the round to come."""
        for number, seat in enumerate(self.seats):
            if seat.player:
                seat.name, seat.key = seat.player.name, seat.player.key
            elif not is_bot(seat.name):
                seat.name = self.spare_bot(number, sheet)
        return [seat.name for seat in self.seats]

    def spare_bot(self, number: int, sheet: Sheet) -> str:
        """A bot that gave its seat up comes back before a new one."""
        seated = {seat.name for seat in self.seats}
        namesakes = {f"Bot {player.name}" for player in self.everyone}
        names = (*(row.name for row in sheet.rows if row.rounds), *BOT_NAMES[number:], *BOT_NAMES)
        free = [name for name in names if is_bot(name) and name not in seated]
        return next((name for name in free if name not in namesakes), free[0])

    # Ownership and time

    def choose_owner(self) -> None:
        """The founder, or while a bot covers for them a deputy. A person comes before a program."""
        members = self.members
        present = [
            player
            for player in (self.owner, *members)
            if player in members and player and player.link
        ]
        best = max(present, key=lambda player: player.claim_to_own, default=None)
        founder = self.founder if self.founder in members else None
        if founder is None or (founder.is_program and best and not best.is_program):
            founder = best
        self.founder = self.owner = founder
        if best and founder and best.claim_to_own > founder.claim_to_own:
            self.owner = best

    def turn_time(self, seat: Seat) -> float | None:
        seconds, player = self.settings.turn_time, seat.player
        if seconds is None and player:
            seconds = USUAL_TURN_TIME if player.is_program or self._has_company(player) else None
        if seconds and seat.late_turns >= LATE_TURNS_BEFORE_IDLE:
            return min(seconds, max(_SHORTEST_TURN, seconds * _SHORT_TURN_SHARE))
        return seconds or None

    def _has_company(self, player: Player) -> bool:
        """Whether another person plays, or waits to."""
        for seat in self.seats:
            if seat.player and seat.player is not player and not seat.player.is_program:
                return True
        return any(watcher.wish == "play" for watcher in self.watchers)

    def tell_all(self, message: Tagged) -> None:
        self.send_all(encode(message))

    def send_all(self, frames: bytes) -> None:
        for seat in self.seats:
            if (player := seat.player) and player.link:
                player.link.send(frames)
        for player in self.watchers:
            if player.link:
                player.link.send(frames)
