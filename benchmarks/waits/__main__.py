"""Times what users wait for, and prints a table in Markdown. It needs Linux and `ssh`.

python -m benchmarks.waits [ROW...] [--beside FOLDER] [--size small|usual|large]...
"""

import argparse
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from statistics import median

from benchmarks.waits.checkout import Checkout
from benchmarks.waits.rows import ROWS, Row
from benchmarks.waits.stopwatch import Wait
from benchmarks.waits.window import Failed

SIZES = {"small": 0.1, "usual": 1, "large": 10}
MOST_LAPS = 5
SECONDS_FOR_LAPS = 2  # after which a row gets no further lap
LEAST_CPU = 0.05  # seconds, for a ratio: the system counts CPU in hundredths
COLUMNS = ("Row", "A user waits for", "Seconds", "CPU", "Longest still")
COLUMNS_BESIDE = ("The other's seconds", "Share", "Share of CPU")


def lap(row: Row, size: int, checkout: Checkout) -> Wait:
    try:
        return row.measure(checkout, size)
    finally:
        checkout.tidy()


def laps(row: Row, size: int, here: Checkout, other: Checkout | None) -> tuple[list[Wait], ...]:
    """Our waits and the other's, taken in turns. It has none if it cannot do this row."""
    ours: list[Wait] = []
    theirs: list[Wait] = []
    began = time.monotonic()
    while len(ours) < MOST_LAPS and time.monotonic() < began + SECONDS_FOR_LAPS:
        ours.append(lap(row, size, here))
        if other:
            try:
                theirs.append(lap(row, size, other))
            except Failed as failure:
                print(f"{other.root} fails: {str(failure).splitlines()[-1:]}", file=sys.stderr)
                other, theirs = None, []
    return ours, theirs


def figure(seconds: float) -> str:
    if seconds < 0.005:
        return "< 0.01"
    return f"{seconds:.2f}" if seconds < 10 else f"{seconds:.0f}"


def own_cells(waits: list[Wait]) -> list[str]:
    stills = [wait.longest_still for wait in waits if wait.longest_still is not None]
    return [
        figure(median(wait.seconds for wait in waits)),
        figure(median(wait.cpu for wait in waits)),
        figure(median(stills)) if stills else "",
    ]


def cells_beside(ours: list[Wait], theirs: list[Wait]) -> list[str]:
    if not theirs:
        return [""] * len(COLUMNS_BESIDE)
    pairs = list(zip(ours, theirs, strict=True))
    cpu_shares = [our.cpu / their.cpu for our, their in pairs if their.cpu >= LEAST_CPU]
    return [
        figure(median(wait.seconds for wait in theirs)),
        figure(median(our.seconds / their.seconds for our, their in pairs)),
        figure(median(cpu_shares)) if cpu_shares else "",
    ]


def print_line(cells: Sequence[str]) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def print_table(names: list[str], sizes: list[str], here: Checkout, other: Checkout | None) -> None:
    columns = COLUMNS + COLUMNS_BESIDE if other else COLUMNS
    print_line(columns)
    print("|---" * len(columns) + "|")
    for name in names:
        row = ROWS[name]
        for size in sorted({round(row.usual_size * SIZES[each]) for each in sizes}):
            ours, theirs = laps(row, size, here, other)
            cells = [f"`{name}`", row.title.format(f"{size:,}"), *own_cells(ours)]
            print_line(cells + cells_beside(ours, theirs) if other else cells)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.waits")
    parser.add_argument("rows", nargs="*", metavar="ROW", help=f"how it starts: {', '.join(ROWS)}")
    parser.add_argument("--beside", type=Path, metavar="FOLDER", help="a checkout with its .venv")
    parser.add_argument("--size", action="append", choices=SIZES, help="repeat for more")
    parser.add_argument("--seed", type=int, default=1, help="of the deals")
    options = parser.parse_args()
    for start in options.rows:
        if not any(name.startswith(start) for name in ROWS):
            parser.error(f"there is no row {start}: choose among {', '.join(ROWS)}")
    roots = [Path(__file__).parents[2], *([options.beside] if options.beside else [])]
    for root in roots:
        if not (root / ".venv").is_dir():
            parser.error(f"{root} has no .venv: install the game there, as README.md says")
    names = [name for name in ROWS if name.startswith(tuple(options.rows or [""]))]
    with tempfile.TemporaryDirectory() as scratch:
        here, *others = (Checkout(root, Path(scratch), options.seed) for root in roots)
        print_table(names, options.size or ["usual"], here, others[0] if others else None)


if __name__ == "__main__":
    main()
