"""The line to a server: it says hello, notices silence, and asks where to dial again."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import suppress
from typing import NamedTuple

from msgspec import structs

from president.client.link.connection import Connection, ConnectionEnded
from president.client.link.dialing import backoff
from president.events import Tagged
from president.protocol import messages as m
from president.protocol.limits import HELLO_WITHIN

PING_AFTER = 1.0
PONG_WITHIN = 1.5
_WELCOME_BACK_WITHIN = 3.0


class Disconnected(Tagged, frozen=True, tag="disconnected"):
    """The link is down, and the client is trying to get it back."""


class Reconnected(Tagged, frozen=True, tag="reconnected"):
    """The link is back. `state` and any pending `turn` follow."""


class Credentials(NamedTuple):
    """What to say `hello` with. With `table`, a token that holds no seat joins that one anew."""

    token: str | None
    password: str | None = None
    table: str | None = None


class Destination(NamedTuple):
    """An open connection to where the table is. With no `credentials`, the last ones serve."""

    connection: Connection
    credentials: Credentials | None = None


# Gives the next destination once there is one. OSError makes the client ask again.
Locate = Callable[[], Awaitable[Destination]]
# Hears each message as it comes off the wire, before whoever reads the client.
Listener = Callable[[Tagged, Connection], Awaitable[None]]


class Reconnector:
    """Keeps one player connected to their table, wherever `locate` says that it is."""

    def __init__(
        self, locate: Locate, hello: m.Hello, give_up_after: float | None, listener: Listener | None
    ) -> None:
        self._locate, self._hello = locate, hello
        self._give_up_after, self._listener = give_up_after, listener
        self._connection: Connection | None = None
        self.table_to_join: str | None = None

    async def open(self) -> m.Welcome:
        try:
            return await self._greet(await self._locate(), HELLO_WITHIN)
        except OSError as error:
            raise ConnectionEnded.of(error) from None

    def send(self, message: Tagged) -> None:
        """Send a message, or drop it while the link is down."""
        if self._connection:
            self._connection.send(message)

    def hang_up(self) -> None:
        """Drop this connection, so that `locate` is asked for the next."""
        if self._connection:
            self._connection.hang_up()

    async def messages(self) -> AsyncIterator[m.ServerMessage | Disconnected | Reconnected]:
        """Every message, across reconnections, until `ConnectionEnded`."""
        while connection := self._connection:
            try:
                message = await _next_message(connection)
            except OSError:
                self._connection = None
                connection.hang_up()
                yield Disconnected()
                welcome = await self._reconnect()
                yield Reconnected()
                yield welcome
                continue
            if isinstance(message, m.Error) and message.code in m.FATAL_ERRORS:
                raise ConnectionEnded(message.code, message.message)
            if isinstance(message, m.Pong):
                continue
            if self._listener:
                await self._listener(message, connection)
            if isinstance(message, m.Moved):
                connection.hang_up()
            yield message

    async def close(self) -> None:
        connection, self._connection = self._connection, None
        if connection:
            await connection.part()

    async def _greet(self, destination: Destination, patience: float) -> m.Welcome:
        connection, credentials = destination
        hello = self._hello
        if credentials:
            hello = structs.replace(hello, token=credentials.token, password=credentials.password)
        try:
            connection.send(hello)
            async with asyncio.timeout(patience):
                while not isinstance(answer := await connection.receive(), m.Welcome | m.Error):
                    pass
            if isinstance(answer, m.Error):
                raise ConnectionEnded(answer.code, answer.message)
            if self._listener:
                await self._listener(answer, connection)
        except BaseException:
            connection.hang_up()
            raise
        self._connection, self._hello = connection, structs.replace(hello, token=answer.token)
        self.table_to_join = credentials and credentials.table
        return answer

    async def _reconnect(self) -> m.Welcome:
        with suppress(TimeoutError):
            async with asyncio.timeout(self._give_up_after):
                for wait in backoff():
                    try:
                        return await self._greet(await self._locate(), _WELCOME_BACK_WITHIN)
                    except OSError:
                        pass
                    except ConnectionEnded as error:
                        if error.code not in ("server_full", "rate_limited"):
                            raise
                    await asyncio.sleep(wait)
        raise ConnectionEnded("unreachable", "The server has gone, and did not come back.")


async def _next_message(connection: Connection) -> m.ServerMessage:
    if connection.address is None:  # within a process, a link cannot die in silence
        return await connection.receive()
    try:
        return await connection.receive(PING_AFTER)
    except TimeoutError:
        connection.send(m.Ping())
        return await connection.receive(PONG_WITHIN)
