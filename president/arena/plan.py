"""What the arena is asked to play, and what goes between it and its workers.

A deal is played once for each seat, with the bots moved one seat on. Each of those is a game: a
match of `rounds` rounds. Deals and games count from 1. A bot is its index in `Plan.bots`.
"""

import math
from collections import Counter
from random import Random

from msgspec import Struct, field

from president.botkit.faults import START_TIME, Fault
from president.botkit.loading import BotSpec
from president.command_line import shell_command
from president.roles import Role
from president.rules import Rules, preset_name, rule_flags


class ArenaError(Exception):
    """The tournament cannot go on. The message gives the cause and the remedy."""


class Replay(Struct, frozen=True):
    """One deal, or one game of it, to tell move by move. `strikes` are by bot, at its start."""

    deal: int
    game: int | None = None
    strikes: tuple[int, ...] = ()


class Plan(Struct, frozen=True):
    """All that settles a tournament. Times are in seconds, and infinite for no limit."""

    bots: tuple[BotSpec, ...]
    rules: Rules = field(default_factory=Rules)
    seats: int = 4
    deals: int = 1000
    rounds: int = 1
    seed: int = 0
    move_time: float = 1.0
    start_time: float = START_TIME
    replay: Replay | None = None

    @property
    def lineup(self) -> list[int]:
        """One bot for each seat: the last one named fills the table."""
        return [min(seat, len(self.bots) - 1) for seat in range(self.seats)]

    @property
    def names(self) -> list[str]:
        texts = [bot.text for bot in self.bots]
        return [
            f"{text} #{texts[: index + 1].count(text)}" if texts.count(text) > 1 else text
            for index, text in enumerate(texts)
        ]

    def allowance(self, bot: int) -> float:
        # A built-in bot keeps to its own budget; a tight limit must not weaken the yardstick.
        return self.move_time if self.bots[bot].path else max(self.move_time, self.start_time)

    def rng(self, *purpose: object) -> Random:
        """A stream that depends only on the seed and on what it is for."""
        return Random(repr((self.seed, *purpose)))

    def replay_command(self, replay: Replay) -> str:
        """The command line that shows this game, from the same folder."""
        usual = Plan(self.bots)
        words = ["arena", *(bot.text for bot in self.bots)]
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
