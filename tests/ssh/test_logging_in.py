"""Ordinary names, passwords, keys and algorithms, which must lock nobody out."""

import socket
import subprocess
from contextlib import closing

import asyncssh
import paramiko
import pytest

from president.ssh import limits
from tests.support.processes import Process
from tests.support.raw import PATIENCE
from tests.support.ssh import PASSWORD, needs_ssh, new_key
from tests.support.ssh_clients import Session

# The orders of OpenSSH 8.1, which Windows 10 has.
WINDOWS_HOST_KEYS = "ecdsa-sha2-nistp256,ssh-ed25519,rsa-sha2-512"
WINDOWS_MACS = "umac-64-etm@openssh.com,umac-128-etm@openssh.com,hmac-sha2-256-etm@openssh.com"


def as_argument(raw):
    """The command-line argument that a program gets as these bytes."""
    return raw.decode(errors="surrogateescape")


@pytest.fixture
def transport():
    """paramiko's connection to a server, before the login."""
    made = []

    def connect(server):
        made.append(paramiko.Transport(("127.0.0.1", server.port)))
        made[-1].start_client()
        return made[-1]

    yield connect
    for each in made:
        each.close()


# Names


@needs_ssh
@pytest.mark.parametrize(
    ("sent", "name"),
    [
        ("Zoé🙂".encode(), "Zoé🙂"),
        ("سارة2".encode(), "سارة2"),
        ("Noé".encode("latin-1"), "Noé"),
        ("Cœur".encode("cp1252"), "Cœur"),
        ("Le\u0301a".encode(), "Léa"),
        ("R² ½".encode(), "R² ½"),
        ("N’Golo".encode(), "N’Golo"),
        (b"Marie Claire", "Marie Claire"),
    ],
)
def test_a_name_is_taken_as_join_takes_it(shared_server, guest, tmp_path, sent, name):
    # With a key, since its signature covers the name.
    key = new_key(tmp_path / "key")
    caller = guest(shared_server, as_argument(sent), "watch", "-oBatchMode=yes", key=key)
    caller.expect(f"^You are {name},")


@pytest.mark.parametrize(
    ("sent", "name"), [("", "Player"), ("100%41", "100%41"), ("\x1b[2JEd\u202e", r"\[2JEd")]
)
def test_a_name_stays_text(shared_server, transport, sent, name):
    link = transport(shared_server)
    link.auth_password(sent, "")
    Session(link, "watch").expect(f"^You are {name},")


@needs_ssh
def test_an_apostrophe_comes_back_through_openssh(shared_server, transport, guest):
    link = transport(shared_server)
    link.auth_password("D'Arc", "")
    first = Session(link, "table l'été")
    first.expect("^You are D'Arc, at the table l'été")
    first.type("start")
    first.expect("Your hand")
    first.type("quit")
    name, words = first.expect(r'To come back: ssh -p \d+ "(.*)@127.0.0.1" (code \d+)$').groups()
    guest(shared_server, name, words).expect("^You are D'Arc,")


@needs_ssh
def test_the_words_and_the_typing_may_be_latin_1(shared_server, guest):
    caller = guest(shared_server, "Lat", as_argument("table café".encode("latin-1")))
    caller.expect("at the table café")
    caller.popen.stdin.buffer.write("say déjà été\n".encode("latin-1"))
    caller.popen.stdin.flush()
    caller.expect("^Lat: déjà été$")


# Passwords


@needs_ssh
@pytest.mark.parametrize("method", ["password", "keyboard-interactive"])
@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_the_password_by_either_method_in_either_encoding(locked_server, guest, method, encoding):
    typed = as_argument(PASSWORD.encode(encoding))
    only = f"-oPreferredAuthentications={method}"
    guest(locked_server, "Pat", "watch", only, password=typed).expect("You are Pat")


def test_a_client_that_loses_letters_is_sent_to_the_other_method(locked_server, transport):
    link = transport(locked_server)
    as_connectbot_answers = PASSWORD.encode("latin-1", "replace")
    with pytest.raises(paramiko.BadAuthenticationType) as refusal:
        link.auth_interactive("Bo", lambda *_: [as_connectbot_answers])
    assert refusal.value.allowed_types == ["publickey", "password"]
    link.auth_password("Bo", PASSWORD)
    Session(link, "watch").expect("You are Bo")


def test_the_last_try_counts_and_there_is_no_other(locked_server, transport):
    remarks = []

    def try_passwords(link, *passwords):
        for password in passwords:

            def answer(title, remark, prompts, password=password):
                remarks.append(remark)
                return [password]

            try:
                link.auth_interactive("Max", answer)
            except paramiko.AuthenticationException:
                continue

    wrong = ["sésame2%41€", "sésame²A€", ""]
    assert len(wrong) == limits.WRONG_ANSWERS
    try_passwords(link := transport(locked_server), *wrong[:-1], PASSWORD)
    assert link.is_authenticated()
    assert remarks == ["", "That is not the password.", "That is not the password."]
    try_passwords(link := transport(locked_server), *wrong)
    link.join(PATIENCE)
    assert not link.is_active()


# Keys


@pytest.fixture
def agent(started, tmp_path_factory):
    """A real ssh-agent. Called with keys, it holds those, and gives ssh's options for it."""
    address = tmp_path_factory.mktemp("agent") / "s"
    started(Process("ssh-agent", "-D", "-a", address)).expect("Agent pid")

    def hold(keys):
        for arguments in (["-D"], keys):
            command = ["env", f"SSH_AUTH_SOCK={address}", "ssh-add", *arguments]
            subprocess.run(command, check=True, capture_output=True)
        return f"-oIdentityAgent={address}", "-oIdentitiesOnly=no"

    return hold


