"""The time of the whole `president arena` command, for 10,000 four-seat rounds.

python benchmarks/arena.py [OTHER_PYTHON] [--bots CASE]

Given the Python of another version's install, the two take turns, and their ratio is shown.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median
from typing import NamedTuple

ROUNDS = 10_000
SEATS = 4
TWO_LINES = "def play(view):\n    return view.legal[0]\n"
HEARS_ALL = """
class Bot:
    def on_event(self, event):
        pass

    def play(self, view):
        return view.legal[0]
"""
CASES = ("two_lines.py lowest", "random lowest", "hears_all.py lowest", "two_lines.py")


class Run(NamedTuple):
    """One command: its elapsed seconds, its CPU seconds with all its children's, and its points."""

    seconds: float
    cpu: float
    points: list[float]


def run(python: str, bots: str, workers: int, rounds: int, folder: Path) -> Run:
    # Bytecode is kept, as an install has it, but out of both checkouts.
    bytecode = {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": str(folder / "bytecode")}
    options = f"--seats {SEATS} --deals {rounds // SEATS} --workers {workers} --seed 1 --json"
    command = [python, "-P", "-m", "president", "arena", *bots.split(), *options.split()]
    before = os.times()
    output = subprocess.check_output(command, cwd=folder, env=os.environ | bytecode)
    after = os.times()
    results = json.loads(output)
    assert results["rounds_played"] == rounds and not results["bots"][0]["faults"]
    cpu = (
        after.children_user + after.children_system - before.children_user - before.children_system
    )
    points = [bot["points"] for bot in results["bots"]]
    return Run(after.elapsed - before.elapsed, cpu, points)


def compare(ours: list[Run], theirs: list[Run]) -> str:
    pairs = list(zip(ours, theirs, strict=True))
    ratios = [our.seconds / their.seconds for our, their in pairs]
    return (
        f"; the other {median(their.seconds for their in theirs):5.2f} s, "
        f"ratio {median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f}), "
        f"in CPU {median(our.cpu / their.cpu for our, their in pairs):.2f}; "
        f"the same points: {all(our.points == their.points for our, their in pairs)}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("other", nargs="?", type=Path, metavar="OTHER_PYTHON")
    parser.add_argument("--laps", type=int, default=5)
    parser.add_argument("--workers", type=int, default=os.cpu_count())
    parser.add_argument("--bots", action="append", choices=CASES, help="only this case")
    options = parser.parse_args()
    pythons = [sys.executable]
    if options.other:
        pythons.append(str(options.other.absolute()))
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "two_lines.py").write_text(TWO_LINES, encoding="utf-8")
        (folder / "hears_all.py").write_text(HEARS_ALL, encoding="utf-8")
        for python in pythons:
            run(python, CASES[0], 1, SEATS, folder)  # to compile the bytecode
        for bots in options.bots or CASES:
            runs: list[list[Run]] = [[] for _ in pythons]
            for _ in range(options.laps):
                for python, its_runs in zip(pythons, runs, strict=True):
                    its_runs.append(run(python, bots, options.workers, ROUNDS, folder))
            seconds = median(each.seconds for each in runs[0])
            comparison = compare(*runs) if options.other else ""
            print(f"{bots:20}{seconds:6.2f} s{comparison}", flush=True)


if __name__ == "__main__":
    main()
