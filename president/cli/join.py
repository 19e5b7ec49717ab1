"""`president join`: find the table, take a seat or get it back, and play."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass, replace

from msgspec import structs

from president.cli.options import PlayerOptions, Problem, flag, typed_address
from president.cli.running import return_command, terminal_command
from president.client.client import Client
from president.client.connection import ConnectionEnded
from president.client.dialing import Dialer
from president.client.discovery import find_hosts, probe
from president.client.tickets import HeldTicket, Ticket
from president.client.ui.faces import choose, play_at_table, why_it_ended
from president.client.ui.keyboard import Keyboard
from president.client.ui.scores import describe_table, tables_of
from president.client.ui.session import TableSession
from president.protocol import limits
from president.protocol.address import Address, parse_address
from president.protocol.text import clean

_PASSWORD_TRIES = 3


@dataclass(frozen=True)
class JoinOptions(PlayerOptions):
    """The address and the flags of `join`."""

    address: str | None = None
    watch: bool = flag(is_flag=True)
    table: str | None = flag("NAME")
    password: str | None = flag(envvar="PRESIDENT_PASSWORD")


async def join(options: JoinOptions, keyboard: Keyboard) -> None:
    words, table = keyboard.words, options.table
    if options.address is not None:
        address = typed_address(options.address, words)
    elif last := await _game_in_progress(keyboard):
        address = last
    else:
        keyboard.write(words("list.searching"), aside=True)
        found = [] if options.no_announce else tables_of(await find_hosts())
        if table:
            named = [
                (host, info) for host, info in found if info.name.casefold() == table.casefold()
            ]
            found = named or found
        if not found:
            raise Problem(words("list.none_found"))
        lines = [describe_table(host, info, words) for host, info in found]
        pick = await choose(keyboard, words("list.which"), lines) if len(found) > 1 else 0
        keyboard.write(lines[pick], aside=True)
        address, table = found[pick][0].address, table or found[pick][1].name
    await join_at(address, replace(options, table=table), keyboard)


def _servers_with_a_seat(keyboard: Keyboard) -> dict[Address, str]:
    servers = {}
    for held in HeldTicket.all_free(keyboard.data_dir):
        held.release()
        with suppress(ValueError):
            if held.ticket:
                servers[parse_address(held.ticket.address)] = held.ticket.server
    return servers


async def _where_it_went(address: Address, keyboard: Keyboard) -> Address:
    """The new address of the server that held our seat at this one, if it has moved."""
    server = _servers_with_a_seat(keyboard).get(address)
    if server and Dialer([address]).may_use_mdns:
        here = await probe([address])
        for host in [] if here and here.info.server == server else await find_hosts():
            if host.info.server == server:
                return host.address
    return address


async def _game_in_progress(keyboard: Keyboard) -> Address | None:
    """Where a seat is held for us. This works on networks that block mDNS, too."""
    servers = _servers_with_a_seat(keyboard)
    for host in await asyncio.gather(*(probe([address]) for address in servers)):
        ours = host and host.info.server == servers[host.address]
        if host and ours and any(t.phase in ("playing", "paused") for t in host.info.tables):
            return host.address
    return None


async def join_at(address: Address, options: JoinOptions, keyboard: Keyboard) -> None:
    if not options.no_announce:
        address = await _where_it_went(address, keyboard)
    dialer = Dialer([address], use_mdns=not options.no_announce)
    held = await _own_ticket(keyboard, options.name, address) or HeldTicket.new(keyboard.data_dir)
    name = held.ticket.name if held.ticket else keyboard.name
    try:
        async with await _connect(dialer, name, held, options.password, keyboard) as client:
            welcome = client.welcome
            ticket = Ticket(
                server=welcome.server,
                address=str(address),
                name=name,
                token=welcome.token,
                seated_as=client.table.name,
            )
            held.save(ticket, keyboard.cannot_write)
            try:
                await _sit(client, options, name, keyboard)
            except ConnectionEnded:
                held.discard()
                raise
            session = TableSession(client, keyboard)
            try:
                await play_at_table(session)
            finally:
                if not session.keeps_seat:
                    held.discard()
                    await client.leave()
            if session.keeps_seat:
                address = dialer.addresses[0]
                held.save(structs.replace(ticket, address=str(address)), keyboard.cannot_write)
                again = return_command(["join", address.short], options)
                keyboard.write(keyboard.words("cli.seat_kept", command=again))
    except ConnectionEnded as error:
        raise Problem(why_it_ended(error, keyboard.words, address.short)) from None
    finally:
        held.release()


async def _own_ticket(
    keyboard: Keyboard, typed_name: str | None, address: Address
) -> HeldTicket | None:
    """The ticket that this player left at this server. They may share the computer."""
    free = HeldTicket.all_free(keyboard.data_dir)
    chosen = None
    try:
        name = clean(typed_name or "", 64).casefold()
        tickets = {
            held: held.ticket
            for held in free
            if held.ticket
            and name in ("", held.ticket.name.casefold(), held.ticket.seated_as.casefold())
        }
        host = await probe([address]) if tickets else None
        ours = [
            held
            for held, ticket in tickets.items()
            if (ticket.server == host.info.server if host else ticket.address == str(address))
        ]
        # Without --name, a lone ticket is taken only by the name last used on this computer.
        if len(ours) == 1 and (name or tickets[ours[0]].name == keyboard.name):
            chosen = ours[0]
        elif ours:
            options = [clean(tickets[held].seated_as or tickets[held].name, 64) for held in ours]
            options.append(keyboard.words("cli.someone_else"))
            chosen = [*ours, None][await choose(keyboard, keyboard.words("cli.who"), options)]
        return chosen
    finally:
        for held in free:
            if held is not chosen:
                held.release()


async def _connect(
    dialer: Dialer, name: str, held: HeldTicket, password: str | None, keyboard: Keyboard
) -> Client:
    token = held.ticket.token if held.ticket else None
    asked = 0
    while True:
        try:
            return await Client.open(dialer, name, token=token, password=password)
        except ConnectionEnded as error:
            if error.code == "unknown_token" and token:
                token = None  # another game runs at this address now
            elif error.code == "bad_password" and asked < _PASSWORD_TRIES:
                if password:
                    keyboard.write(keyboard.words("cli.wrong_password"), aside=True)
                asked, password = asked + 1, keyboard.ask_secret(keyboard.words("cli.password"))
                if password is None:
                    raise
            else:
                raise


async def _sit(client: Client, options: JoinOptions, name: str, keyboard: Keyboard) -> None:
    table, words = options.table, keyboard.words
    renamed = client.table.name != clean(name, limits.NAME_CHARS)
    if renamed and not options.watch and client.welcome.table is None:
        # Our name is taken, perhaps by ourselves on a laptop that died. Look before sitting.
        await client.join(table, watch=True)
        if client.table.name in client.table.claims:
            return
    try:
        await client.join(table, watch=options.watch)
    except ConnectionEnded as error:
        if error.code != "table_full" or options.watch or not keyboard.interactive:
            raise
        answers = [words("list.watch"), words("menu.no")]
        if await choose(keyboard, words("list.full"), answers, yes_no=True):
            raise ConnectionEnded("no_seat", "") from None
        await client.join(table, watch=True)


command = terminal_command("join", JoinOptions, join)
