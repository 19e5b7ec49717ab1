"""The crowd for benchmarks/encryption.py: clients that sit down, then all drop and come back."""

import asyncio
import sys
import time
from collections.abc import AsyncIterator

import msgpack

from benchmarks.server_load import SEATS
from president.protocol.tls import new_context
from tests.support.raw import frame

TLS = new_context(server_side=False)


class Guest:
    def __init__(self, port: int, number: int) -> None:
        self._port, self._number = port, number
        self._token: str | None = None

    async def sit(self) -> None:
        """Connect, and return once the table has been seen."""
        reader, self.writer = await asyncio.open_connection("127.0.0.1", self._port, ssl=TLS)
        hello = {"type": "hello", "versions": [2], "name": f"g{self._number}", "token": self._token}
        self.writer.write(frame(hello))
        if self._token is None:
            self.writer.write(frame({"type": "join", "table": f"c{self._number // SEATS}"}))
        messages = self._messages(reader)
        self._token = (await anext(messages))["token"]
        while (await anext(messages))["type"] != "state":
            pass
        self.listening = asyncio.create_task(self._listen(messages))

    async def _messages(self, reader: asyncio.StreamReader) -> AsyncIterator[dict]:
        while True:
            size = int.from_bytes(await reader.readexactly(4))
            message = msgpack.unpackb(await reader.readexactly(size))
            if message["type"] == "ping":
                self.writer.write(frame({"type": "pong"}))
            else:
                yield message

    async def _listen(self, messages: AsyncIterator[dict]) -> None:
        async for _ in messages:
            pass

    def drop(self) -> None:
        self.listening.cancel()
        self.writer.transport.abort()


async def main(port: int, size: int) -> None:
    guests = [Guest(port, number) for number in range(size)]
    await asyncio.gather(*(guest.sit() for guest in guests))
    print("seated")
    await asyncio.to_thread(input)
    began = time.perf_counter()
    for guest in guests:
        guest.drop()
    await asyncio.gather(*(guest.sit() for guest in guests))
    print(f"all are back after {time.perf_counter() - began:.1f} s")
    await asyncio.to_thread(input)


if __name__ == "__main__":
    asyncio.run(main(*map(int, sys.argv[1:])))
