"""Shares deals among workers, and gives the results that a single worker would have given.

Results are taken in deal order. A deal depends on the ones before only through the strikes, so
when those change, every later deal is played again.
"""

import heapq
import os
import time
from collections.abc import Callable, Generator, Iterator
from queue import Empty, SimpleQueue

from president.arena import beacon
from president.arena.plan import ArenaError, Job, Outcome, Plan, Score
from president.arena.process import Loss, Message, Worker
from president.arena.transcript import MARK
from president.botkit.faults import Fault
from president.botkit.loading import BotLoadError

_WATCH_EVERY = 0.05
_WORK_AHEAD = 0.2  # seconds of deals queued in a worker, so that it never waits for us
_MOST_QUEUED = 32
_MOST_STRAY_LOSSES = 3


def usable_cores() -> int:
    if affinity := getattr(os, "sched_getaffinity", None):
        return len(affinity(0))
    return os.cpu_count() or 1


class Schedule:
    """`on_output` gets what workers print, line by line, from other threads."""

    def __init__(
        self,
        plan: Plan,
        workers: int,
        on_output: Callable[[str], None],
        on_warning: Callable[[str], None],
    ) -> None:
        replay = plan.replay
        self._plan = plan
        self._on_output = on_output
        self._on_warning = on_warning
        self._first = self._due = replay.deal if replay else 1
        self._last = replay.deal if replay else plan.deals
        self._size = min(workers, self._last - self._first + 1)
        self._strikes = (replay and replay.strikes) or (0,) * len(plan.bots)
        self._inbox: SimpleQueue[tuple[Worker, Message]] = SimpleQueue()
        self._workers: list[Worker] = []
        self._stray_losses = 0
        self._stopping = False
        self._began = time.monotonic()
        self._forget_later_deals()

    def _forget_later_deals(self) -> None:
        self._unassigned = self._due
        self._returned: list[int] = []  # a heap of the deals of lost workers
        self._done: dict[int, list[Score]] = {}
        self._forced: dict[int, dict[tuple[int, int], Fault]] = {}
        for worker in self._workers:
            worker.beacon[beacon.STRIKES] = sum(self._strikes)

    def stop(self) -> None:
        """End `results` early. Safe in a signal handler."""
        self._stopping = True

    def results(self) -> Generator[list[Score], None, None]:
        """Each deal's scores, by bot."""
        next_watch = 0.0
        try:
            while self._due <= self._last and not self._stopping:
                self._staff()
                self._receive()
                yield from self._take_due()
                if (now := time.monotonic()) > next_watch:
                    next_watch = now + _WATCH_EVERY
                    self._watch()
        finally:
            for worker in self._workers:
                worker.end()

    def _staff(self) -> None:
        while len(self._workers) < self._size:
            try:
                self._workers.append(Worker(self._plan, self._inbox, self._on_output))
            except OSError as error:
                raise ArenaError(
                    f"A worker process could not start ({error}): try fewer --workers."
                ) from None
        pace = (self._due - self._first) / (time.monotonic() - self._began + 1e-9) / self._size
        depth = min(1 + int(pace * _WORK_AHEAD), _MOST_QUEUED)
        for worker in self._workers:
            if worker.ready and len(worker.jobs) <= depth // 2:
                worker.assign(list(self._next_jobs(depth - len(worker.jobs))))

    def _next_jobs(self, count: int) -> Iterator[Job]:
        for _ in range(count):
            if self._returned:
                deal = heapq.heappop(self._returned)
            elif self._unassigned <= self._last:
                deal = self._unassigned
                self._unassigned += 1
            else:
                return
            yield Job(deal, self._strikes, self._forced.get(deal, {}))

    def _receive(self) -> None:
        try:
            worker, message = self._inbox.get(timeout=_WATCH_EVERY)
        except Empty:
            return
        if worker not in self._workers:
            return
        if isinstance(message, BotLoadError):
            raise message
        if isinstance(message, Outcome):
            worker.answered += 1
            job = worker.jobs.popleft()
            if job.strikes == self._strikes:
                self._done[job.deal] = message.scores
        else:
            worker.note_ready()
            for warning in message.warnings:
                self._on_warning(warning)

    def _take_due(self) -> Iterator[list[Score]]:
        while scores := self._done.pop(self._due, None):
            self._due += 1
            if any(score.strikes for score in scores):
                self._strikes = tuple(
                    before + score.strikes
                    for before, score in zip(self._strikes, scores, strict=True)
                )
                self._forget_later_deals()
            yield scores

    def _watch(self) -> None:
        for worker in self._workers[:]:
            if loss := worker.check():
                self._workers.remove(worker)
                worker.end()
                self._account_for(loss)
                for job in worker.jobs:
                    if job.strikes == self._strikes:
                        heapq.heappush(self._returned, job.deal)

    def _account_for(self, loss: Loss) -> None:
        if loss.bot == beacon.NOBODY:
            self._stray_losses += 1
            if self._stray_losses > _MOST_STRAY_LOSSES:
                raise ArenaError(
                    "Worker processes keep dying between moves. Look for a bot that leaves a "
                    "thread running, or for a lack of memory: try fewer --workers."
                )
            return
        name = self._plan.names[loss.bot]
        if loss.job is None:
            remedy = " Mend the code that runs on import." if loss.fault.kind == "crash" else ""
            raise BotLoadError(f"{name} did not load. {loss.fault.message}{remedy}")
        if loss.job.strikes == self._strikes:
            self._forced.setdefault(loss.job.deal, {})[loss.bot, loss.call] = loss.fault
        if self._plan.replay:
            self._on_output(f"{MARK}!! {name}: {loss.fault}\n")
            self._on_output(f"{MARK}!! Starting again, with that call left out.\n")
