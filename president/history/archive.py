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

from president.bots.par import pars
from president.history.index import Index, read_index, write_index
from president.history.matches import distinct_matches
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
# A batch is cut short so that the work is seen to go on, but not so often that showing it is slow.
_BATCH_SECONDS, _SHARE_FOR_READINGS = 1.5, 0.1
_Result = TypeVar("_Result")


class Archive:
    """The `PastMatches` in a data folder. It serves one event loop."""

    def __init__(self, data_dir: Path) -> None:
        self._data_dir = data_dir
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
            scan, batch = Scan(self._data_dir, index), _FIRST_BATCH
            seconds = _BATCH_SECONDS
            last, self._whole = self._whole, None
            try:
                await self._run(scan.begin)
                renames = await self._run(self._renames, scan)
                is_as_before = (
                    last and not last.problems and last.standings.people.renames == renames
                )
                if is_as_before and not (scan.has_changed or scan.problems):
                    self._whole = last
                while self._whole is None:
                    pause_at = time.monotonic() + seconds
                    for _ in range(min(batch, scan.unread)):
                        await self._run(scan.read_next)
                        if time.monotonic() > pause_at:
                            break
                    began = time.monotonic()
                    reading = await self._run(_reading, index, scan, renames)
                    seconds = max(_BATCH_SECONDS, (time.monotonic() - began) / _SHARE_FOR_READINGS)
                    if scan.unread:
                        yield reading
                    else:
                        self._whole = reading
                    batch *= 2  # each reading goes over all the matches again
                yield self._whole
            finally:
                closing = self._run(self._close, index, scan)
                closing.add_done_callback(report_failure)  # we may be cancelled meanwhile
                await asyncio.shield(closing)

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
    ) -> dict[str, dict[str, float]]:
        """The pars of their rounds, by digest and then by name. It may raise `CannotOpen`."""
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
    orders = {}
    for copy in sorted(match.copies, key=lambda copy: copy.name != match.name):
        if numbers := missing & {round.number for round in copy.rounds}:
            record = open_copy(data_dir, copy)
            for round in record.rounds:
                number = round.lineup.round
                if number in numbers or number not in rounds:
                    rounds[number], orders[number] = round, record.orders.get(number, ())
            missing -= numbers
    in_order = [rounds[number] for number in sorted(rounds)]
    kept_by = match.kept_by or None
    return MatchRecord(
        record.table, match.date, in_order, kept_by, match.identity, match.end, orders=orders
    )


def _pars_of(data_dir: Path, match: PastMatch) -> dict[str, dict[str, float]]:
    """The pars of its finished rounds, by digest and then by name."""
    record, found = _record_of(data_dir, match), {}
    summaries = {round.number: round for round in match.rounds}
    for round in record.rounds:
        number = round.lineup.round
        if (summary := summaries.get(number)) and (order := record.order_of(round)):
            by_seat = pars(round)  # the file may spell the names in another way
            in_order = (by_seat[seat] for seat in order)
            found[summary.digest] = dict(zip(summary.ranking, in_order, strict=True))
    return found


def _reading(index: Index, scan: Scan, renames: Renames) -> Reading:
    matches = distinct_matches(chain.from_iterable(index.copies.values()))
    standings = all_time(matches, renames)
    return Reading(matches, standings, list(scan.problems), scan.unread, scan.next_date)
