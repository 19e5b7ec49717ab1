"""One connection to a server, as typed messages."""

import asyncio
from collections import deque
from contextlib import suppress

from president.client.dialing import Streams
from president.events import Tagged
from president.protocol import messages as m
from president.protocol.text import clean
from president.protocol.wire import (
    BadFrame,
    BadMessage,
    FrameReader,
    UnknownRule,
    encode,
    server_message,
)

_PART_WITHIN = 0.5
_MAX_UNSENT = 64 * 1024


class ConnectionEnded(Exception):
    """The client cannot go on. `code` is the server's error code, or one of `unreachable`,
    `refused`, `unknown_host`, `bad_server` and `seat_lost`."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(clean(message, 300))
        self.code = code


class Connection:
    """It answers pings by itself."""

    def __init__(self, streams: Streams) -> None:
        self._reader, self.writer = streams
        self._frames = FrameReader.of_server()
        self._ready: deque[m.ServerMessage] = deque()

    def send(self, message: Tagged) -> None:
        transport = self.writer.transport
        if transport.get_write_buffer_size() > _MAX_UNSENT:
            transport.abort()
        if not transport.is_closing():
            self.writer.write(encode(message))

    async def receive(self, patience: float | None = None) -> m.ServerMessage:
        """The next message but pings. OSError if the link ends, or nothing comes in time."""
        while not self._ready:
            async with asyncio.timeout(patience):
                data = await self._reader.read(16384)
            if not data:
                raise ConnectionResetError("The server closed the connection.")
            try:
                messages = [server_message(fields) for fields in self._frames.feed(data)]
            except UnknownRule:
                why = "The server has a rule that this version lacks: update."
                raise ConnectionEnded("unsupported_version", why) from None
            except (BadFrame, BadMessage) as error:
                raise ConnectionEnded("bad_server", f"Not a Président server: {error}") from None
            for message in messages:
                if isinstance(message, m.Ping):
                    self.send(m.Pong())
                elif message is not None:
                    self._ready.append(message)
        return self._ready.popleft()

    async def part(self) -> None:
        # Closing with unread data resets the connection, and our last words could be lost.
        try:
            with suppress(OSError):
                self.writer.write_eof()
                async with asyncio.timeout(_PART_WITHIN):
                    while await self._reader.read(16384):
                        pass
        finally:
            self.writer.transport.abort()
