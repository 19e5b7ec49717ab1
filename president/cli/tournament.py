"""`president tournament`: a leaderboard for any number of bots, offline."""

import os
import re
import sys
from pathlib import Path

import click
from msgspec import structs

from president.arena.csv_file import CsvFile
from president.arena.entrants import find_entrants
from president.arena.final import play_final
from president.arena.leaderboard import rank, render
from president.arena.plan import TOURNAMENT_DEALS, Plan
from president.arena.statistics import Tally
from president.arena.tournament import Tournament
from president.botkit.loading import BotLoadError, labels_of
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

_A_RESULTS_FILE = r"(?i)(?!cmd:).*\.(json|csv)"
_LONGEST_FINAL = 1000
_NO_SANDBOX = "This is no sandbox: every entrant runs with your rights, and can reach your files."

_HELP = f"""Rank any number of bots. Each plays the same hands, in a copy of its folder.

A BOT is {", ".join(LEVELS)}, FILE.py[:NAME], a FOLDER, or "cmd:COMMAND" for a program in any
language. A folder plays the command in its command.txt, or else its only Python bot. One that will
not load, or keeps failing, is listed unranked and changes nothing for the others.

{_NO_SANDBOX}

\b
Example: president tournament hand-ins/* normal --final 5 --save games
"""


@options_class
class TournamentOptions(ContestOptions):
    """The bots and the flags of `president tournament`."""

    bots: tuple[str, ...] = argument(nargs=-1, required=True, metavar="BOT...")
    seats: int | None = seats_flag(USUAL.seats)
    deals: int = deals_flag(TOURNAMENT_DEALS, "Deals. Every entrant plays every hand of each.")
    csv: Path | None = flag(
        "FILE.csv",
        type=click.Path(path_type=Path),
        help="Also write the leaderboard for a spreadsheet.",
    )
    final: int | None = flag(
        "N",
        type=click.IntRange(1, _LONGEST_FINAL),
        help="Then the best fill one table for N rounds. With --save, that is DIR/final.txt.",
    )


def tournament(flags: TournamentOptions) -> None:
    settings, csv = flags.settings("tournament", USUAL.seats), flags.csv
    if csv and csv.suffix.lower() != ".csv":  # `--csv *.py` must not overwrite an entrant
        raise click.UsageError("--csv needs a file name that ends in .csv, such as results.csv.")
    if stray := next(filter(_is_meant_for_results, flags.bots), None):
        raise click.UsageError(
            f"{stray} is not a bot. To keep the results, add --csv FILE.csv, or --json > FILE.json."
        )
    if csv and flags.replay is not None:
        raise click.UsageError("A replay has no CSV form: leave out --csv or --replay.")
    if flags.final and flags.replay is not None:
        raise click.UsageError("A replay is of one deal: leave out --final or --replay.")
    with plain_errors():
        if flags.replay is None:
            _play(flags, settings)
        else:
            _replay(flags, settings)


def _is_meant_for_results(name: str) -> bool:
    """One that exists may have come with `hand-ins/*`, and is only left unranked."""
    return bool(re.fullmatch(_A_RESULTS_FILE, name)) and not os.path.exists(name)  # noqa: PTH110


def _replay(flags: TournamentOptions, settings: Plan) -> None:
    specs = []
    for found in find_entrants(flags.bots, flags.save):
        if isinstance(found, BotLoadError):
            raise found
        specs.append(found)
    flags.show_replay(structs.replace(settings, bots=tuple(specs), labels=labels_of(flags.bots)))


def _play(flags: TournamentOptions, settings: Plan) -> None:
    csv = CsvFile(flags.csv) if flags.csv else None
    runner = flags.runner(tournament=True)
    tournament = Tournament(settings, flags.details(), runner)

    def after_deal(tally: Tally) -> None:
        if csv:
            csv.update(tally, tournament.left_out)

    with runner.catching_interruptions():
        runner.console.say(_NO_SANDBOX)
        tally, log = tournament.play(flags.bots, after_deal)
        with runner.keeping_failure():
            log.save_worst()
        board = rank(tally, log, tournament.left_out)
        if csv:  # first, as printing can wait for ever on a reader
            with runner.keeping_failure():
                csv.write(board)
        if flags.final and tally.deals and not runner.stopping.is_set():
            runner.console.say("Playing the final...")
            with runner.keeping_failure():
                board.final = play_final(tally, flags.final, flags.save, runner)
        runner.report(as_json(board) if flags.json else render(board))
        flags.tell_of_details(log, runner.console)
    if runner.failure:
        raise runner.failure
    if board.interrupted or (flags.final and tally.deals and not board.final):
        sys.exit(INTERRUPTED)
    if not tally.deals:
        sys.exit(NOBODY_RANKED)


command = make_command("tournament", TournamentOptions, tournament, _HELP)
