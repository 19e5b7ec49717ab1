"""`president bot` as its users run it."""

import json
import re
import shlex
import signal
import sys

import pytest

from president.cli import bot as bot_command
from president.client.link.discovery import Host
from president.protocol.address import parse_address
from president.protocol.messages import TableInfo, Tables
from president.rules import Rules
from tests.support.scripts import LOWEST

STARTS_WITH = "class Bot:\n    def __init__(self): {}\n    def play(self, view): ..."
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")


def test_it_waits_for_the_owner_plays_and_leaves(
    president, write_bot, connect, shared_address, table
):
    owner = connect(shared_address)
    owner.join("Owner", table=table)
    bot = president("bot", write_bot(LOWEST, "tiny.py"), shared_address, "--table", table)
    bot.expect("Waiting for the match")
    owner.send("start")
    scores = owner.play_out()["scores"]
    output = bot.finish()
    assert f"tiny {scores[1]}" in output and "Faults: none." in output
    assert output.count("Waiting") == 1
    while owner.expect("state")["players"][1]["status"] != "left":
        pass

    # The next bot is told of the finished match as it sits, and must wait for its own.
    second = president("bot", "random", shared_address, "--table", table)
    second.expect("Waiting for the match")
    owner.send("start")
    scores = owner.play_out()["scores"]
    assert f"random {scores[1]}" in second.finish()


def test_hooks_hear_each_event_once_across_a_server_restart(president, serve, write_bot, tmp_path):
    write_bot("""
        import os, time

        class Listener:
            heard, turns = [], 0

            def on_dealt(self, event):
                self.heard = [event]

            def on_event(self, event):
                self.heard = [*self.heard, event]

            def on_round_over(self, event):
                print("end of a round")

            async def play(self, view):
                assert self.heard == list(view.history)
                self.turns += 1
                if self.turns == 3:
                    print("thinking")
                    while not os.path.exists("go"):
                        time.sleep(0.01)
                return view.legal[0]
    """)
    server = serve("--preset lycee --password sesame")
    words = ("bot", "bot.py", server.address, "--start", "--move-time", "0")
    bot = president(*words, PRESIDENT_PASSWORD="sesame")
    bot.expect("thinking")
    server.kill()
    bot.expect("The connection is lost")
    serve(f"--password sesame --port {server.address.split(':')[1]}")
    bot.expect("The connection is back")
    (tmp_path / "go").touch()
    output = bot.finish()
    assert "Faults: none." in output
    assert output.count("end of a round") == 2


def test_a_fault_is_reported_once_counted_and_reproduced(
    run_here, write_bot, shared_address, table
):
    write_bot("""
        import random

        class Forgetful:
            turns = 0

            def play(self, view):
                self.turns += 1
                if self.turns in (2, 3):
                    raise ValueError(random.random())
                return ["ZZ"] if self.turns == 4 else view.legal[0]
    """)
    output = run_here("bot.py", shared_address, "--table", table, "--start")
    assert "Faults: 2 exception, 1 nonsense." in output
    assert output.count("Traceback") == 1 and "See fault 1." in output
    assert "'ZZ' is not a card" in output and "sdk" not in output
    command = re.search(r"Reproduce it with: president bot (.*)", output)[1]
    words = shlex.split(command, posix=sys.platform != "win32")
    assert re.search(r"ValueError: 0\.\d+", output)[0] in run_here(*words, status=1)
    write_bot(LOWEST)
    assert "No fault: it answered" in run_here(*words)


def test_a_seed_repeats_the_bots_choices(run_here, write_bot, shared_address, table, tmp_path):
    write_bot("""
        import random

        def play(view):
            with open("draws", "a") as draws:
                print(random.random(), file=draws)
            return view.legal[0]
    """)
    firsts = []
    for number, seed in enumerate("556"):
        run_here("bot.py", shared_address, f"--table={number}{table}", "--start", "--seed", seed)
        firsts.append((tmp_path / "draws").read_text().split()[:2])
        (tmp_path / "draws").unlink()
    assert firsts[0] == firsts[1] != firsts[2]
    assert firsts[0][0] != firsts[0][1]


