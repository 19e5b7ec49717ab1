"""A bug is planted in the real command, which must tell of it, log it, and exit with 70."""

import signal
import subprocess
import termios
from pathlib import Path

import pytest

from tests.support.fixtures.bugs import with_bug
from tests.support.processes import PRESIDENT, Process, Serve
from tests.support.ssh import needs_ssh, ssh
from tests.support.terminal import Terminal

DRAWING = "client.ui.screen.kit.scene:Scene.frame"
KEYS = "client.ui.screen.kit.scene:Scene.take"
READING = "client.link.connection:Connection.receive_fields"
HOST = "host --bind 127.0.0.1 --port 0 --no-announce"


def is_restored(terminal):
    """Unlike `Terminal.restored`, this allows that a mode was never turned on."""
    raw, pairs = terminal.raw, [(b"1049h", b"1049l"), (b"?25l", b"?25h"), (b"1000h", b"1000l")]
    undone = all(raw.rfind(on) <= raw.rfind(off) for on, off in pairs)
    return undone and termios.tcgetattr(terminal) == terminal.modes_before


def take_log(folder, told):
    """The log is named, and has the traceback that the person was spared."""
    log = folder / "bugs.log"
    text = log.read_text("utf-8")
    log.unlink()
    assert str(log) in told and "Traceback" not in told
    assert "Traceback" in text and "ZeroDivisionError: planted" in text
    return text


@pytest.mark.parametrize(
    ("line", "function", "when"),
    [
        ("solo", DRAWING, "True"),
        ("solo --lang fr", DRAWING, "n > 1"),  # on a timer, unlike the first frame
        ("solo --plain", "system.standard_input:InputLines._read", "True"),  # on a thread
        (HOST, "history.archive:Archive.all_time", "True"),  # in a task beside the table
        ("learn", KEYS, "True"),
        ("history", "history.archive:Archive.readings", "True"),  # in a task beside the screen
        ("replay --plain", "history.archive:Archive.readings", "True"),
        ("--no-announce", DRAWING, "n > 1"),
    ],
)
def test_a_players_command_stops_and_says_so(line, function, when, tmp_path, ending):
    terminal = Terminal(*line.split(), "--data-dir", tmp_path, command=with_bug(function, when))
    ending.callback(terminal.close)

    def has_ended():
        if b"?1049h" in terminal.raw:
            terminal.send("z")
        elif "--plain" in line:
            terminal.send("\r")
        return terminal.process.poll() is not None

    terminal.until(has_ended)
    assert terminal.wait() == 70
    told = terminal.raw.rpartition(b"?1049l")[2].decode()
    assert ("Le jeu a échoué" if "fr" in line else "The game failed") in told
    assert "is saved" not in told and "est enregistrée" not in told
    assert is_restored(terminal)
    take_log(tmp_path, told)


@pytest.mark.parametrize(
    ("line", "function", "when"),
    [
        ("join {} --plain --no-announce", "client.seats.tickets:write_whole", "True"),
        ("bot lowest {} --no-announce", READING, "n > 1"),
        ("pipe {} --name Ana", "client.link.connection:Connection.check_token", "True"),
    ],
)
def test_a_guests_command_stops_and_says_so(line, function, when, tmp_path, ending, monkeypatch):
    ending.callback((server := Serve(tmp_path / "server")).kill)
    monkeypatch.setenv("PRESIDENT_DATA_DIR", str(tmp_path))
    monkeypatch.setenv("LC_ALL", "C.UTF-8")
    guest = Process(*with_bug(function, when), *line.format(f"127.0.0.1:{server.port}").split())
    ending.callback(guest.kill)
    assert guest.wait() == 70
    assert "bug of ours" in guest.output and "seat is kept" not in guest.output
    take_log(tmp_path, guest.output)


def test_with_no_log_the_traceback_is_printed(tmp_path, ending):
    (tmp_path / "bugs.log").mkdir()
    command = with_bug("history.archive:Archive.readings")
    history = Process(*command, "history", "--lang", "en", "--data-dir", tmp_path)
    ending.callback(history.kill)
    assert history.wait() == 70
    assert "cannot be written" in history.output and "ZeroDivisionError" in history.output


def stop(server, folder):
    server.expect("Part of the game failed, because")
    server.popen.send_signal(signal.SIGTERM)
    assert server.wait() == 70
    assert "while it ran" in server.lines[-1]
    return take_log(folder, server.output)


