"""How a call fails on a system that is slow to say so, and how a probe hangs up."""

import asyncio
import socket

import pytest

from president.client.client import connect
from president.client.link import dialing
from president.client.link.connection import ConnectionEnded
from president.client.link.discovery import probe
from president.protocol.address import Address
from president.protocol.messages import Probe, Tables
from president.protocol.wire import encode
from president.server.host_key import host_key
from tests.support.raw import PATIENCE


@pytest.fixture
def network(monkeypatch):
    """Given what each family does. An error comes only after two more calls, as on Windows."""
    monkeypatch.setattr(dialing, "_FRESH_ATTEMPT_EVERY", 0.01)
    monkeypatch.setattr(dialing, "_IPV4_HEAD_START", 0.01)

    def behave(ipv4, ipv6):
        calls = {socket.AF_INET: [], socket.AF_INET6: []}

        async def open_connection(host, port, family):
            outcome = ipv4 if family == socket.AF_INET else ipv6
            if isinstance(outcome, tuple):
                return outcome
            calls[family].append(answered := asyncio.Event())
            for earlier in calls[family][:-2] if outcome else []:
                earlier.set()
            await answered.wait()
            raise outcome

        monkeypatch.setattr(asyncio, "open_connection", open_connection)

    return behave


@pytest.mark.parametrize(
    ("host", "ipv4", "ipv6", "code"),
    [
        ("127.0.0.1", ConnectionRefusedError, None, "refused"),
        ("::1", None, ConnectionRefusedError, "refused"),
        ("localhost", ConnectionRefusedError, ConnectionRefusedError, "refused"),
        ("localhost", ConnectionRefusedError, socket.gaierror, "refused"),
        ("localhost", socket.gaierror, ConnectionRefusedError, "refused"),
        ("localhost", socket.gaierror, socket.gaierror, "unknown_host"),
        ("localhost", socket.gaierror, OSError, "unreachable"),
    ],
)
async def test_a_slow_failure_keeps_its_cause(network, host, ipv4, ipv6, code):
    network(ipv4, ipv6)
    with pytest.raises(ConnectionEnded) as ended:
        await connect(str(Address(host, 1)))
    assert ended.value.code == code


@pytest.mark.parametrize("other", [None, ConnectionRefusedError], ids=["silent", "refusing"])
async def test_either_family_is_enough_for_a_name(network, other):
    class Writer:
        class transport:
            def abort():
                pass

    streams = (None, Writer)
    for families in [(streams, other), (other, streams)]:
        network(*families)
        assert (await dialing._dial([Address("localhost", 1)]))._writer is Writer


async def test_a_probe_ends_without_a_reset(tmp_path):
    tables = Tables("server", (1,), False, ())
    context = host_key(tmp_path).tls_context()

    def answer(listener):
        with context.wrap_socket(listener.accept()[0], server_side=True) as caller:
            caller.settimeout(PATIENCE)
            assert caller.recv(4096) == encode(Probe())
            caller.sendall(encode(tables))
            return caller.recv(4096)

    with socket.create_server(("127.0.0.1", 0)) as listener:
        asking = probe([Address(*listener.getsockname())])
        host, last = await asyncio.gather(asking, asyncio.to_thread(answer, listener))
    assert (host.info, last) == (tables, b"")
