"""What the server must do for the loop that asyncio uses on Windows."""

import asyncio
import logging
import socket
import struct
import threading
from asyncio.proactor_events import _ProactorBasePipeTransport

import pytest

from president.cli.running import run
from president.evening.computer import ServerLoop
from president.server.sockets import closable


def reset_socket():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        with socket.create_connection(listener.getsockname()) as caller:
            caller.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
            sock, _ = listener.accept()
        with pytest.raises(ConnectionResetError):
            sock.recv(1)
        return sock


async def close_as_on_windows(sock):
    _ProactorBasePipeTransport(asyncio.get_running_loop(), sock, asyncio.Protocol()).close()
    await asyncio.sleep(0)


async def test_a_socket_is_closed_after_a_reset():
    await close_as_on_windows(sock := closable(reset_socket()))
    assert sock.fileno() == -1


@pytest.mark.filterwarnings("ignore::ResourceWarning")
def test_a_reset_is_no_bug_but_a_failed_callback_is(caplog, monkeypatch):
    monkeypatch.setattr(logging.getLogger("asyncio"), "filters", [])

    async def main():
        with reset_socket() as sock:
            await close_as_on_windows(sock)
        asyncio.get_running_loop().call_soon(divmod, 1, 0)
        await asyncio.Future()

    with pytest.raises(ZeroDivisionError):
        run(main())
    assert caplog.records == []


async def test_the_servers_loop_is_not_made_where_it_would_take_ctrl_c(monkeypatch):
    makers, usual = [], asyncio.new_event_loop
    monkeypatch.setattr(
        asyncio, "new_event_loop", lambda: makers.append(threading.current_thread()) or usual()
    )
    ServerLoop().stop()
    assert makers and threading.main_thread() not in makers
