"""A seat is held, its terminal is closed, and another server takes its host's address."""

import json
import re
import shutil
from contextlib import closing
from pathlib import Path

import pytest

from president.client.seats.known_keys import KnownKeys
from president.client.seats.tickets import Ticket
from president.protocol.address import parse_address
from president.server.host_key import host_key
from president.storage.stored_files import as_stored
from tests.support.processes import PRESIDENT, Process, Serve
from tests.support.terminal import ENTER, Terminal
from tests.support.tls_peers import Impostor, fingerprint_at

PASSWORD = "open-sesame"
WITH_PASSWORD = {"PRESIDENT_PASSWORD": PASSWORD}
QUESTION = "Yes, give it the password"  # an answer, as the question itself may be wrapped anywhere


def join(folder, address, *flags):
    return "join", address, "--no-announce", "--lang", "en", "--data-dir", folder, *flags


def bot(folder, address, *flags):
    return "bot", "lowest", address, "--no-announce", "--data-dir", folder, *flags


def seat_files(folder):
    return {path: path.read_bytes() for path in folder.glob("**/seats/*.json")}


@pytest.fixture(scope="module")
def last_week(tmp_path_factory):
    """The folders of a person and a bot whose seats are held, and their lost host's port."""
    folder = tmp_path_factory.mktemp("last_week")
    server = Serve(folder / "host", f"--password {PASSWORD} --turn-time 0 --start-at 2")
    address, flags = f"127.0.0.1:{server.port}", ("--name", "Ben", "--password", PASSWORD)
    ben = Process(*PRESIDENT, *join(folder / "Ben", address, *flags))
    robot = Process(*PRESIDENT, *bot(folder / "Robot", address, "--password", PASSWORD))
    try:
        ben.expect("^Your turn")
        robot.expect("sits at table")
    finally:
        for process in (ben, robot, server):
            process.kill()
    host_key(folder / "other")
    return folder, server.port


@pytest.fixture
def port(last_week, tmp_path):
    shutil.copytree(last_week[0], tmp_path, dirs_exist_ok=True)
    return last_week[1]


@pytest.fixture
def impostor(port, tmp_path, kept):
    tables = {"type": "tables", "server": "another", "versions": [1], "tables": [], "locked": True}
    return kept(Impostor(port, host_key(tmp_path / "other").tls_context(), tables))


def test_scripts_stop_tell_it_nothing_and_say_how_to_agree(impostor, port, tmp_path, kept):
    ben, address, files = tmp_path / "Ben", f"127.0.0.1:{port}", seat_files(tmp_path)
    commands = [
        (join(ben, address, "--password", PASSWORD), 1),
        (join(ben, f"localhost:{port}", "--name", "Benny"), 1),
        (bot(tmp_path / "Robot", address), 3),
        (bot(ben, address, "--name", "Another"), 3),
    ]
    scripts = [
        (kept(Process("env", f"PRESIDENT_PASSWORD={PASSWORD}", *PRESIDENT, *command)), status)
        for command, status in commands
    ]
    scripts[0][0].type("2")  # a card, which must not pass for the second answer
    for script, status in scripts:
        named = script.expect("not the host.*not given the password. To agree.*deleting: (.*)")[1]
        assert script.wait() == status and Path(named) in files
    assert {message["type"] for message in impostor.messages} == {"probe"}
    assert seat_files(tmp_path) == files


def test_a_script_that_does_as_it_is_told_gets_in(serve_from, port, tmp_path, kept):
    serve_from(f"--password {PASSWORD} --port {port}", "other")
    command = bot(tmp_path / "Robot", f"127.0.0.1:{port}", "--password", PASSWORD)
    refused = kept(Process(*PRESIDENT, *command))
    Path(refused.expect(f"{re.escape(fingerprint_at(port))}.*deleting: (.*)")[1]).unlink()
    kept(Process(*PRESIDENT, *command)).expect("sits at table")


@pytest.mark.parametrize("face", [["--plain"], []], ids=["plain", "screen"])
def test_a_person_is_asked_and_enter_says_no(impostor, port, tmp_path, face):
    command = join(tmp_path / "Ben", f"127.0.0.1:{port}", *face)
    with closing(Terminal(*command, env=WITH_PASSWORD, size=(200, 24))) as ben:
        ben.expect(QUESTION)
        ben.send(ENTER)
        ben.expect("was not given the password")
        assert ben.wait() == 1
    assert {message["type"] for message in impostor.messages} == {"probe"}


