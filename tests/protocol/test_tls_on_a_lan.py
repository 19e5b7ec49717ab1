"""What crosses a network, between machines in namespaces of their own."""

import json
import socket
import subprocess
import sys
from contextlib import ExitStack, closing
from pathlib import Path

import pytest

from tests.support.friends import Friend
from tests.support.processes import PRESIDENT
from tests.support.raw import PATIENCE, RawClient, play_match
from tests.support.ssh import SshFriend, needs_ssh
from tests.support.tls_peers import TlsClient

PASSWORD = "sésame-ouvre-toi"
_HAND_A_SOCKET_OVER = (
    "import socket as s; "
    "s.send_fds(s.socket(fileno=0), [b'.'], [s.create_connection(('10.9.0.1', 7531)).detach()])"
)


class Capture:
    def __init__(self, lan, folder):
        self._file = folder / "capture"
        sniffer = Path(__file__).parents[1] / "support" / "sniffer.py"
        self._sniffer = lan.run_on_switch(sys.executable, sniffer, self._file)
        self._sniffer.expect("capturing")

    def stop(self):
        self._sniffer.type("")
        self._sniffer.expect("^missed 0 of")
        self.traffic = self._file.read_bytes()

    def leaks(self, names, chat, tokens):
        """The kinds of secret that can be read in it."""
        secrets = {
            "name": [name.encode() for name in names],
            "chat": [line.encode() for line in chat],
            "token": [token.encode() for token in tokens],
            "password": [PASSWORD.encode()],
            "hand": [b"\xa4hand", b"Your hand"],  # a field in msgpack, and an SSH guest's line
        }
        return {kind for kind, texts in secrets.items() if any(t in self.traffic for t in texts)}


@pytest.fixture
def dial():
    """Makes a client of this process, whose socket belongs to that machine."""

    def dial_from(machine, kind=RawClient):
        ours, theirs = socket.socketpair()
        with ours, theirs:
            command = [*machine.inside, sys.executable, "-c", _HAND_A_SOCKET_OVER]
            subprocess.run(command, stdin=theirs, check=True)
            connected = socket.socket(fileno=socket.recv_fds(ours, 1, 1)[1][0])
        connected.settimeout(PATIENCE)
        return stack.enter_context(closing(kind(None, connected)))

    with ExitStack() as stack:
        yield dial_from


@pytest.fixture
def host(lan, tmp_path, kept):
    def start(flags, *environment):
        machine = lan.machine("10.9.0.1")
        machine.inside += ("env", *environment)
        line = f"host --no-announce --pace 0 --turn-time 0 --bots lowest {flags}"
        person = kept(Friend(machine, tmp_path, "Anastasia", line, rests_at=2))
        person.expect("president join")
        person.machine = machine
        return person

    return start


