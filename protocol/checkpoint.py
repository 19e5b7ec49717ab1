"""A table's `Company`: all that it knows between two rounds, as one value with no card in it.

The table works on this value itself. The journal stores it, and a change of host carries it.
"""

from copy import copy
from typing import Annotated, Literal

from msgspec import Meta, Struct, field, structs

from president.bots import LEVELS
from president.events import Seat
from president.protocol.limits import MAX_ROUNDS, MAX_TARGET, MAX_WATCHERS, SHEET_ROUNDS
from president.protocol.round_marks import History, RoundMark
from president.rules import MAX_SEATS, MAX_SEATS_ONE_DECK, MIN_SEATS_TWO_DECKS, Rules
from president.scores.identity import MAX_HOSTS, MatchIdentity
from president.scores.sheet import Count, LastPlace, Names, Sheet

USUAL_SEATS = 4
USUAL_TURN_TIME = 60.0
LONGEST_PACE = 60
LONGEST_WAIT = 86400

Door = Literal["open", "next-deal", "closed"]
Stage = Literal["waiting", "in_round", "between_rounds", "over"]
Intent = Literal["play", "sit_out", "be_admitted", "watch"]
Pace = Annotated[float, Meta(ge=0, le=LONGEST_PACE)]
Wait = Annotated[float, Meta(ge=0, le=LONGEST_WAIT)]
Rounds = Annotated[int, Meta(ge=0, le=MAX_ROUNDS)]
Points = Annotated[int, Meta(ge=0, le=MAX_TARGET)]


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
    door: Door = "next-deal"
    fixed: bool = False  # the owner changes nothing
    target: Points | None = None  # the match ends with the round in which someone reaches it
    last_place: LastPlace = "pigeon"  # what it is called, for those with no word of their own

    @property
    def opening_seats(self) -> int:
        usual = MIN_SEATS_TWO_DECKS if self.rules.decks == 2 else USUAL_SEATS
        return self.seats or max(usual, self.start_at or 0)

    @property
    def most_seats(self) -> int:
        if self.seats and self.capped:
            return self.seats
        return MAX_SEATS_ONE_DECK if self.rules.decks == 1 else MAX_SEATS


class Member(Struct):
    """A client as a table knows it. `key` is the hash of its token, which is never kept."""

    name: str
    key: str
    is_program: bool = False
    intent: Intent = "watch"
    can_host: bool = False
    follows: bool = False  # it finds a new host by itself
    sees_pauses: bool = False
    address: str = ""  # as the server last saw it; empty on the server's own computer
    ssh_key: str | None = None  # an SSH guest's fingerprint, or "" if they have no key
    late_turns: Count = 0  # in a row
    is_idle: bool = False  # a bot plays for it until it acts

    @property
    def has_place(self) -> bool:
        """Whether it is in the company, which keeps its place through a drop."""
        return self.intent in ("play", "sit_out")


class Place(Struct):
    """A seat, and the name that it scores for: its member's, a bot's, or a leaver's."""

    name: str = ""
    member: Member | None = None
    leaver_key: str = ""  # who left it in this round, and may take its cards back


class Removal(Struct, frozen=True):
    """What someone whom the owner sent away is known by."""

    name: str
    key: str
    address: str


class Ranking(Struct, frozen=True, omit_defaults=True):
    """How a round ended, Président first. A stand-in played it for those in `stood_in`."""

    seats: Annotated[tuple[Seat, ...], Meta(max_length=MAX_SEATS)]
    names: Names
    mark: RoundMark
    stood_in: Names = ()


class Company(Struct):
    """The people at a table, its settings and its scores.

    `match`, `sheet` and `rankings` are still the last match's while the next one is set up.
    """

    table: str
    settings: TableSettings
    stage: Stage = "waiting"
    match: MatchIdentity | None = None
    last_round: Rounds | None = None  # the owner has called it, for this match only
    sheet: Sheet = Sheet()
    rankings: Annotated[tuple[Ranking, ...], Meta(max_length=SHEET_ROUNDS)] = ()
    has_older_rounds: bool = False  # than the first of `rankings`
    places: Annotated[list[Place], Meta(max_length=MAX_SEATS)] = field(default_factory=list)
    bench: Annotated[list[Member], Meta(max_length=MAX_WATCHERS + MAX_SEATS)] = field(
        default_factory=list
    )
    founder: str | None = None  # the owner, whenever they are there
    paused_by: str | None = None
    overruled: tuple[str, ...] = ()  # they may not pause again in this round
    leavers: tuple[str, ...] = ()  # the keys of those who left, and need no new admission
    removals: tuple[Removal, ...] = ()
    secret: str = ""  # by which the tables of one evening know each other
    earlier_hosts: Annotated[tuple[str, ...], Meta(max_length=MAX_HOSTS)] = ()  # their addresses

    @property
    def seated(self) -> list[Member]:
        return [place.member for place in self.places if place.member]

    @property
    def members(self) -> list[Member]:
        return self.seated + self.bench

    @property
    def started(self) -> float:
        """When the match began, in Unix time."""
        return self.match.started if self.match else 0.0

    @property
    def history(self) -> History | None:
        if self.match is None:
            return None
        marks = tuple(ranking.mark for ranking in self.rankings)
        return History(self.match, marks, self.has_older_rounds, self.stage in ("over", "waiting"))

    @property
    def rankings_of_match(self) -> list[Ranking]:
        number = self.match.number if self.match else 0
        return [ranking for ranking in self.rankings if ranking.mark.match == number]

    @property
    def rounds(self) -> int | None:
        """How many rounds the match has, or None for no limit."""
        return self.last_round or self.settings.rounds

    @property
    def is_played_out(self) -> bool:
        """Whether the match has had its last round, or someone has reached its target."""
        rounds, target = self.rounds, self.settings.target
        if rounds is not None and self.sheet.round >= rounds:
            return True
        return bool(target and self.has_reached(target))

    def has_reached(self, points: int) -> bool:
        return any(row.points >= points for row in self.sheet.rows)

    def copy(self) -> "Company":
        """A twin that shares nothing that can change."""
        places = [Place(p.name, copy(p.member), p.leaver_key) for p in self.places]
        return structs.replace(self, places=places, bench=list(map(copy, self.bench)))

    def add_ranking(self, ranking: Ranking) -> None:
        if len(self.rankings) == SHEET_ROUNDS:
            self.rankings, self.has_older_rounds = self.rankings[1:], True
        self.rankings += (ranking,)

    def check(self) -> None:
        """Raise ValueError unless a stored match can go on from this value."""
        names = [place.name for place in self.places if place.name]
        people = [member.name for member in self.members]
        keys = [member.key for member in self.members]
        rows = [row.name for row in self.sheet.rows]
        if any(len(set(each)) < len(each) for each in (names, people, keys, rows)):
            raise ValueError("a name comes twice")
        if len(set(self.sheet.ranking)) < len(self.sheet.ranking):
            raise ValueError("a name is ranked twice")
        if not all(member.has_place for member in self.members):
            raise ValueError("a watcher has a place")
        if self.match is None:
            raise ValueError("it has no match")
        if self.settings.bots not in LEVELS:
            raise ValueError("its bots are unknown")
        self.settings.rules.for_seats(self.settings.opening_seats)
        Rules().for_seats(len(self.places))
