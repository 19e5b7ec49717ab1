"""Calculates ahead in the computer's spare time, in another process."""

import asyncio
import multiprocessing
import os
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from multiprocessing.process import BaseProcess
from typing import Any, Protocol, TypeVar

from president.system.workers import start_worker, starting_processes

if sys.platform == "win32":
    import psutil

_Result = TypeVar("_Result")

_LOWEST_PRIORITY = 19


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
    with theirs, starting_processes() as context:
        process = context.Process(target=_do_jobs, args=(theirs,), daemon=True)
        process.start()
    assert process.pid
    if sys.platform == "win32":
        with suppress(psutil.Error):
            psutil.Process(process.pid).nice(psutil.IDLE_PRIORITY_CLASS)
    else:
        with suppress(OSError):
            os.setpriority(os.PRIO_PROCESS, process.pid, _LOWEST_PRIORITY)
    return process, ours


def _do_jobs(pipe: _Pipe) -> None:
    start_worker()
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
