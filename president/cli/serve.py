"""`president serve`: the server with no screen, and the steps that `host` shares with it."""

import asyncio
import errno
import ipaddress
import socket
from collections.abc import Callable
from contextlib import aclosing, suppress

from msgspec import structs

from president.bots import LEVELS
from president.cli.options import (
    BadFlag,
    FolderOptions,
    NetworkOptions,
    Problem,
    TableOptions,
    flag,
    options_class,
)
from president.cli.running import terminal_command
from president.client.ui.host_role import HostRole
from president.client.ui.keyboard import Keyboard
from president.client.ui.scores import match_standings
from president.client.ui.words import Words, platform_name
from president.protocol.address import Address
from president.protocol.checkpoint import TableSettings
from president.protocol.limits import DEFAULT_PORT
from president.rules import Rules
from president.server.announce import changes_of_address, reachable_at
from president.server.server import bind
from president.server.thread import ServerThread
from president.sheet import Row, Sheet


@options_class
class ServeOptions(FolderOptions, NetworkOptions, TableOptions):
    """The flags of `serve`."""

    fixed: bool = flag(is_flag=True)


def table_settings(
    options: TableOptions, start_at: int | None, usual_rules: Rules, words: Words
) -> TableSettings:
    names = ("seats", "pace", "turn_time", "grace", "seed")
    chosen = {name: value for name in names if (value := getattr(options, name)) is not None}
    if options.bots:
        chosen["bots"] = words.code_named("level", LEVELS, options.bots)
        if chosen["bots"] is None:
            raise BadFlag(words("cli.bad_level", text=options.bots, levels=", ".join(LEVELS)))
    chosen |= {
        "rounds": options.rounds or None,
        "hints": not options.no_hints,
        "start_at": start_at,
    }
    rules = options.rules(lambda r: TableSettings(r, **chosen).opening_seats, usual_rules, words)
    settings = TableSettings(rules, **chosen)
    if (start_at or 0) > settings.opening_seats:
        raise BadFlag(words("cli.start_at", n=start_at, seats=settings.seats))
    return settings


def open_port(options: NetworkOptions, words: Words, *, or_any: bool = False) -> socket.socket:
    host, port = options.bind, DEFAULT_PORT if options.port is None else options.port
    try:
        return bind(host.strip("[] ") if host else None, port)
    except (OSError, UnicodeError) as error:
        reasons = {errno.EADDRINUSE: "port_busy", errno.EACCES: "port_forbidden"}
        reason = reasons.get(getattr(error, "errno", 0), "bad_bind")
        if reason == "port_busy" and or_any:
            return bind(host, 0)
        raise Problem(words(f"cli.{reason}", port=port, host=host)) from None


async def answer_ssh(
    thread: ServerThread, keyboard: Keyboard, on_fingerprint: Callable[[str], None]
) -> str:
    """It gives the host key's fingerprint, or words that stand for it until the key is made."""
    from president.ssh.gateway import SshGateway

    gateway = SshGateway(thread, keyboard.data_dir, keyboard.words.language)
    loop = asyncio.get_running_loop()
    gateway.on_fingerprint = lambda made: loop.call_soon_threadsafe(on_fingerprint, made)
    await thread.keep(gateway)
    return gateway.fingerprint or keyboard.words("ssh.no_fingerprint_yet")


def warn_if_unreachable(found: list[Address], keyboard: Keyboard) -> None:
    """WSL 2 sits behind its own address translation, in this range, unless it is told to mirror."""
    behind_windows = ipaddress.ip_network("172.16.0.0/12")
    if platform_name() == "wsl" and found and ipaddress.ip_address(found[0].host) in behind_windows:
        keyboard.warn(keyboard.words("advice.wsl_host"))


def _result(table: str, sheet: Sheet, words: Words) -> str:
    def describe(row: Row) -> str:
        stood_in = words("cli.stood_in", n=row.stand_in_moves, moves=row.moves)
        return f"{row.name} {row.points}" + f" ({stood_in})" * bool(row.stand_in_moves)

    rows = [standing.row for standing in match_standings(sheet) if standing.row.rounds]
    rounds = words.count("replay.rounds", sheet.round)
    return words(
        "cli.result", table=table, rounds=rounds, totals=", ".join(map(describe, rows)) or "-"
    )


async def serve(options: ServeOptions, keyboard: Keyboard) -> None:
    words = keyboard.words
    settings = table_settings(options, options.start_at, Rules(), words)
    settings = structs.replace(settings, door=options.door or "open", fixed=options.fixed)
    loop = asyncio.get_running_loop()

    def print_result(line: str) -> None:
        with suppress(OSError):  # a script may have closed our output once it had the port
            keyboard.write(line)

    def on_result(table: str, sheet: Sheet) -> None:
        loop.call_soon_threadsafe(print_result, _result(table, sheet, words))

    def invite(role: HostRole, found: list[Address]) -> None:
        role.addresses = [address.short for address in found]
        keyboard.write("\n".join([*role.invitation(words), *role.details(words)]), aside=True)

    def on_fingerprint(fingerprint: str) -> None:
        keyboard.write(words("invite.first_time", fingerprint=fingerprint), aside=True)

    with open_port(options, words) as port:
        async with aclosing(ServerThread()) as thread:
            await thread.start(
                settings, keyboard.data_dir, "lan", options.password, on_result=on_result
            )
            kept_password = await thread.call(thread.server.resume)
            resumed = len(thread.server.lobby.tables)
            role = HostRole([], lambda: False)
            if not options.no_ssh:
                role.ssh_fingerprint = await answer_ssh(thread, keyboard, on_fingerprint)
            address = await thread.listen(port, announced=not options.no_announce)
            keyboard.write(f"listening on {address}")
            invite(role, found := reachable_at(address))
            warn_if_unreachable(found, keyboard)
            if resumed:
                keyboard.write(words.count("cli.resumed", resumed), aside=True)
            if kept_password:
                keyboard.write(words("cli.kept_password"), aside=True)
            async for moved in changes_of_address(address, found):
                invite(role, moved)


command = terminal_command("serve", ServeOptions, serve)
