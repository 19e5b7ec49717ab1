"""The settings, seats, checkpoints and kept matches that a release saved."""

import json
import re
import shutil
from contextlib import closing
from pathlib import Path

import pytest

from tests.support.friends import Friend
from tests.support.processes import PRESIDENT
from tests.support.raw import RawClient
from tests.support.stored.commands import LOOPBACK, RELEASES, outputs_of, port_of, told
from tests.support.stored.comparisons import assert_in_order, without_additions
from tests.support.stored.plain import moves_in, told_in

pytestmark = pytest.mark.usefixtures("copy")
with_checkpoints = pytest.mark.parametrize("copy", RELEASES[1:], indirect=True)
NAMES = ("Ana", "Ben", "Cléo", "Dan", "Robot", "Bot Hugo")
EVENING = Path("evening")


def test_settings_are_used_and_survive_a_change(commands):
    shutil.rmtree("solo/journals")
    file = Path("solo/settings.json")
    saved = json.loads(file.read_bytes())
    host = commands.start(f"host {LOOPBACK} --plain --bots lowest --pace 60 --data-dir solo")
    with closing(RawClient(port_of(host))) as watcher:
        watcher.hello("Watcher")
        state = watcher.join(watch=True)
    assert state["players"][0]["name"] == saved["name"] == "Inès"
    assert without_additions(state["rules"], saved["rules"]) == saved["rules"]
    host.type("start")
    host.expect("^Manche 1")
    host.type("lang en")
    host.type("hand")
    host.expect("^Your hand: ")
    del saved["version"]
    saved.pop("explained", None)
    saved.pop("role_names", None)  # it was written though never chosen
    assert without_additions(json.loads(file.read_bytes()), saved) == saved | {"language": "en"}


def test_a_kept_match_tells_every_move(commands):
    kept = sorted(EVENING.glob("Ben/matches/*.txt"))
    replay = "".join(outputs_of([f"replay {file} --plain" for file in kept]))
    assert_in_order(moves_in(told("kept.txt"), NAMES), told_in(replay, NAMES))


@pytest.fixture
def computer(lan):
    """A namespace, where the port in the players' files is free."""
    return lan.machine("10.9.0.1")


@pytest.fixture
def start(computer, commands):
    def start(name, line):
        return commands.owned(Friend(computer, EVENING, name, f"{line} --no-announce", rests_at=0))

    return start


def test_seat_files_bring_the_guests_back_to_a_host_who_resumes(start):
    ana = start("Ana", "host --bind 127.0.0.1 --port 17531")
    ana.type("yes")
    ana.expect("president join")
    for name in ("Ben", "Cléo"):
        # Without the password, nothing but the file's token opens the door.
        guest = start(name, "join")
        guest.expect(f"^You are {name}\\b(?! 2)")
        assert re.search(r"(?m)^Your hand: \w", guest.ask("hand"))
        assert guest.totals == ana.totals
    assert any(points for points, _ in ana.totals.values())


@with_checkpoints
def test_a_checkpoint_continues_the_evening_and_a_ticket_follows(start):
    evening = told("evening.json")
    kept = set(EVENING.glob("Cléo/matches/*"))
    ben = start("Ben", "join")
    ben.expect("Continue it on this computer")
    ben.type("yes")
    ben.expect("^You are Ben")
    cleo = start("Cléo", "join")
    cleo.expect("^You are Cléo")
    ben.type("resume")
    for player in (ben, cleo):
        player.expect("^Round 3: ")
        assert player.totals == {name: tuple(row) for name, row in evening["totals"].items()}
        assert player.roles == list(map(tuple, evening["roles"]))
    assert set(EVENING.glob("Cléo/matches/*")) == kept
    assert {path.read_text("utf-8").count("\nround ") for path in kept} == {2}


@pytest.mark.parametrize("copy", RELEASES[2:], indirect=True)
def test_a_bots_files_follow_the_evening_to_a_new_host(start, computer):
    ben = start("Ben", "join")
    ben.expect("Continue it on this computer")
    ben.type("yes")
    ben.expect("^You are Ben")
    line = "bot lowest 127.0.0.1:17531 --name Robot --no-announce --data-dir evening/Robot"
    robot = computer.run(*PRESIDENT, *line.split())
    robot.expect("^Robot sits at table salon of .*, in the seat that it had")
    ben.expect("Robot is back")
