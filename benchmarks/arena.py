"""Wall time of the whole `president arena` command for 10,000 four-seat rounds.

python benchmarks/arena.py [OTHER_PYTHON]

Given the Python of another installed version, it runs the two in turn and gives the ratio.
"""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from president.arena.schedule import usable_cores

ROUNDS = 10_000
SEATS = 4
PAIRS = 7


def seconds_for(python: str, bots: str, workers: int, folder: str) -> float:
    options = f"--seats {SEATS} --deals {ROUNDS // SEATS} --workers {workers} --seed 1 --json"
    began = time.perf_counter()
    output = subprocess.check_output(
        [python, "-m", "president", "arena", *bots.split(), *options.split()], cwd=folder
    )
    seconds = time.perf_counter() - began
    results = json.loads(output)
    assert results["rounds_played"] == ROUNDS
    assert not results["bots"][0]["faults"]
    return seconds


def main() -> None:
    cores = usable_cores()
    pythons = [sys.executable, *(str(Path(other).absolute()) for other in sys.argv[1:2])]
    cases = [("lowest", cores), ("a.py", cores), ("a.py b.py", cores), ("lowest", 1)]
    with tempfile.TemporaryDirectory() as folder:
        for name in ("a.py", "b.py"):
            Path(folder, name).write_text("def play(view):\n    return view.legal[0]\n", "utf-8")
        for bots, workers in dict.fromkeys(cases):
            runs = [
                [seconds_for(python, bots, workers, folder) for python in pythons]
                for _ in range(PAIRS if pythons[1:] else 1)
            ]
            seconds = statistics.median(run[0] for run in runs)
            line = (
                f"{bots:9} --workers {workers}: {seconds:5.2f} s, {ROUNDS / seconds:,.0f} rounds/s"
            )
            if pythons[1:]:
                line += f", {statistics.median(a / b for a, b in runs):.2f} × the other's time"
            print(line, flush=True)


if __name__ == "__main__":
    main()
