"""In the arena, a bot's files are kept, and its processes do not race on them."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.program_bots import cmd, program

COUNTS_IN_A_FILE = """
    import itertools, json, os, time
    games = itertools.count(1)
    class Bot:
        def on_match_over(self, event):
            if next(games) < {first_saved}:
                return
            saved = json.load(open("q.json")) if os.path.exists("q.json") else 0
            with open("q.json", "w") as file:
                time.sleep(0.005)
                json.dump(saved + 1, file)
        def play(self, view):
            return view.legal[0]
"""
SAVES_AS_IT_ENDS = """
    import atexit, json, os, time
    moves = []
    @atexit.register
    def save():
        saved = json.load(open("q.json")) if os.path.exists("q.json") else 0
        time.sleep(0.05)
        json.dump(saved + len(moves), open("q.json", "w"))
    def play(view):
        moves.append(view)
        return view.legal[0]
"""
FLAGS = "--workers 2 --move-time 50 --json"


def test_a_learner_learns_from_every_game_and_is_not_blamed(write, arena):
    write(COUNTS_IN_A_FILE.format(first_saved=1))
    run = arena(f"bot.py lowest --deals 8 {FLAGS}")
    assert json.loads(run.stdout)["bots"][0]["faults"] == {}
    assert Path("q.json").read_text() == "32"
    assert run.stderr.count("q.json was written, so one worker") == 1


def test_one_that_first_saves_later_is_not_blamed_either(write, arena):
    write(COUNTS_IN_A_FILE.format(first_saved=9))
    run = arena(f"bot.py lowest --deals 40 {FLAGS}")
    results = json.loads(run.stdout)
    assert (results["deals"], results["bots"][0]["faults"]) == (40, {})
    assert "q.json was written" in run.stderr


def test_one_that_saves_as_it_ends_loses_nothing_in_any_of_its_seats(write, results):
    write(SAVES_AS_IT_ENDS)
    bot = results(f"lowest bot.py --seats 3 --deals 4 {FLAGS}")["bots"][1]
    assert int(Path("q.json").read_text()) == bot["thinking"]["moves"]


def test_our_own_files_and_hidden_logs_leave_it_every_worker(write):
    write("import os\nopen(f'.logs/{os.getpid()}', 'w')\ndef play(v): print(1); return v.legal[0]")
    Path(".logs").mkdir()
    line = f"-m president arena bot.py lowest --deals 3 --save games {FLAGS}"
    with Path("out.txt").open("w") as out:
        subprocess.run([sys.executable, *line.split()], stdout=out, stderr=out, check=True)
    assert "was written" not in Path("out.txt").read_text()
    assert len(list(Path(".logs").iterdir())) == 1 + 2  # the trial's, and two workers'


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux says when a process rests")
def test_a_programs_seats_save_one_after_the_other(write, results):
    write("0", "q.json")
    saves = """
        if message["type"] == "match_over":
            saved = json.load(open("q.json"))
            with open("q.json", "w") as file:
                sum(range(50_000))
                json.dump(saved + 1, file)
    """
    bot = results(["lowest", cmd(write(program(saves))), "--deals=3", *FLAGS.split()])["bots"][1]
    assert (bot["faults"], Path("q.json").read_text()) == ({}, str(3 * 4 * 3))
