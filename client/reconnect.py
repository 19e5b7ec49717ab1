"""The line to a server: it says hello, answers pings, notices silence, and dials again."""

import asyncio
import socket
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AbstractAsyncContextManager, nullcontext, suppress

from msgspec import structs

from president.client.connection import Connection, ConnectionEnded
from president.client.dialing import Dialer, Streams, backoff, hang_up
from president.client.discovery import following
from president.events import Tagged
from president.protocol import messages as m
from president.protocol.limits import HELLO_WITHIN

PING_AFTER = 1.0
PONG_WITHIN = 1.5
_WELCOME_BACK_WITHIN = 1.2
_REDIRECTED_WITHIN = 4.0

Dial = Callable[[], Awaitable[Streams]]


class Disconnected(Tagged, frozen=True, tag="disconnected"):
    """The link is down, and the client is trying to get it back."""


class Reconnected(Tagged, frozen=True, tag="reconnected"):
    """The link is back. `state` and any pending `turn` follow."""


def _ended(error: OSError) -> ConnectionEnded:
    if isinstance(error, socket.gaierror):
        return ConnectionEnded("unknown_host", "No machine has that name: check the address.")
    if isinstance(error, ConnectionRefusedError):
        return ConnectionEnded("refused", "No game runs there: check the address and the port.")
    return ConnectionEnded("unreachable", "The server does not answer: check the address.")


class Reconnector:
    """Keeps one player connected to one server."""

    def __init__(self, route: Dialer | Dial, hello: m.Hello, give_up_after: float | None) -> None:
        self.route = route
        self._hello = hello
        self._give_up_after = give_up_after
        self._connection: Connection | None = None
        self._server_id = ""
        self._redirected = asyncio.Event()

    async def open(self) -> m.Welcome:
        try:
            return await self._greet(HELLO_WITHIN)
        except OSError as error:
            raise _ended(error) from None

    def redirect(self, route: Dialer | Dial, token: str | None) -> None:
        """Drop this server, or stop dialling it, for another."""
        self.route, self._hello = route, structs.replace(self._hello, token=token)
        self._redirected.set()
        if self._connection:
            self._connection.writer.transport.abort()

    def send(self, message: Tagged) -> None:
        """While the link is down, the message is dropped."""
        if self._connection:
            self._connection.send(message)

    async def messages(self) -> AsyncIterator[m.ServerMessage | Disconnected | Reconnected]:
        """Every message, across reconnections, until `ConnectionEnded`."""
        while self._connection:
            connection = self._connection
            try:
                try:
                    message = await connection.receive(PING_AFTER)
                except TimeoutError:
                    connection.send(m.Ping())
                    message = await connection.receive(PONG_WITHIN)
            except OSError:
                self._connection = None
                hang_up(connection.writer)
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
        connection, self._connection = self._connection, None
        if connection:
            await connection.part()

    async def _greet(self, patience: float) -> m.Welcome:
        clock = asyncio.get_running_loop().time
        began = clock()
        connection = Connection(
            await (self.route.dial() if isinstance(self.route, Dialer) else self.route())
        )
        try:
            connection.send(self._hello)
            # A link that was slow to connect will be slow to answer too.
            async with asyncio.timeout(patience + min(3.0, 4 * (clock() - began))):
                while not isinstance(answer := await connection.receive(), m.Welcome | m.Error):
                    pass
            if isinstance(answer, m.Error):
                raise ConnectionEnded(answer.code, answer.message)
            if answer.version not in self._hello.versions:
                raise ConnectionEnded("unsupported_version", "The server speaks another version.")
        except BaseException:
            hang_up(connection.writer)
            raise
        self._connection, self._server_id = connection, answer.server
        self._hello = structs.replace(self._hello, token=answer.token)
        return answer

    async def _reconnect(self) -> m.Welcome:
        while True:
            self._redirected.clear()
            dialling = asyncio.create_task(self._dial_until_welcomed())
            redirected = asyncio.create_task(self._redirected.wait())
            try:
                await asyncio.wait([dialling, redirected], return_when=asyncio.FIRST_COMPLETED)
                error = dialling.exception() if dialling.done() else None
                if self._hello.can_host and getattr(error, "code", "") == "unknown_token":
                    # A new host may have taken the very same address.
                    await asyncio.wait([redirected], timeout=_REDIRECTED_WITHIN)
                if not self._redirected.is_set():
                    return dialling.result()
                if self._connection:
                    hang_up(self._connection.writer)
                    self._connection = None
            finally:
                dialling.cancel()
                redirected.cancel()

    async def _dial_until_welcomed(self) -> m.Welcome:
        search: AbstractAsyncContextManager[None] = nullcontext()
        if isinstance(self.route, Dialer):
            search = following(self._server_id, self.route)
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
