"""Twelve OpenSSH guests who chat and play, beside a table of programs. Needs Linux and `ssh`.

python -m benchmarks.ssh_guests [--seconds N]

Half of the windows are 80x24 and half 160x48. A key is timed from the guest's terminal until its
letter is back there. Everything runs on this machine, so the guests' own CPU slows the host.
"""

import argparse
import os
import pty
import select
import socket
import subprocess
import sys
import tempfile
import termios
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack, closing
from itertools import cycle
from pathlib import Path

import psutil

from benchmarks.server import cpu_seconds, our_server, percentile_ms, resident_mib, spread
from benchmarks.server_load import Load
from tests.support.raw import frame, split_frames
from tests.support.ssh import ssh

GUESTS = 12
WINDOWS = ((80, 24), (160, 48))
KEY_EVERY, OTHER_MOVE_EVERY = 0.4, 0.05
# Nothing else draws these letters, so another player's move is never taken for a key's answer.
TIMED = ("ж", "ю", "я")
# Open the chat, type, erase, close it, pick, and play if it is our turn.
KEYS = ("c", *TIMED, "\x15", "\r", "\x1b[A", "\r")
_TAKE_TERMINAL = "import os, sys; os.login_tty(0); os.execvp(sys.argv[1], sys.argv[1:])"


def with_descendants(pid: int) -> list[int]:
    return [pid, *(child.pid for child in psutil.Process(pid).children(recursive=True))]


class Guest:
    """`ssh` in a terminal of its own, which presses `KEYS` in turn and times their answers."""

    def __init__(self, command: list[str], width: int, height: int) -> None:
        self._master, slave = pty.openpty()
        termios.tcsetwinsize(self._master, (height, width))
        self._process = subprocess.Popen(
            [sys.executable, "-IS", "-c", _TAKE_TERMINAL, *command],
            stdin=slave,
            env=os.environ | {"TERM": "xterm-256color", "LANG": "C.UTF-8"},
        )
        os.close(slave)
        self.times: list[float] = []
        self.awaited: dict[bytes, float] = {}
        self._keys = cycle(KEYS)

    def fileno(self) -> int:
        return self._master

    def press(self) -> None:
        key = next(self._keys)
        if key.encode() in self.awaited:
            raise RuntimeError("A key was never answered.")
        if key in TIMED:
            self.awaited[key.encode()] = time.perf_counter()
        os.write(self._master, key.encode())

    def read(self) -> None:
        shown = os.read(self._master, 65536)
        for key in [key for key in self.awaited if key in shown]:
            self.times.append(time.perf_counter() - self.awaited.pop(key))

    def close(self) -> None:
        self._process.kill()
        self._process.wait()
        os.close(self._master)


class Watcher:
    """A client that counts a table's moves, to show that the guests do play."""

    def __init__(self, port: int, table: str) -> None:
        self._socket = socket.create_connection(("127.0.0.1", port))
        hello = {"type": "hello", "versions": [2], "name": f"eye {table}"}
        self._socket.sendall(frame(hello) + frame({"type": "join", "table": table, "watch": True}))
        self._rest, self.moves = b"", 0

    def fileno(self) -> int:
        return self._socket.fileno()

    def read(self) -> None:
        messages, self._rest = split_frames(self._rest + self._socket.recv(65536))
        for message in messages:
            if message["type"] in ("played", "passed"):
                self.moves += 1
            elif message["type"] == "ping":
                self._socket.sendall(frame({"type": "pong"}))

    def close(self) -> None:
        self._socket.close()


def read_until(when: float, readers: list[Guest | Watcher]) -> None:
    while (left := when - time.perf_counter()) > 0:
        for reader in select.select(readers, [], [], left)[0]:
            reader.read()


def other_table(port: int, seats: int, seconds: float) -> list[float]:
    with closing(Load(port, 1, seats=seats)) as load:
        return load.play(int(seconds / OTHER_MOVE_EVERY), OTHER_MOVE_EVERY)


def measure(seats: int, seconds: float) -> None:
    with ExitStack() as stack:
        pool = stack.enter_context(ProcessPoolExecutor(1))
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        server = stack.enter_context(our_server(f"--seats {seats} --start-at {seats}", False))
        tables = [f"ssh{number}" for number in range(GUESTS // seats)]
        guests: list[Guest] = []
        for number, window, table in zip(range(GUESTS), cycle(WINDOWS), cycle(tables)):
            command = [*ssh(folder, server.port, f"guest{number}", "-t"), "table", table]
            guests.append(stack.enter_context(closing(Guest(command, *window))))
            read_until(time.perf_counter() + 1, [*guests])
        watchers = [stack.enter_context(closing(Watcher(server.port, name))) for name in tables]

        other = pool.submit(other_table, server.port, seats, seconds)
        cpu, began = sum(map(cpu_seconds, with_descendants(server.pid))), time.perf_counter()
        gap = KEY_EVERY / GUESTS
        for press, guest in zip(range(int(seconds / gap)), cycle(guests)):
            guest.press()
            read_until(began + (press + 1) * gap, [*guests, *watchers])
        host = with_descendants(server.pid)
        share = (sum(map(cpu_seconds, host)) - cpu) / (time.perf_counter() - began)
        keys = sorted(took for guest in guests for took in guest.times)
        print(
            f"At tables of {seats}: {sum(each.moves for each in watchers)} moves by the guests\n"
            f"  key to screen: p50 {percentile_ms(keys, 0.5):.1f} ms,"
            f" p99 {percentile_ms(keys, 0.99):.1f} ms, over {len(keys):,} keys\n"
            f"  the host: {share:.0%} of a core, {sum(map(resident_mib, host)):.0f} MiB\n"
            f"  the other table: {spread(other.result())}"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seconds", type=float, default=60, help="for each size of table")
    seconds = parser.parse_args().seconds
    for seats in (4, GUESTS):
        measure(seats, seconds)


if __name__ == "__main__":
    main()
