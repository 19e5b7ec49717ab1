"""The line to a server: it says hello, answers pings, notices silence, and dials again."""

import asyncio
import socket
from collections import deque
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AbstractAsyncContextManager, nullcontext, suppress

from msgspec import structs

from president.client.dialing import Dialer, Streams, backoff, hang_up
from president.events import Tagged
from president.protocol import messages as m
from president.protocol.limits import HELLO_WITHIN
from president.protocol.text import clean
from president.protocol.wire import BadFrame, BadMessage, FrameReader, encode, server_message

PING_AFTER = 1.0
PONG_WITHIN = 1.5
_WELCOME_BACK_WITHIN = 1.2
_PART_WITHIN = 0.5
_MAX_UNSENT = 64 * 1024

Dial = Callable[[], Awaitable[Streams]]


class Disconnected(Tagged, frozen=True, tag="disconnected"):
    """The link is down, and the client is trying to get it back."""


class Reconnected(Tagged, frozen=True, tag="reconnected"):
    """The link is back. `state` and any pending `turn` follow."""


class ConnectionEnded(Exception):
    """The client cannot go on. `code` is the server's error code, or one of `unreachable`,
    `refused`, `unknown_host`, `bad_server` and `seat_lost`."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(clean(message, 300))
        self.code = code


class Wire:
    """One connection, as typed messages."""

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


def _ended(error: OSError) -> ConnectionEnded:
    if isinstance(error, socket.gaierror):
        return ConnectionEnded("unknown_host", "No machine has that name: check the address.")
    if isinstance(error, ConnectionRefusedError):
        return ConnectionEnded("refused", "No game runs there: check the address and the port.")
    return ConnectionEnded("unreachable", "The server does not answer: check the address.")


class Link:
    def __init__(self, route: Dialer | Dial, hello: m.Hello, give_up_after: float | None) -> None:
        self._route = route
        self._hello = hello
        self._give_up_after = give_up_after
        self._wire: Wire | None = None
        self._server_id = ""

    async def open(self) -> m.Welcome:
        try:
            return await self._greet(HELLO_WITHIN)
        except OSError as error:
            raise _ended(error) from None

    def send(self, message: Tagged) -> None:
        """While the link is down, the message is dropped."""
        if self._wire:
            self._wire.send(message)

    async def messages(self) -> AsyncIterator[m.ServerMessage | Disconnected | Reconnected]:
        """Every message, across reconnections, until `ConnectionEnded`."""
        while self._wire:
            wire = self._wire
            try:
                try:
                    message = await wire.receive(PING_AFTER)
                except TimeoutError:
                    wire.send(m.Ping())
                    message = await wire.receive(PONG_WITHIN)
            except OSError:
                self._wire = None
                hang_up(wire.writer)
                yield Disconnected()
                welcome = await self._reconnect()
                yield Reconnected()
                yield welcome
                continue
            if isinstance(message, m.Error) and message.code in m.FATAL_ERRORS:
                raise ConnectionEnded(message.code, message.message)
            if not isinstance(message, m.Pong):
                yield message

    async def close(self) -> None:
        wire, self._wire = self._wire, None
        if wire:
            await wire.part()

    async def _greet(self, patience: float) -> m.Welcome:
        clock = asyncio.get_running_loop().time
        began = clock()
        wire = Wire(
            await (self._route.dial() if isinstance(self._route, Dialer) else self._route())
        )
        try:
            wire.send(self._hello)
            # A link that was slow to connect will be slow to answer too.
            async with asyncio.timeout(patience + min(3.0, 4 * (clock() - began))):
                while not isinstance(answer := await wire.receive(), m.Welcome | m.Error):
                    pass
            if isinstance(answer, m.Error):
                raise ConnectionEnded(answer.code, answer.message)
            if answer.version not in self._hello.versions:
                raise ConnectionEnded("unsupported_version", "The server speaks another version.")
        except BaseException:
            hang_up(wire.writer)
            raise
        self._wire, self._server_id = wire, answer.server
        self._hello = structs.replace(self._hello, token=answer.token)
        return answer

    async def _reconnect(self) -> m.Welcome:
        search: AbstractAsyncContextManager[None] = nullcontext()
        if isinstance(self._route, Dialer):
            search = self._route.searching_for(self._server_id)
        with suppress(TimeoutError):
            async with search, asyncio.timeout(self._give_up_after):
                for wait in backoff():
                    await asyncio.sleep(wait)
                    try:
                        return await self._greet(_WELCOME_BACK_WITHIN)
                    except OSError:
                        pass
                    except ConnectionEnded as error:
                        if error.code not in ("server_full", "rate_limited"):
                            raise
        raise ConnectionEnded("unreachable", "The server has gone, and did not come back.")
