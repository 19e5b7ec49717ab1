"""How long `president solo` takes to show its first hand, beside a bare Python and our libraries.

Run it with the Python that has the game installed. It needs a system with pseudo-terminals.
"""

import compileall
import os
import pty
import statistics
import subprocess
import sys
import tempfile
import termios
import time
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path

RUNS = 15
SIGN = "♠♥♦♣"


@contextmanager
def showing_a_card(command: list[str]) -> Iterator[tuple[int, float]]:
    """Gives the process's id, and the seconds that it took."""
    master, slave = pty.openpty()
    termios.tcsetwinsize(master, (24, 80))
    environment = os.environ | {"TERM": "xterm-256color", "LC_ALL": "C.UTF-8"}
    began = time.perf_counter()
    with subprocess.Popen(command, stdin=slave, stdout=slave, env=environment) as process:
        os.close(slave)
        shown = b""
        while not any(sign.encode() in shown for sign in SIGN):
            shown += os.read(master, 65536)
        try:
            yield process.pid, time.perf_counter() - began
        finally:
            process.terminate()
    os.close(master)


def main() -> None:
    # Bytecode, as any install has, even if PYTHONDONTWRITEBYTECODE is set here.
    for package in ("president", "president.protocol", "president.server", "president.client"):
        compileall.compile_dir(import_module(package).__path__[0], quiet=1)
    president = str(Path(sys.executable).with_name("president"))
    libraries = "import asyncio, click, msgpack, msgspec, prompt_toolkit, sqlite3; "
    times: dict[str, list[float]] = {}
    for _ in range(RUNS):
        with tempfile.TemporaryDirectory() as folder:
            commands = {
                "bare Python": [sys.executable, "-c", f"print('{SIGN}')"],
                "our libraries": [sys.executable, "-c", f"{libraries}print('{SIGN}')"],
                "president solo": [president, "solo", "--data-dir", folder],
            }
            for name, command in commands.items():
                with showing_a_card(command) as (_, took):
                    times.setdefault(name, []).append(took)
    floor = statistics.median(times["our libraries"])
    for name, taken in times.items():
        median = statistics.median(taken)
        print(
            f"{name:16} median {median * 1000:4.0f} ms, worst {max(taken) * 1000:4.0f} ms,"
            f" {median / floor:.2f} × our libraries"
        )


if __name__ == "__main__":
    main()
