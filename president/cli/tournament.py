"""`president tournament`: a leaderboard for any number of bots, offline."""

import re
import sys
from collections.abc import Sequence
from pathlib import Path

import click
from msgspec import structs

from president.arena.csv_file import CsvFile
from president.arena.leaderboard import rank, render
from president.arena.plan import Plan
from president.arena.statistics import Tally
from president.arena.tournament import Tournament
from president.botkit.loading import parse_spec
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

NOBODY_RANKED = 1

_DEALS = 200
_A_RESULTS_FILE = r"(?i)(?!cmd:).*\.(json|csv)"
_NO_SANDBOX = "This is no sandbox: every entrant runs with your rights, and can reach your files."

_HELP = f"""Rank any number of bots. Each plays every hand of the same deals, in its own folder.

A BOT is {", ".join(LEVELS)}, FILE.py[:NAME], or "cmd:COMMAND" for a program in any language. One
that will not load, or keeps failing, is listed unranked and changes nothing for the others.

{_NO_SANDBOX}

\b
Example: president tournament */bot.py "cmd:node zoe/bot.js" normal
"""


@options_class
class TournamentOptions(ContestOptions):
    """The bots and the flags of `president tournament`."""

    bots: tuple[str, ...] = argument(nargs=-1, required=True, metavar="BOT...")
    seats: int | None = seats_flag(USUAL.seats)
    deals: int = deals_flag(_DEALS, "Deals. Every entrant plays every hand of each.")
    csv: Path | None = flag(
        "FILE.csv",
        type=click.Path(path_type=Path),
        help="Also write the leaderboard for a spreadsheet.",
    )


def tournament(flags: TournamentOptions) -> None:
    bots = flags.bots
    settings, csv = flags.settings("tournament", USUAL.seats), flags.csv
    if csv and csv.suffix.lower() != ".csv":  # `--csv *.py` must not overwrite an entrant
        raise click.UsageError("--csv needs a file name that ends in .csv, such as results.csv.")
    if stray := next((name for name in bots if re.fullmatch(_A_RESULTS_FILE, name)), None):
        raise click.UsageError(
            f"{stray} is not a bot. To keep the results, add --csv FILE.csv, or --json > FILE.json."
        )
    if csv and flags.replay is not None:
        raise click.UsageError("A replay has no CSV form: leave out --csv or --replay.")
    with plain_errors():
        if flags.replay is not None:
            specs = tuple(parse_spec(name, own_folder=True) for name in bots)
            flags.show_replay(structs.replace(settings, bots=specs))
            return
        _play(bots, flags, settings)


def _play(names: Sequence[str], flags: TournamentOptions, settings: Plan) -> None:
    csv = CsvFile(flags.csv) if flags.csv else None
    runner = flags.runner(tournament=True)
    tournament = Tournament(settings, flags.details(), runner)

    def after_deal(tally: Tally) -> None:
        if csv:
            csv.update(tally, tournament.left_out)

    with runner.catching_interruptions():
        runner.console.say(_NO_SANDBOX)
        tally, log = tournament.play(names, after_deal)
        with runner.keeping_failure():
            log.save_worst()
        board = rank(tally, log, tournament.left_out)
        if csv:  # first, as printing can wait for ever on a reader
            with runner.keeping_failure():
                csv.write(board)
        runner.report(as_json(board) if flags.json else render(board))
        flags.tell_of_details(log, runner.console)
    if runner.failure:
        raise runner.failure
    if board.interrupted:
        sys.exit(INTERRUPTED)
    if not tally.deals:
        sys.exit(NOBODY_RANKED)


command = make_command("tournament", TournamentOptions, tournament, _HELP)
