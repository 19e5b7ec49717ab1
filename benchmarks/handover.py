"""From `continue` to everyone holding new cards, after the host is killed. Needs namespaces.

python -m benchmarks.handover
"""

import statistics
import tempfile
import time
from pathlib import Path

from tests.support.friends import Party
from tests.support.lan import Lan

RUNS = 5
NAMES = "Ana Ben Cléo Dan Eve Fred"


def seconds_to_new_cards(flags: str, host_vanishes: bool) -> float:
    with (
        tempfile.TemporaryDirectory() as folder,
        Lan() as lan,
        Party(lan, Path(folder), NAMES, flags, flags) as party,
    ):
        host, *guests = party.friends
        if host_vanishes:
            lan.cut(party.machines[host.name])
        host.kill()
        for guest in guests:
            guest.expect("type continue")
        began = time.perf_counter()
        guests[0].type("continue")
        for guest in guests:
            guest.expect("The game goes on at")
            guest.expect("^Round 2: ")
        return time.perf_counter() - began


def main() -> None:
    for network, flags in (("mDNS", ""), ("no mDNS", "--no-announce")):
        for fate, vanishes in (("killed", False), ("gone silent", True)):
            times = [seconds_to_new_cards(flags, vanishes) for _ in range(RUNS)]
            median = statistics.median(times)
            print(
                f"{network}, host {fate}: median {median:.2f} s, worst {max(times):.2f} s",
                flush=True,
            )


if __name__ == "__main__":
    main()
