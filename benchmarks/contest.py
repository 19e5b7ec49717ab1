"""A contest's figures: a program's pace, classes of 8, 30 and 100, and how often luck wins.

python -m benchmarks.contest [PART ...]

It needs node and cc.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from random import Random
from typing import Any

import psutil

from benchmarks.server import parse_options
from president.arena.deal_log import DealLog, Details
from president.arena.leaderboard import rank
from president.arena.plan import Plan, Score
from president.arena.report import summarize
from president.arena.statistics import Tally
from president.botkit.loading import BotSpec

EXAMPLES = Path(__file__).parents[1] / "examples"
FIRST_LEGAL = """
import { createInterface } from "node:readline";
for await (const line of createInterface({ input: process.stdin })) {
  const { type, id, legal } = JSON.parse(line);
  if (legal) console.log(JSON.stringify({ type: "play", id, cards: legal[0] }));
}
"""
LEARNER = """
def play(view):
    with open("log.txt", "a") as log:
        print(view.hand, file=log)
    return view.legal[0]
"""
REAL_DEALS, RUNS = 2000, 2000
VENV_FILES = 20_000


def run(folder: Path, *words: str) -> tuple[Any, float, float]:
    """The command's JSON, its elapsed seconds, and its CPU seconds with all its children's."""
    command = [sys.executable, "-m", "president", *words, "--seed", "1", "--json"]
    before = os.times()
    output = subprocess.check_output(command, cwd=folder, stderr=subprocess.DEVNULL)
    return json.loads(output), *spent_since(before)


def spent_since(before: os.times_result) -> tuple[float, float]:
    """The elapsed seconds, and the CPU seconds of the children that have ended."""
    after = os.times()
    cpu = (
        after.children_user + after.children_system - before.children_user - before.children_system
    )
    return after.elapsed - before.elapsed, cpu


def compile_c(source: str, program: Path) -> None:
    subprocess.run(["cc", "-O2", "-xc", "-o", program, "-"], input=source, text=True, check=True)


def pace(folder: Path) -> None:
    """One worker, with the bot in one seat against `random`. The time is the whole command's."""
    compile_c((EXAMPLES / "program_bot.c").read_text(), folder / "first")
    (folder / "first.mjs").write_text(FIRST_LEGAL)
    expected = None
    for bot in ("lowest", "cmd:./first", "cmd:node first.mjs"):
        report, seconds, cpu = run(folder, "arena", bot, "random", "--deals=500", "--workers=1")
        row = report["bots"][0]
        outcome = row["points"], row["interval"], row["roles"], row["faults"]
        expected, moves = expected or outcome, row["thinking"]["moves"]
        print(
            f"{bot:20}{moves / seconds:8,.0f} of its own moves a second, {moves / cpu:,.0f} a "
            f"CPU second; {row['points']:.4f} points, the same as lowest: {outcome == expected}"
        )


def class_of_eight(folder: Path) -> None:
    c_source = (EXAMPLES / "program_bot.c").read_text()
    compile_c(c_source, folder / "c_bot")
    compile_c(c_source.replace("fflush(stdout);", ""), folder / "mute")
    for example in ("thrifty_bot.py", "program_bot.mjs"):
        shutil.copy(EXAMPLES / example, folder)
    (folder / "first.mjs").write_text(FIRST_LEGAL)
    (folder / "careful.py").write_text("from president.bots import normal as play")
    (folder / "wild.py").write_text("from president.bots import at_random as play")
    (folder / "broken.py").write_text("def play(view)")
    entrants = ["careful.py", "thrifty_bot.py", "wild.py", "broken.py", "cmd:./c_bot", "cmd:./mute"]
    entrants += ["cmd:node program_bot.mjs", "cmd:node first.mjs"]
    expected = None
    for workers in (1, 2, 4):
        board, seconds, cpu = run(folder, "tournament", *entrants, f"--workers={workers}")
        rows = [{**bot, "thinking": None} for bot in board["bots"]]
        expected, ranked = expected or rows, sum(bool(bot["rank"]) for bot in rows)
        print(
            f"--workers {workers}: {seconds:.1f} s ({cpu:.1f} s of CPU), {board['deals']} deals, "
            f"{ranked} of {len(rows)} ranked; the same as with one: {rows == expected}"
        )
    (folder / "wild.py").write_text(LEARNER)
    board, seconds, cpu = run(folder, "tournament", *entrants, "--workers=2")
    print(f"--workers 2, and one writes a file at each move: {seconds:.1f} s ({cpu:.1f} s of CPU)")


