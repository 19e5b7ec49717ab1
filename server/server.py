"""The thin asyncio layer: sockets, the pulse, and "journal first, then tell"."""

import asyncio
import errno
import socket
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import cast

from president.protocol import limits
from president.protocol.address import Address
from president.protocol.checkpoint import TableSettings
from president.protocol.messages import CheckpointCopy, Error, Notice
from president.protocol.wire import encode
from president.server.bot_pool import BotPool
from president.server.clock import LoopClock
from president.server.dealer import deal_at_random
from president.server.game import Services
from president.server.interfaces import Access, Bots, Dealer
from president.server.journal import Journal
from president.server.lobby import Lobby
from president.server.rate_limits import PasswordCheck
from president.server.relay import Answerer, Caller
from president.server.session import Session
from president.server.sockets import closable
from president.sheet import Sheet

_PULSE = 0.25
_BACKLOG = 1024
_SPARE_FILES = 64
_CLOSE_WITHIN = 1.0


def _connection_limit() -> int:
    """MAX_CONNECTIONS, or what the system allows once we have asked it for more."""
    if sys.platform == "win32":
        return limits.MAX_CONNECTIONS
    import resource

    wanted = limits.MAX_CONNECTIONS + _SPARE_FILES
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if 0 <= soft < wanted:
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (min(wanted, hard % 2**63), hard))
        soft = resource.getrlimit(resource.RLIMIT_NOFILE)[0]
        return max(1, min(limits.MAX_CONNECTIONS, soft - _SPARE_FILES))
    return limits.MAX_CONNECTIONS


def bind(host: str | None, port: int) -> socket.socket:
    """One listening socket. With no host it takes IPv4 and IPv6, on the same port."""
    if host is None:
        if socket.has_dualstack_ipv6():
            return socket.create_server(("", port), family=socket.AF_INET6, dualstack_ipv6=True)
        return socket.create_server(("", port))
    found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
    family, _, _, _, address = min(found, key=lambda entry: entry[0] != socket.AF_INET)
    return socket.create_server(address, family=family)


class _Connection(asyncio.BufferedProtocol):
    def __init__(self, server: "Server", access: Access | None = None) -> None:
        self._server = server
        self._access = access
        self._buffer = server.read_buffer
        self._outbox: bytes | None = None  # None while no flush is due
        self._closing = False
        self._peer_is_done = False

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport = cast(asyncio.Transport, transport)
        self.transport.set_write_buffer_limits(limits.UNSENT_BYTES)
        if (access := self._access) is None:
            access = Access(
                (transport.get_extra_info("peername") or ("",))[0].removeprefix("::ffff:")
            )
            with suppress(OSError):
                sock = transport.get_extra_info("socket")
                sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        server = self._server
        self.session = Session(server.lobby, server.passwords, self, access)
        self._address, self._is_fresh = access.address, self._access is None
        if len(server.connections) >= server.max_connections:
            self.send(encode(Error("server_full", "This server is full: try again later.")))
            self.close()
        server.connections.add(self)

    def get_buffer(self, sizehint: int) -> memoryview:
        return self._buffer

    def buffer_updated(self, nbytes: int) -> None:
        if self._is_fresh:
            self._is_fresh = False
            # An SSH client speaks first, "SSH-", while a frame of ours begins with a zero byte.
            if self._buffer[0] == ord("S") and self._server.answer_ssh and not self._closing:
                self._turn_to_ssh(bytes(self._buffer[:nbytes]), self._server.answer_ssh)
        if not self._closing:
            self.session.receive(self._buffer[:nbytes])

    def _turn_to_ssh(self, first: bytes, answer: Answerer) -> None:
        self.connection_lost(None)
        self.transport.pause_reading()
        caller = Caller(self.transport, self._address)
        self.transport.set_protocol(caller)
        starting = asyncio.create_task(caller.relay(first, answer))
        self._server.relays_starting.add(starting)
        starting.add_done_callback(self._server.relays_starting.discard)

    def eof_received(self) -> bool:
        self._peer_is_done = True
        self.close()
        return self._outbox is not None  # stay open until that is flushed

    def connection_lost(self, exc: Exception | None) -> None:
        self._closing, self._outbox = True, None
        self._server.connections.discard(self)
        self.session.ended()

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
            self.session.ended()

    def is_lively(self) -> bool:
        return self.session.is_lively()

    def flush(self) -> None:
        if self._outbox:
            self.transport.write(self._outbox)
        self._outbox = None
        if self._closing and not self.transport.is_closing():
            self._part()

    def _part(self) -> None:
        # Closing with input unread resets the connection, and some systems then discard our last
        # words. So the peer gets a moment to close first, if files are not running short.
        server, transport = self._server, self.transport
        crowded = len(server.connections) > server.max_connections + _SPARE_FILES // 2
        if self._peer_is_done or crowded:
            transport.close()
        else:
            with suppress(OSError):
                transport.write_eof()
        # The peer may never read, or never close.
        asyncio.get_running_loop().call_later(_CLOSE_WITHIN, self.drop)

    def drop(self) -> None:
        if self in self._server.connections:
            self.transport.abort()


