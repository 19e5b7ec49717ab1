"""The seats that this computer's tickets hold: where their evenings go on, and whose they are."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple

from msgspec import structs

from president.client.dialing import Dialer
from president.client.discovery import find_hosts, probe
from president.client.sightings import Sighting, find_evening, look_at
from president.client.tickets import BadCheckpoint, HeldTicket, Ticket
from president.client.ui.faces import choose
from president.client.ui.keyboard import Keyboard
from president.client.ui.scores import date_of, totals_in_brief
from president.protocol.address import Address, parse_address
from president.protocol.messages import CheckpointCopy, Welcome
from president.protocol.text import clean

_SEARCH_SECONDS = 3.0
_EVENINGS_LOOKED_FOR = 3


class Unfinished(NamedTuple):
    """A match that this computer has a checkpoint of, and where its host was."""

    held: HeldTicket
    ticket: Ticket
    copy: CheckpointCopy
    server: Address

    def describe(self, keyboard: Keyboard) -> str:
        checkpoint = self.copy.checkpoint
        totals = totals_in_brief(checkpoint.sheet) or ", ".join(m.name for m in checkpoint.members)
        date = date_of(checkpoint.match.started)
        return keyboard.words("handover.unfinished", date=date, totals=clean(totals, 200))


@contextmanager
def free_tickets(keyboard: Keyboard) -> Iterator[list[HeldTicket]]:
    """Those still in the list at the end are released."""
    free = HeldTicket.all_free(keyboard.data_dir)
    try:
        yield free
    finally:
        for held in free:
            held.release()


def with_checkpoints(
    tickets: list[HeldTicket], keyboard: Keyboard, *, quiet: bool = False
) -> list[Unfinished]:
    """The latest first."""
    found = []
    for held in tickets:
        try:
            if held.ticket and (kept := held.read_checkpoint()):
                found.append(Unfinished(held, held.ticket, *kept))
        except BadCheckpoint:
            if not quiet:
                keyboard.warn(keyboard.words("handover.bad_file", path=held.checkpoint_path))
    return sorted(found, key=lambda entry: -entry.copy.checkpoint.match.started)


def to_continue(tickets: list[HeldTicket], keyboard: Keyboard) -> Unfinished | None:
    """This player's latest match as a guest. A host resumes from their journal instead."""
    unfinished = (
        entry for entry in with_checkpoints(tickets, keyboard) if not entry.ticket.is_hosts
    )
    mine = (
        e
        for e in unfinished
        if keyboard.name.casefold() in (e.ticket.name.casefold(), e.ticket.seated_as.casefold())
    )
    return next((entry for entry in mine if entry.copy.stage != "over"), None)


def point_at(sighting: Sighting, held: HeldTicket, keyboard: Keyboard) -> None:
    if held.ticket:
        where = {
            "server": sighting.server,
            "address": str(sighting.address),
            "token": sighting.token,
        }
        is_hosts = held.ticket.is_hosts and sighting.server == held.ticket.server
        held.save(structs.replace(held.ticket, is_hosts=is_hosts, **where), keyboard.cannot_write)


async def search(entry: Unfinished, use_mdns: bool) -> Sighting | None:
    return await find_evening(
        entry.ticket, entry.copy, entry.server, use_mdns=use_mdns, within=_SEARCH_SECONDS
    )


def _address_of(held: HeldTicket) -> Address | None:
    with suppress(ValueError):
        return parse_address(held.ticket.address) if held.ticket else None
    return None


async def where_a_seat_waits(keyboard: Keyboard, use_mdns: bool) -> Address | None:
    """A match in progress that holds a seat for us. This can work without mDNS."""

    async def at_its_server(held: HeldTicket) -> Address | None:
        address = _address_of(held)
        host = await probe([address]) if address else None
        ours = host and held.ticket and host.info.server == held.ticket.server
        in_progress = host and any(t.phase in ("playing", "paused") for t in host.info.tables)
        return address if ours and in_progress else None

    async def at_any_host(entry: Unfinished) -> Address | None:
        if sighting := await search(entry, use_mdns):
            point_at(sighting, entry.held, keyboard)
        return sighting.address if sighting else None

    with free_tickets(keyboard) as free:
        latest = with_checkpoints(free, keyboard, quiet=True)[:_EVENINGS_LOOKED_FOR]
        tasks = [*map(asyncio.create_task, (*map(at_its_server, free), *map(at_any_host, latest)))]
        try:
            for answer in asyncio.as_completed(tasks):
                if address := await answer:
                    return address
        finally:
            for task in tasks:
                task.cancel()
    return None


async def where_it_went(address: Address, keyboard: Keyboard, use_mdns: bool) -> Address:
    """The address to use for the one typed. Tickets of an evening found there are updated."""
    with free_tickets(keyboard) as free:
        there = await probe([address]) if free else None
        server = there.info.server if there else None
        entries = with_checkpoints(free, keyboard, quiet=True)[:_EVENINGS_LOOKED_FOR]
        for entry in (entry for entry in entries if there and entry.ticket.server != server):
            if sighting := await look_at(address, entry.ticket):
                point_at(sighting, entry.held, keyboard)
        if any(held.ticket and held.ticket.server == server for held in free):
            return address
        for held in (held for held in free if _address_of(held) == address):
            if kept := next((entry for entry in entries if entry.held is held), None):
                if sighting := await search(kept, use_mdns):
                    point_at(sighting, held, keyboard)
                    return sighting.address
            elif held.ticket and Dialer([address], use_mdns=use_mdns).may_use_mdns:
                for host in await find_hosts():
                    if host.info.server == held.ticket.server:
                        return host.address
    return address


async def own_ticket(
    keyboard: Keyboard, typed_name: str | None, address: Address
) -> HeldTicket | None:
    """The ticket that this player left at this server. They may share the computer."""
    with free_tickets(keyboard) as free:
        chosen = None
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
        if chosen:
            free.remove(chosen)
        return chosen


def hosts_ticket(welcome: Welcome, keyboard: Keyboard) -> HeldTicket:
    """The host holds one too, to find their seat if the others go on without them."""
    with free_tickets(keyboard) as free:
        for held in free:
            if held.ticket and held.ticket.is_hosts and held.ticket.server == welcome.server:
                if held.ticket.token == welcome.token:
                    free.remove(held)
                    return held
                held.discard()  # that match was not resumed
    return HeldTicket.new(keyboard.data_dir)