def watch_class(folder: Path, entrants: int, *flags: str, as_folders: bool = False) -> None:
    """A class of Python bots, with no more open files than macOS allows by default."""
    names = [f"entrant_{number}" + ("" if as_folders else ".py") for number in range(entrants)]
    for name in names:
        file = folder / name / "bot.py" if as_folders else folder / name
        file.parent.mkdir(exist_ok=True)
        file.write_text("from president.bots import at_random as play")
    flags_of_run = [*flags, "--seed=1", "--json"]
    command = [sys.executable, "-m", "president", "tournament", *names, *flags_of_run]
    limited = ["sh", "-c", 'ulimit -n 256 && exec "$@"', "sh", *command]
    before, most_bytes, most_processes = os.times(), 0, 0
    with (
        (folder / "board.json").open("wb") as output,
        psutil.Popen(limited, cwd=folder, stdout=output, stderr=subprocess.DEVNULL) as process,
    ):
        while process.poll() is None:
            with suppress(psutil.Error):  # one of them has just ended
                family = [process, *process.children(recursive=True)]
                most_bytes = max(most_bytes, sum(each.memory_info().rss for each in family))
                most_processes = max(most_processes, len(family))
            time.sleep(1)
    seconds, cpu = spent_since(before)
    board = json.loads((folder / "board.json").read_bytes())
    print(
        f"{' '.join([f'{entrants} entrants', *flags])}: {seconds:.0f} s ({cpu:.0f} s of CPU), "
        f"{board['deals']} deals, {sum(bool(bot['rank']) for bot in board['bots'])} ranked, "
        f"{sum(len(bot['faults']) for bot in board['bots'])} with faults; at most "
        f"{most_processes} processes, and {most_bytes / 2**20:,.0f} MiB resident in all"
    )


def large_classes(folder: Path) -> None:
    watch_class(folder, 30)
    watch_class(folder, 30, "--workers=16")
    watch_class(folder, 100)


def copies(folder: Path) -> None:
    """What private copies cost: one deal, so nearly all of it is the trials and the start."""
    watch_class(folder, 100, "--deals=1")
    packages = folder / ".venv" / "lib"
    packages.mkdir(parents=True)
    (packages.parent / "pyvenv.cfg").touch()
    for number in range(VENV_FILES):
        (packages / f"module_{number}.py").write_text("pass")
    print(f"With a .venv of {VENV_FILES:,} files beside them, and then as folders:")
    watch_class(folder, 100, "--deals=1")
    watch_class(folder, 100, "--deals=1", as_folders=True)


def points_by_deal(folder: Path, *words: str) -> list[list[int]]:
    report = run(folder, *words, f"--deals={REAL_DEALS}", "--per-deal")[0]
    deals = []
    for deal in report["per_deal"]:
        deals.append(totals := [0] * len(report["bots"]))
        for game in deal["games"]:
            for bot, points in zip(game["bots"], game["points"], strict=True):
                totals[bot] += round(points)
    return deals


def risk(folder: Path) -> None:
    """Runs are drawn from real deals between `random` bots, with the bots' labels shuffled."""
    rng = Random(1)
    four, eight = (points_by_deal(folder, "tournament", *["random"] * n) for n in (4, 8))

    def tallies(real: list[list[int]], bots: int, **settings: Any) -> Iterator[Tally]:
        plan = Plan(tuple(BotSpec(f"bot {bot}") for bot in range(bots)), **settings)
        for _ in range(RUNS):
            tally = Tally(plan)
            while tally.deals < plan.deals and not tally.is_settled:
                points = rng.sample(deal := rng.choice(real), len(deal))
                points[bots - 1 :] = [sum(points[bots - 1 :])]  # the last one fills the table
                tally.add([Score(each, Counter(president=1)) for each in points])
            yield tally

    def arena_errs(tally: Tally) -> bool:
        return summarize(tally, DealLog(tally.plan, Details())).comparisons[0].real

    def tournament_errs(tally: Tally) -> bool:
        board = rank(tally, DealLog(tally.plan, Details()), [])
        return any(bot.places != (1, len(board.bots)) for bot in board.bots)

    cases: list[tuple[str, Callable[[Tally], bool], Iterator[Tally]]] = [
        ("arena, 100 deals", arena_errs, tallies(four, 2, deals=100)),
        ("arena, --stop-early within 1,000", arena_errs, tallies(four, 2, stop_early=True)),
        *(
            (
                f"8 entrants, {n} deals",
                tournament_errs,
                tallies(eight, 8, deals=n, mode="tournament"),
            )
            for n in (20, 200)
        ),
    ]
    for name, errs, runs in cases:
        print(f"{name:34}equal bots called different in {sum(map(errs, runs)) / RUNS:.1%} of runs")


PARTS = {
    "pace": pace,
    "class": class_of_eight,
    "crowd": large_classes,
    "copies": copies,
    "risk": risk,
}


def main() -> None:
    options = parse_options(argparse.ArgumentParser(description=__doc__.splitlines()[0]), PARTS)
    for name in options.parts:
        with tempfile.TemporaryDirectory() as folder:
            PARTS[name](Path(folder))


if __name__ == "__main__":
    main()
