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

from president.botkit.faults import START_TIME, STRIKES_TO_RETIRE
from president.botkit.loading import BotSpec
from president.match import RoundRecord
from president.roles import Role
from president.rules import Rules, preset_name, rule_flags
from president.system.command_line import shell_command

Mode = Literal["arena", "baseline", "tournament"]
Kept = Literal["totals", "games", "moves"]

ARENA_DEALS, TOURNAMENT_DEALS = 1000, 200


class ArenaError(Exception):
    """The run cannot go on. The message gives the cause and the remedy."""


class Replay(Struct, frozen=True):
    """One deal, or one game of it, to tell move by move. `strikes` are by bot, at its start."""

    deal: int
    game: int | None = None
    strikes: tuple[int, ...] = ()
    terminal: str = ""  # on which a bot may be debugged


class Plan(Struct, frozen=True):
    """All that settles a run. Times are in seconds, and infinite for no limit."""

    bots: tuple[BotSpec, ...]
    rules: Rules = field(default_factory=Rules)
    seats: int = 4
    deals: int = ARENA_DEALS
    rounds: int = 1
    seed: int = 0
    move_time: float = 1.0
    start_time: float = START_TIME
    replay: Replay | None = None
    mode: Mode = "arena"
    stop_early: bool = False  # once the first bot and the last are known to differ
    keeps: Kept = "totals"
    labels: tuple[str, ...] = ()  # what results call the bots, if not what was typed
    in_order: bool = False  # one worker plays every deal, as a bot learns from each

    @property
    def lineup(self) -> list[int]:
        """The bots that take turns at the seats. If too few, all repeat, or the arena's last."""
        bots = len(self.bots) - 1 if self.mode == "baseline" else len(self.bots)
        if self.mode == "tournament":
            return list(range(bots)) * math.ceil(self.seats / max(bots, 1))
        return [min(seat, bots - 1) for seat in range(self.seats)]

    @property
    def games(self) -> int:
        """How many games a deal has."""
        return len(self.lineup) * (2 if self.mode == "baseline" else 1)

    def copies(self, bot: int) -> int:
        """The most seats that the bot takes at a table."""
        return self.lineup.count(bot) or 1

    def times_dealt(self, bot: int) -> int:
        """How often the bot holds each hand of a deal."""
        is_opponent = self.mode == "baseline" and 0 < bot < len(self.bots) - 1
        return self.copies(bot) * (2 if is_opponent else 1)

    @property
    def command_name(self) -> str:
        return "tournament" if self.mode == "tournament" else "arena"

    @property
    def strikes_to_retire(self) -> int:
        return self._strikes_to_retire(self.deals)

    def _strikes_to_retire(self, deals: int) -> int:
        """A longer run than the usual one allows more, in proportion."""
        return max(STRIKES_TO_RETIRE, STRIKES_TO_RETIRE * deals * self.rounds // self._usual_deals)

    @property
    def _usual_deals(self) -> int:
        return TOURNAMENT_DEALS if self.mode == "tournament" else ARENA_DEALS

    def label(self, bot: int) -> str:
        return self.labels[bot] if self.labels else self.bots[bot].text

    @property
    def names(self) -> list[str]:
        """The labels, numbered where a bot was named twice."""
        texts = list(map(self.label, range(len(self.bots))))
        return [
            f"{text} #{texts[: index + 1].count(text)}" if texts.count(text) > 1 else text
            for index, text in enumerate(texts)
        ]

    @property
    def processes(self) -> int:
        """How many processes the users' bots have, in each worker."""
        return sum(self.copies(bot) for bot, spec in enumerate(self.bots) if spec.file)

    @property
    def bytes_copied(self) -> int:
        """The size of the users' bots' private folders, in each worker."""
        sizes = ((bot, spec.original.size) for bot, spec in enumerate(self.bots) if spec.original)
        return sum(self.copies(bot) * size for bot, size in sizes)

    @property
    def loading_seed(self) -> int:
        """The seed of the draws that a bot's file makes while it loads."""
        return self.rng("loading").getrandbits(64)

    def seeds(self, deal: int, game: int) -> list[int]:
        """A game's seeds, by seat. A baseline's game has those of the one that it repeats."""
        rng = self.rng("bots", deal, (game - 1) % len(self.lineup) + 1)
        # The first draw is left out: with it, a seed that someone noted would give other games.
        return [rng.getrandbits(64) for _ in range(1 + self.seats)][1:]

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
        if self.strikes_to_retire != self._strikes_to_retire(self._usual_deals):
            words += ["--deals", str(self.deals)]
        words += ["--seed", str(self.seed), "--replay", f"{replay.deal}:{replay.game}"]
        if any(replay.strikes):
            words += ["--strikes", ":".join(map(str, replay.strikes))]
        return shell_command(words)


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
    forfeited: int = 0  # the rounds of a tournament in which it was played for
    seconds: float = 0.0
    slowest: float = 0.0
    faults: Counter[str] = field(default_factory=Counter)
    strikes: int = 0
    earlier_strikes: int = 0  # those of the deals before
    reports: dict[tuple[str, str], FaultReport] = field(default_factory=dict)  # by cause

    @property
    def strikes_in_all(self) -> int:
        return self.earlier_strikes + self.strikes

    def add_time(self, seconds: float) -> None:
        self.seconds += seconds
        if seconds > self.slowest:
            self.slowest = seconds


class GameResult(Struct):
    """How one game went. `seated` and `scores` are by seat, and `strikes` as its replay needs."""

    deal: int
    number: int
    seated: list[int]
    scores: list[int]  # less the rounds that were forfeited
    table_scores: tuple[int, ...]
    strikes: tuple[int, ...]
    records: list[RoundRecord]  # if the plan keeps moves


class DealResult(Struct):
    """How one deal went: `scores` by bot, and `games` if the plan keeps more than totals."""

    scores: list[Score]
    games: list[GameResult]


class Job(Struct, frozen=True):
    """Deals for a worker, given each bot's strikes so far. It ends at a deal that adds one."""

    deals: list[int]
    strikes: tuple[int, ...]
    tables: int  # the most games to play at once


class StillPlaying(Struct):
    """A worker's deal is long, and it has played that many of its rounds."""

    deal: int
    rounds: int


class DealDone(Struct):
    """A worker's result for one deal of its job."""

    deal: int
    result: DealResult


class Idle(Struct):
    """A worker has finished its job, or has loaded its bots with these warnings."""

    warnings: tuple[str, ...] = ()
