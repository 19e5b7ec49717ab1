"""One connection to a server: TLS over a network, or plain frames within one process."""

import asyncio
import socket
import ssl
import struct
from collections import deque
from contextlib import suppress
from functools import cache
from typing import Any

from president.events import Tagged
from president.protocol import messages as m
from president.protocol import tls
from president.protocol.address import Address
from president.protocol.text import clean
from president.protocol.wire import (
    BadFrame,
    BadMessage,
    FrameReader,
    UnknownRule,
    encode,
    server_message,
)

Streams = tuple[asyncio.StreamReader, asyncio.StreamWriter]

_PART_WITHIN = 0.5
_MAX_UNSENT = 64 * 1024
_READ_BYTES = 16 * 1024
_TLS_ALERT = 0x15
_NOT_YOUR_HOST = (
    "This is not your host: it has another key, so it was given neither the token nor the "
    "password. To play there anyway, give no token."
)


class ConnectionEnded(Exception):
    """The client cannot go on. `code` is the server's error code, or one of `unreachable`,
    `refused`, `unknown_host`, `bad_server`, `old_host` and `seat_lost`. `reason` may refine it."""

    def __init__(self, code: str, message: str, reason: str | None = None) -> None:
        super().__init__(clean(message, 300))
        self.code = code
        self.reason = reason

    @classmethod
    def of(cls, error: OSError) -> "ConnectionEnded":
        if isinstance(error, socket.gaierror):
            return cls("unknown_host", "No machine has that name: check the address.")
        if isinstance(error, ConnectionRefusedError):
            return cls("refused", "No game runs there: check the address and the port.")
        return cls("unreachable", "The server does not answer: check the address.")


class ServerClosed(ConnectionResetError):
    """The connection has ended in good order."""


def _not_a_server(why: object) -> ConnectionEnded:
    return ConnectionEnded("bad_server", f"Not a Président server: {why}")


def _refusal_in_the_clear(received: bytes) -> ConnectionEnded:
    """Why a server has answered our handshake with a frame."""
    with suppress(BadFrame):
        for fields in FrameReader.of_server().feed(received):
            if fields.get("code") == "server_full":
                return ConnectionEnded("server_full", "This server is full: try again later.")
    return ConnectionEnded("old_host", "The host runs an older version, and must update.")


@cache
def _client_context() -> ssl.SSLContext:
    return tls.new_context(server_side=False)


def _fingerprint_in(certificate: bytes) -> str:
    # Heavy, and a player alone never needs it.
    from cryptography import x509
    from cryptography.exceptions import UnsupportedAlgorithm
    from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

    try:
        key = x509.load_der_x509_certificate(certificate).public_key()
        return tls.fingerprint(key.public_bytes(Encoding.OpenSSH, PublicFormat.OpenSSH))
    except (ValueError, TypeError, UnsupportedAlgorithm, x509.InvalidVersion):
        raise _not_a_server("its certificate cannot be read") from None


class Connection:
    """Frames to and from one server, whose pings it answers. A local one has no `address`."""

    def __init__(self, streams: Streams, address: Address | None = None) -> None:
        self._reader, self._writer = streams
        self.address = address
        self.fingerprint = ""  # of the key that the server has proved to hold
        self._tls: tls.TlsLayer | None = None
        self._frames = FrameReader.of_server()
        self._unread: deque[dict[str, Any]] = deque()
        self._has_hung_up = False

    async def shake_hands(self) -> None:
        """Encrypt the connection. Nothing of ours is sent until the caller has seen the key."""
        layer = tls.TlsLayer(_client_context(), server_side=False)
        self._writer.write(layer.shake_hands(b""))
        received = await self._read()
        if received[0] == 0:
            raise _refusal_in_the_clear(received)
        if received[0] not in (tls.FIRST_BYTE, _TLS_ALERT):
            raise _not_a_server("it does not speak TLS")
        try:
            self._writer.write(layer.shake_hands(received))
            while not layer.is_ready:
                self._writer.write(layer.shake_hands(await self._read()))
        except ssl.SSLError as error:
            raise _not_a_server(error.reason or error) from None
        self._tls, self.fingerprint = layer, _fingerprint_in(layer.peer_certificate)

    def check_token(self, token: str | None) -> None:
        """Hang up, and raise `ConnectionEnded`, if a host with another key issued this token."""
        if token and tls.is_for_another_key(token, self.fingerprint):
            self.hang_up()
            raise ConnectionEnded("unknown_token", _NOT_YOUR_HOST)

    def send(self, message: Tagged) -> None:
        self.send_frame(encode(message))

    def send_frame(self, frame: bytes) -> None:
        transport = self._writer.transport
        if transport.get_write_buffer_size() > _MAX_UNSENT:
            transport.abort()
        if not transport.is_closing():
            with suppress(ssl.SSLError, RuntimeError):  # the link has ended: `receive` will say so
                self._writer.write(self._tls.encrypt(frame) if self._tls else frame)

    async def drain(self) -> None:
        await self._writer.drain()

    async def _read(self) -> bytes:
        received = await self._reader.read(_READ_BYTES)
        if not received or self._has_hung_up:
            raise ServerClosed("The server closed the connection.")
        return received

    async def receive_fields(self, patience: float | None = None) -> dict[str, Any]:
        """The next frame but pings. OSError if the link ends, or nothing comes in time."""
        while not self._unread:
            async with asyncio.timeout(patience):
                received = await self._read()
            try:
                frames = list(
                    self._frames.feed(self._tls.decrypt(received) if self._tls else received)
                )
            except BadFrame as error:
                raise _not_a_server(error) from None
            for fields in frames:
                if fields["type"] == "ping":
                    self.send(m.Pong())
                else:
                    self._unread.append(fields)
        return self._unread.popleft()

    async def receive(self, patience: float | None = None) -> m.ServerMessage:
        """The next message of a type that we know, as `receive_fields` gets them."""
        while True:
            try:
                if message := server_message(await self.receive_fields(patience)):
                    return message
            except UnknownRule:
                why = "The server has a rule that this version lacks: update."
                raise ConnectionEnded("unsupported_version", why, "unknown_rule") from None
            except BadMessage as error:
                raise _not_a_server(error) from None

    def stop_sending(self) -> None:
        """The server then answers what it has had, and closes."""
        with suppress(OSError):
            self._writer.write_eof()

    async def part(self) -> None:
        # Closing with unread data resets the connection, and our last message could be lost.
        try:
            self.stop_sending()
            with suppress(OSError):
                async with asyncio.timeout(_PART_WITHIN):
                    while await self._reader.read(_READ_BYTES):
                        pass
        finally:
            self._writer.transport.abort()

    def close(self) -> None:
        """End a connection on which nothing is awaited."""
        self._writer.close()

    def hang_up(self) -> None:
        """Close, and discard what is unsent: a stale `hello` could replace our next connection."""
        self._has_hung_up = True
        self._unread.clear()
        if sock := self._writer.get_extra_info("socket"):
            with suppress(OSError):
                sock.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
        self._writer.transport.abort()
