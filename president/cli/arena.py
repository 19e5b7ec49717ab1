"""`president arena`: a few bots against each other at one table, offline."""

import sys
from typing import Any

import click
from msgspec import structs

from president.arena.deal_log import DealLog
from president.arena.report import render, summarize
from president.botkit.loading import parse_spec
from president.bots import LEVELS
from president.cli.arena_flags import (
    USUAL,
    ArenaFlags,
    arena_flags,
    as_json,
    plain_errors,
    with_patterns_expanded,
)
from president.cli.bot_flags import INTERRUPTED
from president.cli.options import RuleOptions, parameters
from president.rules import MAX_SEATS, MIN_SEATS

_HELP = f"""Play bots against each other, and say which is stronger.

A BOT is {", ".join(LEVELS)}, FILE.py[:NAME], or "cmd:COMMAND" for a program in any language. The
last one named fills the empty seats. Each deal is played once for each seat, with the bots rotated.

\b
Examples: president arena mybot.py lowest --worst 3
          president arena new.py normal --baseline old.py --stop-early
"""


@click.command(
    "arena", help=_HELP, params=parameters(RuleOptions), context_settings={"show_default": True}
)
@click.argument("bots", nargs=-1, required=True, metavar="BOT BOT...")
@click.option(
    "--baseline",
    metavar="BOT",
    help="Play each game again with this bot in the first one's place, and compare the two.",
)
@click.option("--stop-early", is_flag=True, help="Stop as soon as the difference is known.")
@arena_flags(
    "4, or one for each bot",
    USUAL.deals,
    "Deals, not rounds: at 4 seats, 1000 deals are 4000 rounds.",
)
def command(bots: tuple[str, ...], baseline: str | None, stop_early: bool, **given: Any) -> None:
    flags, names = ArenaFlags(**given), with_patterns_expanded(bots)
    if len(names) > (room := MAX_SEATS if flags.seats is None else max(flags.seats, MIN_SEATS)):
        raise click.UsageError(
            f"{len(names)} bots do not fit {room} seats: name fewer, "
            f"{'raise --seats, ' * (len(names) <= MAX_SEATS)}or use `president tournament`."
        )
    settings = flags.settings(
        "arena" if baseline is None else "baseline", max(USUAL.seats, len(names))
    )
    if baseline is not None and len(names) < 2:
        raise click.UsageError(
            "--baseline needs opponents: name them after your bot, as in "
            "`president arena new.py normal --baseline old.py`."
        )
    if stop_early and baseline is None and len(names) != 2:
        raise click.UsageError("--stop-early compares two bots: name two, or add --baseline BOT.")
    with plain_errors():
        specs = tuple(map(parse_spec, names if baseline is None else [*names, baseline]))
        plan = structs.replace(settings, bots=specs, stop_early=stop_early)
        if flags.replay is not None:
            flags.show_replay(plan)
            return
        log, runner = DealLog(plan, flags.details()), flags.runner()
        with runner.until_ctrl_c():
            tally = runner.play(log, lambda tally: tally.is_settled)
        summary = summarize(tally, log)
    click.echo(as_json(summary) if flags.as_json else render(summary))
    flags.tell_of_details(log)
    if summary.interrupted:
        sys.exit(INTERRUPTED)
