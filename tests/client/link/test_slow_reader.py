import asyncio
import socket

import pytest

from president.protocol import limits
from president.protocol import messages as m
from president.protocol.wire import encode


async def test_a_client_that_never_reads_is_dropped_and_play_goes_on(home, monkeypatch):
    # Within its allowance, it would need minutes to fill the system's buffers.
    monkeypatch.setattr(limits, "MESSAGE_BURST", 10**6)
    await home.host(start_at=2)
    ana = await home.client()
    await ana.join()
    loop = asyncio.get_running_loop()
    with socket.socket() as deaf:
        deaf.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 4096)
        deaf.setblocking(False)
        await loop.sock_connect(deaf, home.address)
        await loop.sock_sendall(deaf, encode(m.Hello((1,), "Deaf")) + encode(m.Join()))
        with pytest.raises(ConnectionError):
            for _ in range(1000):
                await loop.sock_sendall(deaf, encode(m.Sync()) * 100)
                await asyncio.sleep(0)
    async for message in ana:
        if isinstance(message, m.State) and message.players[1].status == "away":
            break
    assert ana.table.phase == "playing"
