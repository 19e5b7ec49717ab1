"""The past matches of one data folder. The reading is done on a thread, so no screen waits."""

import asyncio
import time
from collections.abc import AsyncGenerator, Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import aclosing
from functools import partial
from itertools import chain
from pathlib import Path
from typing import TypeVar

from president.history.index import Index, Pars, read_index, write_index
from president.history.matches import distinct_matches
from president.history.reading_ahead import pars_by_digest
from president.history.scan import Scan
from president.history.stores import open_copy
from president.scores.all_time import all_time
from president.scores.careers import AllTime
from president.scores.past_match import PastMatch
from president.scores.people import Renames
from president.scores.record import MatchRecord, RecordedRound
from president.storage.history import CannotOpen, Reading
from president.storage.renames import Renamed, RenamesError, read_renames, rename
from president.system.spreading import spread
from president.system.tasks import report_failure

_FIRST_BATCH = 16
_SECONDS_BETWEEN_READINGS = 0.25
_Result = TypeVar("_Result")


class Archive:
    """The `PastMatches` in a data folder. It serves one event loop.

    If its `pars` will be asked for, a first reading finds them while it has the files open.
    """

    def __init__(self, data_dir: Path, *, for_pars: bool = False) -> None:
        self._data_dir, self._for_pars = data_dir, for_pars
        self._thread = ThreadPoolExecutor(1, "history")
        self._one_at_a_time = asyncio.Lock()
        self._index: Index | None = None
        self._whole: Reading | None = None  # the last one, until a file changes

    def _run(self, work: Callable[..., _Result], *arguments: object) -> asyncio.Future[_Result]:
        """A future, as `shield` makes a task of a coroutine, and a closing loop cancels tasks."""
        return asyncio.get_running_loop().run_in_executor(self._thread, work, *arguments)

    async def _loaded_index(self) -> Index:
        self._index = self._index or await self._run(read_index, self._data_dir)
        return self._index

    async def readings(self) -> AsyncGenerator[Reading, None]:
        async with self._one_at_a_time:
            index = await self._loaded_index()
            scan = Scan(self._data_dir, index, with_pars=self._for_pars and not index.pars)
            last, self._whole = self._whole, None
            try:
                await self._run(scan.begin)
                renames = await self._run(self._renames, scan)
                is_as_before = not (scan.has_changed or scan.problems or (last and last.problems))
                if last and is_as_before and last.standings.people.renames == renames:
                    self._whole = last
                    yield last
                    return
                async with aclosing(self._read_on(index, scan, renames)) as readings:
                    async for reading in readings:
                        self._whole = None if reading.unread else reading
                        yield reading
            finally:
                closing = self._run(self._close, index, scan)
                closing.add_done_callback(report_failure)  # we may be cancelled meanwhile
                await asyncio.shield(closing)

    async def _read_on(
        self, index: Index, scan: Scan, renames: Renames
    ) -> AsyncGenerator[Reading, None]:
        """Each list goes over all the matches again, so it waits for an ever larger batch.

        The readings in between only tell how many are left.
        """
        reading, batch = Reading(next_date=scan.next_date), _FIRST_BATCH
        async with aclosing(spread(scan.jobs_ahead, self._run)) as read_ahead:
            while True:
                told_at = time.monotonic()
                for _ in range(min(batch, scan.unread)):
                    if time.monotonic() > told_at + _SECONDS_BETWEEN_READINGS:
                        yield reading._replace(unread=scan.unread)
                        told_at = time.monotonic()
                    ahead = await anext(read_ahead) if scan.next_has_job else None
                    await self._run(scan.read_next, ahead)
                yield (reading := await self._run(_reading, index, scan, renames))
                if not scan.unread:
                    return
                batch *= 2

    def _renames(self, scan: Scan) -> Renames:
        try:
            return read_renames(self._data_dir)
        except RenamesError as error:
            scan.problems.append(CannotOpen(error.name, error))
            return {}

    def _close(self, index: Index, scan: Scan) -> None:
        scan.close()
        if scan.has_changed:
            write_index(self._data_dir, index)

    async def read(self) -> Reading:
        async with aclosing(self.readings()) as readings:
            return [reading async for reading in readings][-1]

    async def all_time(self) -> AllTime:
        return (await self.read()).standings

    async def rename(self, old: str, new: str) -> Renamed:
        people = (await self.all_time()).people
        return await self._run(rename, self._data_dir, people, old, new)

    async def record_of(self, match: PastMatch) -> MatchRecord:
        return await self._run(_record_of, self._data_dir, match)

    async def pars(
        self, matches: Sequence[PastMatch], progress: Callable[[int, int], None]
    ) -> Pars:
        """The pars of their rounds. It may raise `CannotOpen`."""
        index = await self._loaded_index()
        new = [m for m in matches if any(round.digest not in index.pars for round in m.rounds)]
        jobs = [partial(_pars_of, self._data_dir, match) for match in new]
        try:
            async with aclosing(spread(jobs, self._run)) as found:
                for done in range(len(new)):
                    progress(done, len(new))
                    index.pars.update(await anext(found))
        finally:
            if new:
                await asyncio.shield(self._run(write_index, self._data_dir, index))
        return index.pars


def _record_of(data_dir: Path, match: PastMatch) -> MatchRecord:
    missing = {round.number for round in match.rounds}
    rounds: dict[int, RecordedRound] = {}
    for copy in sorted(match.copies, key=lambda copy: copy.name != match.name):
        if numbers := missing & {round.number for round in copy.rounds}:
            record = open_copy(data_dir, copy)
            for round in record.rounds:
                number = round.lineup.round
                if number in numbers or number not in rounds:
                    rounds[number] = round
            missing -= numbers
    in_order = [rounds[number] for number in sorted(rounds)]
    kept_by = match.kept_by or None
    return MatchRecord(record.table, match.date, in_order, kept_by, match.identity, match.end)


def _pars_of(data_dir: Path, match: PastMatch) -> Pars:
    return pars_by_digest(_record_of(data_dir, match), match.rounds)


def _reading(index: Index, scan: Scan, renames: Renames) -> Reading:
    matches = distinct_matches(chain.from_iterable(index.copies.values()))
    standings = all_time(matches, renames)
    return Reading(matches, standings, list(scan.problems), scan.unread, scan.next_date)
