"""A token and a password go to the player's own host, and to no other at its address."""

import json
import shutil
import sys
from pathlib import Path
from textwrap import dedent

import pytest

from president.server.host_key import host_key
from tests.support.processes import PRESIDENT, Process
from tests.support.raw import PATIENCE
from tests.support.tls_peers import Impostor, OldHost, fingerprint_at

STORED = Path(__file__).parents[2] / "stored/510ab85"
PASSWORD = "open-sesame"
SCRIPT = dedent("""
    import asyncio, os, sys
    from president.client import ConnectionEnded, Reconnected, Turn, connect

    async def main():
        secrets = {key: os.environ.get(f"PRESIDENT_{key.upper()}") for key in ("password", "token")}
        async with await connect(sys.argv[1], **secrets) as client:
            await client.join()
            print("token", client.welcome.token)
            async for message in client:
                if isinstance(message, Turn):
                    await client.play(client.view.legal[0])
                elif isinstance(message, Reconnected):
                    print("The connection is back.")

    try:
        asyncio.run(main())
    except ConnectionEnded as error:
        sys.exit(f"{error.code}: {error}")
""")


class Guests:
    """Starts each of our four clients, at one port, with the password in its environment."""

    def __init__(self, folder, kept, port):
        self._folder, self._kept, self._address = folder, kept, f"127.0.0.1:{port}"

    def _run(self, *command, token=""):
        secrets = (f"PRESIDENT_PASSWORD={PASSWORD}", f"PRESIDENT_TOKEN={token}")
        return self._kept(Process("env", *secrets, *command))

    def join(self):
        flags = ("--plain", "--lang", "en", "--name", "Ben", "--data-dir", self._folder / "Ben")
        return self._run(*PRESIDENT, "join", self._address, "--no-announce", *flags)

    def bot(self, token=""):
        flags = ("--no-announce", "--name", "Robot", "--data-dir", self._folder / "Robot")
        return self._run(*PRESIDENT, "bot", "lowest", self._address, *flags, token=token)

    def pipe(self, *flags, token=""):
        return self._run(*PRESIDENT, "pipe", self._address, *flags, token=token)

    def script(self, token=""):
        return self._run(sys.executable, "-c", SCRIPT, self._address, token=token)

    def seat_files(self):
        return {path: path.read_bytes() for path in self._folder.glob("**/seats/*.json")}


@pytest.fixture
def guests_at(tmp_path, kept):
    return lambda port: Guests(tmp_path, kept, port)


@pytest.fixture
def replace_host(tmp_path, kept):
    """Kills a server, and puts in its place one that says all that anyone could learn from it."""

    def replace(server):
        asker = server.connect()
        evenings = (json.loads(path.read_bytes()) for path in tmp_path.glob("Ben/seats/*.json"))
        for ticket in evenings:
            asker.send("probe", evening=ticket["evening"], name="Ben", nonce="its own")
        asker.send("probe")
        tables = asker.expect("tables")
        context = host_key(tmp_path / "impostor").tls_context()
        server.kill()
        return kept(Impostor(server.port, context, tables))

    return replace


@pytest.mark.parametrize("start_at", [3, 4], ids=["in a match", "in the waiting room"])
def test_those_who_reconnect_tell_another_key_nothing_and_return_to_their_host(
    serve_from, guests_at, replace_host, start_at
):
    flags = f"--password {PASSWORD} --turn-time 0 --start-at {start_at}"
    server = serve_from(flags)
    guests = guests_at(server.port)
    ben, bot, script = guests.join(), guests.bot(), guests.script()
    ben.expect("^Your turn" if start_at == 3 else "You are Ben")
    bot.expect("sits at table")
    script.expect("^token")
    files = guests.seat_files()
    assert len(files) == 2

    impostor = replace_host(server)
    ben.expect("is not your host.*Your seat's file is kept")
    bot.expect("Another computer than its host answers")
    script.expect("is not your host")
    assert {message["type"] for message in impostor.messages} == {"probe"}
    for path, content in files.items():
        token = json.loads(content)["token"]
        assert token.encode() not in impostor.heard
        assert json.loads(path.read_bytes())["token"] == token
    assert PASSWORD.encode() not in impostor.heard

    impostor.kill()
    serve_from(f"{flags} --port {server.port}")
    ben.expect("Connected again")
    for program in (bot, script):
        program.expect("The connection is back")


def test_a_token_that_is_given_by_hand_goes_only_to_the_key_that_issued_it(
    serve_from, guests_at, replace_host
):
    server = serve_from(f"--password {PASSWORD}")
    guests = guests_at(server.port)
    first = guests.pipe("--name", "Pipe")
    token = json.loads(first.expect('^{"type":"welcome".*')[0])["token"]
    first.expect('^{"type":"state"')
    second = guests.script(token)
    second.expect(f"^token {token}")
    second.kill()

    impostor = replace_host(server)
    pipe, own_hello = guests.pipe("--name", "Pipe", token=token), guests.pipe()
    bot, script = guests.bot(token), guests.script(token)
    own_hello.type(json.dumps({"type": "hello", "versions": [1], "name": "Me", "token": token}))
    for program in (pipe, own_hello, script):
        program.expect("unknown_token.*not your host")
    bot.expect("not your host")
    assert [program.wait() for program in (pipe, own_hello, bot)] == [3, 3, 3]
    assert impostor.heard == b""


def test_a_token_that_names_no_key_goes_without_the_password(serve_from, guests_at, replace_host):
    server = serve_from(f"--password {PASSWORD}")
    guests, impostor, inherited = guests_at(server.port), replace_host(server), "ab" * 24
    guests.pipe("--name", "Pipe", token=inherited)
    guests.bot(inherited)
    guests.script(inherited)
    hellos = [impostor.hellos.get(timeout=PATIENCE) for _ in range(3)]
    assert {(hello["token"], hello.get("password")) for hello in hellos} == {(inherited, None)}


def test_seat_files_of_510ab85_trust_the_first_key_and_then_no_other(
    serve_from, guests_at, replace_host, tmp_path
):
    shutil.copytree(STORED / "evening", tmp_path, dirs_exist_ok=True)
    shutil.rmtree(tmp_path / "Ana/ssh")  # a host that never answered SSH had no key
    server = serve_from(f"--password {PASSWORD}", "Ana")
    key, guests = fingerprint_at(server.port), guests_at(server.port)
    ben, bot = guests.join(), guests.bot()
    ben.expect("You are Ben\\b(?! 2)")
    bot.expect("in the seat that it had")
    for folder in ("Ben", "Robot/bots"):
        (file,) = tmp_path.glob(f"{folder}/seats/*.json")
        assert json.loads(file.read_bytes())["fingerprint"] == key

    impostor = replace_host(server)
    ben.expect("is not your host")
    bot.expect("Another computer than its host answers")
    assert {message["type"] for message in impostor.messages} == {"probe"}


def test_an_older_host_must_update_and_hears_nothing_in_the_clear(guests_at, kept):
    old = kept(OldHost())
    guests = guests_at(old.port)
    for client in (guests.join(), guests.bot(), guests.pipe("--name", "Robot"), guests.script()):
        client.expect("older version.*must update")
        assert client.wait() != 0 and "Traceback" not in client.output
    assert old.heard.startswith(b"\x16")
    assert not [word for word in (b"hello", b"probe", PASSWORD.encode()) if word in old.heard]
