"""Computers on a network that can be cut one way, with TCP's order and its silences.

TLS is left out: a connection simply knows the fingerprint of the key that it has reached.
"""

import asyncio
import errno
from collections import deque
from contextlib import closing
from types import SimpleNamespace

from president.client.link.connection import Connection
from president.client.link.dialing import CONNECT_WITHIN
from president.client.link.discovery import Host, ask_tables
from president.evening.computer import Computer
from president.protocol.address import Address
from president.protocol.messages import Probe
from tests.support.evening.virtual_loop import PROCESS, Process

_RESENT_EVERY = 0.4
_END, _RESET = "end", "reset"


class Lan:
    def __init__(self, rng, has_mdns):
        self.rng, self.has_mdns = rng, has_mdns
        self.computers = {}  # by address: the latest run of a program there
        self.times_to_start = (0.05, 0.25, 1.0)  # of a server
        self.cuts = set()  # (from, to)

    def carries(self, source, target):
        return (source, target) not in self.cuts and self.computers[source].is_on

    def both_ways(self, one, other):
        return other in self.computers and self.carries(one, other) and self.carries(other, one)

    def delay(self):
        return self.rng.choice((0.002, 0.002, 0.01, 0.08))


class _End(asyncio.Transport):
    """One end of a connection. What cannot get through waits, in order, until it can."""

    def __init__(self, computer, protocol, names):
        socket = SimpleNamespace(setsockopt=lambda *_: None)
        super().__init__({"sockname": names[0], "peername": names[1], "socket": socket})
        self.computer, self._protocol = computer, protocol
        self._loop = asyncio.get_running_loop()
        self._unsent, self._is_sending, self._is_closing = deque(), False, False
        computer.ends[self] = None

    def write(self, data):
        if not self._is_closing:
            self.queue(bytes(data))

    def write_eof(self):
        self.queue(_END)

    def close(self):
        self._shut(_END)

    def abort(self):
        if self.computer.lan.rng.random() < 0.3:
            self._unsent.clear()  # it was lost on the way, and nobody is left to send it again
        self._shut(_RESET)

    def is_closing(self):
        return self._is_closing

    def get_write_buffer_size(self):
        return 0

    def set_write_buffer_limits(self, high=None, low=None):
        pass

    def _shut(self, last_word, error=None):
        if not self._is_closing:
            self._is_closing = True
            self.computer.ends.pop(self, None)
            self.queue(last_word)
            self._loop.call_soon(self._protocol.connection_lost, error)

    def queue(self, item):
        if item is None or (self.computer.is_killed and item != _RESET):
            return
        self._unsent.append(item)
        if not self._is_sending:
            self._is_sending = True
            is_local = self.peer.computer is self.computer
            self._send_in(0.0001 if is_local else self.computer.lan.delay())

    def _send_in(self, seconds):
        self._loop.call_later(seconds, self._send, context=self.peer.computer.context.copy())

    def _send(self):
        source, target, lan = self.computer.ip, self.peer.computer.ip, self.computer.lan
        if source != target and not (lan.carries(source, target) and lan.computers[target].is_on):
            if not self._is_closing:
                self._send_in(_RESENT_EVERY)
            return
        self._is_sending = False
        while self._unsent:
            self.peer.receive(self._unsent.popleft())

    def receive(self, item):
        protocol = self._protocol
        if self._is_closing or self.computer.is_killed:
            if isinstance(item, bytes):
                self.queue(_RESET)
        elif item == _RESET:
            self._shut(None, ConnectionResetError())
        elif item == _END:
            if not protocol.eof_received():
                self.close()
        elif isinstance(protocol, asyncio.BufferedProtocol):
            while item:
                buffer = protocol.get_buffer(-1)
                part, item = item[: len(buffer)], item[len(buffer) :]
                buffer[: len(part)] = part
                protocol.buffer_updated(len(part))
        else:
            protocol.data_received(item)


def _join(caller, called, new_link, port):
    """The streams of a new connection, with the server's protocol for it."""
    reader, loop = asyncio.StreamReader(), asyncio.get_running_loop()
    protocol, link = asyncio.StreamReaderProtocol(reader), called.context.copy().run(new_link)
    names = (caller.ip, 50000), (called.ip, port)
    near, far = _End(caller, protocol, names), _End(called, link, names[::-1])
    near.peer, far.peer = far, near
    protocol.connection_made(near)
    called.context.copy().run(link.connection_made, far)
    return (reader, asyncio.StreamWriter(near, protocol, reader, loop)), link


