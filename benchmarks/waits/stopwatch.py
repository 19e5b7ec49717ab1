"""What is measured of one wait."""

import time
from contextlib import suppress
from typing import NamedTuple

import psutil


class Wait(NamedTuple):
    """Seconds: that passed, of CPU, and the most in a row in which a terminal got nothing."""

    seconds: float
    cpu: float
    longest_still: float | None = None


class Stopwatch:
    """Runs from when it is made. The CPU is that of every process that the benchmark started."""

    def __init__(self) -> None:
        self._cpu = _cpu_of_descendants()
        self._began = self._last_output = time.perf_counter()
        self._longest_still: float | None = None

    def note_output(self) -> None:
        now = time.perf_counter()
        self._longest_still = max(self._longest_still or 0, now - self._last_output)
        self._last_output = now

    def stop(self) -> Wait:
        seconds = time.perf_counter() - self._began
        return Wait(seconds, _cpu_of_descendants() - self._cpu, self._longest_still)


def _cpu_of_descendants() -> float:
    benchmark = psutil.Process()
    ended = benchmark.cpu_times()
    total = ended.children_user + ended.children_system
    for process in benchmark.children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            times = process.cpu_times()
            total += times.user + times.system + times.children_user + times.children_system
    return total
