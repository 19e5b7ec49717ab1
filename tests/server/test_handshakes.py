"""Whatever a peer does to its own connection, the others play on."""

import asyncio
import random
import socket
import ssl
from contextlib import closing, suppress

import pytest

from president.evening.computer import Computer
from president.evening.hosting import Afresh, Hosting, HostingConfig, Listening
from president.protocol import limits
from president.protocol.checkpoint import TableSettings
from president.server.handshakes import Handshakes
from tests.support.evening.virtual_loop import VirtualLoop
from tests.support.raw import PATIENCE, frame, play_match
from tests.support.tls_peers import TlsClient, client_context, client_hello

HELLO = client_hello()


@pytest.fixture
async def port(tmp_path, caplog):
    """A server on a thread of this process, so that a test can change its limits."""
    settings = TableSettings(bots="lowest", pace=0.0, seed=1, rounds=1)
    listening = Listening("127.0.0.1", (0,), answers_ssh=False)
    config = HostingConfig(settings, tmp_path, listening=listening)
    async with Hosting(config, Afresh(), Computer(use_mdns=False)) as hosting:
        await hosting.open_doors()
        yield hosting.bound_to.port
    assert not caplog.get_records("call")


@pytest.fixture
def ana(port):
    """A player who sat down before the trouble, and plays a match after it."""
    with closing(TlsClient(port)) as client:
        client.hello("Ana")
        client.join()
        yield client
        client.send("start")
        assert sum(play_match([client])) > 0


def dial(port):
    return socket.create_connection(("127.0.0.1", port), PATIENCE)


def until_closed(connection):
    received = b""
    with suppress(ConnectionError):
        while data := connection.recv(65536):
            received += data
    return received


def test_half_a_handshake_is_dropped_when_its_time_is_up(port, ana, monkeypatch):
    peers = [dial(port) for _ in range(4)]
    for peer, length in zip(peers, (1, 5, len(HELLO) - 1, len(HELLO)), strict=True):
        peer.sendall(HELLO[:length])
    assert peers[-1].recv(1) == b"\x16" and ana.sync()["phase"] == "waiting"
    monkeypatch.setattr(limits, "HELLO_WITHIN", 0)
    for peer in peers:
        with peer:
            assert bool(until_closed(peer)) == (peer is peers[-1])


def test_garbage_after_the_first_byte_ends_that_connection(port, ana):
    rng = random.Random(1)
    for _ in range(100):
        kept = rng.choice([1, 5, rng.randrange(1, len(HELLO)), len(HELLO)])
        with dial(port) as peer, suppress(ConnectionError):
            peer.sendall(HELLO[:kept] + rng.randbytes(rng.choice([8, 600, 20_000])))
            with suppress(OSError):
                peer.shutdown(socket.SHUT_WR)
            until_closed(peer)


def test_garbage_inside_a_session_ends_it_and_keeps_the_seat(port, ana):
    with closing(TlsClient(port)) as ben:
        ben.hello("Ben")
        ben.join(table="other")
        ben.send("start")
        ben.expect("turn")
        with socket.fromfd(ben.socket.fileno(), socket.AF_INET, socket.SOCK_STREAM) as beneath:
            beneath.settimeout(PATIENCE)
            beneath.sendall(b"\x17\x03\x03\x00\x20" + bytes(32))
            until_closed(beneath)
    with closing(TlsClient(port)) as again:
        assert again.hello("Ben", token=ben.token)["table"] == "other"


def test_a_peer_that_stops_reading_is_dropped(port, ana, monkeypatch):
    # Within its allowance, it would need minutes to fill the system's buffers.
    monkeypatch.setattr(limits, "MESSAGE_BURST", 10**6)
    with closing(TlsClient(port)) as deaf:
        deaf.socket.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 4096)
        deaf.hello("Deaf")
        deaf.join(table="other")
        with pytest.raises((ConnectionError, ssl.SSLError)):
            for _ in range(2000):
                deaf.socket.sendall(frame({"type": "sync"}) * 100)


def test_an_older_tls_is_told_why(port, ana):
    context = client_context()
    context.maximum_version = ssl.TLSVersion.TLSv1_2
    with dial(port) as peer, pytest.raises(ssl.SSLError, match="PROTOCOL_VERSION"):
        context.wrap_socket(peer)


def test_a_greeting_in_pieces_waits_for_a_turn_with_each(port, monkeypatch):
    turns, add = [], Handshakes.add
    monkeypatch.setattr(Handshakes, "add", lambda *given: turns.append(add(*given)))
    with dial(port) as peer:
        peer.sendall(HELLO[:1])
        with closing(TlsClient(port)) as meanwhile:
            meanwhile.hello()
        assert len(turns) == 2
        peer.sendall(HELLO[1:])
        assert peer.recv(1) == b"\x16"
        with closing(TlsClient(port)) as afterwards:
            afterwards.hello()
    assert len(turns) == 4


def test_handshakes_keep_to_their_rate_and_a_flood_delays_only_its_own_address():
    answered = []

    async def flood():
        loop, handshakes = asyncio.get_running_loop(), Handshakes()

        def add(address, is_still_there=True):
            def handshake():
                if is_still_there:
                    answered.append((address, loop.time()))
                return is_still_there

            handshakes.add(address, handshake)

        for number in range(2 * limits.HANDSHAKES_PER_SECOND):
            add("flood", is_still_there=number % 2 == 0)
        add("friend")
        await asyncio.sleep(5)

    with asyncio.Runner(loop_factory=VirtualLoop) as runner:
        runner.run(flood())
    addresses, times = zip(*answered, strict=True)
    assert addresses.index("friend") <= 2
    assert times[-1] - times[0] == pytest.approx(1, abs=0.01)
