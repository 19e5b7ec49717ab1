"""`president bot`: seats a bot at a LAN table, with no screen."""

import asyncio
import math
import os
import signal
import sys
from contextlib import aclosing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import click

from president.botkit.casebook import Casebook, UnreadableFault, read_fault, replay
from president.botkit.keeper import Keeper
from president.botkit.loading import BotLoadError, BotSpec, parse_spec
from president.botkit.process import BotProcess
from president.bots import LEVELS
from president.cli.options import BadFlag, Player, typed_address
from president.cli.running import run
from president.client.bot_seat import Runner
from president.client.client import Client
from president.client.connection import ConnectionEnded
from president.client.dialing import Dialer
from president.client.discovery import find_hosts
from president.client.ui.scores import tables_of
from president.client.ui.terminal import read_line
from president.command_line import shell_command
from president.protocol.address import Address

BOT_FAILED = 1
CANNOT_JOIN = 3
SEAT_LOST = 4
INTERRUPTED = 130

_GIVE_UP_AFTER = 120.0
_A_DAY = 86_400.0
_REMEDIES = {
    "bad_password": "This game needs its password: add --password, or set PRESIDENT_PASSWORD.",
    "unknown_token": "This server does not know the token in PRESIDENT_TOKEN: unset it.",
    "table_full": "Every seat is taken: add --table NAME to open another table.",
}

_HELP = f"""Seat a bot at a table. With no ADDRESS, find it on this network.

BOT is {", ".join(LEVELS)}, or FILE.py[:NAME].

Exit status: 0 when the match ends, 1 if the bot cannot be loaded, 2 for a bad option, 3 if it
cannot join, 4 if it loses its seat or its server, 130 if interrupted.
"""


class _Stop(Exception):
    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


def _seconds(_context: click.Context, _option: click.Parameter, seconds: float) -> float:
    if not seconds >= 0:
        raise click.BadParameter("give a number of seconds, or 0 for no limit.")
    return seconds if 0 < seconds <= _A_DAY else math.inf


@dataclass
class _Flags:
    bot: str
    address: str | None
    name: str | None
    table: str | None
    password: str | None
    start: bool
    seed: int | None
    move_time: float
    start_time: float
    replay: Path | None
    data_dir: Path | None
    no_announce: bool
    attached: bool


@click.command("bot", help=_HELP, context_settings={"show_default": True})
@click.argument("bot")
@click.argument("address", required=False)
@click.option("--name", help="Its name at the table.  [default: from BOT]")
@click.option("--table", metavar="NAME", help="The table to sit at; a new name opens one.")
@click.option("--password", envvar="PRESIDENT_PASSWORD", help="Or set PRESIDENT_PASSWORD.")
@click.option("--start", is_flag=True, help="Start the match, if the bot owns the table.")
@click.option("--seed", type=int, help="Repeat the bot's random choices.")
@click.option(
    "--move-time",
    default=10.0,
    callback=_seconds,
    metavar="SECONDS",
    help="Time for a move or a hook; 0 leaves only the table's limit.",
)
@click.option(
    "--start-time",
    default=30.0,
    callback=_seconds,
    metavar="SECONDS",
    help="Time to import the bot's file, and to make an instance; 0 for no limit.",
)
@click.option(
    "--replay",
    metavar="FILE",
    type=click.Path(path_type=Path),
    help="Put a saved fault to the bot again, offline.",
)
@click.option(
    "--data-dir", metavar="DIR", type=click.Path(path_type=Path), help="Where faults are saved."
)
@click.option("--no-announce", is_flag=True, help="Never use mDNS.")
# For `solo --bot` and `host --bot`: stay for rematches, and end when standard input does.
@click.option("--attached", is_flag=True, hidden=True)
def command(**given: Any) -> None:
    flags = _Flags(**given)
    user = Player.from_flags({"data_dir": flags.data_dir, "lang": "en"}, remember=False)
    if flags.replay and flags.address:
        raise BadFlag("A replay needs no table: leave out the address, or --replay.")
    address = None if flags.address is None else typed_address(flags.address, user.words)
    if flags.attached:
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # the host's Ctrl-C may yet be taken back
    status = INTERRUPTED

    async def main() -> None:
        nonlocal status
        watcher = asyncio.create_task(_cancel_when_orphaned(asyncio.current_task(), flags))
        try:
            status = await _run(flags, address, user)
        except BotLoadError as error:
            status = BOT_FAILED
            _explain_load_error(str(error), flags.attached)
        except UnreadableFault as error:
            raise BadFlag(str(error)) from None
        except _Stop as stop:
            status = stop.status
            click.echo(str(stop), err=True)
        finally:
            watcher.cancel()

    run(main())
    sys.exit(status)


