"""What `arena` and `tournament` share: their flags, the plan that those make, and a replay."""

import io
import json
import re
import secrets
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click
import msgspec
from msgspec import Struct, structs

from president.arena.console import Console
from president.arena.deal_log import DealLog, Details
from president.arena.plan import ArenaError, Kept, Mode, Plan, Replay
from president.arena.runner import Runner
from president.arena.saved_games import cannot_save
from president.botkit.faults import BotLoadError, printable
from president.botkit.hosted_bot import debugging_terminal
from president.cli.bot_flags import INTERRUPTED, move_time_flag, start_time_flag
from president.cli.options import RuleOptions, flag, options_class
from president.client.ui.words import Words
from president.system.command_line import shell_command
from president.system.spreading import usable_cores

USUAL = Plan(bots=())

_NO_SEAT_BY_RANK = (
    "Bots are compared by giving each the same hands in the same seats, and seat-by-rank would "
    "move them: leave that rule out."
)


def seats_flag(usual: object) -> Any:
    return flag(type=int, help=f"Seats at a table.  [default: {usual}]")


def deals_flag(usual: int, help: str) -> Any:
    return flag(type=click.IntRange(min=1), default=usual, help=help)


def _new_seed(mode: Mode) -> int:
    """A short seed is quick to type, but an entrant could find it by trying each on its hand."""
    return secrets.randbelow(10**15 if mode == "tournament" else 10**6)


@options_class
class ContestOptions(RuleOptions):
    """The flags of both commands. Each gives `seats` and `deals` its own default."""

    seats: int | None = flag()
    deals: int = flag()
    rounds: int = flag(
        type=click.IntRange(min=1),
        default=USUAL.rounds,
        help="Play each deal as a match of this many rounds, with exchanges.",
    )
    seed: int | None = flag(type=int, help="Repeat a run.  [default: a new one, reported]")
    json: bool = flag(is_flag=True, help="Print the results as JSON.")
    per_deal: bool = flag(is_flag=True, help="With --json: add every game's points.")
    worst: int | None = flag(
        "N",
        type=click.IntRange(1, 1000),
        help="List the N costliest deals of each bot of your own.",
    )
    save: Path | None = flag(
        "DIR",
        type=click.Path(path_type=Path),
        help="Keep the games for `president replay`: with --worst or --replay, only those.",
    )
    workers: int | None = flag(
        type=click.IntRange(1, 512), help="The most games to play at once.  [default: one a core]"
    )
    move_time: float = move_time_flag(USUAL.move_time)
    start_time: float = start_time_flag()
    replay: str | None = flag("DEAL[:GAME]", help="Show one deal of --seed, move by move.")
    strikes: str | None = flag(
        "N:N...", help="With --replay: each bot's earlier strikes, as a fault report gives them."
    )

    def settings(self, mode: Mode, usual_seats: int) -> Plan:
        """A plan that lacks its bots, and what depends on them."""
        seats = usual_seats if self.seats is None else self.seats
        rules = self.rules(lambda _: seats, USUAL.rules, Words("en"))
        replays = self.replay is not None
        for wrong, remedy in (
            (rules.seat_by_rank, _NO_SEAT_BY_RANK),
            (replays and self.seed is None, "--replay needs the run's seed: add --seed N."),
            (replays and self.json, "A replay has no JSON form: leave out --json or --replay."),
            (replays and self.worst, "A replay is of one deal: leave out --worst or --replay."),
            (self.per_deal and not self.json, "--per-deal is part of the JSON: add --json."),
            (
                self.strikes is not None and not replays,
                "--strikes only applies to a replay: add --replay DEAL.",
            ),
        ):
            if wrong:
                raise click.UsageError(remedy)
        return Plan(
            bots=(),
            rules=rules,
            seats=seats,
            deals=self.deals,
            rounds=self.rounds,
            seed=_new_seed(mode) if self.seed is None else self.seed,
            move_time=self.move_time,
            start_time=self.start_time,
            mode=mode,
            keeps=self._what_to_keep(),
        )

    def _what_to_keep(self) -> Kept:
        if self.save:
            return "moves"
        return "games" if self.worst or self.per_deal else "totals"

    def details(self) -> Details:
        if self.save:
            try:
                self.save.mkdir(parents=True, exist_ok=True)
            except OSError as error:
                raise cannot_save(self.save, error) from None
        return Details(self.worst or 0, self.per_deal, self.save)

    def runner(self, tournament: bool = False) -> Runner:
        console = Console(self.replay is not None, tournament)
        return Runner(self.workers or usable_cores(), console)

    def tell_of_details(self, log: DealLog, console: Console) -> None:
        if self.worst and not log.has_costly_deals:
            console.say("--worst has no deal to list: none was lost against the others.")
        if log.saved:
            example = shell_command(["replay", str(log.saved[0])])
            console.say(f"{len(log.saved):,} games are saved. To see one: {example}")

    def show_replay(self, plan: Plan) -> None:
        plan, runner = structs.replace(plan, replay=self._replay_of(plan)), self.runner()
        with runner.catching_interruptions():
            ending = runner.replay(DealLog(plan, self.details()))
            if ending is None:
                sys.exit(INTERRUPTED)
            runner.console.report(printable(ending))

    def _replay_of(self, plan: Plan) -> Replay:
        text, strikes, bots = self.replay or "", self.strikes, len(plan.bots)
        found = re.fullmatch(r"([1-9]\d{0,15})(?::([1-9]\d{0,5}))?", text)
        if not found or int(found[2] or 1) > plan.games:
            raise click.UsageError(
                f"--replay cannot be {text!r}: give a deal from 1 up, such as 17, "
                f"or one of its {plan.games} games, such as 17:2."
            )
        if strikes is not None and not re.fullmatch(":".join([r"\d{1,15}"] * bots), strikes):
            raise click.UsageError(
                f"--strikes needs one number for each bot, as in {':'.join('0' * bots)}."
            )
        counts = tuple(map(int, strikes.split(":"))) if strikes else ()
        return Replay(
            int(found[1]), int(found[2]) if found[2] else None, counts, debugging_terminal()
        )


@contextmanager
def plain_errors() -> Iterator[None]:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a bot's messages may hold anything
    try:
        yield
    except (ArenaError, BotLoadError) as error:
        raise click.ClickException(printable(str(error))) from None


def as_json(results: Struct) -> str:
    return json.dumps(msgspec.to_builtins(results), indent=2)
