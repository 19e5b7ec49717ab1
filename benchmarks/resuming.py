"""How the cost of resuming grows with the number of tables, and with the length of a match.

python -m benchmarks.resuming
"""

import time

from president.server.table.absences import ABANDONED_TABLE_KEPT
from tests.support.stage import Stage


def seconds_to_restart(tables: int) -> float:
    stage = Stage(pace=0.0)
    guests = [stage.start(f"P{number}", table=f"t{number}")[0] for number in range(tables)]
    for _ in range(30):  # turn by turn, so that the tables' steps are mixed as in a real journal
        stage.wait(0.2)
        for guest in guests:
            guest.play()
            del guest.heard[:-20]
    began = time.process_time()
    stage.restart()
    assert len(stage.lobby.tables) == tables
    return time.process_time() - began


def seconds_to_wake(rounds: int) -> float:
    stage = Stage(pace=0.0)
    (ana,) = stage.start("Ana")
    while stage.table.company.sheet.round < rounds:
        stage.wait(0.1)
        ana.play()
        del ana.heard[:-20]
    times = []
    for _ in range(9):
        ana.drop()
        stage.wait(ABANDONED_TABLE_KEPT + 1)
        assert not stage.lobby.tables
        began = time.process_time()
        assert ana.come_back()[0]["table"]
        times.append(time.process_time() - began)
    return min(times)


def main() -> None:
    few, many = seconds_to_restart(50), seconds_to_restart(500)
    print(
        f"Resuming 50 tables: {few:.3f} s. 500 tables: {many:.3f} s, {many / few:.1f} times that."
    )
    short, long = seconds_to_wake(100), seconds_to_wake(2000)
    print(f"A hello that wakes a match of 100 rounds: {short * 1000:.1f} ms.", end=" ")
    print(f"Of 2,000 rounds: {long * 1000:.1f} ms, {long / short:.2f} times that.")


if __name__ == "__main__":
    main()
