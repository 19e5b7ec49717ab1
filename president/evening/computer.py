"""All that hosting needs of a computer. The simulation of a change of host has its own."""

import asyncio
import gc
import socket
import threading
from collections.abc import AsyncIterator, Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, TypeVar

from president.client.link.connection import Streams
from president.client.link.network import NetworkAccess
from president.protocol.address import Address
from president.server import announce
from president.server.host_key import HostKey, host_key
from president.server.port import Port

_OBJECTS_BETWEEN_COLLECTIONS = 10_000
_Result = TypeVar("_Result")
NewLink = Callable[[], asyncio.BaseProtocol]


class ServerLoop:
    """An event loop on a thread of its own, so that a server never waits for a terminal."""

    def __init__(self) -> None:
        # On Windows, a loop made on the main thread is the one that Ctrl-C wakes from then on.
        with ThreadPoolExecutor(1) as elsewhere:
            self._loop = elsewhere.submit(asyncio.new_event_loop).result()
        threading.Thread(target=self._run, name="server", daemon=True).start()
        # A round's objects go by themselves when it ends: looking for cycles any sooner is wasted.
        gc.freeze()
        gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)

    def _run(self) -> None:
        self._loop.run_forever()
        self._loop.close()

    async def run(self, work: Coroutine[Any, Any, _Result]) -> _Result:
        return await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(work, self._loop))

    def ask(self, question: Callable[[], _Result]) -> _Result:
        """Call a quick function there, and wait for it. For another thread's plain code."""

        async def there() -> _Result:
            return question()

        return asyncio.run_coroutine_threadsafe(there(), self._loop).result()

    async def link(self, new_link: NewLink) -> Streams:
        """A connection to a protocol on this loop, with no port."""
        near, far = socket.socketpair()
        await self.run(self._loop.connect_accepted_socket(new_link, far))
        return await asyncio.open_connection(sock=near)

    def stop(self) -> None:
        self._loop.call_soon_threadsafe(self._loop.stop)


class Computer(NetworkAccess):
    """The real computer."""

    def server_loop(self) -> ServerLoop:
        return ServerLoop()

    def open_port(self, host: str | None, port: int) -> Port:
        return Port(host, port)

    def host_key(self, data_dir: Path) -> HostKey:
        return host_key(data_dir)

    def reachable_at(self, bound: Address) -> list[Address]:
        return announce.reachable_at(bound)

    def changes_of_address(
        self, bound: Address, now: list[Address]
    ) -> AsyncIterator[list[Address]]:
        return announce.changes_of_address(bound, now)

    async def announce(self, server_id: str, bound: Address) -> None:
        if self.use_mdns:
            await announce.announce(server_id, bound)
