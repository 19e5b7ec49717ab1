"""Shares deals among workers, and gives the results that a single worker would have given.

Results are taken in deal order. A deal depends on the ones before only through the strikes, so
when those change, every later deal is played again.
"""

import os
import sys
import time
from collections import deque
from collections.abc import Generator, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from itertools import chain, islice
from threading import Event
from typing import Any

from president.arena.console import Console
from president.arena.games import play_deal, take_plan
from president.arena.plan import ArenaError, DealResult, Job, Plan, WorkersDie
from president.arena.transcript import MARK
from president.botkit.calls import BotRunner
from president.botkit.child import Child
from president.botkit.faults import Fault
from president.botkit.loading import BotLoadError, load_error

_HEED_CTRL_C_EVERY = 0.05
_WORK_AHEAD = 0.2  # seconds of deals queued in a worker, so that it never waits for us
_MOST_QUEUED = 32
_MOST_UNEXPLAINED_LOSSES = 3


def usable_cores() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


class Schedule:
    """Plays a plan's deals on up to `workers` processes, and replaces those that are lost."""

    def __init__(self, plan: Plan, workers: int, console: Console, stopping: Event) -> None:
        replay = plan.replay
        self._plan = plan
        self._console = console
        self._first = self._due = replay.deal if replay else 1
        self._last = replay.deal if replay else plan.deals
        self._size = min(workers, self._last - self._first + 1)
        self._strikes = (replay and replay.strikes) or (0,) * len(plan.bots)
        # For each worker, its unread results in order: of its loading, then of its jobs.
        self._workers: dict[Child, deque[tuple[Job | None, Future[Any]]]] = {}
        self._unexplained_losses = 0
        self._stopping = stopping
        self._began = time.monotonic()
        self._forget_later_deals()

    def _forget_later_deals(self) -> None:
        self._unassigned: Iterator[int] = iter(range(self._due, self._last + 1))
        self._done: dict[int, DealResult] = {}
        self._forced: dict[int, dict[tuple[int, int], Fault]] = {}
        for worker, pending in self._workers.items():
            if pending and pending[0][0]:
                worker.skip_waiting_calls()

    def results(self) -> Generator[DealResult, None, None]:
        """In deal order, until `stopping` is set."""
        try:
            while self._due <= self._last and not self._stopping.is_set():
                self._assign_jobs()
                earliest = [pending[0][1] for pending in self._workers.values() if pending]
                wait(earliest, _HEED_CTRL_C_EVERY, FIRST_COMPLETED)
                for worker in list(self._workers):
                    self._collect(worker)
                yield from self._take_due()
        finally:
            wait([worker.close() for worker in self._workers])

    def _assign_jobs(self) -> None:
        plan = self._plan
        while len(self._workers) < self._size:
            try:
                worker = Child(max(plan.move_time, plan.start_time), self._console.on_output)
            except OSError as error:
                raise ArenaError(
                    f"A worker process could not start ({error}): try fewer --workers."
                ) from None
            worker.call(take_plan, plan)
            loading = worker.call(BotRunner.load, plan.bots, plan.seed, plan.start_time)
            self._workers[worker] = deque([(None, loading)])
        pace = (self._due - self._first) / (time.monotonic() - self._began + 1e-9) / self._size
        depth = min(1 + int(pace * _WORK_AHEAD), _MOST_QUEUED)
        for worker, pending in self._workers.items():
            if not pending or (pending[0][0] and len(pending) <= depth // 2):
                for deal in islice(self._unassigned, depth - len(pending)):
                    job = Job(deal, self._strikes, self._forced.get(deal, {}))
                    pending.append((job, worker.call(play_deal, job)))

    def _collect(self, worker: Child) -> None:
        pending = self._workers[worker]
        while pending and pending[0][1].done():
            job, result = pending[0][0], pending[0][1].result()
            if isinstance(result, BotLoadError):
                raise result
            if isinstance(result, Fault):
                self._replace(worker, job, result)
                return
            pending.popleft()
            if job is None:
                self._console.warn_once(result)
            elif job.strikes == self._strikes:
                self._done[job.deal] = result

    def _take_due(self) -> Iterator[DealResult]:
        while result := self._done.pop(self._due, None):
            self._due += 1
            if any(score.strikes for score in result.scores):
                pairs = zip(self._strikes, result.scores, strict=True)
                self._strikes = tuple(before + score.strikes for before, score in pairs)
                self._forget_later_deals()
            yield result

    def _replace(self, worker: Child, job: Job | None, fault: Fault) -> None:
        worker.close()
        running, pending = worker.culprit, self._workers.pop(worker)
        lost = [job.deal for job, _ in pending if job and job.strikes == self._strikes]
        self._unassigned = chain(lost, self._unassigned)
        if running is None:
            self._unexplained_losses += 1
            if self._unexplained_losses > _MOST_UNEXPLAINED_LOSSES:
                raise WorkersDie(
                    "Worker processes keep dying between moves. Look for a bot that leaves a "
                    "thread running, or for a lack of memory: try fewer --workers."
                )
            return
        name = self._plan.names[running[0]]
        if job is None:
            raise load_error(name, fault, running[0])
        if job.strikes == self._strikes:
            self._forced.setdefault(job.deal, {})[running] = fault
        if self._plan.replay:
            self._console.on_output(f"{MARK}!! {name}: {fault}\n")
            self._console.on_output(f"{MARK}!! Starting again, with that call left out.\n")
