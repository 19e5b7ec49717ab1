"""What `arena` and `tournament` share: their flags, the plan that those make, and a replay."""

import glob
import io
import json
import os
import re
import secrets
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click
import msgspec
from msgspec import Struct, structs

from president.arena.console import Console
from president.arena.deal_log import DealLog, Details, cannot_save
from president.arena.plan import ArenaError, Mode, Plan, Replay
from president.arena.runner import Runner
from president.arena.schedule import usable_cores
from president.botkit.faults import printable
from president.botkit.loading import BotLoadError
from president.cli.bot_flags import INTERRUPTED, time_flags
from president.cli.options import RuleOptions
from president.client.ui.words import Words
from president.command_line import shell_command

USUAL = Plan(bots=())


def arena_flags(usual_seats: str, deals: int, deals_help: str) -> Callable[[Any], Any]:
    flags = [
        click.option("--seats", type=int, help=f"Seats at a table.  [default: {usual_seats}]"),
        click.option("--deals", type=click.IntRange(min=1), default=deals, help=deals_help),
        click.option(
            "--rounds",
            type=click.IntRange(min=1),
            default=USUAL.rounds,
            help="Play each deal as a match of this many rounds, with exchanges.",
        ),
        click.option("--seed", type=int, help="Repeat a run.  [default: a new one, reported]"),
        click.option("--json", "as_json", is_flag=True, help="Print the results as JSON."),
        click.option("--per-deal", is_flag=True, help="With --json: add every game's points."),
        click.option(
            "--worst",
            type=click.IntRange(1, 1000),
            metavar="N",
            help="List the N costliest deals of each bot of your own.",
        ),
        click.option(
            "--save",
            metavar="DIR",
            type=click.Path(path_type=Path),
            help="Keep the games for `president replay`: with --worst or --replay, only those.",
        ),
        click.option(
            "--workers",
            type=click.IntRange(1, 512),
            help="Processes to play in.  [default: one a core]",
        ),
        time_flags(USUAL.move_time),
        click.option(
            "--replay", metavar="DEAL[:GAME]", help="Show one deal of --seed, move by move."
        ),
        click.option(
            "--strikes",
            metavar="N:N...",
            help="With --replay: each bot's earlier strikes, as a fault report gives them.",
        ),
    ]

    def add_all(command: Any) -> Any:
        for flag in reversed(flags):
            command = flag(command)
        return command

    return add_all


class ArenaFlags(Struct):
    """As typed."""

    seats: int | None
    deals: int
    rounds: int
    seed: int | None
    preset: str | None
    rule: tuple[str, ...]
    as_json: bool
    per_deal: bool
    worst: int | None
    save: Path | None
    workers: int | None
    move_time: float
    start_time: float
    replay: str | None
    strikes: str | None

    def settings(self, mode: Mode, usual_seats: int) -> Plan:
        """A plan that lacks its bots, and what depends on them."""
        seats = usual_seats if self.seats is None else self.seats
        rules = RuleOptions(self.preset, self.rule).rules(lambda _: seats, USUAL.rules, Words("en"))
        replays = self.replay is not None
        for wrong, remedy in (
            (replays and self.seed is None, "--replay needs the run's seed: add --seed N."),
            (replays and self.as_json, "A replay has no JSON form: leave out --json or --replay."),
            (replays and self.worst, "A replay is of one deal: leave out --worst or --replay."),
            (self.per_deal and not self.as_json, "--per-deal is part of the JSON: add --json."),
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
            seed=secrets.randbelow(1_000_000) if self.seed is None else self.seed,
            move_time=self.move_time,
            start_time=self.start_time,
            mode=mode,
            keeps="moves" if self.save else "games" if self.worst or self.per_deal else "totals",
        )

    def details(self) -> Details:
        try:
            if self.save:
                self.save.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise cannot_save(self.save or Path(), error) from None
        return Details(self.worst or 0, self.per_deal, self.save)

    def runner(self, tournament: bool = False) -> Runner:
        console = Console(self.replay is not None, tournament)
        return Runner(self.workers or usable_cores(), console)

    def tell_of_details(self, log: DealLog) -> None:
        if self.worst and not log.has_costly_deals:
            click.echo("--worst has no deal to list: none was lost against the others.", err=True)
        if log.saved and not self.worst:
            example = shell_command(["replay", str(log.saved[0])])
            click.echo(f"{len(log.saved):,} games are saved. To see one: {example}", err=True)

    def show_replay(self, plan: Plan) -> None:
        plan, runner = structs.replace(plan, replay=self._replay_of(plan)), self.runner()
        with runner.until_ctrl_c():
            ending = runner.replay(DealLog(plan, self.details()))
        if ending is None:
            sys.exit(INTERRUPTED)
        click.echo(printable(ending))

    def _replay_of(self, plan: Plan) -> Replay:
        text, strikes, bots = self.replay or "", self.strikes, len(plan.bots)
        found = re.fullmatch(r"([1-9]\d{0,15})(?::([1-9]\d{0,5}))?", text)
        if not found or int(found[2] or 1) > plan.games:
            raise click.UsageError(
                f"--replay cannot be {text!r}: give a deal from 1 up, such as 17, "
                f"or one of its {plan.games} games, such as 17:2."
            )
        if strikes is not None and not re.fullmatch(":".join([r"\d"] * bots), strikes):
            raise click.UsageError(
                f"--strikes needs one digit for each bot, as in {':'.join('0' * bots)}."
            )
        counts = tuple(map(int, strikes.split(":"))) if strikes else ()
        return Replay(int(found[1]), int(found[2]) if found[2] else None, counts)


def with_patterns_expanded(typed: Iterable[str]) -> list[str]:
    """The shells of Windows leave `*.py` to us."""

    def matches(text: str) -> list[str]:
        is_pattern = text.lower().endswith(".py") and not text.lower().startswith("cmd:")
        if is_pattern and not os.path.exists(text):  # noqa: PTH110 - it never raises
            return sorted(glob.glob(text)) or [text]  # noqa: PTH207 - it may be absolute
        return [text]

    return [name for text in typed for name in matches(text)]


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
