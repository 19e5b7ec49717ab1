"""A table between two rounds, as one small value. It holds no card.

A round starts from it. The journal stores it, and a change of host carries it.
"""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from president.bots import LEVELS
from president.events import Seat
from president.protocol.limits import MAX_ROUNDS, MAX_WATCHERS
from president.rules import MAX_SEATS, MAX_SEATS_ONE_DECK, MIN_SEATS_TWO_DECKS, Rules
from president.sheet import Count, Names, Sheet

USUAL_SEATS = 4
USUAL_TURN_TIME = 60.0
MAX_HOSTS = 200
LONGEST_PACE = 60
LONGEST_WAIT = 86400

Door = Literal["open", "next-deal", "closed"]
# To be dealt cards, to sit rounds out, to be let in by the owner, or only to watch.
Wish = Literal["play", "rest", "knock", "watch"]
Pace = Annotated[float, Meta(ge=0, le=LONGEST_PACE)]
Wait = Annotated[float, Meta(ge=0, le=LONGEST_WAIT)]
Rounds = Annotated[int, Meta(ge=0, le=MAX_ROUNDS)]
Date = Annotated[float, Meta(ge=0, le=3e10)]  # Unix time, as far as every system can show it


class TableSettings(Struct, frozen=True):
    """How a table plays. The server's flags give the first values, and its owner changes some."""

    rules: Rules = Rules()
    seats: Count | None = None  # bots fill the table up to this, or with None to the usual four
    rounds: Rounds | None = None
    start_at: Count | None = None
    bots: str = LEVELS[-1]
    pace: Pace = 0.8
    grace: Wait = 15.0
    turn_time: Wait | None = None  # None: the usual time, but none for a person alone
    seed: int | None = None
    hints: bool = True
    capped: bool = True  # no chair is added beyond `seats`
    door: Door = "open"
    fixed: bool = False  # the owner changes nothing

    @property
    def opening_seats(self) -> int:
        usual = MIN_SEATS_TWO_DECKS if self.rules.decks == 2 else USUAL_SEATS
        return self.seats or max(usual, self.start_at or 0)

    @property
    def most_seats(self) -> int:
        if self.seats and self.capped:
            return self.seats
        return MAX_SEATS_ONE_DECK if self.rules.decks == 1 else MAX_SEATS


class Member(Struct, frozen=True):
    """A client whose place is held. `key` is the hash of its token."""

    name: str
    key: str
    is_program: bool = False
    version: int = 1
    wish: Wish = "play"
    can_host: bool = False
    address: str = ""  # as the server last saw it
    is_here: bool = False
    ssh_key: str | None = None  # an SSH guest's fingerprint, or "" if they have no key


class Place(Struct, frozen=True):
    """A seat, with the name that it scores for: its member's, a bot's, or a leaver's."""

    name: str
    member: Member | None = None
    dealt_in: bool = True


class HostChange(Struct, frozen=True):
    """`name` became the host after `round` rounds of match `number`."""

    name: str
    number: Count
    round: Count
    dealt_again: bool = False


class MatchIdentity(Struct, frozen=True):
    """`id` is the evening's, through restarts and `hosts`. `number` is 1, then 2 for a rematch."""

    id: str
    number: Count
    started: Date
    hosts: Annotated[tuple[HostChange, ...], Meta(max_length=MAX_HOSTS)] = ()


class Ranking(Struct, frozen=True, array_like=True):
    """How a round ended, Président first."""

    seats: tuple[Seat, ...]
    names: Names


class Checkpoint(Struct, frozen=True):
    """`bench` has the members who have no seat, and `owner` is a name."""

    table: str
    match: MatchIdentity
    settings: TableSettings
    sheet: Sheet
    seats: Annotated[tuple[Place, ...], Meta(max_length=MAX_SEATS)]
    bench: Annotated[tuple[Member, ...], Meta(max_length=MAX_WATCHERS)] = ()
    owner: str | None = None

    def check(self) -> None:
        """ValueError unless a round can start from it."""
        names = [place.name for place in self.seats]
        people = [member.name for member in self.members]
        rows = [row.name for row in self.sheet.rows]
        if any(len(set(each)) < len(each) for each in (names, people, rows, self.sheet.ranking)):
            raise ValueError("a name comes twice")
        if self.settings.bots not in LEVELS:
            raise ValueError("its bots are unknown")
        self.settings.rules.for_seats(self.settings.opening_seats)
        Rules().for_seats(len(names))

    @property
    def members(self) -> list[Member]:
        return [*(place.member for place in self.seats if place.member), *self.bench]