@pytest.mark.parametrize(
    "function",
    [
        "server.socket_link:SocketLink.__init__",
        "server.conversation:Conversation.receive",
        "server.socket_link:SocketLink.flush",
    ],
)
def test_a_bug_in_one_connection_ends_no_other(function, tmp_path, ending):
    ending.callback((server := Serve(tmp_path, command=with_bug(function, "n < 3"))).kill)
    for _ in range(2):
        (client := server.connect()).send("hello", versions=[1], name="Ana")
        assert client.read() is None
    server.seat("Ben")
    assert stop(server, tmp_path).count("ZeroDivisionError: planted") == 1


@needs_ssh
@pytest.mark.parametrize(
    ("function", "when", "words", "told"),
    [(DRAWING, "n == 2", "en", "The game failed"), (KEYS, "n == 1", "fr", "Le jeu a échoué")],
)
def test_an_ssh_guest_is_told_and_the_others_play_on(function, when, words, told, tmp_path, ending):
    ending.callback((server := Serve(tmp_path, command=with_bug(function, when))).kill)
    (ana,) = server.seat("Ana")
    guest = Terminal("lang", words, command=ssh(tmp_path, server.port, "Eve", "-t"))
    ending.callback(guest.close)
    guest.expect(f"Ana|{told}")
    guest.send("z")
    assert guest.wait() == 70
    assert told in guest.raw.rpartition(b"?1049l")[2].decode() and is_restored(guest)
    assert str(tmp_path).encode() not in guest.raw
    assert ana.sync()["seat"] == ana.seat
    stop(server, tmp_path)


@pytest.mark.parametrize(
    ("function", "flags"),
    [("server.bot_pool:make_bot", ""), ("client.bot.seat:BotSeat._answer", "--bot lowest")],
)
def test_a_bug_in_a_bots_seat_is_told_and_the_command_goes_on(function, flags, tmp_path, ending):
    line = f"solo --plain --lang en --pace 0 --bots lowest --seed 5 {flags}"
    solo = Process(*with_bug(function), *line.split(), "--data-dir", tmp_path)
    ending.callback(solo.kill)
    solo.expect("Your turn: lead")
    solo.type("4")
    stop(solo, tmp_path)


def test_after_a_bug_in_a_tables_timer_the_match_goes_on(tmp_path, ending):
    line = "solo --plain --lang en --pace 0 --bots lowest --seed 5"
    command = with_bug("server.table.bot_turns:BotTurns.tick", "n == 1")
    ending.callback((solo := Process(*command, *line.split(), "--data-dir", tmp_path)).kill)
    solo.expect("Your turn: lead")
    solo.type("4")
    solo.expect("The table failed")
    solo.expect("Your turn")
    solo.popen.send_signal(signal.SIGTERM)
    assert solo.wait() == 70
    take_log(tmp_path, solo.output)


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
@pytest.mark.parametrize("line", ["history --json", "history --json --lang fr", "--help"])
def test_a_full_disk_is_no_bug_of_ours(line, tmp_path, monkeypatch):
    monkeypatch.setenv("PRESIDENT_DATA_DIR", str(tmp_path))
    monkeypatch.setenv("LC_ALL", "C.UTF-8")
    with Path("/dev/full").open("w") as full:
        ended = subprocess.run(
            [*PRESIDENT, *line.split()], input=b"", stdout=full, stderr=subprocess.PIPE, timeout=60
        )
    told = ended.stderr.decode()
    assert ended.returncode == 1
    assert ("Libérez de la place" if "fr" in line else "Free some space") in told.splitlines()[-1]
    assert "Traceback" not in told and not (tmp_path / "bugs.log").exists()


def test_the_same_command_does_get_the_seat_back(tmp_path, ending):
    ending.callback((server := Serve(tmp_path / "server", "--start-at 1")).kill)
    line = [*f"join 127.0.0.1:{server.port} --no-announce --lang en --data-dir".split(), tmp_path]
    first = Terminal(*line, "--name", "Ana", command=with_bug(KEYS))
    ending.callback(first.close)
    first.expect("Your turn:")
    first.send("z")
    assert first.wait() == 70
    take_log(tmp_path, first.raw.decode())
    assert b"Your seat is kept" not in first.raw
    ending.callback((second := Terminal(*line)).close)
    second.expect("Your turn:")
    assert second.hand and "Ana ·" in second.text
