"""How long `president history` takes with 500 and with 5,000 saved matches, and its memory.

Run `python -m benchmarks.history` on a system with pseudo-terminals. Making the matches takes
a few minutes. Each has about 8 rounds and a kept file, and two in three are in a journal too.
"""

import os
import pty
import select
import statistics
import subprocess
import sys
import tempfile
import termios
import time
from pathlib import Path
from typing import NamedTuple

import psutil

from president.history.index import INDEX_FILE
from tests.support.past import many_evenings

COUNTS = (500, 5000)
RUNS = 5
A_MATCH = "★".encode()


class Look(NamedTuple):
    """One run: the seconds until the first matches show and until all do, and the MiB by then."""

    first_screen: float
    whole: float
    memory: float


def look(folder: Path, count: int) -> Look:
    master, slave = pty.openpty()
    termios.tcsetwinsize(master, (24, 80))
    environment = os.environ | {"TERM": "xterm-256color", "LC_ALL": "C.UTF-8"}
    environment.pop("PYTHONDONTWRITEBYTECODE", None)  # any install has bytecode
    command = [sys.executable, "-m", "president", "history", "--lang=en", f"--data-dir={folder}"]
    began, first_screen, shown = time.perf_counter(), 0.0, b""
    with subprocess.Popen(command, stdin=slave, stdout=slave, env=environment) as process:
        os.close(slave)
        while f"1 of {count}".encode() not in shown:
            if first_screen and not select.select([master], [], [], 0.2)[0]:
                os.write(master, b"\x0c")  # the whole screen again, as only changes are sent
            shown = shown[-100:] + os.read(master, 65536)
            if not first_screen and A_MATCH in shown:
                first_screen = time.perf_counter() - began
        whole = time.perf_counter() - began
        memory = psutil.Process(process.pid).memory_info().rss / 2**20
        os.write(master, b"q")
    os.close(master)
    return Look(first_screen, whole, memory)


def median_look(folder: Path, count: int, *, indexed: bool) -> Look:
    looks = []
    for _ in range(RUNS if indexed or count == COUNTS[0] else 1):
        if not indexed:
            (folder / INDEX_FILE).unlink(missing_ok=True)
        looks.append(look(folder, count))
    return Look(*map(statistics.median, zip(*looks, strict=True)))


def main() -> None:
    first: dict[bool, Look] = {}
    for count in COUNTS:
        with tempfile.TemporaryDirectory() as name:
            many_evenings(Path(name), count)
            for indexed in (False, True):
                result = median_look(Path(name), count, indexed=indexed)
                ratios = [
                    a / b for a, b in zip(result, first.setdefault(indexed, result), strict=True)
                ]
                print(
                    f"{count:5} matches, {'with the index' if indexed else 'never read yet'}:"
                    f" first screen {result.first_screen:5.2f} s ({ratios[0]:.1f} ×),"
                    f" all {result.whole:6.2f} s ({ratios[1]:.1f} ×),"
                    f" {result.memory:3.0f} MiB ({ratios[2]:.1f} ×)",
                    flush=True,
                )


if __name__ == "__main__":
    main()
