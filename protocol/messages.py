"""Every message, declared once. A round's events come from the engine."""

from typing import Annotated, Literal

from msgspec import UNSET, Meta, Struct, UnsetType, field

from president.events import Cards, Event, Seat, Tagged
from president.events import MatchOver as MatchOver
from president.match import RoundRecord
from president.protocol.checkpoint import Company, Door, Pace, Points, Rounds, Wait
from president.protocol.round_marks import History
from president.roles import Role
from president.rules import MAX_SEATS, Rules
from president.scores.identity import MatchEnd, MatchIdentity
from president.scores.record import Takeover
from president.scores.sheet import Count, LastPlace, Lineup, Names, Sheet

Phase = Literal["waiting", "playing", "paused", "over"]
Seconds = Annotated[float, Meta(ge=0, le=1e9)]
PortNumber = Annotated[int, Meta(ge=1, le=65535)]

# Either side sends these.


class Ping(Tagged, frozen=True, tag="ping"):
    """Asks for a `pong`."""


class Pong(Tagged, frozen=True, tag="pong"):
    """Answers a `ping`."""


class Moved(Tagged, frozen=True, tag="moved"):
    """The table goes on at the computer of `name`. An empty `address` is the server's own."""

    name: str
    address: str
    port: PortNumber
    fingerprint: str = ""
    answers_ssh: bool = True
    new_hosts: tuple[str, ...] = ()  # those through whom it went there from here, if it did


# A client sends these.


class Hello(Tagged, frozen=True, tag="hello", omit_defaults=True):
    """The first frame. `bot` marks a program, which does not count as a person at the table."""

    versions: tuple[int, ...]
    name: str
    token: str | None = None
    password: str | None = None
    bot: bool = False
    can_host: bool = False
    follows: bool = False
    sees_pauses: bool = False
    checks_rules: bool = False
    types_moves: bool = False


class Probe(Tagged, frozen=True, tag="probe", omit_defaults=True):
    """Asks for `tables`. It needs no `hello`. With the rest, it asks where an evening goes on."""

    evening: str | None = None
    name: str = ""
    nonce: str = ""
    ended: Count = 0  # the latest of its matches that the asker has seen end


class Join(Tagged, frozen=True, tag="join", omit_defaults=True):
    """Sit or watch. A watcher sends it again to take a free seat."""

    table: str | None = None
    watch: bool | None = None


class Play(Tagged, frozen=True, tag="play"):
    """Answers the `turn` or `offer` with that id. An empty `cards` is a pass."""

    id: int
    cards: tuple[str, ...]


class Start(Tagged, frozen=True, tag="start"):
    """Owner: start the match, or a rematch."""


class Stop(Tagged, frozen=True, tag="stop", omit_defaults=True):
    """Owner: end the match, now or after the round in play. Only finished rounds score."""

    after_round: bool = False


class Configure(Tagged, frozen=True, tag="configure", omit_defaults=True):
    """Owner: change the fields given. 0 `rounds`, `target` or `turn_time` means no limit."""

    seats: int | None = None
    rounds: Rounds | None = None
    bots: str | None = None
    rules: Rules | None = None
    hints: bool | None = None
    pace: Pace | None = None
    turn_time: Wait | None = None
    door: Door | None = None
    target: Points | None = None
    last_place: LastPlace | None = None


class Admit(Tagged, frozen=True, tag="admit"):
    """Owner: let this watcher in, whatever the door, perhaps as someone who is away."""

    name: str
    in_place_of: str | None = None


class Pause(Tagged, frozen=True, tag="pause"):
    """Stop the clocks, the bots and the deals."""


class Resume(Tagged, frozen=True, tag="resume"):
    """End a pause, or stop waiting for those who are missing from a resumed match."""


class SitOut(Tagged, frozen=True, tag="sit_out"):
    """Be dealt no cards from the next round on, until another `join`."""


class HandOver(Tagged, frozen=True, tag="hand_over", omit_defaults=True):
    """Host: ask this player to host, `now` or after this round. With no name, take that back."""

    name: str | None = None
    now: bool = False


class WillHost(Tagged, frozen=True, tag="will_host"):
    """Answers the host's request."""

    agrees: bool


