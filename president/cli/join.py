"""`president join`: find the table, take a seat or get it back, and play."""

import asyncio
from contextlib import suppress
from typing import Any

import click

from president.cli.options import (
    EARLY,
    Player,
    Problem,
    command_line,
    flag,
    no_announce,
    player_flags,
    typed_address,
)
from president.cli.running import run
from president.cli.seated import ask_password, choose, explain, sit_through
from president.client.client import Client
from president.client.dialing import Dialer
from president.client.discovery import find_hosts, probe
from president.client.reconnect import ConnectionEnded
from president.client.tickets import HeldTicket, Ticket
from president.client.ui.scores import describe_table, tables_of
from president.client.ui.session import Sitting
from president.protocol import limits
from president.protocol.address import Address, parse_address
from president.protocol.text import clean

_PASSWORD_TRIES = 3


@click.command("join", help=EARLY("about.join"))
@click.argument("address", required=False)
@flag("watch", is_flag=True)
@flag("table", metavar="NAME")
@flag("password", envvar="PRESIDENT_PASSWORD")
@no_announce
@player_flags
def command(**given: Any) -> None:
    run(_find_and_join(given, Player.from_flags(given)))


async def _find_and_join(given: dict[str, Any], player: Player) -> None:
    words, table = player.words, given["table"]
    if given["address"] is not None:
        address = typed_address(given["address"], words)
    elif last := await _game_in_progress(player):
        address = last
    else:
        player.write(words("list.searching"), err=True)
        found = [] if given["no_announce"] else tables_of(await find_hosts())
        if table:
            named = [
                (host, info) for host, info in found if info.name.casefold() == table.casefold()
            ]
            found = named or found
        if not found:
            raise Problem(words("list.none_found"))
        lines = [describe_table(host, info, words) for host, info in found]
        pick = await choose(player, words("list.which"), lines) if len(found) > 1 else 0
        player.write(lines[pick], err=True)
        address, table = found[pick][0].address, table or found[pick][1].name
    await join(given | {"table": table}, player, address)


async def _game_in_progress(player: Player) -> Address | None:
    """Where a seat is held for us. This works on networks that block mDNS, too."""
    free = HeldTicket.all_free(player.data_dir)
    servers: dict[Address, str] = {}
    for held in free:
        held.release()
        with suppress(ValueError):
            if held.ticket:
                servers[parse_address(held.ticket.address)] = held.ticket.server
    for host in await asyncio.gather(*(probe([address]) for address in servers)):
        ours = host and host.info.server == servers[host.address]
        if host and ours and any(t.phase in ("playing", "paused") for t in host.info.tables):
            return host.address
    return None


async def join(given: dict[str, Any], player: Player, address: Address) -> None:
    dialer = Dialer([address], use_mdns=not given.get("no_announce"))
    watch = bool(given.get("watch"))
    held = await _own_ticket(player, address) or HeldTicket.new(player.data_dir)
    name = held.ticket.name if held.ticket else player.name
    try:
        async with await _connect(dialer, name, held, given.get("password"), player) as client:
            welcome = client.welcome
            held.save(
                Ticket(
                    server=welcome.server,
                    address=str(address),
                    name=name,
                    token=welcome.token,
                    seated_as=client.table.name,
                )
            )
            try:
                await _sit(client, given.get("table"), watch, name)
            except ConnectionEnded:
                held.discard()
                raise
            sitting = Sitting(client, player.words, player.settings, player.data_dir)
            try:
                await sit_through(sitting, player, address.short)
            finally:
                if not sitting.keeps_seat:
                    held.discard()
                    await client.leave()
            if sitting.keeps_seat:
                again = command_line(["join", address.short], given)
                player.write(player.words("cli.seat_kept", command=again))
    except ConnectionEnded as error:
        raise explain(error, player.words, address.short) from None
    finally:
        held.release()


async def _own_ticket(player: Player, address: Address) -> HeldTicket | None:
    """The ticket that this player left at this server. They may share the computer."""
    free = HeldTicket.all_free(player.data_dir)
    chosen = None
    try:
        name = (player.typed_name or "").casefold()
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
        if len(ours) == 1 and (name or tickets[ours[0]].name == player.name):
            chosen = ours[0]
        elif ours:
            options = [clean(tickets[held].seated_as or tickets[held].name, 64) for held in ours]
            options.append(player.words("cli.someone_else"))
            chosen = [*ours, None][await choose(player, player.words("cli.who"), options)]
        return chosen
    finally:
        for held in free:
            if held is not chosen:
                held.release()


async def _connect(
    dialer: Dialer, name: str, held: HeldTicket, password: str | None, player: Player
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
                    player.write(player.words("cli.wrong_password"), err=True)
                asked, password = asked + 1, ask_password(player)
                if password is None:
                    raise
            else:
                raise


async def _sit(client: Client, table: str | None, watch: bool, name: str) -> None:
    renamed = client.table.name != clean(name, limits.NAME_CHARS)
    if renamed and not watch and client.welcome.table is None:
        # Our name is taken, perhaps by ourselves on a laptop that died. Look before sitting.
        await client.join(table, watch=True)
        if client.table.name in client.table.claims:
            return
    await client.join(table, watch=watch)