class Server:
    """Made inside a running loop. It opens no port until `listen`."""

    def __init__(
        self,
        settings: TableSettings,
        journal: Journal,
        password: str | None = None,
        *,
        bots: Bots | None = None,
        dealer: Dealer = deal_at_random,
        on_result: Callable[[str, Sheet], None] = lambda table, sheet: None,
    ) -> None:
        self._loop = asyncio.get_running_loop()
        self.journal = journal
        self._saving = journal.saving
        self._pool = BotPool()
        # Shared, as each read is handled before the next begins. Its size bounds the work that
        # one client can cause before the others get their turn.
        self.read_buffer = memoryview(bytearray(4096))
        self.answer_ssh: Answerer | None = None
        self.relays_starting: set[asyncio.Task[None]] = set()
        self.to_flush: list[_Connection] = []
        self.flush_is_due = False
        journal.on_write = self.flush_soon
        self._clock = LoopClock(self._restart_timers)
        self.lobby = Lobby(
            settings, Services(self._clock, journal, bots or self._pool, dealer, on_result)
        )
        self._password = password
        self.passwords = PasswordCheck(password, self._clock, journal.salt)
        self.connections: set[_Connection] = set()
        self.max_connections = _connection_limit()
        self._accepting: asyncio.Task[None] | None = None
        self._check_pulses()

    def resume(self) -> bool:
        """Bring the saved matches back. True if they keep a password that was not given again."""
        self.lobby.resume()
        if self._password is None and self.journal.with_status("playing", "abandoned"):
            self.passwords.digest = self.journal.noted("password")
        return self._password is None and self.passwords.locked

    def take_over(self, copy: CheckpointCopy, planned: bool, at_once: bool) -> None:
        self.journal.note("salt", copy.salt)
        self.passwords = PasswordCheck(None, self._clock, copy.salt)
        self.passwords.digest = copy.password_hash
        self.lobby.take_over(copy, planned=planned, at_once=at_once)

    def listen(self, listener: socket.socket) -> Address:
        self.journal.note("password", self.passwords.digest)
        listener.listen(_BACKLOG)
        listener.setblocking(False)
        self._accepting = asyncio.create_task(self._accept(listener))
        return Address(*listener.getsockname()[:2])

    async def _accept(self, listener: socket.socket) -> None:
        # Our own loop: asyncio's logs a traceback when files run out, and on Windows it closes
        # the listener if a client resets while being accepted.
        with listener:
            while True:
                try:
                    sock = closable((await self._loop.sock_accept(listener))[0])
                    await self._loop.connect_accepted_socket(lambda: _Connection(self), sock)
                except OSError as error:
                    starved = error.errno in (errno.EMFILE, errno.ENFILE, errno.ENOBUFS)
                    await asyncio.sleep(0.2 if starved else 0.01)

    async def adopt(self, sock: socket.socket, access: Access) -> None:
        """Serve one end of a socket pair, whose other end is a client in this process."""
        await self._loop.connect_accepted_socket(lambda: _Connection(self, access), sock)

    def flush_soon(self) -> None:
        if not self.flush_is_due:
            self.flush_is_due = True
            self._loop.call_soon(self._flush)

    def _flush(self) -> None:
        """One commit for all the moves of this pass of the loop, then one write for each client."""
        self.journal.commit()
        if self._saving != self.journal.saving:
            self._saving = self.journal.saving
            self._tell_all(Notice("saving" if self._saving else "not_saving"))
        self.flush_is_due = False
        connections, self.to_flush = self.to_flush, []
        for connection in connections:
            connection.flush()

    def _tell_all(self, notice: Notice) -> None:
        frame = encode(notice)
        for connection in self.connections:
            if connection.session.player:
                connection.send(frame)

    def _restart_timers(self) -> None:
        for connection in self.connections:
            connection.session.restart_timers()
        for table in self.lobby.tables.values():
            table.restart_timers()

    def _check_pulses(self) -> None:
        self._pulse = self._clock.call_at(self._clock.time() + _PULSE, self._check_pulses)
        for connection in self.connections:
            connection.session.check_pulse()
        if self.journal.behind:
            self.flush_soon()

    async def close(self) -> None:
        """Tell everyone and hang up. Matches stay in the journal, ready to resume."""
        self._pulse.cancel()
        if self._accepting:
            self._accepting.cancel()
            await asyncio.wait([self._accepting])
        self._tell_all(Notice("closing"))
        self._flush()
        self.lobby.freeze()
        for connection in list(self.connections):
            connection.close()
        self._flush()
        await self._pool.close()
        await asyncio.sleep(0)
        for connection in list(self.connections):
            connection.drop()
        await asyncio.sleep(0)