class Remove(Tagged, frozen=True, tag="remove"):
    """Owner: send this player or watcher away."""

    name: str


class GiveSeat(Tagged, frozen=True, tag="give_seat"):
    """Owner: give the seat of a player who is away to the watcher of that name."""

    seat: Seat
    name: str


class Ready(Tagged, frozen=True, tag="ready"):
    """Between rounds: deal as soon as every person is ready."""


class GetRecord(Tagged, frozen=True, tag="get_record"):
    """Players only: asks for the `record` of a finished round.

    `match` is the number of an earlier match of the evening. Its last round can be asked for as 0.
    """

    round: int
    match: int | None = None


class Sync(Tagged, frozen=True, tag="sync"):
    """Asks for `state`."""


class Say(Tagged, frozen=True, tag="chat"):
    """A line for the table."""

    text: str


class Leave(Tagged, frozen=True, tag="leave"):
    """Give the seat up for good, or stop watching."""


# The server sends these.


class Welcome(Tagged, frozen=True, tag="welcome"):
    """Answers `hello`. `server` identifies the host across restarts and addresses."""

    version: int
    name: str
    token: str
    table: str | None
    server: str = ""


class PlayerInfo(Struct, frozen=True):
    """A seat. `status` is `present`, `away`, `covered`, `idle`, `left`, `bot` or `empty`."""

    name: str
    cards: int
    role: Role | None
    score: int
    status: str = "present"


class Acting(Tagged, frozen=True, tag="acting"):
    """Tells everyone whose turn it is."""

    seat: Seat
    kind: str
    seconds: Seconds | None


class Waiting(Struct, frozen=True):
    """Who has no seat, and why: `next_deal`, `door`, `full` or `sitting_out`."""

    name: str
    why: str


class Paused(Struct, frozen=True):
    """Why a table is paused.

    `why` is `asked` (`by` someone), `idle`, `gathering`, `following`, `moving` or `deserted`.
    """

    why: str
    by: str = ""


class HandingOver(Struct, frozen=True):
    """A planned handover. `stage` is `asked`, `agreed`, or `due` once `heir` is to open."""

    host: str
    heir: str
    now: bool
    stage: str = "asked"


class OtherTable(Struct, frozen=True):
    """Another table of the same evening, and the finished rounds and ends that each has alone."""

    where: Moved
    people: Count
    only_here: Count
    only_there: Count
    ended_here: bool = False
    ended_there: bool = False


class Reveal(Tagged, frozen=True, tag="reveal"):
    """Once a round is over: the `cards` that `seat` was left with, and by seat the role before.

    `was` has None for whoever missed the round before, or had a stand-in for either round.
    """

    seat: Seat
    cards: Cards
    was: tuple[Role | None, ...]


class Evening(Struct, frozen=True):
    """The people, totals and pauses of a `state`. `rankings` are the latest rounds', by name."""

    you: str = ""
    match: MatchIdentity | None = None
    sheet: Sheet = Sheet()
    rankings: tuple[Names, ...] = ()
    waiting: tuple[Waiting, ...] = ()
    paused: Paused | None = None
    owner: str | None = None
    next_rules: Rules = Rules()
    turn_time: Seconds | None = None
    door: str = "next-deal"
    fixed: bool = False
    can_host: tuple[str, ...] = ()
    handing_over: HandingOver | None = None
    other_table: OtherTable | None = None
    target: Points | None = None
    last_place: str = "pigeon"
    stood_in: tuple[Names, ...] = ()  # for each of `rankings`, those whom a stand-in played for
    reveal: Reveal | None = None


class State(Tagged, frozen=True, tag="state"):
    """All that this client may know. `sheet` has the ranking of each recent round."""

    table: str
    seat: Seat | None
    phase: Phase
    round: int
    rules: Rules
    hand: Cards
    top: Cards
    players: Annotated[tuple[PlayerInfo, ...], Meta(max_length=MAX_SEATS)]
    history: tuple[Event, ...]
    acting: Acting | None = None
    owner: Seat | None = None
    rounds: int | None = None
    bots: str = ""
    hints: bool = True
    pace: Seconds = 0.0
    seeded: bool = False
    saving: bool = True
    watchers: tuple[str, ...] = ()
    sheet: tuple[tuple[Seat, ...], ...] = ()
    evening: Evening | UnsetType = UNSET  # a table always gives it; the arena does not


