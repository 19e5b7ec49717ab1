"""What the commands that run bots and scripts share: flags and exit statuses."""

import math
from collections.abc import Callable
from typing import Any, NoReturn

import click

from president.botkit.faults import LONGEST_LIMIT, START_TIME

CANNOT_JOIN = 3
SEAT_LOST = 4
INTERRUPTED = 130

password_flag = click.option(
    "--password", envvar="PRESIDENT_PASSWORD", help="Or set PRESIDENT_PASSWORD."
)


def time_flags(move_time: float) -> Callable[[Any], Any]:
    """`--move-time` and `--start-time`, as seconds that are infinite for no limit."""

    def parse(_context: click.Context, _option: click.Parameter, seconds: float) -> float:
        if not seconds >= 0:
            raise click.BadParameter("give a number of seconds, or 0 for no limit.")
        return seconds if 0 < seconds <= LONGEST_LIMIT else math.inf

    def limit(name: str, default: float, purpose: str) -> Callable[[Any], Any]:
        text = f"Time {purpose}; 0 for no limit."
        return click.option(name, default=default, callback=parse, metavar="SECONDS", help=text)

    move = limit("--move-time", move_time, "for a move or a hook")
    start = limit("--start-time", START_TIME, "to import a bot's file, and to make an instance")
    return lambda command: move(start(command))


def stop(status: int, why: object) -> NoReturn:
    click.echo(str(why), err=True)
    raise click.exceptions.Exit(status)
