"""Who is at a table now: its stored `Company`, and beside it the clients' live links."""

from dataclasses import dataclass

from president.events import Tagged
from president.protocol.checkpoint import USUAL_TURN_TIME, Company, Member
from president.protocol.wire import encode
from president.server.interfaces import Link

LATE_TURNS_BEFORE_IDLE = 2
# Whoever takes their seat back after that, and until they make a move, gets a shorter turn.
_SHORT_TURN_SHARE = 0.25
_SHORTEST_TURN = 5.0


@dataclass(eq=False, slots=True)
class Player:
    """A client, for as long as it is connected or has a place. Only its `member` is stored."""

    member: Member
    link: Link | None = None
    is_host: bool = False  # the server stops when they go
    is_outdated: bool = False  # see `older_clients`
    types_moves: bool = False  # so a carré takes them longer
    away_since: float = 0.0
    grace_is_over: bool = False  # they are away, and a bot stands in
    seat: int | None = None  # as `Attendance.index` last found it

    @property
    def name(self) -> str:
        return self.member.name

    @property
    def is_stood_in_for(self) -> bool:
        return self.grace_is_over or self.member.is_idle

    @property
    def claim_to_own(self) -> int:
        if self.grace_is_over:
            return 0
        return 1 if self.member.is_program else 2

    def tell(self, message: Tagged) -> None:
        if self.link:
            self.link.send(encode(message))


class Attendance:
    """A company with its `players`, by key: those who have a place, and any watchers."""

    def __init__(self, company: Company) -> None:
        self.company = company
        self.players = {member.key: Player(member) for member in company.members}
        # Each move needs these, so `index` works them out in advance.
        self.by_seat: list[Player | None] = []
        self.links: list[Link] = []
        self.has_audience = False  # a person is connected, to play or to watch
        self._is_shared = False  # a person who plays keeps someone else waiting
        self.index()

    def index(self) -> None:
        """Bring those up to date, and each player's `seat`."""
        for player in self.players.values():
            player.seat = None
        places = self.company.places
        self.by_seat = [self.players[p.member.key] if p.member else None for p in places]
        for seat, holder in enumerate(self.by_seat):
            if holder:
                holder.seat = seat
        self.links = [player.link for player in self.players.values() if player.link]
        self.has_audience = any(p.link and not p.member.is_program for p in self.players.values())
        people = [p for p in self.by_seat if p and not p.member.is_program]
        self._is_shared = len(people) > 1 or "play" in [m.intent for m in self.company.bench]

    @property
    def members(self) -> list[Player]:
        """Those who have a place, the seated first."""
        return [self.players[member.key] for member in self.company.members]

    @property
    def seated(self) -> list[Player]:
        return [self.players[member.key] for member in self.company.seated]

    @property
    def unseated(self) -> list[Player]:
        """Those who only see the game, whether or not they wait for a seat."""
        seated = {member.key for member in self.company.seated}
        return [player for key, player in self.players.items() if key not in seated]

    @property
    def keys_here(self) -> set[str]:
        return {key for key, player in self.players.items() if player.link}

    @property
    def is_empty(self) -> bool:
        return not any(player.link for player in self.players.values())

    @property
    def host(self) -> Player | None:
        return next((player for player in self.players.values() if player.is_host), None)

    def named(self, name: str | None) -> Player | None:
        return next((player for player in self.players.values() if player.name == name), None)

    def send_all(self, frames: bytes) -> None:
        for link in self.links:
            link.send(frames)

    # Ownership

    @property
    def _best_claimant(self) -> Player | None:
        here = (player for player in self.members if player.link)
        return max(here, key=lambda player: player.claim_to_own, default=None)

    @property
    def rightful_founder(self) -> Player | None:
        """The title passes on when its holder leaves, and from a program to a person."""
        founder, best = self.named(self.company.founder), self._best_claimant
        if founder is None or not founder.member.has_place:
            return best
        if founder.member.is_program and best and not best.member.is_program:
            return best
        return founder

    @property
    def owner(self) -> Player | None:
        """The founder, or a deputy while a bot stands in for them."""
        founder, best = self.rightful_founder, self._best_claimant
        if founder and best and best.claim_to_own > founder.claim_to_own:
            return best
        return founder

    # Turns

    def bot_plays(self, seat: int) -> bool:
        player = self.by_seat[seat]
        return player is None or player.grace_is_over or player.member.is_idle

    def person_plays(self, seat: int) -> bool:
        player = self.by_seat[seat]
        return player is not None and not (player.member.is_program or player.is_stood_in_for)

    @property
    def is_only_watched(self) -> bool:
        """Whether people look on at a table where none of them has a seat."""
        return self.has_audience and all(member.is_program for member in self.company.seated)

    def turn_time(self, member: Member) -> float | None:
        seconds = self.company.settings.turn_time
        if seconds is None and (member.is_program or self._is_shared):
            seconds = USUAL_TURN_TIME
        if seconds and member.late_turns >= LATE_TURNS_BEFORE_IDLE:
            return min(seconds, max(_SHORTEST_TURN, seconds * _SHORT_TURN_SHARE))
        return seconds or None
