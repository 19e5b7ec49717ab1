"""The faults and the seat that bots of earlier releases saved."""

import json
import shutil
from contextlib import ExitStack

import pytest
from click.testing import CliRunner

from president.cli.bot import command
from tests.support.processes import PRESIDENT, Process, Serve
from tests.support.stored.commands import RELEASES, STORED
from tests.support.stored.comparisons import without_additions

ROLES = {
    "Président": "president",
    "Vice-Président": "vice_president",
    "Neutral": "neutral",
    "Vice-Pigeon": "vice_pigeon",
    "Pigeon": "pigeon",
}


@pytest.mark.parametrize("release", RELEASES)
def test_a_saved_fault_tells_the_bot_all_that_it_was_told_at_the_table(release, tmp_path):
    bot = shutil.copy(STORED / "failing_bot.py", tmp_path)
    (fault,) = (STORED / release / "fault/faults").iterdir()
    at_the_table = json.loads((STORED / release / "told/fault.json").read_bytes())
    assert {"Dealt", "Exchanged", "Played", "View"} <= {call["type"] for call in at_the_table}

    result = CliRunner().invoke(command, [bot, "--replay", str(fault)], catch_exceptions=False)
    assert result.exit_code == 1 and "ValueError: a planned failure" in result.output
    calls = list(map(json.loads, (tmp_path / "calls.jsonl").read_text("utf-8").splitlines()))
    assert without_additions(calls, at_the_table) == at_the_table


@pytest.mark.parametrize("release", RELEASES[1:])
def test_a_seat_file_brings_the_bot_back_to_its_seat_and_its_points(release, tmp_path):
    shutil.copytree(STORED / release / "evening", tmp_path, dirs_exist_ok=True)
    told = json.loads((STORED / release / "told/evening.json").read_bytes())
    points, rounds = told["totals"]["Robot"]
    role = ROLES[dict(told["roles"])["Robot"]]
    with ExitStack() as stack:
        server = Serve(tmp_path / "Ana")
        stack.callback(server.kill)
        flags = ("--name", "Robot", "--no-announce", "--data-dir", tmp_path / "Robot")
        bot = Process(*PRESIDENT, "bot", "lowest", f"127.0.0.1:{server.port}", *flags)
        stack.callback(bot.kill)
        bot.expect("^Robot sits at table salon of .*, in the seat that it had")
        state = server.greet("Watcher", password="sésame").join(watch=True)
    (robot,) = (player for player in state["players"] if player["name"] == "Robot")
    assert (robot["status"], robot["role"], robot["score"]) == ("present", role, points)
    assert state["round"] == rounds + 1
