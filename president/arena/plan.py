"""What the arena is asked to play, and what goes between it and its workers.

A deal is played once for each seat, with the bots moved one seat on. Each of those is a game: a
match of `rounds` rounds. Deals and games count from 1. A bot is its index in `Plan.bots`.
"""

from collections import Counter
from dataclasses import dataclass, field
from random import Random

from president.botkit.faults import STRIKE_KINDS, Fault
from president.botkit.loading import BotSpec
from president.roles import Role
from president.rules import Rules


class ArenaError(Exception):
    """The tournament cannot go on. The message gives the cause and the remedy."""


@dataclass(frozen=True)
class Replay:
    """One deal, or one game of it, to tell move by move. `strikes` are by bot, at its start."""

    deal: int
    game: int | None = None
    strikes: tuple[int, ...] = ()


@dataclass(frozen=True)
class Plan:
    """Times are in seconds, and infinite for no limit."""

    bots: tuple[BotSpec, ...]
    rules: Rules = field(default_factory=Rules)
    seats: int = 4
    deals: int = 1000
    rounds: int = 1
    seed: int = 0
    move_time: float = 1.0
    start_time: float = 30.0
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

    def allowance(self, bot: int, starting: bool) -> float:
        if starting:
            return self.start_time
        # A built-in bot keeps to its own budget; a tight limit must not weaken the yardstick.
        return self.move_time if self.bots[bot].path else max(self.move_time, self.start_time)

    def rng(self, *purpose: object) -> Random:
        """A stream that depends only on the seed and on what it is for."""
        return Random(repr((self.seed, *purpose)))


@dataclass(frozen=True)
class Job:
    """A deal to play, given each bot's strikes so far.

    `forced` holds the calls, as (bot, its call's number in the deal), that cost an earlier
    attempt its process. They are not made again: their fault is taken as read.
    """

    deal: int
    strikes: tuple[int, ...]
    forced: dict[tuple[int, int], Fault]


@dataclass(frozen=True)
class Incident:
    """A fault, and how to see it again."""

    fault: Fault
    replay: Replay


@dataclass
class Score:
    """One bot's totals, over a deal or over many."""

    points: int = 0
    roles: Counter[Role] = field(default_factory=Counter)
    moves: int = 0  # those that it was asked for
    unasked: int = 0  # those that it was not, being retired for instance
    played_for: int = 0  # of both kinds, those that it did not choose
    seconds: float = 0.0
    slowest: float = 0.0
    faults: Counter[str] = field(default_factory=Counter)
    incidents: dict[tuple[str, str], Incident] = field(default_factory=dict)  # a cause's first

    @property
    def strikes(self) -> int:
        return sum(self.faults[kind] for kind in STRIKE_KINDS)


@dataclass(frozen=True)
class Ready:
    """A worker has loaded every bot."""

    warnings: list[str]


@dataclass(frozen=True)
class Outcome:
    """A job's result, by bot. It has no scores if the job was out of date, and dropped."""

    scores: list[Score]
