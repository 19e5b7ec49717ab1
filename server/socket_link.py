"""One client's socket. Its first byte says whether it speaks TLS, SSH or plain frames."""

import asyncio
import ipaddress
import socket
import ssl
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, cast

from president.protocol import limits, tls
from president.protocol.messages import Error
from president.protocol.wire import encode
from president.server.conversation import Conversation
from president.server.interfaces import Access
from president.server.relay import Answerer, Caller

if TYPE_CHECKING:
    from president.server.server import Server

_CLOSE_WITHIN = 1.0


def _access_of(transport: asyncio.Transport) -> Access:
    """What a socket's addresses tell. Until it shakes hands, only a local one is private."""
    peer, own = (
        (transport.get_extra_info(name) or ("",))[0].removeprefix("::ffff:")
        for name in ("peername", "sockname")
    )
    with suppress(ValueError):
        return Access(peer, is_private=peer == own or ipaddress.ip_address(peer).is_loopback)
    return Access(peer, is_private=False)


class SocketLink(asyncio.BufferedProtocol):
    """A `Link` over asyncio. `access` is given only for a client in the server's own process."""

    def __init__(self, server: "Server", access: Access | None = None) -> None:
        self._server, self._access = server, access
        self._buffer = server.read_buffer
        self._is_fresh = access is None
        self._tls: tls.TlsLayer | None = None
        self._has_answered = False  # the first words of a TLS handshake
        self._outbox: bytes | None = None  # None while no flush is due
        self._closing = False
        self._peer_is_done = False

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        server, self.transport = self._server, cast(asyncio.Transport, transport)
        self.transport.set_write_buffer_limits(limits.UNSENT_BYTES)
        if self._access is None:
            with suppress(OSError):
                sock = transport.get_extra_info("socket")
                sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        access = self._access or _access_of(self.transport)
        self.conversation = Conversation(server.lobby, server.passwords, self, access)
        if len(server.links) >= server.max_links:
            # At once and in the clear, even to a caller in TLS: there is no room to wait for it.
            self.send(encode(Error("server_full", "This server is full: try again later.")))
            self.close()
        server.links[self] = None

    def get_buffer(self, sizehint: int) -> memoryview:
        return self._buffer

    def buffer_updated(self, nbytes: int) -> None:
        if self._closing:
            return
        received = self._buffer[:nbytes]
        if self._tls and self.conversation.player:
            self._receive_encrypted(self._tls, received)
        elif self._tls and self._has_answered:
            self.transport.pause_reading()
            self._server.backlog.add(partial(self._receive_arrival, self._tls, bytes(received)))
        elif self._tls:  # the costly step of a handshake comes with the last piece of its greeting
            self._wait_for_turn(bytes(received))
        elif not (self._is_fresh and self._is_other_than_frames(bytes(received))):
            self._server.receive(self.conversation, received)

    def _is_other_than_frames(self, first: bytes) -> bool:
        server, self._is_fresh = self._server, False
        if first[0] == tls.FIRST_BYTE and server.tls_context:
            self._wait_for_turn(first)
            return True
        if first[0] == ord("S") and server.answer_ssh:
            self._turn_to_ssh(first, server.answer_ssh)
            return True
        return False

    def _wait_for_turn(self, greeting: bytes) -> None:
        self.transport.pause_reading()
        answer = partial(self._answer_handshake, greeting)
        self._server.handshakes.add(self.conversation.access.address, answer)

    def _answer_handshake(self, greeting: bytes) -> bool:
        if self._closing or self.transport.is_closing():
            return False
        assert self._server.tls_context
        self._tls = self._tls or tls.TlsLayer(self._server.tls_context, server_side=True)
        self.conversation.access = self.conversation.access._replace(is_private=True)
        self.transport.resume_reading()
        self._receive_encrypted(self._tls, greeting)
        return True

    def _receive_arrival(self, layer: tls.TlsLayer, received: bytes) -> None:
        if not self._closing:
            self._receive_encrypted(layer, received)
        self.transport.resume_reading()

    def _receive_encrypted(self, layer: tls.TlsLayer, received: bytes | memoryview) -> None:
        try:
            if not layer.is_ready:
                if answer := layer.shake_hands(received):
                    self._has_answered = True
                    self.transport.write(answer)
                received = b""
            text = layer.decrypt(received) if layer.is_ready else b""
        except ssl.SSLError:
            self.close()
            return
        if text:
            self._server.receive(self.conversation, text)
        if layer.peer_is_done:
            self.eof_received()

    def _turn_to_ssh(self, first: bytes, answer: Answerer) -> None:
        self.connection_lost(None)
        self.transport.pause_reading()
        caller = Caller(self.transport, self.conversation.access.address)
        self.transport.set_protocol(caller)
        self._server.keep_running(caller.relay(first, answer))

    def eof_received(self) -> bool:
        self._peer_is_done = True
        if self._closing:
            return self._outbox is not None  # stay open until that is flushed
        self._server.backlog.add(self.close)
        return True

    def connection_lost(self, exc: Exception | None) -> None:
        self._closing, self._outbox = True, None
        self._server.links.pop(self, None)
        self._server.backlog.add(self.conversation.ended)

    def pause_writing(self) -> None:
        """The client is too far behind in its reading."""
        self.transport.abort()

    def send(self, frame: bytes) -> None:
        if self._closing:
            return
        if self._outbox is None:
            self._outbox = frame
            server = self._server
            server.to_flush.append(self)
            if not server.flush_is_due:
                server.flush_soon()
        else:
            self._outbox += frame

    def close(self) -> None:
        if not self._closing:
            self.send(b"")
            self._closing = True
            self.conversation.ended()

    def is_lively(self) -> bool:
        return self.conversation.is_lively()

    def flush(self) -> None:
        outbox, self._outbox = self._outbox, None
        if outbox and self._tls:
            try:
                self.transport.write(self._tls.encrypt(outbox))
            except ssl.SSLError:  # the peer has broken the connection since this was queued
                self.transport.abort()
        elif outbox:
            self.transport.write(outbox)
        if self._closing and not self.transport.is_closing():
            self._part()

    def _part(self) -> None:
        # Closing with input unread resets the connection, and some systems then discard our last
        # words. So the peer gets a moment to close first, if files are not running short.
        transport = self.transport
        if self._tls:
            transport.write(self._tls.farewell())
        if self._peer_is_done or self._server.is_short_of_files:
            transport.close()
        else:
            with suppress(OSError):
                transport.write_eof()
        # The peer may never read, or never close.
        asyncio.get_running_loop().call_later(_CLOSE_WITHIN, self.drop)

    def drop(self) -> None:
        if self in self._server.links:
            self.transport.abort()
