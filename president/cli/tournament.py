"""`president tournament`: a leaderboard for any number of bots, offline."""

import re
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import IO, Any

import click
from msgspec import structs

from president.arena.deal_log import cannot_save
from president.arena.leaderboard import rank, render, write_csv
from president.arena.tournament import Tournament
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


@click.command(
    "tournament",
    help=_HELP,
    params=parameters(RuleOptions),
    context_settings={"show_default": True},
)
@click.argument("bots", nargs=-1, required=True, metavar="BOT...")
@click.option(
    "--csv",
    metavar="FILE.csv",
    type=click.Path(path_type=Path),
    help="Also write the leaderboard for a spreadsheet.",
)
@arena_flags(str(USUAL.seats), _DEALS, "Deals. Every entrant plays every hand of each.")
def command(bots: tuple[str, ...], csv: Path | None, **given: Any) -> None:
    flags, names = ArenaFlags(**given), with_patterns_expanded(bots)
    settings = flags.settings("tournament", USUAL.seats)
    if csv and csv.suffix.lower() != ".csv":  # `--csv *.py` must not overwrite an entrant
        raise click.UsageError("--csv needs a file name that ends in .csv, such as results.csv.")
    if stray := next((name for name in names if re.fullmatch(_A_RESULTS_FILE, name)), None):
        raise click.UsageError(
            f"{stray} is not a bot. To keep the results, add --csv FILE.csv, or --json > FILE.json."
        )
    if csv and flags.replay is not None:
        raise click.UsageError("A replay has no CSV form: leave out --csv or --replay.")
    with plain_errors():
        if flags.replay is not None:
            specs = tuple(parse_spec(name, own_folder=True) for name in names)
            flags.show_replay(structs.replace(settings, bots=specs))
            return
        if csv:
            _write(csv, "a", lambda _: None)  # before the games, and not after
        runner = flags.runner(tournament=True)
        tournament = Tournament(settings, flags.details(), runner)
        click.echo(_NO_SANDBOX, err=True)
        with runner.until_ctrl_c():
            tally, log = tournament.play(names)
        board = rank(tally, log, tournament.left_out)
        click.echo(as_json(board) if flags.as_json else render(board))
        flags.tell_of_details(log)
        if csv and (tally.deals or not board.interrupted):  # else an earlier run's is worth more
            _write(csv, "w", partial(write_csv, board))
    sys.exit(INTERRUPTED if board.interrupted else 0 if tally.deals else NOBODY_RANKED)


def _write(path: Path, mode: str, write: Callable[[IO[str]], None]) -> None:
    try:
        # Without the mark at its start, Excel misreads accents.
        with path.open(mode, encoding="utf-8-sig", errors="backslashreplace", newline="") as file:
            write(file)
    except OSError as error:
        raise cannot_save(path, error) from None
