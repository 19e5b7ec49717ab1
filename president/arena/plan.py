"""What the arena is asked to play, and what goes between it and its workers.

A deal is played several times, so that each bot holds each hand. Each of those is a game: a match
of `rounds` rounds. Deals and games count from 1. A bot is its index in `Plan.bots`.

In the `arena` mode all the bots share a table. `baseline` plays each of those games again with the
last bot in the place of the first. In a `tournament`, any number take turns at the table.
"""

import math
from collections import Counter
from random import Random
from typing import Literal

from msgspec import Struct, field

from president.botkit.faults import START_TIME, Fault
from president.botkit.loading import BotSpec
from president.command_line import shell_command
from president.match import RoundRecord
from president.roles import Role
from president.rules import Rules, preset_name, rule_flags

Mode = Literal["arena", "baseline", "tournament"]


class ArenaError(Exception):
    """The run cannot go on. The message gives the cause and the remedy."""


class WorkersDie(ArenaError):
    """Again and again, while no bot is being called."""


class Replay(Struct, frozen=True):
    """One deal, or one game of it, to tell move by move. `strikes` are by bot, at its start."""

    deal: int
    game: int | None = None
    strikes: tuple[int, ...] = ()


class Plan(Struct, frozen=True):
    """All that settles a run. Times are in seconds, and infinite for no limit."""

    bots: tuple[BotSpec, ...]
    rules: Rules = field(default_factory=Rules)
    seats: int = 4
    deals: int = 1000
    rounds: int = 1
    seed: int = 0
    move_time: float = 1.0
    start_time: float = START_TIME
    replay: Replay | None = None
    mode: Mode = "arena"
    stop_early: bool = False  # once the first bot and the last are known to differ
    keeps: Literal["totals", "games", "moves"] = "totals"

    @property
    def lineup(self) -> list[int]:
        """Those who take turns at the seats. Too few are repeated: in the arena, only the last."""
        bots = len(self.bots) - (self.mode == "baseline")
        if self.mode == "tournament":
            return list(range(bots)) * math.ceil(self.seats / max(bots, 1))
        return [min(seat, bots - 1) for seat in range(self.seats)]

    @property
    def games(self) -> int:
        """In a deal."""
        return len(self.lineup) * (2 if self.mode == "baseline" else 1)

    def copies(self, bot: int) -> int:
        """The most seats that it takes at a table."""
        return self.lineup.count(bot) or 1

    def times_dealt(self, bot: int) -> int:
        """How often it holds each hand of a deal."""
        is_opponent = self.mode == "baseline" and 0 < bot < len(self.bots) - 1
        return self.copies(bot) * (2 if is_opponent else 1)

    @property
    def command_name(self) -> str:
        return "tournament" if self.mode == "tournament" else "arena"

    @property
    def names(self) -> list[str]:
        texts = [bot.text for bot in self.bots]
        return [
            f"{text} #{texts[: index + 1].count(text)}" if texts.count(text) > 1 else text
            for index, text in enumerate(texts)
        ]

    def allowance(self, bot: int) -> float:
        # A built-in bot keeps to its own budget; a tight limit must not weaken the yardstick.
        return self.move_time if self.bots[bot].file else max(self.move_time, self.start_time)

    def rng(self, *purpose: object) -> Random:
        """A stream that depends only on the seed and on what it is for."""
        return Random(repr((self.seed, *purpose)))

    def replay_command(self, replay: Replay) -> str:
        """The command line that shows this game, from the same folder."""
        usual = Plan(self.bots)
        # A file called -x.py must not be taken for a flag.
        texts = [f"./{bot.text}" if bot.text[0] == "-" else bot.text for bot in self.bots]
        words = [self.command_name, *texts]
        if self.mode == "baseline":
            words.insert(-1, "--baseline")
        preset = None if self.rules.decks else preset_name(self.rules)
        if preset is None:
            words += [word for flag in rule_flags(self.rules) for word in ("--rule", flag)]
        elif preset != "classic":
            words += ["--preset", preset]
        for flag, value, default in (
            ("--seats", self.seats, usual.seats),
            ("--rounds", self.rounds, usual.rounds),
            ("--move-time", self.move_time, usual.move_time),
            ("--start-time", self.start_time, usual.start_time),
        ):
            if value != default:
                words += [flag, str(value if value < math.inf else 0)]
        words += ["--seed", str(self.seed), "--replay", f"{replay.deal}:{replay.game}"]
        if any(replay.strikes):
            words += ["--strikes", ":".join(map(str, replay.strikes))]
        return shell_command(words)


class Job(Struct, frozen=True):
    """A deal to play, given each bot's strikes so far.

    `forced` holds the calls, as (bot, its call's number in the deal), that cost an earlier
    attempt its process. They are not made again: their fault is taken as read.
    """

    deal: int
    strikes: tuple[int, ...]
    forced: dict[tuple[int, int], Fault]


class FaultReport(Struct):
    """The first fault of one cause, and the command that shows it again."""

    kind: str
    message: str
    traceback: str
    deal: int
    game: int
    command: str


class Score(Struct):
    """One bot's totals, over a deal or over many."""

    points: int = 0
    roles: Counter[Role] = field(default_factory=Counter)
    moves: int = 0  # those that it was asked for
    unasked: int = 0  # those that it was not, being retired for instance
    played_for: int = 0  # of both kinds, those that it did not choose
    seconds: float = 0.0
    slowest: float = 0.0
    faults: Counter[str] = field(default_factory=Counter)
    strikes: int = 0
    reports: dict[tuple[str, str], FaultReport] = field(default_factory=dict)  # by cause


class Game(Struct):
    """How one game went. `seated` and `scores` are by seat, and `strikes` as its replay needs."""

    deal: int
    number: int
    seated: list[int]
    scores: tuple[int, ...]
    strikes: tuple[int, ...]
    records: list[RoundRecord]  # if the plan keeps moves


class DealResult(Struct):
    """`scores` are by bot. There are `games` only if the plan keeps more than totals."""

    scores: list[Score]
    games: list[Game]
