"""Shares deals among workers, and gives the results that a single worker would have given.

Results are taken in deal order. A deal depends on the ones before only through the strikes, so
when those change, every later deal is played again. Workers take the deals in turn, and not as they
fall idle, so that even a bot that remembers meets the same deals in each run.

In the arena, a bot's processes share its files. So the first deal is a trial, on one worker, and as
soon as a file is written, one worker plays all that is left.
"""

import time
from collections.abc import Generator, Iterator
from itertools import islice
from pathlib import Path
from queue import Empty, SimpleQueue
from threading import Event

from president.arena.console import Console
from president.arena.machine import MOST_BOT_PROCESSES, room_for_copies, room_for_more
from president.arena.plan import ArenaError, DealDone, DealResult, Idle, Job, Plan, StillPlaying
from president.arena.worker import News, Worker
from president.arena.written_files import FileWatch
from president.botkit.child import NoRoom
from president.botkit.faults import BotLoadError, in_one_line

_HEED_CTRL_C_EVERY = 0.05
_JOB_SECONDS = 0.1  # long enough for the wait between two jobs not to count
_MOST_DEALS_IN_A_JOB = 64
_LOOK_AT_FILES_EVERY = 0.5


class Schedule:
    """Plays a plan's deals on up to `workers` processes: fewer if the machine cannot hold them."""

    def __init__(
        self,
        plan: Plan,
        workers: int,
        console: Console,
        stopping: Event,
        saved_games: Path | None = None,
    ) -> None:
        replay = plan.replay
        self._plan, self._console, self._stopping = plan, console, stopping
        self._first = self._due = replay.deal if replay else 1
        self._last = replay.deal if replay else plan.deals
        self._cores = workers
        self._strikes = (replay and replay.strikes) or (0,) * len(plan.bots)
        self._inbox: SimpleQueue[tuple[Worker, News]] = SimpleQueue()
        self._started: list[Worker] = []
        self._jobs: dict[Worker, Job | None] = {}  # of the workers that are left
        self._idle: list[Worker] = []
        self._began = time.monotonic()
        self._shares: dict[Worker, Iterator[int]] = {}  # the deals that each has yet to get
        self._done: dict[int, DealResult] = {}
        self._most = 1 if plan.in_order else min(workers, self._last - self._first + 1)
        may_race = plan.processes and plan.mode != "tournament" and self._most > 1
        self._watch = FileWatch(plan, saved_games) if may_race else None
        self._looked_at = self._began
        self._causes: set[tuple[str, str]] = set()  # of the faults so far

    def results(self) -> Generator[DealResult, None, None]:
        """The results in deal order, until `stopping` is set. It raises `NoRoom`."""
        try:
            # What users' bots weigh is known only once a first worker has loaded them.
            self._start(1 if self._plan.processes else self._most)
            is_weighed = not self._plan.processes
            while self._due <= self._last and not (self._stopping.is_set() and self._inbox.empty()):
                try:
                    worker, news = self._inbox.get(timeout=_HEED_CTRL_C_EVERY)
                except Empty:
                    continue
                self._take(worker, news)
                if is_weighed:
                    self._look_for_a_race(news)
                    if not self._make_way_for_one_worker():
                        continue
                elif not self._watch:
                    is_weighed = True
                    self._start(min(self._most - 1, self._room_for_more(worker)))
                elif isinstance(news, Idle) and self._due > self._first:
                    is_weighed = True
                    self._end_trial(worker)
                yield from self._take_due()
                if self._stopping.is_set():
                    self._stop_all()
                else:
                    self._give_jobs()
        finally:
            self._stop_all()
            for worker in self._started:
                worker.wait()

    def _start(self, count: int) -> None:
        for _ in range(count):
            self._started.append(worker := Worker(self._plan, self._console.on_output, self._inbox))
            self._jobs[worker] = None
        self._share_out()

    def _end_trial(self, worker: Worker) -> None:
        more = min(self._most - 1, self._last - self._due, self._room_for_more(worker))
        if more < 1 or self._stopping.is_set() or self._finds_a_written_file():
            self._watch = None
            return
        self._dismiss(worker)  # some bots save only as they end
        self._start(1 if self._finds_a_written_file() else 1 + more)

    def _look_for_a_race(self, news: News) -> None:
        """Look now and then, and before a new kind of fault counts, as a race may be its cause."""
        known = len(self._causes)
        if isinstance(news, DealDone):
            self._causes.update(*(score.reports for score in news.result.scores))
        if len(self._causes) > known or time.monotonic() > self._looked_at + _LOOK_AT_FILES_EVERY:
            self._finds_a_written_file()

    def _finds_a_written_file(self) -> bool:
        file = self._watch.written_file() if self._watch else None
        self._looked_at = time.monotonic()
        if file:
            self._most, self._watch = 1, None
            self._console.warn_once(
                [f"{file} was written, so one worker plays the deals in order."]
            )
        return file is not None

    def _make_way_for_one_worker(self) -> bool:
        """Dismiss those that are too many. False while they play, as one may be writing."""
        if len(self._jobs) <= self._most:
            return True
        if len(self._idle) < len(self._jobs) and not self._stopping.is_set():
            return False
        for worker in list(self._jobs)[1:]:
            self._dismiss(worker)
        self._forget_later_deals()
        return True

    def _dismiss(self, worker: Worker) -> None:
        worker.stop()
        worker.wait()
        self._forget(worker)

    def _forget(self, worker: Worker) -> None:
        del self._jobs[worker]
        self._idle = [other for other in self._idle if other is not worker]

    def _room_for_more(self, first: Worker) -> int:
        fitting = MOST_BOT_PROCESSES // self._plan.processes - 1
        return min(fitting, room_for_more(first.pid), room_for_copies(self._plan.bytes_copied))

    def _share_out(self) -> None:
        """Deal the deals that are left round the workers."""
        left = range(self._due, self._last + 1)
        self._shares = {
            worker: (deal for deal in left[place :: len(self._jobs)] if self._is_wanted(deal))
            for place, worker in enumerate(self._jobs)
        }

    def _is_wanted(self, deal: int) -> bool:
        return deal >= self._due and deal not in self._done

    def _stop_all(self) -> None:
        for worker in self._started:
            worker.stop()

    def _take(self, worker: Worker, news: News) -> None:
        if worker not in self._jobs:
            return
        job = self._jobs[worker]
        match news:
            case Idle(warnings):
                self._console.warn_once(warnings)
                self._jobs[worker] = None
                self._idle.append(worker)
            case StillPlaying(deal, rounds):
                if deal == self._due:
                    self._console.show_rounds(rounds)
            case DealDone(deal, result):
                if job and job.strikes == self._strikes and deal >= self._due:
                    self._done[deal] = result
            case _ if self._stopping.is_set():
                pass
            case ArenaError():
                raise news
            case NoRoom() | BotLoadError():
                self._go_on_without(worker, news)

    def _go_on_without(self, worker: Worker, error: NoRoom | BotLoadError) -> None:
        """Drop a worker. A bot that loads in the first but not in this one may allow one copy."""
        self._forget(worker)
        if not self._jobs:
            raise error
        self._cores = len(self._jobs)
        cause = in_one_line(str(error)).rstrip(".")
        self._console.warn_once([f"Going on with fewer workers, to the same results: {cause}."])
        self._share_out()

    def _give_jobs(self) -> None:
        workers = len(self._jobs)
        pace = (self._due - self._first) / (time.monotonic() - self._began + 1e-9) / workers
        size = min(1 + int(pace * _JOB_SECONDS), _MOST_DEALS_IN_A_JOB)
        # Cores that no worker could be afforded for still serve users' bots, at more tables.
        tables = self._cores // workers if self._plan.processes else 1
        for worker in self._idle[:]:
            if deals := list(islice(self._shares[worker], size)):
                self._idle.remove(worker)
                self._jobs[worker] = job = Job(deals, self._strikes, tables)
                worker.give(job)

    def _take_due(self) -> Iterator[DealResult]:
        while result := self._done.pop(self._due, None):
            self._due += 1
            if any(score.strikes for score in result.scores):
                self._strikes = tuple(score.strikes_in_all for score in result.scores)
                self._forget_later_deals()
            yield result

    def _forget_later_deals(self) -> None:
        self._done = {}
        self._share_out()
