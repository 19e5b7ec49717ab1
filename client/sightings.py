"""Looks for the table at which an evening goes on. Only a host who sat with us can answer."""

import asyncio
import hmac
import secrets
from collections.abc import AsyncGenerator, Callable, Iterable
from contextlib import aclosing, suppress
from typing import NamedTuple

from president.client.dialing import is_loopback
from president.client.discovery import probe, watch_lan
from president.client.tickets import Ticket
from president.protocol.address import Address
from president.protocol.limits import DEFAULT_PORT
from president.protocol.messages import CheckpointCopy, Probe, Whereabouts
from president.protocol.succession import key_of, proof


class Sighting(NamedTuple):
    """A table that has proved itself, and our token there."""

    address: Address
    server: str
    table: Whereabouts
    token: str

    def is_no_older_than(self, copy: CheckpointCopy) -> bool:
        """Whether to go there would lose none of the rounds that we have seen finish."""
        ours = copy.checkpoint
        return (self.table.match.number, self.table.round) >= (ours.match.number, ours.sheet.round)


def as_seen_from_here(address: str, server: Address) -> str:
    """What a server knows as its own computer is, to us, the server's address."""
    return server.host if not address or is_loopback(address) else address


def likely_addresses(copy: CheckpointCopy, server: Address) -> set[Address]:
    """Where the other players would listen, for a network that blocks mDNS."""
    hosts = {as_seen_from_here(m.address, server) for m in copy.checkpoint.members if m.can_host}
    return {Address(host, port) for host in hosts for port in (server.port, DEFAULT_PORT)}


async def look_at(address: Address, ticket: Ticket, within: float = 2.0) -> Sighting | None:
    nonce = secrets.token_hex(16)
    host = await probe([address], Probe(ticket.evening, ticket.seated_as, nonce), within)
    table = host and host.info.whereabouts
    if host and isinstance(table, Whereabouts) and (token := ticket.token_for(table.match.hosts)):
        expected = proof(key_of(token), nonce, table.match.hosts)
        if hmac.compare_digest(table.proof.encode(), expected.encode()):
            return Sighting(host.address, host.info.server, table, token)
    return None


async def sightings(
    ticket: Ticket, addresses: Callable[[], Iterable[Address]], *, use_mdns: bool, every: float
) -> AsyncGenerator[Sighting]:
    """Each address is asked again `every` so many seconds, and none waits for another."""
    found: asyncio.Queue[Sighting] = asyncio.Queue()
    announced: list[Address] = []
    asking: dict[Address, asyncio.Task[None]] = {}

    async def ask(address: Address) -> None:
        if sighting := await look_at(address, ticket):
            found.put_nowait(sighting)

    async def ask_all() -> None:
        while True:
            for address in {*addresses(), *announced}:
                if address not in asking or asking[address].done():
                    asking[address] = asyncio.create_task(ask(address))
            await asyncio.sleep(every)

    async def browse() -> None:
        async with aclosing(watch_lan()) as listings:
            async for hosts in listings:
                announced[:] = [host.address for host in hosts]

    tasks = [asyncio.create_task(work()) for work in ([ask_all, browse] if use_mdns else [ask_all])]
    try:
        while True:
            yield await found.get()
    finally:
        for task in (*tasks, *asking.values()):
            task.cancel()


async def find_evening(
    ticket: Ticket, copy: CheckpointCopy, server: Address, *, use_mdns: bool, within: float
) -> Sighting | None:
    """The first table found that has every round of this copy."""
    addresses = {server, *likely_addresses(copy, server)}
    use_mdns &= not all(is_loopback(address.host) for address in addresses)
    with suppress(TimeoutError):
        search = sightings(ticket, lambda: addresses, use_mdns=use_mdns, every=0.3)
        async with asyncio.timeout(within if use_mdns else within / 3), aclosing(search) as found:
            async for sighting in found:
                if sighting.is_no_older_than(copy):
                    return sighting
    return None
