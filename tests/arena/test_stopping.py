"""The arena and the tournament as processes of their own, which get signals and a terminal."""

import csv
import json
import os
import re
import signal
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.program_bots import ARENA
from tests.support.raw import PATIENCE

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")


@pytest.fixture
def stuck_arena(write):
    """Starts an arena, and waits until its bot is stuck in the fourth deal."""
    processes = []

    def start(*options, **streams):
        with socket.create_server(("127.0.0.1", 0)) as listener:
            listener.settimeout(PATIENCE)
            write(f"""
                import itertools, socket, threading
                games = itertools.count()
                class Bot:
                    def __init__(self):
                        if next(games) == 3 * 4:
                            self.line = socket.create_connection({listener.getsockname()})
                            threading.Event().wait()
                    def play(self, view): return view.legal[0]
            """)
            line = [*ARENA, "bot.py", "random", "--workers", "1", "--start-time", "0", *options]
            processes.append(subprocess.Popen(line, start_new_session=True, **streams))
            worker, _ = listener.accept()
        worker.settimeout(PATIENCE)
        return processes[-1], worker

    yield start
    for process in processes:
        process.kill()
        process.wait()


def test_ctrl_c_prints_what_there_is(stuck_arena):
    arena, worker = stuck_arena("--json", stdout=subprocess.PIPE, stderr=subprocess.PIPE)
    os.killpg(arena.pid, signal.SIGINT)
    out, errors = arena.communicate(timeout=PATIENCE)
    report = json.loads(out)
    assert (arena.returncode, errors) == (130, b"")
    assert (report["interrupted"], report["deals"], len(report["bots"])) == (True, 3, 2)
    with worker:
        assert worker.recv(1) == b""


def test_workers_end_when_the_arena_is_killed(stuck_arena):
    arena, worker = stuck_arena()
    arena.kill()
    with worker:
        assert worker.recv(1) == b""


@pytest.fixture
def terminal(monkeypatch):
    """A terminal's descriptor, and a function that reads it up to some bytes."""
    import pty
    import select
    import termios

    monkeypatch.setenv("TERM", "xterm")
    screen, descriptor = pty.openpty()
    termios.tcsetwinsize(descriptor, (24, 80))

    def read_until(wanted):
        shown = b""
        while wanted not in shown:
            assert select.select([screen], [], [], PATIENCE)[0]
            shown += os.read(screen, 4096)
        return shown

    yield descriptor, read_until
    os.close(screen)
    os.close(descriptor)


def test_a_terminal_gets_a_progress_bar(stuck_arena, terminal):
    descriptor, read_until = terminal
    arena, worker = stuck_arena(stdout=subprocess.PIPE, stderr=descriptor, text=True)
    shown = read_until(b"1000")
    arena.send_signal(signal.SIGINT)
    assert arena.communicate(timeout=PATIENCE)[0].startswith("Interrupted after 3 of 1,000 deals.")
    assert b"Deals" in shown
    worker.close()


def test_the_bar_counts_the_rounds_of_a_long_deal(terminal):
    descriptor, read_until = terminal
    line = [*ARENA, "expert", "lowest", "--rounds", "1000", "--workers", "1"]
    with subprocess.Popen(line, stdout=subprocess.DEVNULL, stderr=descriptor) as arena:
        try:
            assert re.search(rb" 0/\d+ .* \+[\d,]+ rounds", read_until(b" rounds"))
        finally:
            arena.send_signal(signal.SIGINT)


@pytest.fixture
def stuck_tournament(write, tmp_path_factory, monkeypatch):
    """Starts a tournament, and waits until it has told of two deals and is stuck in the third."""
    monkeypatch.setenv("TMPDIR", str(tmp_path_factory.mktemp("copies")))  # a kill leaves them
    processes = []

    def start():
        with socket.create_server(("127.0.0.1", 0)) as listener:
            listener.settimeout(PATIENCE)
            write(f"""
                import itertools, socket, threading
                games = itertools.count()
                class Bot:
                    def on_match_start(self, event):
                        if "random" in event.names and next(games) == 2 * 4:
                            self.line = socket.create_connection({listener.getsockname()})
                            threading.Event().wait()
                    def play(self, view): return view.legal[0]
            """)
            flags = ["--workers=1", "--move-time=0", "--json", "--csv=out.csv", "--deals=10"]
            line = [sys.executable, "-m", "president", "tournament", *["random"] * 3, "bot.py"]
            pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
            processes.append(process := subprocess.Popen([*line, *flags], bufsize=0, **pipes))
            listener.accept()[0].close()
        while b"Deals: 2 of" not in process.stderr.readline():
            assert process.poll() is None
        return process

    yield start
    for process in processes:
        with process:
            process.kill()


def deals_in_the_csv():
    with Path("out.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert len(rows) == 4 and rows[0]["rank"] == "1"
    return int(rows[0]["deals"])


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM"])
def test_an_interrupted_tournament_prints_and_writes_what_there_is(stuck_tournament, name):
    process = stuck_tournament()
    process.send_signal(getattr(signal, name))
    board = json.loads(process.communicate(timeout=PATIENCE)[0])
    assert (process.returncode, board["interrupted"], board["deals"]) == (130, True, 2)
    assert deals_in_the_csv() == 2


def test_the_results_outlive_a_reader_that_ctrl_c_has_ended_too(stuck_tournament):
    process = stuck_tournament()
    process.stdout.close()
    process.send_signal(signal.SIGINT)
    assert json.loads(process.stderr.read())["deals"] == deals_in_the_csv() == 2
    assert process.wait(PATIENCE) == 130


def test_the_csv_outlives_a_closed_terminal(stuck_tournament):
    previous = signal.signal(signal.SIGHUP, signal.SIG_DFL)  # the tests may run under `nohup`
    try:
        process = stuck_tournament()
    finally:
        signal.signal(signal.SIGHUP, previous)
    process.stdout.close()
    process.stderr.close()
    process.send_signal(signal.SIGHUP)
    assert (process.wait(PATIENCE), deals_in_the_csv()) == (130, 2)


def test_a_killed_tournament_leaves_its_latest_standings(stuck_tournament):
    process = stuck_tournament()
    process.kill()
    process.wait()
    assert deals_in_the_csv() in (1, 2)
