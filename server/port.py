"""The port on which a server listens."""

import asyncio
import errno
import socket
from collections.abc import Callable
from contextlib import suppress

from president.protocol.address import Address
from president.server.sockets import closable
from president.system.tasks import log_bug

_BACKLOG = 1024


def _bind(host: str | None, port: int) -> socket.socket:
    if host is None:
        if socket.has_dualstack_ipv6():
            return socket.create_server(("", port), family=socket.AF_INET6, dualstack_ipv6=True)
        return socket.create_server(("", port))
    found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
    family, _, _, _, address = min(found, key=lambda entry: entry[0] != socket.AF_INET)
    return socket.create_server(address, family=family)


class Port:
    """One listening socket. With no host it takes IPv4 and IPv6, on the same port."""

    def __init__(self, host: str | None, port: int) -> None:
        self._socket = _bind(host, port)
        self._socket.listen(_BACKLOG)
        self._socket.setblocking(False)
        self.address = Address(*self._socket.getsockname()[:2])

    async def accept_all(self, new_link: Callable[[], asyncio.BaseProtocol]) -> None:
        # Our own loop: asyncio's logs a traceback when files run out, and on Windows it closes
        # the listener if a client resets while being accepted.
        loop = asyncio.get_running_loop()
        while True:
            try:
                sock = await self._accept(loop)
                try:
                    await loop.connect_accepted_socket(new_link, sock)
                except Exception:
                    sock.close()
                    raise
            except OSError as error:
                is_starved = error.errno in (errno.EMFILE, errno.ENFILE, errno.ENOBUFS)
                await asyncio.sleep(0.2 if is_starved else 0.01)
            except Exception as bug:  # the next caller may fare better
                log_bug(bug)
                await asyncio.sleep(0.01)

    async def _accept(self, loop: asyncio.AbstractEventLoop) -> socket.socket:
        # Cancelled directly, `sock_accept` logs an error if a call arrives at the same moment.
        accepting = asyncio.create_task(loop.sock_accept(self._socket))
        try:
            return closable((await asyncio.shield(accepting))[0])
        except asyncio.CancelledError:
            with suppress(NotImplementedError):  # on Windows, whose loop has no such fault
                loop.remove_reader(self._socket)
            accepting.cancel()
            raise

    def close(self) -> None:
        self._socket.close()
