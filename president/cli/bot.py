"""`president bot`: seats a bot at a LAN table, with no screen."""

import logging
import os
from contextlib import aclosing
from pathlib import Path

import click

from president.botkit.faults import printable
from president.botkit.hosted_bot import debugging_terminal
from president.botkit.loading import BotLoadError, BotSpec, parse_spec
from president.botkit.process import MOVE_TIME, BotProcess
from president.bots import LEVELS
from president.cli.bot_flags import (
    CANNOT_JOIN,
    INTERRUPTED,
    SEAT_LOST,
    move_time_flag,
    password_flag,
    start_time_flag,
    stop,
)
from president.cli.bug_log import BUG_LOG
from president.cli.options import (
    BadFlag,
    argument,
    data_folder,
    flag,
    make_command,
    options_class,
    typed_address,
)
from president.cli.running import run
from president.client.bot.fault_files import UnreadableFault, replay_fault
from president.client.bot.supervisor import Supervisor
from president.client.bot.visit import BotPlace, BotVisit
from president.client.link.connection import ConnectionEnded
from president.client.link.discovery import find_hosts, tables_of
from president.client.link.network import NetworkAccess
from president.client.seats.known_keys import PasswordWithheld
from president.client.ui.session.unexpected_key import how_to_agree
from president.client.ui.words import Words
from president.protocol.address import Address
from president.system.command_line import shell_command

BOT_FAILED = 1

_REMEDIES = {
    "bad_password": "This game needs its password: add --password, or set PRESIDENT_PASSWORD.",
    "unknown_token": "It is not your host, or has forgotten PRESIDENT_TOKEN: unset that to play.",
    "table_full": "Every seat is taken: add --table NAME to open another table.",
}

_HELP = f"""Seat a bot at a table. With no ADDRESS, find it on this network.

BOT is {", ".join(LEVELS)}, FILE.py[:NAME], a FOLDER, or "cmd:COMMAND" for a program in any
language. If it is killed, the same command gets its seat back.

Exit status: 0 when the match ends, 1 if the bot cannot be loaded, 2 for a bad option, 3 if it
cannot join, 4 if it loses its seat or its server, 70 for a bug of ours, 130 if interrupted.
"""


@options_class
class BotOptions:
    """The bot, the address and the flags of `president bot`."""

    bot: str = argument()
    address: str | None = argument(required=False)
    name: str | None = flag(help="Its name at the table.  [default: from BOT]")
    table: str | None = flag("NAME", help="The table to sit at; a new name opens one.")
    password: str | None = password_flag()
    start: bool = flag(is_flag=True, help="Start the match, if the bot owns the table.")
    stay: bool = flag(is_flag=True, help="Stay for rematches, until interrupted.")
    seed: int | None = flag(type=int, help="Repeat the bot's random choices.")
    move_time: float = move_time_flag(MOVE_TIME)
    start_time: float = start_time_flag()
    replay: Path | None = flag(
        "FILE", type=click.Path(path_type=Path), help="Put a saved fault to the bot again, offline."
    )
    data_dir: Path | None = flag(
        "DIR", type=click.Path(path_type=Path), help="Where faults and seats are saved."
    )
    no_announce: bool = flag(is_flag=True, help="Never use mDNS.")


def seat_bot(flags: BotOptions) -> None:
    if flags.replay and flags.address:
        raise BadFlag("A replay needs no table: leave out the address, or --replay.")
    address = None if flags.address is None else typed_address(flags.address, Words("en"))
    logging.getLogger("zeroconf").setLevel(logging.CRITICAL)
    BUG_LOG.folder = data_folder(flags.data_dir)
    try:
        run(_play(flags, address))
    except BotLoadError as error:
        stop(BOT_FAILED, printable(str(error)))
    except UnreadableFault as error:
        raise BadFlag(str(error)) from None
    click.get_current_context().exit(INTERRUPTED)  # any other end has raised its own status


def _warn(text: str) -> None:
    click.echo(printable(text), err=True)


async def _play(flags: BotOptions, address: Address | None) -> None:
    spec = parse_spec(flags.bot)
    terminal = debugging_terminal() if flags.replay else ""
    process = BotProcess(spec, flags.move_time, flags.start_time, terminal=terminal)
    async with aclosing(process):
        if flags.replay:
            mended = await replay_fault(flags.replay, process, click.echo, _warn)
            click.get_current_context().exit(0 if mended else BOT_FAILED)
        bot = Supervisor(process, data_folder(flags.data_dir), flags.seed, _warn)
        await bot.load()
        await _sit(flags, bot, spec, address)
    click.get_current_context().exit(0)


async def _find_table(flags: BotOptions) -> tuple[Address, str]:
    example = shell_command(["bot", flags.bot, "ADDRESS"])
    if flags.no_announce:
        raise BadFlag(f"With --no-announce no table is looked for. Give its address: {example}")
    hosts = await find_hosts()
    found = [(host.address, table.name) for host, table in tables_of(hosts)]
    if flags.table:
        named = [entry for entry in found if entry[1].casefold() == flags.table.casefold()]
        found = named or list({address: (address, flags.table) for address, _ in found}.values())
    if not found and (old := [host.address.short for host in hosts if host.is_too_old]):
        stop(CANNOT_JOIN, Words("en")("ended.old_host", address=old[0]))
    if not found:
        stop(
            CANNOT_JOIN,
            "No table found: a firewall or a guest Wi-Fi can hide it. "
            f"Take the address from the host's screen, and run: {example}",
        )
    if len(found) > 1:
        choices = "".join(f"\n  {address.short} --table {name!r}" for address, name in found)
        stop(CANNOT_JOIN, f"Several tables were found. Add one of these:{choices}")
    return found[0]


async def _sit(flags: BotOptions, bot: Supervisor, spec: BotSpec, address: Address | None) -> None:
    was_typed, folder = address is not None, data_folder(flags.data_dir)
    address, table = (address, flags.table) if address else await _find_table(flags)
    name, token = flags.name or spec.player_name, os.environ.get("PRESIDENT_TOKEN") or None
    place = BotPlace(spec, name, table, flags.password or None, token, folder, was_typed)
    network = NetworkAccess(use_mdns=not flags.no_announce)
    async with aclosing(BotVisit(network, place, click.echo, _warn)) as visit:
        try:
            await visit.sit_down(address)
        except PasswordWithheld as error:
            stop(CANNOT_JOIN, printable(how_to_agree(error.stranger, Words("en"))))
        except ConnectionEnded as error:
            stop(CANNOT_JOIN, f"Cannot join {address.short}. {_REMEDIES.get(error.code, error)}")
        try:
            await visit.play(bot, start=flags.start, rematches=flags.stay)
        except ConnectionEnded as error:
            if error.code == "unknown_token":
                stop(SEAT_LOST, "The host has started another game: join again.")
            stop(SEAT_LOST, f"The bot is no longer at the table. {error}")


command = make_command("bot", BotOptions, seat_bot, _HELP)