def _explain_load_error(text: str, attached: bool) -> None:
    click.echo(text, err=True)
    sentence, *traceback = text.splitlines()
    if attached and traceback:  # the player is shown the last line alone
        error = "" if traceback[-1].startswith(" ") else traceback[-1]  # a timeout has only frames
        click.echo(f"{sentence.replace(': mend the error below', '')} {error}".rstrip(), err=True)


async def _run(flags: _Flags, address: Address | None, user: Player) -> int:
    spec = parse_spec(flags.bot)
    process = BotProcess(spec, move_time=flags.move_time, start_time=flags.start_time)
    async with aclosing(process):
        if flags.replay:
            case = read_fault(flags.replay)
            for warning in await process.load(case.seed):
                click.echo(warning, err=True)
            return 0 if await replay(case, process, click.echo) else BOT_FAILED

        def warn(text: str) -> None:
            click.echo(text, err=True)

        keeper = Keeper(process, Casebook(spec, user.data_dir / "faults", warn), flags.seed, warn)
        await keeper.load()
        table = flags.table
        if address is None:
            address, table = await _find_table(flags)
        await _sit(flags, keeper, flags.name or _name_of(spec), address, table)
        return 0


async def _cancel_when_orphaned(task: asyncio.Task[Any] | None, flags: _Flags) -> None:
    if task and flags.attached:
        while await read_line() is not None:
            pass
        task.cancel()


def _name_of(spec: BotSpec) -> str:
    return spec.name or (spec.path.stem if spec.path else spec.text)


async def _find_table(flags: _Flags) -> tuple[Address, str]:
    example = shell_command(["bot", flags.bot, "ADDRESS"])
    if flags.no_announce:
        raise BadFlag(f"With --no-announce no table is looked for. Give its address: {example}")
    found = [(host.address, table.name) for host, table in tables_of(await find_hosts())]
    if flags.table:
        named = [entry for entry in found if entry[1].casefold() == flags.table.casefold()]
        found = named or list({address: (address, flags.table) for address, _ in found}.values())
    if not found:
        raise _Stop(
            CANNOT_JOIN,
            "No table found: a firewall or a guest Wi-Fi can hide it. "
            f"Take the address from the host's screen, and run: {example}",
        )
    if len(found) > 1:
        choices = "".join(f"\n  {address.short} --table {name!r}" for address, name in found)
        raise _Stop(CANNOT_JOIN, f"Several tables were found. Add one of these:{choices}")
    return found[0]


async def _sit(
    flags: _Flags, keeper: Keeper, name: str, address: Address, table: str | None
) -> None:
    token = os.environ.get("PRESIDENT_TOKEN") or None
    seated = False
    try:
        async with await Client.open(
            Dialer([address], use_mdns=not flags.no_announce),
            name,
            token=token,
            password=flags.password or None,
            bot=True,
            give_up_after=None if flags.attached else _GIVE_UP_AFTER,
        ) as client:
            state = await client.join(table)
            seated = True
            click.echo(f"{client.table.name} sits at table {state.table} of {address.short}.")
            runner = Runner(client, keeper, click.echo, start=flags.start, rematches=flags.attached)
            try:
                await runner.play(state)
            except asyncio.CancelledError:
                if token is None:  # nobody could come back for this seat
                    await client.leave()
                raise
            await client.leave()
    except ConnectionEnded as error:
        if not seated:
            why = _REMEDIES.get(error.code, error)
            raise _Stop(CANNOT_JOIN, f"Cannot join {address.short}. {why}") from None
        if error.code == "unknown_token":
            raise _Stop(SEAT_LOST, "The host has started another game: join again.") from None
        raise _Stop(SEAT_LOST, f"The bot is no longer at the table. {error}") from None
