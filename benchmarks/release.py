"""This checkout beside the latest release, as ratios: above 1 is worse. Needs Linux and 2 CPUs.

python -m benchmarks.release [PART ...] [--laps N]

A shared machine's speed changes from one second to the next. So the two versions run on the same
core, at the same time or in turns of a few hundredths of a second, and are slowed alike. A lap
measures twice, with new processes, as going first costs a server 2%. Both versions are installed
in the same way, with bytecode.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from pathlib import Path
from statistics import fmean, median

from benchmarks import arena
from benchmarks.redraw import at_our_turn
from benchmarks.server import (
    CPUS,
    SCRATCH,
    cpu_seconds,
    our_server,
    parse_options,
    resident_mib,
    timed,
)
from benchmarks.server_load import Load
from benchmarks.startup import showing_a_card
from tests.release.history import RELEASES, ROOT, MissingRelease
from tests.release.versions import Version, install, released

TABLES, MOVES_A_TURN = 50, 100
WARM_UP_TURNS, TURNS = 25, 75
ARENA_ROUNDS, ARENA_WORKERS = 2_000, 2
STARTS = 3
WINDOWS, WARM_UP_KEYS, KEYS = ((80, 24), (160, 48)), 12, 48
ON_ONE_CORE = ("taskset", "-c", str(CPUS[0]))

Figures = dict[str, float]
Part = Callable[[list[Version]], list[Figures]]


def with_descendants(pid: int) -> list[int]:
    lists = Path(f"/proc/{pid}/task").glob("*/children")
    children = [int(child) for path in lists for child in path.read_text().split()]
    return [pid, *(found for child in children for found in with_descendants(child))]


def seconds_waiting_for_a_core(pid: int) -> float:
    return int(Path(f"/proc/{pid}/schedstat").read_text().split()[1]) / 1e9


def at_once(measure: Callable[[Version], Figures], versions: list[Version]) -> list[Figures]:
    with ThreadPoolExecutor(len(versions)) as pool:
        return list(pool.map(measure, versions))


def combined(runs: Sequence[Figures], average: Callable[[list[float]], float]) -> Figures:
    return {name: average([run[name] for run in runs]) for name in runs[0]}


def move(versions: list[Version]) -> list[Figures]:
    with ExitStack() as stack:
        servers = [
            stack.enter_context(our_server("--seed 1", command=v.president)) for v in versions
        ]
        loads = [stack.enter_context(closing(Load(server.port, TABLES))) for server in servers]
        sides = [(server, load, []) for server, load in zip(servers, loads, strict=True)]
        for turn in range(WARM_UP_TURNS + TURNS):
            for server, load, costs in reversed(sides) if turn % 2 else sides:
                costs.append(timed(server, load, MOVES_A_TURN)["cpu_us"])
        return [{"server: CPU µs a move": fmean(costs[-TURNS:])} for _, _, costs in sides]


def memory(versions: list[Version]) -> list[Figures]:
    with ExitStack() as stack:
        # With the default bots, in case their workers start before anyone needs them.
        servers = [
            stack.enter_context(our_server("--bots expert", command=v.president)) for v in versions
        ]
        time.sleep(1)
        return [
            {"server: idle MiB": sum(map(resident_mib, with_descendants(server.pid)))}
            for server in servers
        ]


def tournament(version: Version, bot: str, prefix: tuple[str, ...] = ()) -> tuple[float, float]:
    """Its CPU seconds, with those of the workers that it waited for, and its elapsed seconds."""
    command = [*prefix, *version.president, *arena.arguments(bot, ARENA_WORKERS, ARENA_ROUNDS)]
    began = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        output = process.stdout.read()
        usage = os.wait4(process.pid, 0)[2]
    elapsed = time.perf_counter() - began
    arena.check(output, ARENA_ROUNDS)
    return usage.ru_utime + usage.ru_stime, elapsed


def arena_cpu(versions: list[Version]) -> list[Figures]:
    def measure(version: Version) -> Figures:
        return {
            f"arena, {name}: CPU s": tournament(version, bot, ON_ONE_CORE)[0]
            for name, bot in (("lowest", "lowest"), ("a bot file", str(file)))
        }

    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "two_lines.py")
        file.write_text(arena.TWO_LINES, encoding="utf-8")
        return at_once(measure, versions)


def arena_elapsed(versions: list[Version]) -> list[Figures]:
    """CPU time is blind to workers that wait for each other. This is not, but it is noisier."""
    return [{"arena, lowest: elapsed s (rough)": tournament(v, "lowest")[1]} for v in versions]


def start(versions: list[Version]) -> list[Figures]:
    def measure(version: Version) -> Figures:
        with tempfile.TemporaryDirectory(dir=SCRATCH) as folder:
            command = [*ON_ONE_CORE, *version.president, "solo", "--seed=1", "--data-dir", folder]
            with showing_a_card(command) as (pid, took):
                cpu, queued = cpu_seconds(pid), seconds_waiting_for_a_core(pid)
        return {
            "solo's start: CPU ms": cpu * 1000,
            # What a player waits on an idle machine, the disk and any sleep included.
            "solo's start: ms with a free core": (took - queued) * 1000,
        }

    pairs = [at_once(measure, versions) for _ in range(STARTS)]
    return [combined(runs, median) for runs in zip(*pairs, strict=True)]


def redraw(versions: list[Version]) -> list[Figures]:
    figures: list[Figures] = [{} for _ in versions]
    for width, height in WINDOWS:
        with ExitStack() as stack:
            screens = []
            for version in versions:
                folder = stack.enter_context(tempfile.TemporaryDirectory(dir=SCRATCH))
                command = (*ON_ONE_CORE, *version.president)
                screens.append(stack.enter_context(at_our_turn(command, folder, width, height)))
            for screen in screens * WARM_UP_KEYS:
                screen.press()
            before = [cpu_seconds(screen.pid) for screen in screens]
            sizes = zip(*([screen.press() for screen in screens] for _ in range(KEYS)), strict=True)
            for found, screen, began, written in zip(figures, screens, before, sizes, strict=True):
                cpu = cpu_seconds(screen.pid) - began
                found[f"a key at {width}x{height}: CPU ms"] = cpu / KEYS * 1000
                found[f"a key at {width}x{height}: bytes"] = fmean(written)
    return figures


PARTS: dict[str, Part] = {
    "move": move,
    "memory": memory,
    "arena": arena_cpu,
    "arena-elapsed": arena_elapsed,
    "start": start,
    "redraw": redraw,
}


def lap(part: Part, release: Version, head: Version) -> tuple[Figures, Figures]:
    old_first, new_second = part([release, head])
    new_first, old_second = part([head, release])
    return combined([old_first, old_second], fmean), combined([new_first, new_second], fmean)


def compare(part: Part, release: Version, head: Version, laps: int) -> None:
    pairs = [lap(part, release, head) for _ in range(laps)]
    for name in pairs[0][0]:
        old, new = ([figures[name] for figures in side] for side in zip(*pairs, strict=True))
        ratios = [b / a for a, b in zip(old, new, strict=True)]
        print(
            f"{name:34}{median(old):9.2f}{median(new):9.2f}"
            f"  {median(ratios):.3f} ({min(ratios):.3f}-{max(ratios):.3f})"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--laps", type=int, default=4)
    options = parse_options(parser, PARTS)
    if options.laps < 1:
        parser.error("--laps takes 1 or more")
    try:
        release = released()
    except MissingRelease as missing:
        sys.exit(str(missing))
    with tempfile.TemporaryDirectory(dir=SCRATCH) as folder:
        old, new = install(release.source, Path(folder, "old")), install(ROOT, Path(folder, "new"))
        print(
            f"{f'Medians of {options.laps} laps':34}{RELEASES[-1][:7]:>9}{'HEAD':>9}  ratio (range)"
        )
        for name in options.parts:
            compare(PARTS[name], old, new, options.laps)


if __name__ == "__main__":
    main()
