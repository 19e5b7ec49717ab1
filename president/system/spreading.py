"""Spreads a long batch of calculations over the cores."""

import asyncio
import os
import sys
import time
from collections import deque
from collections.abc import AsyncGenerator, Awaitable, Callable, Sequence
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from contextlib import aclosing
from typing import TypeVar

from president.system.workers import start_worker, starting_processes

_Result = TypeVar("_Result")

# The first jobs are timed for this long, to tell how much work the rest is.
_TRIAL_SECONDS = 0.1
# The work that makes up for a process's start.
_SECONDS_FOR_A_WORKER = 0.5
_MOST_WORKERS = 8


def usable_cores() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


async def spread(
    jobs: Sequence[Callable[[], _Result]],
    run_here: Callable[[Callable[[], _Result]], Awaitable[_Result]],
) -> AsyncGenerator[_Result, None]:
    """Each job's result, in order, or the error that it raises. Closing this stops the work.

    Jobs and results must pickle. `run_here` does a job in this process.
    """
    left, began = deque(jobs), time.monotonic()
    workers = 0
    while left and workers < 2:
        yield await run_here(left.popleft())
        if (spent := time.monotonic() - began) >= _TRIAL_SECONDS:
            to_come = spent / (len(jobs) - len(left)) * len(left)
            worthwhile = int(to_come / _SECONDS_FOR_A_WORKER)
            workers = min(worthwhile, len(left), usable_cores(), _MOST_WORKERS)
    if left:
        async with aclosing(_in_workers(list(left), workers)) as results:
            async for result in results:
                left.popleft()
                yield result
    for job in left:  # the workers could not start, or one was killed
        yield await run_here(job)


async def _in_workers(
    jobs: Sequence[Callable[[], _Result]], workers: int
) -> AsyncGenerator[_Result, None]:
    """The results, for as long as the computer lets the workers run."""
    pool = None
    futures: deque[Future[_Result]] = deque()
    try:
        try:
            with starting_processes() as context:
                pool = ProcessPoolExecutor(workers, context, start_worker)
                futures.extend(map(pool.submit, jobs))
        except (OSError, NotImplementedError, BrokenExecutor):
            return
        while futures:
            try:
                result = await asyncio.wrap_future(futures.popleft())
            except BrokenExecutor:
                return
            yield result
    finally:
        for future in futures:  # `cancel_futures` is forgotten once nothing refers to the pool
            future.cancel()
        if pool:
            pool.shutdown(wait=False)
