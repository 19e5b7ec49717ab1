import asyncio
from contextlib import AsyncExitStack, suppress

import pytest

from president.client.client import Client
from president.client.dialing import Dialer, hang_up
from president.protocol.address import Address
from president.protocol.checkpoint import TableSettings
from president.server.journal_files import open_journal
from president.server.server import Server, bind


class Proxy:
    """Relays to a server. A line that has gone dead swallows bytes and never closes."""

    def __init__(self, target):
        self.target = target
        self._lines = []
        self._writers = []
        self._relays = []

    async def open(self):
        self._listener = await asyncio.start_server(self._connected, "127.0.0.1", 0)
        self.address = Address(*self._listener.sockets[0].getsockname())

    def deaden(self, *directions):
        """The connections open now lose what goes `up` to the server, or `down` from it."""
        for lost in self._lines:
            lost.update(directions)

    async def _connected(self, reader, writer):
        from_server, to_server = await asyncio.open_connection(*self.target)
        self._lines.append(lost := set())
        self._writers += [writer, to_server]

        async def relay(source, sink, direction):
            with suppress(OSError):
                while data := await source.read(65536):
                    if direction not in lost:
                        sink.write(data)
            if not lost:
                sink.close()

        for way in ((reader, to_server, "up"), (from_server, writer, "down")):
            self._relays.append(asyncio.create_task(relay(*way)))

    async def close(self):
        self._listener.close()
        for writer in self._writers:
            hang_up(writer)
        await asyncio.gather(*self._relays)


class Home:
    """A real server in this process, and clients that are closed after the test."""

    def __init__(self, folder):
        self._folder = folder
        self._hosting = AsyncExitStack()
        self._clients = AsyncExitStack()
        self.address = Address("127.0.0.1", 0)

    async def host(self, password=None, folder="data", **settings):
        await self.stop()
        journal = self._hosting.enter_context(open_journal(self._folder / folder, "lan"))
        usual = {"bots": "lowest", "pace": 0.0, "seed": 1}
        self.server = Server(TableSettings(**usual | settings), journal, password)
        self._hosting.push_async_callback(self.server.close)
        self.server.lobby.resume()
        self.address = self.server.listen(bind(*self.address))

    async def stop(self):
        await self._hosting.aclose()

    async def proxy(self):
        proxy = Proxy(self.address)
        await proxy.open()
        self._clients.push_async_callback(proxy.close)
        return proxy

    async def client(self, name="Ana", via=None, **options):
        client = await Client.open(Dialer([(via or self).address]), name, **options)
        return await self._clients.enter_async_context(client)

    async def close(self):
        await self._clients.aclose()
        await self.stop()


@pytest.fixture
async def home(tmp_path, caplog):
    home = Home(tmp_path)
    yield home
    await home.close()
    assert not [record for record in caplog.get_records("call") if record.levelname == "ERROR"]
