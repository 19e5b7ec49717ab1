"""Passes a connection that turns out to speak SSH to another thread, through a socket pair.

The socket itself cannot move: its first bytes are read, and on Windows it belongs to this loop.
"""

import asyncio
import socket
import time
from collections.abc import Callable
from typing import cast

from president.protocol import limits
from president.protocol.address import Address
from president.server.sockets import closable

# Far more than anyone types. It bounds the decrypting that one caller can cause.
BYTES_PER_SECOND = 32 * 1024
_READ_BYTES = 4096


class _End(asyncio.BufferedProtocol):
    """Writes what it reads to the other end's transport."""

    transport: asyncio.Transport
    other: "_End"

    def __init__(self) -> None:
        self._buffer = memoryview(bytearray(_READ_BYTES))

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport = cast(asyncio.Transport, transport)
        self.transport.set_write_buffer_limits(limits.UNSENT_BYTES)

    def get_buffer(self, sizehint: int) -> memoryview:
        return self._buffer

    def buffer_updated(self, nbytes: int) -> None:
        if not self.other.transport.is_closing():
            self.other.transport.write(bytes(self._buffer[:nbytes]))

    def pause_writing(self) -> None:
        self.transport.abort()

    def connection_lost(self, exc: Exception | None) -> None:
        if other := getattr(self.other, "transport", None):
            other.close()
            asyncio.get_running_loop().call_later(1, other.abort)  # it may never read


class Caller(_End):
    """The network's end. Any thread may read its addresses, and when it was last heard."""

    def __init__(self, transport: asyncio.Transport, address: str) -> None:
        super().__init__()
        self.connection_made(transport)
        self.address = address
        host, port = (transport.get_extra_info("sockname") or ("", 0))[:2]
        self.called = Address(host.removeprefix("::ffff:"), port)
        self.heard_at = self._paid_until = time.monotonic()
        self.other = _End()
        self.other.other = self

    async def relay(self, first: bytes, answer: "Answerer") -> None:
        ours, theirs = map(closable, socket.socketpair())
        await asyncio.get_running_loop().connect_accepted_socket(lambda: self.other, ours)
        self.other.transport.write(first)
        if self.transport.is_closing():
            self.other.transport.close()
        self.transport.resume_reading()
        answer(theirs, self)

    def buffer_updated(self, nbytes: int) -> None:
        super().buffer_updated(nbytes)
        self.heard_at = now = time.monotonic()
        self._paid_until = max(self._paid_until, now - 1) + nbytes / BYTES_PER_SECOND
        if self._paid_until > now and self.transport.is_reading():
            self.transport.pause_reading()
            asyncio.get_running_loop().call_later(
                self._paid_until - now, self.transport.resume_reading
            )


Answerer = Callable[[socket.socket, Caller], None]