def test_three_hangs_or_crashes_retire_a_bot_with_no_turn_time(run_here, write_bot, serve):
    write_bot("""
        import os, signal

        def play(view):
            if not os.path.exists("crashed"):
                open("crashed", "w").close()
                os._exit(7)
            if not os.path.exists("stuck"):
                open("stuck", "w").close()
                if hasattr(signal, "SIGALRM"):
                    signal.signal(signal.SIGALRM, signal.SIG_IGN)
            while True:
                pass
    """)
    output = run_here("bot.py", serve("--turn-time 0").address, "--start", "--move-time", "0.3")
    assert "It ended its process (exit status 7)" in output and "its process was ended" in output
    assert "It is retired" in output and "Faults: 2 timeout, 1 crash." in output
    assert "--move-time 0.3" in output
    assert sys.platform == "win32" or 'bot.py", line 1' in output


@pytest.mark.parametrize(
    ("source", "words", "status", "sentence"),
    [
        (LOWEST, "absent.py ADDRESS", 1, "There is no file absent.py"),
        ("def play(view:", "bot.py ADDRESS", 1, "mend line 1"),
        ("import os; os._exit(3)", "bot.py ADDRESS", 1, "did not load. It ended its process"),
        ("while True: pass", "bot.py ADDRESS --start-time 0.2", 1, "--start-time"),
        (STARTS_WITH.format("1 / 0"), "bot.py ADDRESS", 1, "ZeroDivisionError"),
        (STARTS_WITH.format("__import__('os')._exit(3)"), "bot.py ADDRESS", 1, "be made: mend"),
        (LOWEST, "bot.py no:such:place", 2, "is not an address"),
        (LOWEST, "bot.py ADDRESS --move-time nan", 2, "give a number of seconds"),
        (LOWEST, "bot.py --no-announce", 2, "Give its address"),
        (LOWEST, "bot.py --replay bot.py", 2, "is not a saved fault"),
        (LOWEST, "bot.py --replay absent.json", 2, "cannot be read"),
        (LOWEST, "bot.py ADDRESS", 3, "Cannot join"),
    ],
)
def test_what_stops_it(run_here, write_bot, dead_address, source, words, status, sentence):
    write_bot(source)
    assert sentence in run_here(*words.replace("ADDRESS", dead_address).split(), status=status)


def test_with_no_address_it_takes_the_one_table_found(run_here, monkeypatch, shared_address, table):
    names = []

    async def find_hosts():
        tables = tuple(TableInfo(name, "waiting", (), 0, 4, Rules()) for name in names)
        return [Host(parse_address(shared_address), Tables("id", (1,), False, tables))]

    monkeypatch.setattr(bot_command, "find_hosts", find_hosts)
    assert "No table found" in run_here("lowest", status=3)
    names += [table, "other"]
    assert "--table 'other'" in run_here("lowest", status=3)
    names.pop()
    assert f"sits at table {table}" in run_here("lowest", "--start")


def test_a_removed_bot_exits_4(president, connect, shared_address, table):
    owner = connect(shared_address)
    owner.join("Remover", table=table)
    bot = president("bot", "lowest", shared_address, "--table", table, "--name", "Unwanted")
    bot.expect("Waiting")
    owner.send("remove", name="Unwanted")
    assert "removed you" in bot.finish(4)


@posix_only
def test_an_interruption_frees_the_seat(president, connect, shared_address, table):
    owner = connect(shared_address)
    owner.join("Stayer", table=table)
    bot = president("bot", "lowest", shared_address, "--table", table)
    bot.expect("Waiting")
    bot.process.send_signal(signal.SIGTERM)  # SIGINT is ignored in a shell's background jobs
    assert "Traceback" not in bot.finish(130)
    assert [owner.expect("state")["players"][1]["status"] for _ in "12"] == ["present", "empty"]


def test_a_saved_view_with_nothing_to_decide_is_refused(run_here, write_bot):
    view = {"seat": 0, "kind": "wait", "round": 1, "rules": {}}
    view |= {name: [] for name in ("hand", "top", "legal", "counts", "roles", "scores", "history")}
    case = {"version": 1, "seed": 1, "calls": [{"type": "ask", "view": view, "seed": 1}]}
    file = write_bot(json.dumps(case), "fault.json")
    assert "nothing to decide" in run_here("lowest", "--replay", file, status=2)
