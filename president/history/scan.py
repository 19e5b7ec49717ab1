"""Brings the index up to date with a data folder, one saved match at a time, the newest first."""

import re
import sqlite3
import zlib
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from president.history.index import Index
from president.history.reading_ahead import ReadAhead, read_ahead
from president.history.stores import copy_in_journal, copy_of_record, open_kept
from president.scores.past_match import Copy, Stamp
from president.scores.record import note_orders
from president.server.journal.files import UnusableJournal, for_reading
from president.server.journal.reading import DamagedMatch, read_whole
from president.storage.history import CannotOpen, JournalDamage
from president.storage.kept_format import date_of, read_start

# A server for bots can hold millions, which nobody scrolls through.
MOST_MATCHES_OF_A_JOURNAL = 20_000
_DATE_LINE = re.compile(rb"^date (\d{4}-\d\d-\d\d \d\d:\d\d)", re.MULTILINE)
_STARTED_LINE = re.compile(rb"^started (\S+)", re.MULTILINE)
_HEAD_BYTES = 300
_BEFORE_ANY_DATE = "9999"  # what we cannot date is read first
_MATCHES = (
    "SELECT id, started, CAST(setup AS BLOB) FROM matches"
    " WHERE damage NOTNULL OR id IN (SELECT match FROM rounds) ORDER BY id DESC LIMIT ?"
)


class _Unread(NamedTuple):
    """A saved match that the index lacks. `file` is its key there."""

    date: str
    file: str
    read: Callable[[], Copy]
    read_ahead: Callable[[], ReadAhead | None] | None = None  # a journal stays on its own thread


class Scan:
    """One pass over a folder. All its methods must run on one thread, as SQLite demands."""

    def __init__(self, data_dir: Path, index: Index, with_pars: bool = False) -> None:
        self._data_dir, self._index, self._with_pars = data_dir, index, with_pars
        self._journals = ExitStack()
        self._unread: list[_Unread] = []  # the newest last
        self._new_stamps: dict[str, Stamp] = {}
        self.problems: list[CannotOpen] = []
        self.has_changed = False

    @property
    def unread(self) -> int:
        return len(self._unread)

    @property
    def next_date(self) -> str:
        """The date of the newest match that is still unread."""
        return self._unread[-1].date if self._unread else ""

    @property
    def jobs_ahead(self) -> list[Callable[[], ReadAhead | None]]:
        """The reading that another process can do, in the order that `read_next` wants it."""
        return [unread.read_ahead for unread in reversed(self._unread) if unread.read_ahead]

    @property
    def next_has_job(self) -> bool:
        return self._unread[-1].read_ahead is not None

    def begin(self) -> None:
        """Find what is new, and drop from the index what has changed or gone."""
        index, known, stamps = self._index, self._index.copies, self._index.stamps
        index.copies, index.stamps = {}, {}
        for path in [*self._listed("journals", ".sqlite"), *self._listed("matches", ".txt")]:
            file = f"{path.parent.name}/{path.name}"
            try:
                stamp = _stamp_of(path)
                if stamps.get(file) == stamp:
                    index.copies[file], index.stamps[file] = known.pop(file, []), stamp
                elif path.suffix == ".txt":
                    self._plan_kept(path, file, stamp)
                else:
                    self._plan_journal(path, file, stamp, known.pop(file, []))
            except OSError as error:
                self.problems.append(CannotOpen(path, error))
            except UnusableJournal as error:
                self.problems.append(CannotOpen(path, JournalDamage(error, is_whole_file=True)))
        self.has_changed = bool(known or self._new_stamps)
        # Of one date, a kept file is read before a journal, which then has nothing to play.
        self._unread.sort(key=lambda unread: unread.date)

    def _listed(self, name: str, suffix: str) -> list[Path]:
        folder = self._data_dir / name
        try:
            names = sorted(path.name for path in folder.iterdir())
        except (FileNotFoundError, NotADirectoryError):
            return []
        except OSError as error:
            self.problems.append(CannotOpen(folder, error))
            return []
        # macOS leaves a hidden twin beside each file that it copies to a USB stick.
        return [folder / name for name in names if name.endswith(suffix) and name[0] != "."]

    def _plan_kept(self, path: Path, file: str, stamp: Stamp) -> None:
        with path.open("rb") as opened:
            date = _date_in(opened.read(_HEAD_BYTES))
        time = path.stat().st_mtime
        self._index.copies[file], self._new_stamps[file] = [], stamp

        def read() -> Copy:
            return copy_of_record(path.stem, open_kept(path), stamp, time)

        job = partial(read_ahead, path, stamp, time, self._with_pars)
        self._unread.append(_Unread(date, file, read, job))

    def _plan_journal(self, path: Path, file: str, stamp: Stamp, known: list[Copy]) -> None:
        by_name, unchanged, unread = {copy.name: copy for copy in known}, [], []
        with ExitStack() as opening:
            db = opening.enter_context(for_reading(path))
            for match_id, started, setup in db.execute(_MATCHES, (MOST_MATCHES_OF_A_JOURNAL,)):
                name, own_stamp = f"{path.stem}.{match_id}", (zlib.crc32(setup or b""),)
                if (copy := by_name.get(name)) and copy.stamp == own_stamp:
                    unchanged.append(copy)
                else:
                    read = partial(_read_in_journal, db, match_id, name, own_stamp)
                    unread.append(_Unread(_date_if_any(started), file, read))
            self._journals.enter_context(opening.pop_all())
        self._index.copies[file], self._new_stamps[file] = unchanged, stamp
        self._unread += unread

    def read_next(self, ahead: ReadAhead | None = None) -> None:
        """`ahead` is what its job gave, if it has one that was done."""
        unread = self._unread.pop()
        if ahead:
            note_orders(ahead.orders)
            self._index.pars.update(ahead.pars)
        try:
            self._index.copies[unread.file].append(ahead.copy if ahead else unread.read())
        except CannotOpen as problem:
            self.problems.append(problem)
            self._new_stamps.pop(unread.file, None)  # so that it is named again next time

    def close(self) -> None:
        """Note which files were read to their end. It can come at any point of the pass."""
        self._journals.close()
        for unread in self._unread:
            self._new_stamps.pop(unread.file, None)
        self._index.stamps |= self._new_stamps


def _stamp_of(path: Path) -> Stamp:
    status = path.stat()
    stamp = (status.st_size, status.st_mtime_ns)
    if path.suffix == ".sqlite":
        # The latest rounds are in SQLite's log. Reading alone can leave an empty one behind.
        with suppress(FileNotFoundError):
            log = Path(f"{path}-wal").stat()
            if log.st_size:
                return (*stamp, log.st_size, log.st_mtime_ns)
    return stamp


def _date_in(head: bytes) -> str:
    if found := _STARTED_LINE.search(head):
        with suppress(ValueError):
            return date_of(read_start(found[1].decode()))
    found = _DATE_LINE.search(head)
    return found[1].decode() if found else _BEFORE_ANY_DATE


def _date_if_any(started: float) -> str:
    try:
        return date_of(started)
    except (TypeError, ValueError, OverflowError, OSError):
        return _BEFORE_ANY_DATE


def _read_in_journal(db: sqlite3.Connection, match_id: int, name: str, stamp: Stamp) -> Copy:
    try:
        return copy_in_journal(name, stamp, *read_whole(db, match_id))
    except DamagedMatch as error:
        damage = error
    except sqlite3.Error as error:
        damage = DamagedMatch(match_id, "its moves", error)
    raise CannotOpen(name, JournalDamage(damage, is_whole_file=False))
