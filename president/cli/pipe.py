"""`president pipe`: the protocol as JSON lines, for programs with no msgpack."""

import asyncio
import os
import sys

import click

from president.cli.bot_flags import CANNOT_JOIN, INTERRUPTED, SEAT_LOST, password_flag, stop
from president.cli.bug_log import until_a_bug
from president.cli.options import typed_address
from president.client.pipe import Pipe, PipeEnded
from president.client.ui.words import Words
from president.protocol import limits
from president.protocol.messages import Hello, Join
from president.protocol.tls import password_with

BAD_LINES = 1

_HELP = """Speak the protocol as JSON lines, on standard input and output.

With --name, --table or --watch, it says hello and joins at once. Otherwise it waits for your first
line, and says hello before it unless that line is a hello. It answers pings, and hangs up when
the input ends. PRESIDENT_TOKEN gets a seat back. If the table is handed to another host, it says
what to type to go there.

Exit status: 0 at the end of the input, 1 if a line could not be sent, 2 for a bad option, 3 if it
cannot connect or join, 4 if the connection ends first or the table moves, 70 for a bug
of ours, 130 if interrupted.
"""


@click.command("pipe", help=_HELP)
@click.argument("address")
@click.option("--name", help="Join at once, under this name.")
@click.option("--table", metavar="NAME", help="Join this table at once.")
@click.option("--watch", is_flag=True, help="Join at once, as a watcher.")
@password_flag
def command(
    address: str, name: str | None, table: str | None, watch: bool, password: str | None
) -> None:
    token = os.environ.get("PRESIDENT_TOKEN") or None
    hello = Hello(
        limits.VERSIONS, name or "Script", token, password_with(token, password), bot=True
    )
    join = Join(table, watch) if name or table or watch else None
    pipe = Pipe(typed_address(address, Words("en")), hello, join)
    try:
        asyncio.run(until_a_bug(pipe.run()))
    except PipeEnded as error:
        stop(SEAT_LOST if error.admitted else CANNOT_JOIN, error)
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    except OSError:
        # The program that read us has finished. Python would complain as it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    sys.exit(BAD_LINES if pipe.bad_lines else 0)
