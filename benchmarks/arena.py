"""Wall time of the whole `president arena` command for 10,000 four-seat rounds.

python benchmarks/arena.py
"""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from president.arena.schedule import usable_cores

ROUNDS = 10_000
SEATS = 4
TWO_LINES = "def play(view):\n    return view.legal[0]\n"


def arguments(bot: str, workers: int, rounds: int) -> list[str]:
    options = f"--seats {SEATS} --deals {rounds // SEATS} --workers {workers} --seed 1 --json"
    return ["arena", bot, *options.split()]


def check(output: bytes, rounds: int) -> None:
    results = json.loads(output)
    assert results["rounds_played"] == rounds
    assert not results["bots"][0]["faults"]


def seconds_for(bot: str, workers: int) -> float:
    began = time.perf_counter()
    output = subprocess.check_output(
        [sys.executable, "-m", "president", *arguments(bot, workers, ROUNDS)]
    )
    seconds = time.perf_counter() - began
    check(output, ROUNDS)
    return seconds


def main() -> None:
    cores = usable_cores()
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "two_lines.py")
        file.write_text(TWO_LINES, encoding="utf-8")
        for bot, workers in dict.fromkeys([("lowest", cores), (str(file), cores), ("lowest", 1)]):
            seconds = seconds_for(bot, workers)
            print(
                f"{Path(bot).name:13} --workers {workers}: {seconds:5.2f} s, "
                f"{ROUNDS / seconds:,.0f} rounds/s"
            )


if __name__ == "__main__":
    main()
