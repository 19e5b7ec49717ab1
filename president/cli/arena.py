"""`president arena`: a few bots against each other at one table, offline."""

import sys

import click
from msgspec import structs

from president.arena.deal_log import DealLog
from president.arena.report import render, summarize
from president.botkit.loading import labels_of, parse_spec
from president.bots import LEVELS
from president.cli.arena_flags import (
    USUAL,
    ContestOptions,
    as_json,
    deals_flag,
    plain_errors,
    seats_flag,
)
from president.cli.bot_flags import INTERRUPTED
from president.cli.options import argument, flag, make_command, options_class
from president.rules import MAX_SEATS, MIN_SEATS

_HELP = f"""Play bots against each other, and say which is stronger.

A BOT is {", ".join(LEVELS)}, FILE.py[:NAME], a FOLDER, or "cmd:COMMAND" for a program in any
language. The last one named fills the empty seats. Each deal is played once for each seat, with the
bots rotated.

\b
Examples: president arena mybot.py lowest --worst 3
          president arena new.py normal --baseline old.py --stop-early
"""


@options_class
class ArenaOptions(ContestOptions):
    """The bots and the flags of `president arena`."""

    bots: tuple[str, ...] = argument(nargs=-1, required=True, metavar="BOT BOT...")
    seats: int | None = seats_flag(f"{USUAL.seats}, or one for each bot")
    deals: int = deals_flag(
        USUAL.deals, "Deals, not rounds: at 4 seats, 1000 deals are 4000 rounds."
    )
    baseline: str | None = flag(
        "BOT",
        help="Play each game again with this bot in the first one's place, and compare the two.",
    )
    stop_early: bool = flag(is_flag=True, help="Stop as soon as the difference is known.")


def arena(flags: ArenaOptions) -> None:
    bots = flags.bots
    baseline = flags.baseline
    if len(bots) > (room := MAX_SEATS if flags.seats is None else max(flags.seats, MIN_SEATS)):
        fewer = "name fewer, raise --seats" if len(bots) <= MAX_SEATS else "name fewer"
        raise click.UsageError(
            f"{len(bots)} bots do not fit {room} seats: {fewer}, or use `president tournament`."
        )
    settings = flags.settings(
        "arena" if baseline is None else "baseline", max(USUAL.seats, len(bots))
    )
    if baseline is not None and len(bots) < 2:
        raise click.UsageError(
            "--baseline needs opponents: name them after your bot, as in "
            "`president arena new.py normal --baseline old.py`."
        )
    if flags.stop_early and baseline is None and len(bots) != 2:
        raise click.UsageError("--stop-early compares two bots: name two, or add --baseline BOT.")
    with plain_errors():
        texts = bots if baseline is None else (*bots, baseline)
        specs, labels = tuple(map(parse_spec, texts)), labels_of(texts)
        plan = structs.replace(settings, bots=specs, labels=labels, stop_early=flags.stop_early)
        if flags.replay is not None:
            flags.show_replay(plan)
            return
        log, runner = DealLog(plan, flags.details()), flags.runner()
        with runner.catching_interruptions():
            tally = runner.play(log, lambda tally: tally.is_settled)
            with runner.keeping_failure():
                log.save_worst()
            summary = summarize(tally, log)
            runner.report(as_json(summary) if flags.json else render(summary))
            flags.tell_of_details(log, runner.console)
        if runner.failure:
            raise runner.failure
    if summary.interrupted:
        sys.exit(INTERRUPTED)


command = make_command("arena", ArenaOptions, arena, _HELP)
