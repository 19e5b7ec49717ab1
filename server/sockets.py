"""Sockets that asyncio can always close."""

import socket
from contextlib import suppress


class _Closable(socket.socket):
    def shutdown(self, how: int) -> None:
        with suppress(OSError):
            super().shutdown(how)


def closable(sock: socket.socket) -> socket.socket:
    """A socket to replace this one, whose `shutdown` cannot fail.

    On Windows it does after a reset, and asyncio then leaves the socket open.
    """
    return _Closable(sock.family, sock.type, sock.proto, sock.detach())
