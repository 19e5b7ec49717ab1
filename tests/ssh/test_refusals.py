"""It is a game and nothing else, as the real OpenSSH client finds."""

import re
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from president.ssh import limits
from tests.support.fork_server import FRESH_PRESIDENT
from tests.support.processes import Process, Serve
from tests.support.ssh import needs_ssh, new_key, ssh_options

pytestmark = needs_ssh


@pytest.mark.parametrize("command", ["touch {}", "watch; touch {}", "lang $(touch {})", "table 'x"])
def test_a_command_is_not_run(shared_server, guest, tmp_path, command):
    caller = guest(shared_server, "Eve", command.format(tmp_path / "proof"))
    assert caller.wait() == 2 and "runs no command" in caller.output
    assert not (tmp_path / "proof").exists()


@pytest.mark.parametrize("program", [["sftp"], ["scp"], ["scp", "-O"]])
def test_no_file_is_served(shared_server, started, tmp_path, program):
    remote = f"Eve@127.0.0.1:{__file__}"
    options = [*ssh_options(tmp_path), "-P", shared_server.port]
    assert started(Process(*program, *options, remote, tmp_path / "copy")).wait() != 0
    assert not (tmp_path / "copy").exists()


def test_nothing_is_forwarded(shared_server, guest, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as target:
        there = f"127.0.0.1:{target.getsockname()[1]}"
        remote = guest(shared_server, "Eve", "", "-oExitOnForwardFailure=yes", "-R", f"0:{there}")
        assert remote.wait() == 255 and "forwarding failed" in remote.output
        entrance = tmp_path / "L"
        local = guest(shared_server, "Eve", "watch", "-oLogLevel=INFO", "-L", f"{entrance}:{there}")
        local.expect("You are Eve")
        with socket.socket(socket.AF_UNIX) as probe:
            probe.connect(str(entrance))
            assert probe.recv(1) == b""
        target.setblocking(False)
        with pytest.raises(BlockingIOError):
            target.accept()


def test_a_guest_has_no_file_and_none_of_the_hosts_rights(started, guest, tmp_path):
    server = started(Serve(tmp_path / "host", "--rounds 1 --start-at 1"))
    eve = guest(server, "Eve")
    for typed, answer in [
        ("stop", "Match over"),
        ("bell no", "Bell on your turn: no"),
        ("handover Eve", "Only the host"),
        ("continue", "The host is there"),
        ("keep", "keeps no file"),
    ]:
        eve.type(typed)
        eve.expect(answer)
    hosts_own = {"journals", "ssh", "history.index"}
    assert {path.name for path in (tmp_path / "host").iterdir()} <= hosts_own
    for name in ("host_key", "host_key_ecdsa"):
        assert (tmp_path / "host" / "ssh" / name).stat().st_mode & 0o077 == 0


def test_the_password_is_asked_of_all_but_a_key_that_holds_a_seat(started, guest, tmp_path):
    server = started(Serve(tmp_path, "--password sésame --start-at 1"))
    key = new_key(tmp_path / "key")
    wrong = guest(server, "Inès", password="guess", key=key)
    assert wrong.wait() == 255 and "You are" not in wrong.output
    ines = guest(server, "Inès", password="sésame", key=key)
    ines.expect("Your hand")
    ines.kill()
    guest(server, "Inès", "", "-oBatchMode=yes", key=key).expect("You are Inès,")
    assert guest(server, "Eve", "", "-oBatchMode=yes", key=key).wait() == 255

    # Her public key is no secret, and offering it proves nothing.
    key.rename(tmp_path / "hidden")
    guest(server, "Inès", password="sésame", key=f"{key}.pub").expect("type your code")


def test_anothers_name_takes_no_seat(shared_server, guest, tmp_path):
    ines = guest(shared_server, "Inès", "table names")
    code = ines.expect(r"give the code (\d{6})")[1]
    ines.type("start")
    hand = ines.expect("Your hand: .*")[0]
    ines.kill()
    eve = guest(shared_server, "Inès", "table names", key=new_key(tmp_path / "key"))
    for _ in range(limits.WRONG_ANSWERS):
        eve.expect("type your code")
        eve.type(f"{(int(code) + 1) % 10**6:06}")
    eve.expect("You are Inès 2")
    eve.expect("ask the table's owner")
    assert "Your hand" not in eve.output and code not in eve.output
    again = guest(shared_server, "inès")
    again.type(f"{code[:3]} {code[3:]}")
    assert again.expect("Your hand: .*")[0] == hand


def test_the_seat_of_a_player_with_the_game_has_no_code(shared_server, guest):
    native = shared_server.greet("Marc")
    native.join(table="native")
    guest(shared_server, "Marc", "table native").expect("You are Marc 2")


def test_with_no_ssh_there_is_none_and_until_a_guest_calls_none_is_loaded(started, guest, tmp_path):
    closed = started(Serve(tmp_path / "closed", "--no-ssh"))
    assert guest(closed, "Eve").wait() == 255 and "ssh" not in closed.output
    server = started(Serve(tmp_path / "open", command=FRESH_PRESIDENT))
    server.seat("Ana")
    loaded = Path(f"/proc/{server.pid}/maps")
    assert sys.platform != "linux" or "cryptography" not in loaded.read_text()
    guest(server, "Eve").expect("You are Eve")
    assert sys.platform != "linux" or "cryptography" in loaded.read_text()

    known = subprocess.check_output(["ssh-keygen", "-lf", tmp_path / "known_hosts"], text=True)
    assert server.expect("SHA256:.*")[0] in known
    server.kill()
    assert started(Serve(tmp_path / "open")).expect("SHA256:.*")[0] in known


def test_a_damaged_host_key_is_named_and_left_alone(started, guest, tmp_path):
    (key := tmp_path / "ssh" / "host_key").parent.mkdir()
    key.write_text("my shopping list")
    server = started(Serve(tmp_path))
    guest(server, "Eve").expect("You are Eve")
    assert re.search("host_key.*A temporary key is used", server.output)
    assert key.read_text() == "my shopping list"
