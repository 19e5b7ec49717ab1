"""All that a client needs of the network. The simulation of a change of host has its own."""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import aclosing

from president.client.link.connection import Connection
from president.client.link.dialing import connect
from president.client.link.discovery import Host, find_hosts, watch_lan
from president.protocol.address import Address


class NetworkAccess:
    """The real network. Without `use_mdns`, nothing is looked for by announcement."""

    def __init__(self, *, use_mdns: bool = True) -> None:
        self.use_mdns = use_mdns

    async def connect(self, address: Address) -> Connection:
        """An encrypted connection. It may raise OSError or `ConnectionEnded`."""
        return await connect([address])

    async def find_hosts(self) -> list[Host]:
        """The servers that announce themselves, after a short search."""
        return await find_hosts() if self.use_mdns else []

    async def announced(self) -> AsyncGenerator[list[Address]]:
        """The addresses of the servers that announce themselves, again about every second."""
        if not self.use_mdns:
            await asyncio.Future()
        async with aclosing(watch_lan()) as listings:
            async for hosts in listings:
                yield [host.address for host in hosts]
