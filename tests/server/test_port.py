"""The listening socket, by itself."""

import asyncio
import socket
from contextlib import closing

from president.server.port import Port


async def test_a_call_just_as_the_server_closes_logs_nothing(caplog):
    loop, answered = asyncio.get_running_loop(), asyncio.Event()

    class Link(asyncio.Protocol):
        def connection_made(self, transport):
            transport.close()
            loop.call_later(0.01, answered.set)  # by then, the port waits for the next call

    with closing(Port("127.0.0.1", 0)) as port:
        accepting = asyncio.create_task(port.accept_all(Link))
        with socket.create_connection(port.address):
            await answered.wait()
        with socket.create_connection(port.address):
            loop.call_soon(accepting.cancel)
            await asyncio.wait([accepting])
    assert caplog.records == []
