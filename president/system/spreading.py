"""Calculates in other processes: a long batch on every core, and work ahead in the spare time."""

import asyncio
import multiprocessing
import os
import signal
import sys
import threading
import time
import traceback
from collections import deque
from collections.abc import AsyncGenerator, Awaitable, Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import aclosing, contextmanager, suppress
from multiprocessing.context import SpawnContext
from multiprocessing.process import BaseProcess
from typing import Any, Protocol, TypeVar

_Result = TypeVar("_Result")

# The first jobs are timed for this long, to tell how much work the rest is.
_TRIAL_SECONDS = 0.1
# The work that makes up for a process's start.
_SECONDS_FOR_A_WORKER = 0.5
_MOST_WORKERS = 8
_LOWEST_PRIORITY = 19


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
            with _starting_processes() as context:
                pool = ProcessPoolExecutor(workers, context, _start_worker)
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


class WorkerGone(Exception):
    """The idle worker could not start, or was killed."""


class _Pipe(Protocol):
    def send(self, obj: Any) -> None: ...
    def recv(self) -> Any: ...


class IdleWorker:
    """A process of the lowest priority, which does one job at a time for any thread's loop.

    A thread would hold Python's lock against keys and moves. A pool could not be killed, and on a
    busy computer it would keep the program from ending until its job had been given the time.
    """

    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1, "idle-worker")  # queues the jobs, and waits for each
        self._lock = threading.Lock()
        self._users = 0
        self._running: tuple[BaseProcess, _Pipe] | None = None

    @contextmanager
    def in_use(self) -> Iterator[None]:
        """The process starts with the first job, and is killed when its last user leaves."""
        with self._lock:
            self._users += 1
        try:
            yield
        finally:
            with self._lock:
                self._users -= 1
                if not self._users:
                    self._kill()

    def _kill(self) -> None:
        if self._running:
            self._running[0].kill()
            self._running = None

    async def run(self, job: Callable[[], _Result]) -> tuple[_Result, float]:
        """The job's result and its CPU time in seconds; or its error, or `WorkerGone`."""
        loop = asyncio.get_running_loop()
        result, error, seconds = await loop.run_in_executor(self._thread, self._exchange, job)
        if error:
            raise error
        return result, seconds

    def _exchange(self, job: Callable[[], object]) -> Any:
        try:
            with self._lock:
                if not self._users:
                    raise WorkerGone
                self._running = self._running or _start_idle_process()
                _, pipe = self._running
            pipe.send(job)
            return pipe.recv()
        except (OSError, EOFError) as error:
            with self._lock:
                self._kill()
            raise WorkerGone from error


idle_worker = IdleWorker()


def _start_idle_process() -> tuple[BaseProcess, _Pipe]:
    ours, theirs = multiprocessing.Pipe()
    with theirs, _starting_processes() as context:
        process = context.Process(target=_do_jobs, args=(theirs,), daemon=True)
        process.start()
    if sys.platform != "win32":
        assert process.pid
        with suppress(OSError):
            os.setpriority(os.PRIO_PROCESS, process.pid, _LOWEST_PRIORITY)
    return process, ours


def _do_jobs(pipe: _Pipe) -> None:
    _start_worker()
    with suppress(EOFError, OSError):  # the parent has gone
        while True:
            job, result, error = pipe.recv(), None, None
            began = time.process_time()
            try:
                result = job()
            except Exception as bug:
                bug.add_note(traceback.format_exc())
                error = bug
            pipe.send((result, error, time.process_time() - began))


@contextmanager
def _starting_processes() -> Iterator[SpawnContext]:
    context = multiprocessing.get_context("spawn")
    with _ignoring_current_folder():
        with _holding_back_terminal_signals():
            context.Lock()  # starts multiprocessing's own helper, which lets Ctrl-C through again
        with _holding_back_terminal_signals():
            yield context


@contextmanager
def _ignoring_current_folder() -> Iterator[None]:
    """Else a Python started within this would take a user's `random.py` for the standard one."""
    before = os.environ.get("PYTHONSAFEPATH")
    os.environ["PYTHONSAFEPATH"] = before or "1"
    try:
        yield
    finally:
        if not before:
            os.environ.pop("PYTHONSAFEPATH", None)


@contextmanager
def _holding_back_terminal_signals() -> Iterator[None]:
    """Processes started within this inherit it: Ctrl-C and a closed terminal are for the parent."""
    if sys.platform == "win32":
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT, signal.SIGHUP])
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
