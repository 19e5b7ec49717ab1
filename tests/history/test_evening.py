"""Real processes: what each player's history holds after an eventful evening."""

import asyncio
import json
import subprocess
from types import SimpleNamespace

import pytest

from president.history.stores import open_match
from tests.support.friends import Friend
from tests.support.processes import PRESIDENT

HERE = SimpleNamespace(inside=())


@pytest.fixture
def start(tmp_path):
    friends = []

    def started(name, line):
        friends.append(Friend(HERE, tmp_path, name, f"{line} --no-announce", rests_at=2))
        return friends[-1]

    yield started
    for friend in friends:
        friend.kill()
        assert "Traceback" not in friend.output, friend.output[-3000:]


def test_a_latecomer_a_change_of_host_and_a_rematch(start, tmp_path, as_json):
    table = "--pace 0 --turn-time 0 --bots lowest --start-at 2 --rounds 3"
    ana = start("Ana", f"host --bind 127.0.0.1 --port 0 {table}")
    address = ana.expect(r"president join (\S+)")[1]
    ben = start("Ben", f"join {address}")
    ben.expect("^Round 2: ")
    cleo = start("Cléo", f"join {address}")
    cleo.expect("We'll deal you in")
    ana.type("handover Ben")
    ben.expect("asks you to host")
    ben.type("yes")
    assert ana.wait() == 0
    ana = start("Ana", f"join {ana.expect(r'president join ([0-9.:]+)')[1]}")
    ana.expect("You are Ana")
    ana.type("sit")
    ben.expect("Ana (will be dealt in|plays on|sits down)")
    for number in (1, 2):
        for friend in (ana, ben, cleo):
            friend.play_until(99)
        for friend in (ana, ben, cleo):
            friend.expect(r"^Was it the cards\?")
            friend.expect(f"^  Ben, .* Matches {number},")
        if number == 1:
            (ana if "Type start" in ana.output else ben).type("start")

    command = [*PRESIDENT, "history", "--json", "--data-dir", tmp_path / "Ben"]
    bens = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    assert [match["rounds"] for match in bens["matches"]] == [3, 3]
    assert {person["name"] for person in bens["people"]} == {"Ana", "Ben", "Cléo"}
    for name in ("Ana", "Cléo"):
        own = asyncio.run(as_json(tmp_path / name))
        assert own["people"] == bens["people"]
        for match, same in zip(own["matches"], bens["matches"], strict=True):
            assert match | {"name": ""} == same | {"name": ""}
            assert len(open_match(tmp_path / name, match["name"]).rounds) == 3
