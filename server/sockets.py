"""Sockets that asyncio can always close."""

import socket
from contextlib import suppress


class _Closable(socket.socket):
    def shutdown(self, how: int) -> None:
        with suppress(OSError):
            super().shutdown(how)


def closable(sock: socket.socket) -> socket.socket:
    """It replaces `sock`. On Windows, asyncio leaves open a socket whose `shutdown` fails, as it
    does after a reset."""
    return _Closable(sock.family, sock.type, sock.proto, sock.detach())