@needs_ssh
@pytest.mark.parametrize("server_name", ["shared_server", "locked_server"])
def test_many_keys_get_in_and_get_back_in_any_order(request, guest, agent, tmp_path, server_name):
    server = request.getfixturevalue(server_name)
    keys = [new_key(tmp_path / f"key{number}") for number in range(12)]
    options = agent(keys)
    kim = guest(server, "Kim", "table keys", *options, password=PASSWORD, key="none")
    kim.type("start")
    kim.expect("Your hand")
    kim.kill()
    agent(keys[::-1])
    guest(server, "Kim", "", *options, "-oBatchMode=yes", key="none").expect("You are Kim,")


@needs_ssh
def test_a_namesake_with_nothing_but_another_key_gets_in(shared_server, guest, tmp_path):
    for number, answer in enumerate(["You are Sam,", "type your code"]):
        key = new_key(tmp_path / f"key{number}")
        guest(shared_server, "Sam", "table sams", "-oBatchMode=yes", key=key).expect(answer)


@needs_ssh
@pytest.mark.parametrize("server_name", ["shared_server", "locked_server"])
def test_whoever_skips_a_passphrase_has_been_shown_the_code(request, guest, tmp_path, server_name):
    server = request.getfixturevalue(server_name)
    key = new_key(tmp_path / "key", passphrase="forgotten")
    first = guest(server, "Flo", "table passphrase", password=PASSWORD, key=key)
    code = first.expect(r"give the code (\d{6})")[1]
    first.type("start")
    first.expect("Your hand")
    first.kill()
    again = guest(server, "Flo", password=PASSWORD, key=key)
    again.expect("type your code")
    again.type(f"Code {code}")
    again.expect("You are Flo,")


@needs_ssh
def test_a_visit_with_the_code_leaves_the_seat_with_its_key(shared_server, guest, tmp_path):
    key = new_key(tmp_path / "key")
    laptop = guest(shared_server, "Lou", "table devices", key=key)
    code = laptop.expect(r"give the code (\d{6})")[1]
    laptop.type("start")
    laptop.expect("Your hand")
    guest(shared_server, "Lou", f"code {code}").expect("You are Lou,")
    guest(shared_server, "Lou", key=key).expect("You are Lou,")


@needs_ssh
def test_a_watcher_is_shown_the_code_on_sitting_down(shared_server, guest):
    guest(shared_server, "Own", "table watched").expect("You are Own")
    wes = guest(shared_server, "Wes", "watch table watched")
    wes.type("say hello")
    wes.expect("Wes.*: hello")
    assert "code" not in wes.output
    wes.type("sit")
    code = wes.expect(r"give the code (\d{6})")[1]
    guest(shared_server, "Wes", f"code {code}").expect("You are Wes, at the table watched")


async def test_an_rsa_key_that_signs_as_jsch_does(shared_server):
    key = asyncssh.generate_private_key("ssh-rsa", key_size=1024)
    settings = {"known_hosts": None, "agent_path": None, "config": None, "client_keys": [key]}
    only_this = {"preferred_auth": "publickey", "pubkey_signature_algs": "ssh-rsa"}
    async with asyncssh.connect(
        "127.0.0.1", shared_server.port, username="Ray", **settings, **only_this
    ) as connection:
        caller = await connection.create_process("plain watch")
        assert (await caller.stdout.readline()).startswith("You are Ray,")


# Algorithms


@needs_ssh
def test_windows_ssh_sees_the_hosts_fingerprint_and_gets_no_umac(shared_server, guest):
    orders = (f"-oHostKeyAlgorithms={WINDOWS_HOST_KEYS}", f"-oMACs={WINDOWS_MACS}")
    caller = guest(shared_server, "Win", "watch", *orders, "-v", "-c", "aes128-ctr")
    assert caller.expect(r"server->client .* MAC: (\S+)")[1] == "hmac-sha2-256-etm@openssh.com"
    assert caller.expect(r"Server host key: \S+ (\S+)")[1] == shared_server.fingerprint
    caller.expect("You are Win")


@needs_ssh
def test_a_client_with_no_ed25519_gets_a_key_that_it_knows(shared_server, guest, tmp_path):
    as_jsch = "-oHostKeyAlgorithms=ssh-rsa,ecdsa-sha2-nistp256"
    guest(shared_server, "Jay", "watch", as_jsch).expect("You are Jay")
    kept = (shared_server.data_dir / "ssh" / "host_key_ecdsa.pub").read_text().split()[1]
    assert kept in (tmp_path / "known_hosts").read_text()


def test_a_client_that_waits_for_our_list_gets_it_with_post_quantum_keys_first(shared_server):
    with closing(socket.create_connection(("127.0.0.1", shared_server.port), PATIENCE)) as caller:
        caller.sendall(b"SSH-2.0-libssh_0.9.6\r\n")
        with caller.makefile("rb") as answer:
            assert answer.readline() == b"SSH-2.0-President\r\n"
            packet = paramiko.Message(answer.read(int.from_bytes(answer.read(4))))
    packet.get_bytes(18)
    assert packet.get_list()[0] == "mlkem768x25519-sha256"
    assert packet.get_list() == ["ssh-ed25519", "ecdsa-sha2-nistp256"]
