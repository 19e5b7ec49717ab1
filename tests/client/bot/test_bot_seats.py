"""The seats of `solo --bot` and `host --bot`."""

import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from queue import SimpleQueue

import pytest

from president.botkit.loading import parse_spec
from president.client.bot.hosts_bots import seated_bot
from president.client.link.network import NetworkAccess
from president.client.seats.following import Follower
from president.protocol.address import parse_address
from tests.support.program_bots import cmd, program
from tests.support.scripts import PATIENCE

SOLO = ("--plain", "--lang", "en", "--pace", "0", "--bots", "lowest", "--bot", "bot.py")


def test_solo_seats_a_bot_file_which_dies_with_the_game(president, write_bot, mock_server):
    address, accept = mock_server
    write_bot(f"""
        import socket

        def play(view):
            with socket.create_connection(("127.0.0.1", {address.split(":")[1]})):
                while True:
                    pass
    """)
    game = president(
        "solo", *SOLO, "--seats", "3", "--seed", "2", "--turn-time", "0"
    )  # the bot's seat leads
    thinking = accept(encrypted=False)
    game.kill()
    with suppress(ConnectionResetError):
        assert thinking.socket.recv(1) == b""


def test_host_says_why_a_bot_file_cannot_play(president, write_bot):
    host = ("host", *SOLO, "--bind", "127.0.0.1", "--no-announce", "--port", "0")
    assert "There is no file bot.py" in president(*host).finish(2)
    write_bot("1 / 0")
    line = president(*host).expect("has stopped")
    assert "bot.py failed while it loaded" in line and "ZeroDivisionError" in line


@pytest.fixture
def owner(connect, shared_address, table):
    peer = connect(shared_address)
    peer.join("Parent", table=table)
    return peer


@pytest.fixture
def seat(owner, write_bot, connect, shared_address, table, tmp_path):
    """Seats a bot beside the owner, from a loop on another thread. Gives what it tells."""

    @contextmanager
    def seated(source, as_typed=str):
        earlier, told, done = connect(shared_address), SimpleQueue(), threading.Event()
        earlier.join("Child", table=table)
        spec = parse_spec(as_typed(tmp_path / write_bot(source)))
        network, address = NetworkAccess(use_mdns=False), parse_address(shared_address)
        follower = Follower.without_ticket(network, address, "Child", None, token=earlier.token)

        def tell(key, **details):
            told.put((key, details))

        async def sit():
            async with seated_bot(spec, follower.locate, tmp_path, 2, tell):
                await asyncio.to_thread(done.wait)

        with ThreadPoolExecutor(1) as thread:
            sitting = thread.submit(asyncio.run, sit())
            try:
                assert earlier.expect("error")["code"] == "replaced"
                yield told
            finally:
                done.set()
            sitting.result()

    return seated


def test_a_seated_bot_is_made_ahead_of_each_rematch_and_keeps_its_seat(
    seat, owner, mock_server, tmp_path
):
    address, bot_was_made = mock_server
    source = f"""
        import socket

        class Fresh:
            def __init__(self):
                print("a new bot")
                socket.create_connection({tuple(parse_address(address))}).close()

            def play(self, view):
                return view.legal[0]
    """
    with seat(source):
        bot_was_made(encrypted=False)
        for _ in range(2):
            owner.send("start")
            owner.play_out()
            bot_was_made(encrypted=False)
    log = (tmp_path / "bot-2.log").read_text("utf-8")
    assert (log.count("a new bot"), log.count("Match over")) == (3, 2)
    while (status := owner.expect("state")["players"][1]["status"]) == "present":
        pass
    assert status == "away"


def test_nothing_that_a_bot_prints_is_taken_for_a_fault(seat, owner, tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")  # as pipes have on Windows
    with seat("def play(view): print('Fault 1 (mine) ♠'); return view.legal[0]") as told:
        owner.send("start")
        owner.play_out()
    assert told.empty()
    assert "Fault 1 (mine) ♠\n" in (tmp_path / "bot-2.log").read_text("utf-8")


def test_the_first_fault_of_each_match_is_told_and_so_is_a_stop(seat, owner, tmp_path):
    log = tmp_path / "bot-2.log"
    with seat("def play(view): print('half a line', end=''); 1 / 0") as told:
        for _ in range(2):
            owner.send("start")
            owner.play_out()
            key, details = told.get(timeout=PATIENCE)
            assert (key, details["log"]) == ("cli.bot_fault", log)
        owner.send("sync")
        owner.send("remove", name=owner.expect("state")["players"][1]["name"])
        key, details = told.get(timeout=PATIENCE)
        assert key == "cli.bot_stopped" and "removed you" in details["why"]
    assert log.read_text("utf-8").count("Reproduce it with") == 2


def test_a_program_takes_a_seat_and_its_prints_are_logged(seat, owner, tmp_path):
    source = program("if asked: os.write(2, 'thinking ♠\\r\\n'.encode())")
    with seat(source, as_typed=cmd) as told:
        for _ in range(2):
            owner.send("start")
            owner.play_out()
    assert told.empty()
    assert "thinking ♠\n".encode() in (tmp_path / "bot-2.log").read_bytes()
