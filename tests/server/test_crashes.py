"""A real server that is killed, put to sleep, or left with no room on its disk."""

import ctypes
import os
import select
import signal
import sys
import time
from contextlib import suppress
from itertools import islice
from pathlib import Path
from random import Random

import pytest

from tests.support.raw import PATIENCE, messages_to, play_until

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs /proc and prlimit")
PIDFD_OPEN = 434  # Linux's number for it: some builds of Python lack os.pidfd_open
EVENTS = (
    "dealt",
    "exchanged",
    "played",
    "skipped",
    "revolution",
    "trick_over",
    "out",
    "round_over",
)

DIES_BEFORE_SAVING_A_MOVE = """
import os
from president.cli import main
from president.server.journal.writing import Journal
Journal.add_move = lambda *_: setattr(Journal, "commit", lambda _: os._exit(9))
main()
"""


def next_turn(*clients):
    return play_until(clients, lambda message: message["type"] == "turn")


def story_so_far(client):
    """The number and the events of the last round that this client heard of."""
    number, events = 0, []
    for message in client.heard:
        if message["type"] == "state":
            number, events = message["round"], message["history"][:]
        elif message["type"] == "dealt":
            number, events = message["round"], [message]
        elif message["type"] in EVENTS:
            events.append(message)
    return number, events


@pytest.mark.parametrize("preset", ["classic", "lycee"])
def test_ten_kills_lose_no_move_that_a_client_saw(serve, preset):
    # Unseeded, with random players: a lost move could not be made again by luck.
    flags, rng = f"--preset {preset} --bots random --start-at 2", Random(preset)
    server = serve(flags)
    clients = [*server.seat("Ana Bea", table="one"), *server.seat("Cyd Dan", table="two")]
    kills = 0
    # Random rounds can be long, and the kills must reach past the end of one.
    while kills < 10 or max(story_so_far(client)[0] for client in clients) < 2:
        kills += 1
        assert kills < 50, "the first round never ends"
        for client, message in islice(messages_to(clients), rng.randrange(20, 300)):
            if message["type"] == "turn":
                client.send("play", id=message["id"], cards=rng.choice(message["legal"]))
        server.popen.kill()
        for client in clients:
            client.read_to_the_end()
        server.kill()
        server = serve(flags)
        before, clients = clients, [server.greet(token=client.token) for client in clients]
        for then, now in zip(before, clients, strict=True):
            (number, events), state = story_so_far(then), now.expect("state")
            assert state["round"] >= number
            if state["round"] == number:
                assert state["history"][: len(events)] == events
            for ending in then.all("round_over"):
                assert ending["order"] in state["sheet"]


@pytest.mark.parametrize("is_lone_table", [True, False])
def test_nobody_hears_of_a_move_before_it_is_saved(serve, is_lone_table):
    server = serve(
        "--start-at 3 --seats 3", command=(sys.executable, "-P", "-c", DIES_BEFORE_SAVING_A_MOVE)
    )
    if not is_lone_table:
        server.seat("Dan", table="other")
    clients = server.seat("Ana Bea Cyd")
    mover, turn = next_turn(*clients)
    mover.answer(turn)
    assert server.wait() == 9
    for client in clients:
        client.read_to_the_end()
        assert not client.all("played")
    server = serve()
    again = {client: server.greet(token=client.token) for client in clients}
    assert again[mover].expect("turn")["id"] == turn["id"]


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
def test_a_stopped_server_tells_its_guests_and_resumes(serve):
    server = serve("--start-at 1")
    ana, turn = next_turn(*server.seat("Ana"))
    server.popen.terminate()
    assert ana.read_to_the_end() == [{"type": "notice", "code": "closing"}]
    assert server.wait() == 0
    assert serve(f"--port {server.port}").greet(token=ana.token).expect("turn") == turn


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
def test_nobody_is_timed_out_for_the_hosts_sleep(serve):
    server = serve("--start-at 1 --turn-time 5")
    ana, turn = next_turn(*server.seat("Ana"))
    server.popen.send_signal(signal.SIGSTOP)
    time.sleep(5.5)
    server.popen.send_signal(signal.SIGCONT)
    ana.sync()
    ana.answer(turn)
    assert ana.expect("played", "notice")["seat"] == 0
    assert not ana.all("notice")


@linux_only
def test_play_goes_on_with_a_full_disk_and_saving_catches_up(serve):
    import resource

    server = serve("--start-at 1")
    ana, turn = next_turn(*server.seat("Ana"))
    usual = resource.prlimit(server.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(server.pid, resource.RLIMIT_FSIZE, (0, usual[1]))
    ana.answer(turn)
    play_until([ana], lambda message: message["type"] == "dealt")
    _, turn = next_turn(ana)
    assert [notice["code"] for notice in ana.all("notice")] == ["not_saving"]
    assert not ana.sync()["saving"]
    server.expect("Cannot save")

    resource.prlimit(server.pid, resource.RLIMIT_FSIZE, usual)
    assert ana.expect("notice")["code"] == "saving"
    server.kill()
    assert serve().greet(token=ana.token).expect("turn") == turn


def workers_of(server):
    found = []
    for stat in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError):
            if int(stat.read_text().rpartition(")")[2].split()[1]) == server.pid:
                found.append(int(stat.parent.name))
    return found


def ends_after(action, pid):
    with os.fdopen(ctypes.CDLL(None).syscall(PIDFD_OPEN, pid, 0)) as process:
        action()
        return bool(select.select([process], [], [], PATIENCE)[0])


@linux_only
def test_a_killed_thinker_is_replaced_and_none_outlives_the_server(serve):
    server = serve("--start-at 1 --bots expert --seed 1")
    (ana,) = server.seat("Ana")
    play_until([ana], lambda message: message["type"] == "played" and workers_of(server))
    killed = workers_of(server)[0]
    assert ends_after(lambda: os.kill(killed, signal.SIGKILL), killed)
    play_until(
        [ana], lambda message: message["type"] == "played" and set(workers_of(server)) - {killed}
    )
    next_turn(ana)
    assert ends_after(server.popen.kill, workers_of(server)[0])


def test_an_unfinished_match_keeps_its_password_until_that_is_lifted(serve, tmp_path):
    server = serve("--password sesame --start-at 1")
    ana = server.greet(password="sesame")
    ana.join()
    next_turn(ana)
    server.kill()
    assert not any(b"sesame" in path.read_bytes() for path in tmp_path.rglob("lan-*"))
    server = serve()
    server.expect("keeps its password")
    assert server.connect().hello("Eve")["code"] == "bad_password"
    server.greet("Bea", password="sesame")
    server.kill()
    serve("--password=").greet("Eve")