@needs_ssh
def test_a_capture_of_a_whole_evening_holds_no_secret(lan, host, kept, tmp_path):
    capture = Capture(lan, tmp_path)
    ana = host("--start-at 5", f"PRESIDENT_PASSWORD={PASSWORD}")
    bens, cleos, dans, programs = (lan.machine(f"10.9.0.{n}") for n in range(2, 6))
    usual = ("--password", PASSWORD)
    joining = f"join 10.9.0.1 --no-announce --password {PASSWORD}"
    pipe = programs.run(*PRESIDENT, "pipe", "10.9.0.1", "--name", "Pipelette", "--watch", *usual)
    ben = kept(Friend(bens, tmp_path, "Benjamin", joining, rests_at=2))
    cleo = kept(Friend(cleos, tmp_path, "Cléopâtre", joining, rests_at=2))
    dan = kept(SshFriend(dans, tmp_path, "Danielle", host="10.9.0.1", password=PASSWORD))
    dan.play_until(2)
    flags = ("--name", "Robotique", "--no-announce", "--data-dir", tmp_path / "Robotique")
    bot = programs.run(*PRESIDENT, "bot", "lowest", "10.9.0.1", *flags, *usual)
    people = (ana, ben, cleo, dan)
    tokens = {json.loads(pipe.expect('^{"type":"welcome".*')[0])["token"]}
    for person in people:
        person.expect("^Round 2: .* leads?")

    chat = [f"a secret of guest {number}" for number in range(len(people))]
    for person, line in zip(people, chat, strict=True):
        person.type(f"say {line}")
        for listener in (pipe, dan, cleo):
            listener.expect(line)
    lan.cut(cleos)
    cleo.expect("Connection lost")
    lan.mend(cleos)
    cleo.expect("Connected again")

    ana.type("handover benjamin")
    ben.expect("from now on")
    ben.type("yes")
    cleo.expect("goes on at Benjamin's")
    bot.expect("The connection is back")
    words = dan.expect("Danielle@10.9.0.2 (.*)")[1]
    dan = kept(SshFriend(dans, tmp_path, "Danielle", words, host="10.9.0.2", password=PASSWORD))
    dan.expect("You are Danielle,")
    chat.append("a secret at the new host")
    cleo.type(f"say {chat[-1]}")
    dan.expect(chat[-1])
    capture.stop()

    for file in tmp_path.glob("**/seats/*.json"):
        ticket = json.loads(file.read_bytes())
        tokens |= {ticket["token"], *(claim["token"] for claim in ticket["claims"])}
    names = ["Anastasia", "Benjamin", "Cléopâtre", "Danielle", "Robotique", "Pipelette"]
    assert len(tokens) >= 8 and len(capture.traffic) > 50_000 and b"SSH-2.0" in capture.traffic
    assert capture.leaks(names, chat, tokens) == set()


def test_the_same_capture_reads_everything_on_a_plain_link(lan, host, dial, tmp_path):
    capture = Capture(lan, tmp_path)
    host("--start-at 2")
    ben = dial(lan.machine("10.9.0.2"))
    ben.hello("Benjamin", password=PASSWORD)
    ben.join()
    ben.send("chat", text="a secret")
    ben.expect("chat")
    capture.stop()
    leaks = capture.leaks(["Anastasia"], ["a secret"], [ben.token])
    assert leaks == {"name", "chat", "hand", "token", "password"}


def test_with_a_password_plain_frames_are_only_for_this_machine(lan, host, dial):
    ana, elsewhere = host("", f"PRESIDENT_PASSWORD={PASSWORD}"), lan.machine("10.9.0.2")
    encrypted = dial(elsewhere, TlsClient)
    assert encrypted.hello(password=PASSWORD)["type"] == "welcome"
    assert dial(ana.machine).hello(password=PASSWORD)["type"] == "welcome"
    assert dial(ana.machine).hello()["code"] == "bad_password"
    encrypted.join()
    for secret in ({"password": PASSWORD}, {"password": "wrong"}, {"token": encrypted.token}):
        plain = dial(elsewhere)
        assert plain.hello(**secret)["code"] == "encryption_required"
        assert plain.read_to_the_end() == []
    asker = dial(elsewhere)
    asker.send("probe")
    assert "Anastasia" not in str(asker.expect("tables"))


def test_a_new_password_ends_the_plain_links_from_elsewhere(lan, host, dial):
    ana, elsewhere = host(""), lan.machine("10.9.0.2")
    plain, encrypted, local = dial(elsewhere), dial(elsewhere, TlsClient), dial(ana.machine)
    for client in (plain, encrypted, local):
        client.hello()
        client.join()
    ana.type(f"password {PASSWORD}")
    ana.expect("must now give")
    assert plain.refusal("start") == "encryption_required"
    assert encrypted.sync()["phase"] == local.sync()["phase"] == "waiting"


def test_no_checkpoint_crosses_a_plain_link_to_another_machine(lan, host, dial):
    ana, elsewhere = host("--start-at 4 --rounds 1"), lan.machine("10.9.0.2")
    clients = dial(elsewhere), dial(elsewhere, TlsClient), dial(ana.machine)
    for client in clients:
        client.hello(can_host=True, follows=True)
        client.join()
    play_match(clients)
    assert [bool(client.all("checkpoint")) for client in clients] == [False, True, True]
