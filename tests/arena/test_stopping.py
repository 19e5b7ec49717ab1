"""The arena as a process of its own, which gets signals and a terminal."""

import json
import os
import signal
import socket
import subprocess
import sys

import pytest

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")

ARENA = [sys.executable, "-c", "from president.cli.arena import command; command()"]
PATIENCE = 60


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


def test_a_terminal_gets_a_progress_bar(stuck_arena, monkeypatch):
    import pty
    import select
    import termios

    monkeypatch.setenv("TERM", "xterm")
    screen, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (24, 80))
    arena, worker = stuck_arena(stdout=subprocess.PIPE, stderr=terminal, text=True)
    shown = b""
    while b"1000" not in shown:
        assert select.select([screen], [], [], PATIENCE)[0]
        shown += os.read(screen, 4096)
    arena.send_signal(signal.SIGINT)
    assert arena.communicate(timeout=PATIENCE)[0].startswith("Interrupted after 3 of 1,000 deals.")
    assert b"Deals" in shown
    worker.close()
    os.close(screen)
    os.close(terminal)
