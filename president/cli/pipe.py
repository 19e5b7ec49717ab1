"""`president pipe`: the protocol as JSON lines, for programs with no msgpack."""

import asyncio
import os
import sys

from president.cli.bot_flags import CANNOT_JOIN, INTERRUPTED, SEAT_LOST, password_flag, stop
from president.cli.bug_log import drop_unwritten_output, until_a_bug
from president.cli.options import argument, flag, make_command, options_class, typed_address
from president.client.pipe import CannotPrint, Pipe, PipeEnded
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
cannot connect or join, 4 if the connection ends first, the table moves or the output cannot be
written, 70 for a bug of ours, 130 if interrupted.
"""


@options_class
class PipeOptions:
    """The address and the flags of `president pipe`."""

    address: str = argument()
    name: str | None = flag(help="Join at once, under this name.")
    table: str | None = flag("NAME", help="Join this table at once.")
    watch: bool = flag(is_flag=True, help="Join at once, as a watcher.")
    password: str | None = password_flag()


def run_pipe(options: PipeOptions) -> None:
    token = os.environ.get("PRESIDENT_TOKEN") or None
    password = password_with(token, options.password)
    hello = Hello(limits.VERSIONS, options.name or "Script", token, password, bot=True)
    joins_at_once = options.name or options.table or options.watch
    join = Join(options.table, options.watch) if joins_at_once else None
    pipe = Pipe(typed_address(options.address, Words("en")), hello, join)
    try:
        asyncio.run(until_a_bug(pipe.run()))
    except PipeEnded as error:
        stop(SEAT_LOST if error.admitted else CANNOT_JOIN, error)
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    except CannotPrint as error:
        drop_unwritten_output()
        if not error.reader_has_gone:
            stop(SEAT_LOST, error)
    sys.exit(BAD_LINES if pipe.bad_lines else 0)


command = make_command("pipe", PipeOptions, run_pipe, _HELP)