def test_a_person_who_agrees_sits_down_and_is_not_asked_again(serve_from, port, tmp_path):
    serve_from(f"--password {PASSWORD} --port {port}", "other")
    files = seat_files(tmp_path)
    for is_asked in (True, False):
        command = join(tmp_path / "Ben", f"127.0.0.1:{port}", "--plain")
        with closing(Terminal(*command, env=WITH_PASSWORD, size=(400, 50))) as ben:
            if is_asked:
                ben.expect(QUESTION)
                ben.send(f"yes{ENTER}")
            ben.expect("You are Ben")
            assert ("another key" in ben.text) == is_asked
    assert files.items() < seat_files(tmp_path).items()


def test_a_yes_is_for_the_key_that_was_shown(serve_from, port, tmp_path, kept):
    shown = serve_from(f"--password {PASSWORD} --port {port}", "other")
    command = join(tmp_path / "Ben", f"127.0.0.1:{port}", "--plain")
    with closing(Terminal(*command, env=WITH_PASSWORD, size=(400, 50))) as ben:
        ben.expect(QUESTION)
        shown.kill()
        key = host_key(tmp_path / "third")
        third = kept(Impostor(port, key.tls_context(), {}))
        ben.send(f"yes{ENTER}")
        ben.expect(re.escape(key.fingerprint))
    assert third.heard == b""


def test_a_person_is_asked_before_they_type_the_password(serve_from, port, tmp_path):
    serve_from(f"--password {PASSWORD} --port {port}", "other")
    command = join(tmp_path / "Ben", f"127.0.0.1:{port}", "--plain")
    with closing(Terminal(*command, size=(400, 50))) as ben:
        ben.expect(QUESTION)
        assert "Password:" not in ben.text
        ben.send(f"2{ENTER}")
        ben.expect("Password:")
        ben.send(f"{PASSWORD}{ENTER}")
        ben.expect("You are Ben")


def test_with_no_password_all_sit_down_but_that_is_no_agreement(serve_from, port, tmp_path, kept):
    serve_from(f"--port {port}", "other")
    address = f"127.0.0.1:{port}"
    commands = join(tmp_path / "Ben", address), bot(tmp_path / "Robot", address)
    for command, seated in zip(commands, ("You are Ben", "sits at table"), strict=True):
        guest = kept(Process(*PRESIDENT, *command))
        guest.expect("another key")
        guest.expect(seated)
        guest.kill()
        kept(Process(*PRESIDENT, *command, "--password", PASSWORD)).expect("To agree")


@pytest.mark.parametrize(
    ("held_at", "answers_at", "was_typed", "is_stranger"),
    [
        ("10.0.0.5", "10.0.0.5", True, True),
        ("10.0.0.5", "laptop.local", True, True),
        ("laptop.local", "10.0.0.5", True, True),
        ("10.0.0.5", "[fe80::1]", True, True),
        ("10.0.0.5", "10.0.0.6", False, True),
        ("10.0.0.5", "10.0.0.6", True, False),
        ("10.0.0.5", "10.0.0.5:7532", True, False),
        ("10.0.0.5", "localhost", True, False),
    ],
)
def test_which_seats_an_address_concerns(tmp_path, held_at, answers_at, was_typed, is_stranger):
    ticket = Ticket(server="s", address=held_at, fingerprint="ours", name="Ben", token="t")
    (tmp_path / "seats").mkdir()
    (tmp_path / "seats" / "a.json").write_bytes(as_stored(ticket))
    keys, address = KnownKeys(tmp_path, was_typed), parse_address(answers_at)
    assert bool(keys.stranger(address, "another")) == is_stranger
    assert keys.stranger(address, "ours") is None


def test_a_table_that_is_found_on_the_network_is_no_more_trusted(lan, port, tmp_path, kept):
    for file in seat_files(tmp_path):
        file.write_text(json.dumps(json.loads(file.read_bytes()) | {"address": "10.9.0.2:7531"}))
    other, guests = lan.machine("10.9.0.1"), lan.machine("10.9.0.2")
    flags = ("--lang", "en", "--password", PASSWORD)
    other.run(*PRESIDENT, "serve", "--data-dir", tmp_path / "other", *flags).expect("listening on")
    shutil.copytree(tmp_path / "Ben", tmp_path / "at home")
    command, flags_at_home = (*guests.inside, *PRESIDENT), ("--data-dir", tmp_path / "at home")
    with closing(Terminal(*flags_at_home, command=command, env=WITH_PASSWORD)) as home:
        home.click_on("salon")
        home.expect(QUESTION)
        scripts = [
            guests.run(*PRESIDENT, "join", "--data-dir", tmp_path / "Ben", *flags),
            guests.run(*PRESIDENT, "bot", "lowest", "--data-dir", tmp_path / "Robot", *flags[2:]),
        ]
        for script in scripts:
            script.expect("10.9.0.1 is not the host.*To agree")
