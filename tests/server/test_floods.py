"""Hostile or countless clients of a real server cost only their own connections."""

import re
import sys
from contextlib import suppress
from pathlib import Path
from random import Random

import pytest

from tests.support.fork_server import FRESH_PRESIDENT
from tests.support.raw import frame, play_match

HELLO = frame({"type": "hello", "versions": [1], "name": "Eve"}) + frame(
    {"type": "join", "watch": True}
)
ATTACKS = [
    Random(1).randbytes(100_000),
    b"\xff" * 100_000,
    (15_000).to_bytes(4) + b"\xdc\x01\x00" * 5000,
    frame({"type": "probe"}) * 2000,
    HELLO + frame({"type": "sync"}) * 2000,
    HELLO + frame({"type": "chat", "text": "spam"}) * 2000,
    HELLO + frame({"type": "x" * 1000}) * 1000,
]


def resident_kib(server):
    return int(re.search(r"VmRSS:\s*(\d+)", Path(f"/proc/{server.pid}/status").read_text())[1])


def attack(server):
    for data in ATTACKS:
        eve = server.connect()
        with suppress(ConnectionError):
            eve.socket.sendall(data)
        assert {"bad_frame", "rate_limited"} & {told.get("code") for told in eve.read_to_the_end()}
        eve.close()


def test_garbage_and_floods_end_their_connection_and_leave_no_mark(serve):
    server = serve("--start-at 1 --rounds 1", command=FRESH_PRESIDENT)
    (ana,) = server.seat("Ana")
    turn = ana.expect("turn")
    attack(server)
    if sys.platform == "linux":
        before = resident_kib(server)
        for _ in range(8):
            attack(server)
            ana.sync()
        assert resident_kib(server) - before < 3000
    ana.answer(turn)
    play_match([ana])
    assert server.complaints == []


@pytest.mark.skipif(sys.platform == "win32", reason="needs ulimit")
def test_past_what_the_system_allows_newcomers_are_told_and_the_rest_play_on(serve):
    server = serve("--rounds 1", prefix=("sh", "-c", 'ulimit -n 80 && exec "$@"', "sh"))
    (ana,) = server.seat("Ana")
    crowd = [server.connect() for _ in range(100)]
    answers = [client.hello().get("code") for client in crowd]
    assert answers == [None] * 15 + ["server_full"] * 85
    ana.send("start")
    play_match([ana])
    for client in crowd:
        client.close()
    assert any(server.connect().hello()["type"] == "welcome" for _ in range(100))


def test_a_thousand_clients_at_250_tables_from_one_address(serve):
    resource = pytest.importorskip("resource")
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if 0 <= hard < 1200:
        pytest.skip("this system allows too few open files")
    server = serve("--start-at 4")
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, 1200), hard))
    clients = [server.connect() for _ in range(1000)]
    for number, client in enumerate(clients):
        client.send("hello", versions=[1], name=f"P{number}")
        client.send("join", table=f"t{number // 4}")
    assert all(client.expect("dealt")["hand"] for client in clients)
