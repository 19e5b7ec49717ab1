"""Spreads out the work of arrivals and departures, so that a crowd of them holds up no table."""

import asyncio
from collections import deque
from collections.abc import Callable

JOBS_PER_PASS = 8


class Backlog:
    """A queue of jobs. Each pass of the loop does a few of them, and all the moves that are due."""

    def __init__(self) -> None:
        self._loop = asyncio.get_running_loop()
        self._waiting: deque[Callable[[], None]] = deque()

    def add(self, job: Callable[[], None]) -> None:
        if not self._waiting:
            self._loop.call_soon(self._release_some)
        self._waiting.append(job)

    def _release_some(self) -> None:
        for _ in range(min(len(self._waiting), JOBS_PER_PASS)):
            self._loop.call_soon(self._waiting.popleft())
        if self._waiting:
            self._loop.call_soon(self._release_some)
