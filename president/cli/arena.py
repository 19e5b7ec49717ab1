"""`president arena`: an offline tournament between bots."""

import io
import json
import re
import secrets
import signal
import sys
from contextlib import closing

import click
import msgspec

from president.arena.console import Console
from president.arena.plan import ArenaError, Plan, Replay
from president.arena.report import render, replay_ending, summarize
from president.arena.schedule import Schedule, usable_cores
from president.arena.statistics import Tally
from president.botkit.loading import BotLoadError, parse_spec
from president.bots import LEVELS
from president.cli.bot_flags import INTERRUPTED, time_flags
from president.cli.options import RuleOptions, parameters
from president.client.ui.words import Words

_USUAL = Plan(bots=())

_HELP = f"""Play bots against each other, and say which is stronger.

A BOT is {", ".join(LEVELS)}, or FILE.py[:NAME]. The last one named fills the empty seats.
Each deal is played once for each seat, with the bots rotated.

Example: president arena mybot.py lowest
"""


@click.command(
    "arena", help=_HELP, params=parameters(RuleOptions), context_settings={"show_default": True}
)
@click.argument("bots", nargs=-1, required=True, metavar="BOT BOT...")
@click.option("--seats", type=int, help="Seats at the table.  [default: 4, or one for each bot]")
@click.option(
    "--deals",
    type=click.IntRange(min=1),
    default=_USUAL.deals,
    help="Deals, not rounds: at 4 seats, 1000 deals are 4000 rounds.",
)
@click.option(
    "--rounds",
    type=click.IntRange(min=1),
    default=_USUAL.rounds,
    help="Play each deal as a match of this many rounds, with exchanges.",
)
@click.option("--seed", type=int, help="Repeat a tournament.  [default: a new one, reported]")
@click.option("--json", "as_json", is_flag=True, help="Print the results as JSON.")
@click.option(
    "--workers", type=click.IntRange(1, 512), help="Processes to play in.  [default: one a core]"
)
@time_flags(_USUAL.move_time)
@click.option("--replay", metavar="DEAL[:GAME]", help="Show one deal of --seed, move by move.")
@click.option(
    "--strikes",
    metavar="N:N...",
    help="With --replay: each bot's earlier timeouts and crashes, as a fault report gives them.",
)
def command(
    bots: tuple[str, ...],
    seats: int | None,
    deals: int,
    rounds: int,
    seed: int | None,
    preset: str | None,
    rule: tuple[str, ...],
    as_json: bool,
    workers: int | None,
    move_time: float,
    start_time: float,
    replay: str | None,
    strikes: str | None,
) -> None:
    seats = max(_USUAL.seats, len(bots)) if seats is None else seats
    rules = RuleOptions(preset, rule).rules(lambda _: seats, _USUAL.rules, Words("en"))
    if len(bots) > seats:
        raise click.UsageError(
            f"{len(bots)} bots do not fit {seats} seats: name fewer, or raise --seats."
        )
    if replay is not None and seed is None:
        raise click.UsageError("--replay needs the tournament's seed: add --seed N.")
    if replay is not None and as_json:
        raise click.UsageError("A replay has no JSON form: leave out --json or --replay.")
    if strikes is not None and replay is None:
        raise click.UsageError("--strikes only applies to a replay: add --replay DEAL.")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a bot's messages may hold anything
    try:
        plan = Plan(
            bots=tuple(map(parse_spec, bots)),
            rules=rules,
            seats=seats,
            deals=deals,
            rounds=rounds,
            seed=secrets.randbelow(1_000_000) if seed is None else seed,
            move_time=move_time,
            start_time=start_time,
            replay=None if replay is None else _parse_replay(replay, strikes, seats, len(bots)),
        )
        finished = _run(plan, workers or usable_cores(), as_json)
    except (ArenaError, BotLoadError) as error:
        raise click.ClickException(str(error)) from None
    if not finished:
        sys.exit(INTERRUPTED)


def _parse_replay(text: str, strikes: str | None, seats: int, bots: int) -> Replay:
    found = re.fullmatch(r"([1-9]\d{0,15})(?::([1-9]\d?))?", text)
    if not found or int(found[2] or 1) > seats:
        raise click.UsageError(
            f"--replay cannot be {text!r}: give a deal from 1 up, such as 17, "
            f"or one of its {seats} games, such as 17:2."
        )
    if strikes is not None and not re.fullmatch(":".join([r"\d"] * bots), strikes):
        raise click.UsageError(
            f"--strikes needs one digit for each bot, as in {':'.join('0' * bots)}."
        )
    counts = tuple(map(int, strikes.split(":"))) if strikes else ()
    return Replay(int(found[1]), int(found[2]) if found[2] else None, counts)


def _run(plan: Plan, workers: int, as_json: bool) -> bool:
    """Play and print. False if Ctrl-C cut it short."""
    console = Console(replaying=plan.replay is not None)
    schedule, tally = Schedule(plan, workers, console), Tally(plan)
    previous = signal.signal(signal.SIGINT, lambda *_: schedule.stop())
    try:
        with closing(console), closing(schedule.results()) as results:
            for scores in results if plan.replay else console.with_progress(results, plan.deals):
                tally.add(scores)
    finally:
        signal.signal(signal.SIGINT, previous)
    if plan.replay:
        if tally.deals:
            click.echo(replay_ending(plan, scores))
        return bool(tally.deals)
    summary = summarize(tally)
    click.echo(json.dumps(msgspec.to_builtins(summary), indent=2) if as_json else render(summary))
    return not summary.interrupted
