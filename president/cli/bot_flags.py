"""What the commands that run bots and scripts share: flags and exit statuses."""

import math
from typing import Any, NoReturn

import click

from president.botkit.faults import START_TIME
from president.cli.options import flag

CANNOT_JOIN = 3
SEAT_LOST = 4
INTERRUPTED = 130

_LONGEST_LIMIT = 86_400.0


def password_flag() -> Any:
    return flag(envvar="PRESIDENT_PASSWORD", help="Or set PRESIDENT_PASSWORD.")


def _parse_seconds(_context: click.Context, _option: click.Parameter, seconds: float) -> float:
    if not seconds >= 0:
        raise click.BadParameter("give a number of seconds, or 0 for no limit.")
    return seconds if 0 < seconds <= _LONGEST_LIMIT else math.inf


def _time_limit(default: float, purpose: str) -> Any:
    text = f"Time {purpose}; 0 for no limit."
    return flag("SECONDS", default=default, callback=_parse_seconds, help=text)


def move_time_flag(default: float) -> Any:
    """The field of `--move-time`: seconds, which are infinite for no limit."""
    return _time_limit(default, "for a move or a hook")


def start_time_flag() -> Any:
    """The field of `--start-time`, likewise."""
    return _time_limit(START_TIME, "to import a bot's file, and to make an instance")


def stop(status: int, why: object) -> NoReturn:
    click.echo(str(why), err=True)
    click.get_current_context().exit(status)
