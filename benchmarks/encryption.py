"""What TLS costs the server: for a move, in memory, and when a crowd reconnects.

python -m benchmarks.encryption [PART ...]

It needs Linux and 2 CPUs.
"""

import argparse
import sys
from contextlib import closing
from statistics import median

from benchmarks.server import WARM_UP, our_server, parse_options, resident_mib, spread, timed
from benchmarks.server_load import SEATS, Load
from tests.support.processes import Process

LAPS = 20
CROWD = 500


def move() -> None:
    """The two servers take turns, so that a busy moment slows them alike."""
    with (
        our_server() as plain_server,
        closing(Load(plain_server.port, 50)) as plain,
        our_server() as tls_server,
        closing(Load(tls_server.port, 50, encrypted=True)) as encrypted,
    ):
        plain.play(WARM_UP)
        encrypted.play(WARM_UP)
        laps = [
            (
                timed(tls_server, encrypted, 2000)["cpu_us"],
                timed(plain_server, plain, 2000)["cpu_us"],
            )
            for _ in range(LAPS)
        ]
    with_tls, without = map(median, zip(*laps, strict=True))
    ratio = median(a / b for a, b in laps)
    print(f"a move at 50 tables: {with_tls:.0f} µs against {without:.0f} µs, {ratio:.2f} times")


def memory() -> None:
    tables = 2000 // SEATS
    with our_server() as server, closing(Load(server.port, tables, encrypted=True)) as load:
        load.play(tables * 100)
        print(
            f"2,000 encrypted clients, after 100 moves a table: {resident_mib(server.pid):.0f} MiB"
        )


def moves_until(load: Load, crowd: Process, word: str) -> list[float]:
    """The sorted times of the moves made until the crowd prints that word."""
    times = []
    while word not in crowd.output:
        if crowd.popen.poll() is not None:
            raise RuntimeError(crowd.output)
        times += load.play(20, every=0.005)
    return sorted(times)


def reconnect() -> None:
    with our_server() as server, closing(Load(server.port, 1, encrypted=True)) as load:
        # It shares the load's CPU, and must not be what delays the table.
        crowd = Process("nice", sys.executable, "-m", "benchmarks.crowd", server.port, CROWD)
        try:
            moves_until(load, crowd, "seated")
            print(f"one table's moves, before: {spread(load.play(400, every=0.005))}")
            crowd.type("reconnect")
            times = moves_until(load, crowd, "back")
            print(f"while {CROWD} clients reconnect at once: {spread(times)}")
            print(crowd.lines[-1])
        finally:
            crowd.kill()


PARTS = {"move": move, "memory": memory, "reconnect": reconnect}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    for name in parse_options(parser, PARTS).parts:
        print(f"\n== {name}")
        PARTS[name]()


if __name__ == "__main__":
    main()
