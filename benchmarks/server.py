"""The server, with its journal on, beside boardgame.io and Colyseus. Needs Linux and 2 CPUs.

python -m benchmarks.server [PART ...] [--peers DIR] [--node PATH ...]

benchmarks/peers/README.md tells how to install the peers, and the method that all three share.
"""

import argparse
import json
import os
import re
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from statistics import median

from benchmarks.server_load import SEATS, Load
from tests.support.lan import Lan, NoNamespaces
from tests.support.processes import PRESIDENT, Serve

WARM_UP, MOVES = 5_000, 10_000
RUNS_BY_TABLES = {1: 3, 50: 7}
# Each peer's load, and the oldest Node.js that runs it.
PEERS = {"boardgame.io": ("load.js", 18), "colyseus": ("load.mjs", 22)}
CPUS = sorted(os.sched_getaffinity(0))
# Not the temporary folder, which may be in memory: the journal must pay for a real disk.
SCRATCH = Path(__file__).parents[1] / "build"

RETURNING_GUEST = """
import asyncio
from president.client.client import connect
async def main():
    client = await connect("10.9.0.1")
    await client.join()
    async for message in client:
        print(type(message).__name__, flush=True)
asyncio.run(main())
"""


def cpu_seconds(pid: int) -> float:
    """User and system time of all the process's threads, from its CPU clock."""
    return time.clock_gettime(~pid << 3 | 2)


def resident_mib(pid: int) -> float:
    status = Path(f"/proc/{pid}/status").read_text()
    return int(re.findall(r"VmRSS:\s*(\d+)", status)[0]) / 1024


def percentile_ms(times: list[float], share: float) -> float:
    return times[int(len(times) * share)] * 1000


def spread(times: list[float]) -> str:
    return (
        f"p50 {percentile_ms(times, 0.5):.2f} ms, p99 {percentile_ms(times, 0.99):.2f} ms,"
        f" worst {times[-1] * 1000:.1f} ms, over {len(times):,} moves"
    )


@contextmanager
def our_server(flags: str = "", pinned: bool = True) -> Iterator[Serve]:
    SCRATCH.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=SCRATCH) as folder:
        server = Serve(
            folder,
            f"--seats {SEATS} --start-at {SEATS} {flags}",
            prefix=("taskset", "-c", CPUS[0]) if pinned else (),
        )
        try:
            os.sched_setaffinity(0, CPUS[1:2] if pinned else CPUS)
            yield server
        finally:
            os.sched_setaffinity(0, CPUS)
            server.kill()
    for line in sorted(set(server.complaints)):
        print(f"  the server said, {server.lines.count(line)} times: {line}")


def timed(server: Serve, load: Load, moves: int) -> dict[str, float]:
    cpu, began = cpu_seconds(server.pid), time.perf_counter()
    times = load.play(moves)
    return {
        "cpu_us": (cpu_seconds(server.pid) - cpu) / len(times) * 1e6,
        "moves_per_s": len(times) / (time.perf_counter() - began),
        "p99_us": percentile_ms(times, 0.99) * 1000,
    }


def run_ours(tables: int) -> dict[str, float]:
    began = time.perf_counter()
    with our_server() as server:
        startup = time.perf_counter() - began
        time.sleep(0.3)
        idle = {"startup_ms": startup * 1000, "rss_idle_mib": resident_mib(server.pid)}
        with closing(Load(server.port, tables)) as load:
            load.play(WARM_UP)
            return idle | timed(server, load, MOVES)


def run_peer(node: str, script: Path, tables: int) -> dict[str, float]:
    output = subprocess.check_output([node, script, *map(str, (tables, MOVES, WARM_UP))])
    return json.loads(output)


def contenders(options: argparse.Namespace) -> dict[str, Callable[[int], dict[str, float]]]:
    """Each peer runs on each Node.js given, as their cost depends much on its version."""
    found: dict[str, Callable[[int], dict[str, float]]] = {"president": run_ours}
    nodes = {
        int(subprocess.check_output([node, "-p", "parseInt(process.versions.node)"])): node
        for node in filter(None, map(shutil.which, options.node or ["node"]))
    }
    for name, (script, oldest) in PEERS.items():
        usable = [version for version in nodes if version >= oldest]
        if not (usable and (options.peers / name / "node_modules").is_dir()):
            print(f"{name} needs installing, and Node.js {oldest}: see benchmarks/peers/README.md")
            continue
        for version in usable:
            run = partial(run_peer, nodes[version], options.peers / name / script)
            found[f"{name}, Node {version}"] = run
    return found