class Turn(Tagged, frozen=True, tag="turn"):
    """This seat must act. For a `give`, `hand` already holds the cards `received`."""

    id: int
    kind: Literal["play", "give"]
    hand: Cards
    top: Cards
    counts: tuple[int, ...]
    legal: Annotated[tuple[Cards, ...], Meta(min_length=1)]
    seconds: Seconds | None
    received: Cards = ()


class Offer(Tagged, frozen=True, tag="offer"):
    """This seat may close a carré out of turn. Safe to ignore."""

    id: int
    legal: Annotated[tuple[Cards, ...], Meta(min_length=1)]


class Chat(Tagged, frozen=True, tag="chat"):
    """A line from someone at the table."""

    name: str
    text: str


class Watchers(Tagged, frozen=True, tag="watchers"):
    """Who is watching now."""

    names: tuple[str, ...]


class Notice(Tagged, frozen=True, tag="notice"):
    """News for one client.

    `code` is `late`, `idle`, `left`, `not_saving`, `saving`, `failed` or `closing`.
    """

    code: str


class Record(Tagged, frozen=True, tag="record"):
    """The deal and the moves of a finished round, of the `rounds` finished so far."""

    round: int
    rounds: int
    record: RoundRecord
    lineup: Lineup
    takeovers: tuple[Takeover, ...] = ()
    match: MatchIdentity | None = None  # with `end`, only for a round of an earlier match
    end: MatchEnd | None = None


class Checkpoint(Tagged, frozen=True, tag="checkpoint"):
    """What `holder` needs to find a new host, or to be one. Its keys are good there alone."""

    company: Company = field(name="checkpoint")
    holder: str
    host: str | None
    stage: Literal["in_round", "between_rounds", "over"]
    rankings: tuple[Names, ...]
    password_hash: str
    salt: str
    here: tuple[str, ...] = ()
    answers_ssh: bool = True


class Whereabouts(Struct, frozen=True):
    """The table at which an evening goes on, with `round` finished rounds and `people` there."""

    table: str
    match: MatchIdentity
    round: int
    people: Count
    history: History
    host: str = ""
    answers_ssh: bool = True
    proof: str = ""
    table_proof: str = ""


class TableInfo(Struct, frozen=True):
    """A table in a listing. `players` is empty when the server has a password."""

    name: str
    phase: Phase
    players: tuple[str, ...]
    people: int
    seats: int
    rules: Rules
    full: bool | None = None


class Tables(Tagged, frozen=True, tag="tables"):
    """Answers `probe`."""

    server: str
    versions: tuple[int, ...]
    locked: bool
    tables: tuple[TableInfo, ...]
    whereabouts: Whereabouts | UnsetType = UNSET
    moved: Moved | UnsetType = UNSET


class Error(Tagged, frozen=True, tag="error", omit_defaults=True):
    """A refusal. `message` is English for developers; `reason` refines some codes."""

    code: str
    message: str
    reason: str | None = None
    versions: tuple[int, ...] | None = None
    name: str | None = None


# After these the server closes the connection, and a client does not try again by itself.
FATAL_ERRORS = frozenset(
    {
        "unsupported_version",
        "bad_frame",
        "bad_password",
        "encryption_required",
        "unknown_token",
        "replaced",
        "removed",
    }
)

OwnerCommand = Start | Stop | Configure | Remove | GiveSeat | Admit
ClientMessage = (
    Hello
    | Probe
    | Join
    | Play
    | Start
    | Stop
    | Configure
    | Admit
    | Pause
    | Resume
    | SitOut
    | HandOver
    | WillHost
    | Moved
    | Remove
    | GiveSeat
    | Ready
    | GetRecord
    | Sync
    | Say
    | Leave
    | Ping
    | Pong
)
ServerMessage = (
    Welcome
    | State
    | Turn
    | Offer
    | Acting
    | Event
    | MatchOver
    | Chat
    | Watchers
    | Notice
    | Record
    | Reveal
    | Checkpoint
    | Moved
    | Tables
    | Error
    | Ping
    | Pong
)
