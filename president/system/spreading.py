"""Spreads a long batch of calculations over the computer's cores. A short one starts no process."""

import asyncio
import multiprocessing
import os
import signal
import sys
import threading
import time
from collections import deque
from collections.abc import AsyncGenerator, Awaitable, Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from contextlib import aclosing, contextmanager
from typing import TypeVar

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
            with _ignoring_current_folder():
                context = multiprocessing.get_context("spawn")
                pool = ProcessPoolExecutor(workers, context, _start_worker)
                with _holding_back_ctrl_c():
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


@contextmanager
def _ignoring_current_folder() -> Iterator[None]:
    """Else a Python started within this would take a user's `random.py` for the standard one."""
    before = os.environ.get("PYTHONSAFEPATH")
    os.environ["PYTHONSAFEPATH"] = before or "1"
    try:
        yield
    finally:
        if not before:
            del os.environ["PYTHONSAFEPATH"]


@contextmanager
def _holding_back_ctrl_c() -> Iterator[None]:
    """Workers started within this inherit it, so Ctrl-C cannot catch them while they load."""
    if sys.platform == "win32":
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os._exit(1)