def beside_peers(options: argparse.Namespace) -> None:
    servers = contenders(options)
    for tables, laps in RUNS_BY_TABLES.items():
        runs: dict[str, list[dict[str, float]]] = {name: [] for name in servers}
        for _ in range(laps):
            for name, run in servers.items():
                runs[name].append(run(tables))
        print(f"{tables} at once, medians of {laps} laps in which the servers take turns")
        print(f"{'':22}CPU µs/move  ours/it (range)   moves/s  p99 µs  idle MiB  start ms")
        ours = runs["president"]
        for name, theirs in runs.items():
            row = {key: median(run[key] for run in theirs) for key in ours[0]}
            ratios = [a["cpu_us"] / b["cpu_us"] for a, b in zip(ours, theirs, strict=True)]
            print(
                f"{name:22}{row['cpu_us']:11.1f}"
                f"  {median(ratios):.2f} ({min(ratios):.2f}-{max(ratios):.2f})"
                f" {row['moves_per_s']:8.0f} {row['p99_us']:7.0f}"
                f" {row['rss_idle_mib']:9.1f} {row['startup_ms']:9.0f}"
            )


def against_tables(_: argparse.Namespace) -> None:
    """Each size takes turns with 50 tables, so that a busy moment slows them alike."""
    with our_server() as usual, closing(Load(usual.port, 50)) as fifty:
        for tables in (10, 250, 450):
            fifty.play(WARM_UP)
            with our_server() as server, closing(Load(server.port, tables)) as load:
                load.play(WARM_UP)
                ratios = [
                    timed(server, load, 2250)["cpu_us"] / timed(usual, fifty, 2250)["cpu_us"]
                    for _ in range(20)
                ]
            print(f"a move at {tables} tables costs {median(ratios):.2f} times one at 50")


def against_length(_: argparse.Namespace) -> None:
    """A long match and a young one take turns, so that a busy moment slows them alike."""
    with our_server() as old, closing(Load(old.port, 1)) as long:
        long.play(10 * MOVES)
        with our_server() as new, closing(Load(new.port, 1)) as short:
            short.play(WARM_UP)
            costs = [
                (timed(old, long, 250)["cpu_us"], timed(new, short, 250)["cpu_us"])
                for _ in range(20)
            ]
            print(
                f"a move by round {long.tables[0].rounds:,} costs"
                f" {median(late / early for late, early in costs):.2f} times one by round"
                f" {short.tables[0].rounds}; {resident_mib(old.pid):.1f} MiB"
                f" against {resident_mib(new.pid):.1f}"
            )


def crowd(_: argparse.Namespace) -> None:
    with our_server() as server, closing(Load(server.port, 250)) as load:
        times = load.play(250 * 20, every=1.0)
        print(f"250 tables, 1,000 clients, a move a second at each table: {spread(times)}")
        print(f"memory: {resident_mib(server.pid):.1f} MiB")


def experts(_: argparse.Namespace) -> None:
    with (
        our_server("--bots expert", pinned=False) as server,
        closing(Load(server.port, 1)) as load,
    ):
        for _ in range(8):
            load.add_table_of_bots()
        times = load.play(2_000, every=0.005)
        print(f"a table of clients, while an expert thinks at each of 8 others: {spread(times)}")
        print(f"those 8 made {sum(table.played for table in load.against_bots):,} moves meanwhile")


def recovery(_: argparse.Namespace) -> None:
    delays = []
    with tempfile.TemporaryDirectory() as folder, Lan() as lan:
        host, laptop = lan.machine("10.9.0.1"), lan.machine("10.9.0.2")
        flags = "--start-at 1 --pace 0 --bots lowest --grace 60 --turn-time 0 --data-dir"
        host.run(*PRESIDENT, "serve", *flags.split(), folder).expect("^listening")
        guest = laptop.run(sys.executable, "-P", "-c", RETURNING_GUEST)
        guest.expect("^Turn")
        for outage in (0.0, 0.3, 0.9, 1.7, 2.6, 4.2, 12.0):
            lan.cut(laptop)
            guest.expect("^Disconnected")
            time.sleep(outage)
            began = time.perf_counter()
            lan.mend(laptop)
            guest.expect("^Turn")
            delays.append(time.perf_counter() - began)
    print(
        f"from the network's return to seat, hand and turn: median {median(delays):.2f} s,"
        f" worst {max(delays):.2f} s, over {len(delays)} outages of 2 to 15 s"
    )


PARTS = {
    "peers": beside_peers,
    "tables": against_tables,
    "length": against_length,
    "crowd": crowd,
    "experts": experts,
    "recovery": recovery,
}


def parse_options(parser: argparse.ArgumentParser, parts: Collection[str]) -> argparse.Namespace:
    """Adds `parts`, all of them by default, and gets this process ready to measure."""
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"of: {', '.join(parts)}")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(parts):
        parser.error(f"no part is called {min(unknown)}: choose from {', '.join(parts)}")
    if len(CPUS) < 2:
        parser.error("the server and the load each need a CPU")
    most_files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    sys.stdout.reconfigure(line_buffering=True)
    options.parts = options.parts or list(parts)
    return options


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--peers", type=Path, default=Path(__file__).with_name("peers"))
    parser.add_argument("--node", action="append", help="a Node.js for the peers; repeat for more")
    options = parse_options(parser, PARTS)
    for name in options.parts:
        print(f"\n== {name}")
        try:
            PARTS[name](options)
        except NoNamespaces as error:
            print(f"skipped, as network namespaces cannot be made here: {error}")


if __name__ == "__main__":
    main()