class _Port:
    def __init__(self, computer, number):
        self.address, self.new_link = Address("0.0.0.0", number), None
        self._computer = computer

    async def accept_all(self, new_link):
        self.new_link = new_link
        try:
            await asyncio.Future()
        finally:
            self.new_link = None

    def close(self):
        self._computer.ports.pop(self.address.port, None)


class _SameLoop:
    """Stands for a server's own thread."""

    def __init__(self, time_to_start):
        self._time_to_start = time_to_start

    async def run(self, work):
        async def there():
            wait, self._time_to_start = self._time_to_start, 0
            with closing(work):
                await asyncio.sleep(wait)
                return await work

        return await asyncio.create_task(there())

    def ask(self, question):
        return question()

    async def link(self, new_link):
        computer = PROCESS.get()
        return _join(computer, computer, new_link, 0)[0]

    def stop(self):
        pass


class FakeComputer(Computer, Process):
    """One run of a program, on the computer at `ip`, whose host key has that fingerprint."""

    def __init__(self, lan, ip, fingerprint):
        Computer.__init__(self, use_mdns=lan.has_mdns)
        Process.__init__(self)
        self.lan, self.ip, self.fingerprint = lan, ip, fingerprint
        self.is_on, self.is_killed = True, False
        self.ports, self.ends, self.announcing = {}, {}, set()
        lan.computers[ip] = self

    def kill(self, *, power_too):
        """Nothing more of its own leaves it. Its system resets its connections, if still on."""
        self.is_killed, self.is_on = True, not power_too
        self.ports, self.announcing = {}, set()
        for end in self.ends:
            end.queue(_RESET)
        self.wake()

    async def connect(self, address):
        async with asyncio.timeout(CONNECT_WITHIN):
            while True:
                await asyncio.sleep(2 * self.lan.delay())
                ip = self.ip if address.host == "127.0.0.1" else address.host
                if not self.is_killed and self.lan.both_ways(self.ip, ip):
                    called = self.lan.computers[ip]
                    if address.port not in called.ports and not called.is_asleep:
                        raise ConnectionRefusedError
                    if not called.is_asleep and called.ports[address.port].new_link:
                        break
                await asyncio.sleep(0.5)
        streams, link = _join(self, called, called.ports[address.port].new_link, address.port)
        link.conversation.access = link.conversation.access._replace(is_private=True)
        connection = Connection(streams, address)
        connection.fingerprint = called.fingerprint
        return connection

    def _heard_announcements(self):
        return [
            Address(ip, port)
            for ip, computer in self.lan.computers.items()
            for port in computer.announcing
            if self.use_mdns and self.lan.both_ways(self.ip, ip) and not computer.is_asleep
        ]

    async def find_hosts(self):
        hosts = []
        for address in self._heard_announcements():
            try:
                connection = await self.connect(address)
                async with asyncio.timeout(2):
                    hosts.append(Host(address, await ask_tables(connection, Probe())))
                connection.close()
            except OSError:
                pass
        return hosts

    async def announced(self):
        while True:
            await asyncio.sleep(1)
            yield self._heard_announcements()

    def server_loop(self):
        return _SameLoop(self.lan.rng.choice(self.lan.times_to_start))

    def open_port(self, host, port):
        if port in self.ports:
            raise OSError(errno.EADDRINUSE, "in use")
        opened = _Port(self, port or self.lan.rng.randrange(40000, 50000))
        if not self.is_killed:
            self.ports[opened.address.port] = opened
        return opened

    def host_key(self, data_dir):
        return SimpleNamespace(fingerprint=self.fingerprint, tls_context=lambda: None)

    def reachable_at(self, bound):
        return [Address(self.ip, bound.port)]

    async def changes_of_address(self, bound, now):
        yield await asyncio.Future()

    async def announce(self, server_id, bound):
        self.announcing.add(bound.port)
        try:
            await asyncio.Future()
        finally:
            self.announcing.discard(bound.port)
