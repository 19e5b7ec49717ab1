import asyncio
from contextlib import AsyncExitStack, suppress

import pytest

from president.client.client import Client
from president.client.link.network import Network
from president.client.seats.following import Follower
from president.evening.computer import Computer
from president.evening.hosting import Hosting, HostingConfig, Listening, Resume
from president.protocol.address import Address
from president.protocol.checkpoint import TableSettings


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
            writer.transport.abort()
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
        usual = {"bots": "lowest", "pace": 0.0, "seed": 1}
        listening = Listening("127.0.0.1", (self.address.port,), answers_ssh=False)
        config = HostingConfig(
            TableSettings(**usual | settings), self._folder / folder, "lan", listening, password
        )
        self.hosting = Hosting(config, Resume(), Computer(use_mdns=False))
        await self._hosting.enter_async_context(self.hosting)
        await self.hosting.open_doors()
        self.address = self.hosting.bound_to

    async def stop(self):
        await self._hosting.aclose()

    async def proxy(self):
        proxy = Proxy(self.address)
        await proxy.open()
        self._clients.push_async_callback(proxy.close)
        return proxy

    async def client(self, name="Ana", via=None, password=None, token=None, **options):
        address, network = (via or self).address, Network(use_mdns=False)
        follower = Follower.of_newcomer(network, address, name, password, token=token)
        client = await Client.open(follower.locate, name, listener=follower.hear, **options)
        client.follower = follower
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
