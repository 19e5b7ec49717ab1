"""Times a call to a process, leaving out the time that it spent waiting for a core.

While it computes, it is charged the CPU time that it gets, and while it sleeps, the time that
passes. So a busy machine, or a neighbour that keeps the cores busy, does not make it late.
"""

import sys
from contextlib import suppress
from math import inf
from time import perf_counter, sleep

import psutil

_SHORTEST_STEP, _LONGEST_STEP = 0.005, 0.1
_LEAST_SHARE_OF_A_CORE = 0.05  # with less, it only wakes now and then
_LIST_DESCENDANTS_EVERY = 0.25
_FIRST_PAUSE = 0.00005
_AT_WORK = (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP)


class Late(Exception):
    """The call's time is up."""


class CallTimer:
    """One process's timer. It looks at the process only when a call lasts."""

    def __init__(self, pid: int) -> None:
        self._pid = pid
        self._family: list[psutil.Process] = []
        self._listed_at = -inf
        self.start(inf)

    def start(self, allowance: float) -> None:
        self._allowance = allowance
        self._began = self._looked_at = perf_counter()
        self._step = min(max(allowance / 10, _SHORTEST_STEP), _LONGEST_STEP)
        self._spent = 0.0
        self._cpu_times: dict[int, float] = {}

    def next_wait(self) -> float:
        """How long to wait for the process before asking again. It raises `Late`."""
        now = perf_counter()
        if (passed := now - self._looked_at) < self._step:
            return self._step - passed
        if self._allowance == inf:
            return self._step
        # Much more than a step means that the whole machine stood still.
        charge = self._charge(min(passed, 2 * _LONGEST_STEP))
        self._spent += charge if self._looked_at > self._began else self._step
        self._looked_at = now
        left = self._allowance - min(self._spent, now - self._began)
        if left <= 0:
            raise Late
        self._step = min(self._step, max(left, _SHORTEST_STEP))
        return self._step

    def wait_until_it_rests(self, most: float) -> None:
        """Wait, for `most` seconds at most, until it has done with its input. Only Linux tells."""
        if sys.platform != "linux":
            return
        if not self._family:
            self._list_family()
        deadline, pause = perf_counter() + most, _FIRST_PAUSE
        for process in self._family:
            with suppress(psutil.Error, OSError):
                while process.status() in _AT_WORK and perf_counter() < deadline:
                    sleep(pause := pause * 1.5)

    def _charge(self, passed: float) -> float:
        """What the time since the last look counts for."""
        if not self._family:
            self._list_family()
        computed, wants_a_core = 0.0, False
        for process in self._family:
            with suppress(psutil.Error, OSError), process.oneshot():
                total = sum(process.cpu_times()[:2])
                computed += total - self._cpu_times.get(process.pid, total)
                self._cpu_times[process.pid] = total
                # The other systems call nearly every process running.
                if sys.platform == "linux" and process.status() == psutil.STATUS_RUNNING:
                    wants_a_core = True
        if wants_a_core or computed > passed * _LEAST_SHARE_OF_A_CORE:
            return computed
        if perf_counter() > self._listed_at + _LIST_DESCENDANTS_EVERY:
            self._list_family()  # it may be waiting for a process that it has started
        return passed

    def _list_family(self) -> None:
        self._listed_at = perf_counter()
        with suppress(psutil.Error, OSError):
            process = psutil.Process(self._pid)
            self._family = [process, *process.children(recursive=True)]
