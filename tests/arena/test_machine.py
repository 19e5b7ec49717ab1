"""When the machine is what runs out, no entrant is blamed."""

import json
import os
import subprocess
import sys
from pathlib import Path
from threading import Event
from types import SimpleNamespace

import pytest

from president.arena import machine, schedule
from president.arena.plan import Plan
from president.arena.referee import Referee
from president.botkit.child import NoRoom
from president.botkit.loading import parse_spec
from tests.support.program_bots import cmd, program
from tests.support.raw import PATIENCE

LOWEST = "def play(view): return view.legal[0]\n"
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")


def with_open_files(limit, *words):
    line = [sys.executable, "-m", "president", "tournament", *words, "--deals=1", "--json"]
    shell = ["sh", "-c", f'ulimit {limit} && exec "$@"', "sh", *line, "--move-time=50"]
    return subprocess.run(shell, capture_output=True, text=True, timeout=PATIENCE)


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on open files")
@pytest.mark.parametrize(
    ("limit", "status", "ranked"), [("-Sn 32", 0, 16), ("-n 48", 0, 16), ("-n 32", 1, 0)]
)
def test_a_class_fits_its_open_files_or_stops_and_says_so(write, limit, status, ranked):
    done = with_open_files(limit, *[cmd(write(program()))] * 16, "--workers=1")
    bots = json.loads(done.stdout)["bots"]
    assert (done.returncode, sum(bool(bot["rank"]) for bot in bots)) == (status, ranked)
    assert "left out" not in done.stderr and not any(bot["faults"] for bot in bots)
    if status:
        assert "Too many open files" in done.stderr and "No bot is blamed" in done.stderr


@on_linux
def test_a_full_disk_stops_the_tournament_with_its_results_so_far(write, tournament):
    write("""
        import itertools
        games = itertools.count()
        class Bot:
            def on_match_start(self, event):
                self.log = "/dev/full" if next(games) >= 2 * 4 else "log.txt"
            def play(self, view):
                with open(self.log, "a") as log:
                    print(view.hand, file=log)
                return view.legal[0]
    """)
    result = tournament("bot.py random random random --deals 9 --json --csv out.csv", status=1)
    board = json.loads(result.stdout)
    assert (board["deals"], board["interrupted"]) == (2, True)
    assert [bot["faults"] for bot in board["bots"] if bot["rank"]] == [{}] * 4
    assert "the disk is full" in result.stderr and "bot.py" in Path("out.csv").read_text("utf-8")


@on_linux
def test_neighbours_that_take_the_core_do_not_make_a_bot_late(write, results):
    one_core = (
        f"import os, threading, time\nos.sched_setaffinity(0, [{min(os.sched_getaffinity(0))}])"
    )
    write(f"""
        exec({one_core!r})
        def ponder():
            while not os.path.exists("thought"):
                sum(range(10_000))
        threading.Thread(target=ponder, daemon=True).start()
        {LOWEST}
    """, "hog.py")  # fmt: skip
    write(f"""
        exec({one_core!r})
        def play(view):
            if not os.path.exists("thought"):
                wall, cpu = time.monotonic(), time.process_time()
                while time.process_time() < cpu + 0.15:
                    pass
                with open("thought", "w") as file:
                    print(time.monotonic() - wall, file=file)
            return view.legal[0]
    """)
    bot = results("bot.py hog.py --seats 5 --deals 1 --move-time 0.3")["bots"][0]
    assert float(Path("thought").read_text()) > 0.3 and bot["faults"] == {}


def play_one_deal(source, write):
    plan = Plan((parse_spec(write(source)), parse_spec("lowest")))
    with Referee(plan, subprocess.DEVNULL, Event()) as referee:
        referee.load()
        return referee.play(1, (0, 0)).scores[0].faults


def test_a_lack_of_memory_is_the_bots_own_unless_the_machine_is_short(write, monkeypatch):
    greedy = "def play(view): bytearray(2**60)"
    assert set(play_one_deal(greedy, write)) == {"exception"}
    memory = SimpleNamespace(total=2**33, available=2**25)
    monkeypatch.setattr(machine.psutil, "virtual_memory", lambda: memory)
    with pytest.raises(NoRoom, match=r"memory is full \(the largest bot, bot.py, holds \d+ MiB"):
        play_one_deal(greedy, write)


@on_linux
def test_a_killed_bot_has_crashed_unless_the_system_killed_for_memory(write, monkeypatch):
    killed = """
        import os
        def play(view):
            if not os.path.exists("killed"):
                open("killed", "w").close()
                os.kill(os.getpid(), 9)
            return view.legal[0]
    """
    assert play_one_deal(killed, write) == {"crash": 1}
    Path("killed").unlink()
    monkeypatch.setattr(machine, "_kills_for_memory", iter(range(9)).__next__)
    with pytest.raises(NoRoom, match="ran out of memory"):
        play_one_deal(killed, write)


def test_a_bot_that_allows_one_copy_of_itself_plays_in_one_worker(write, arena):
    write("""
        import os, time
        is_on_trial = not os.path.exists(".state")
        os.makedirs(".state", exist_ok=True)
        try:
            is_on_trial or open(".state/lock", "x").close()
        except OSError:
            open(".state/refused", "w").close()
            raise
        def play(view):
            while not (is_on_trial or os.path.exists(".state/refused")):
                time.sleep(0.01)
            return view.legal[0]
    """)
    result = arena("bot.py lowest --deals 60 --workers 2 --move-time 0 --json")
    assert json.loads(result.stdout)["deals"] == 60
    assert "Going on with fewer workers" in result.stderr


@pytest.mark.skipif(sys.platform == "win32", reason="a venv's launcher is the bot's parent there")
def test_a_class_too_large_for_two_workers_has_one_with_more_tables(
    write, leaderboard, monkeypatch, tmp_path
):
    # What it plays depends on all that its process has played before.
    body = """
        if asked:
            open(f"{mode}/worker-{os.getppid()}", "w").close()
            answer(message["legal"][turns % len(message["legal"])])
            continue
    """
    line = [
        *[cmd(write(program(body), "ana/bot.py"), f'"{tmp_path}"')] * 8,
        "--seats=3",
        "--deals=3",
        "--per-deal",
        "--move-time=50",
    ]
    expected = leaderboard(line)["per_deal"]
    for name, value in (("MOST_BOT_PROCESSES", 15), ("room_for_more", lambda pid: 0)):
        before = set(Path().glob("worker-*"))
        with monkeypatch.context() as patch:
            patch.setattr(schedule, name, value)
            assert leaderboard([*line, "--workers=4"])["per_deal"] == expected
        assert len(set(Path().glob("worker-*")) - before) == 1
