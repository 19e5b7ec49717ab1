"""Journal files: which one a server takes, and reading them all for replays.

A server holds a lock on its file, so a second one takes the next: lan-1, lan-2 and so on.
A file that is damaged, or from a later version, is never written to.
"""

import errno
import logging
import os
import shutil
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from itertools import count
from pathlib import Path, PurePath

from filelock import FileLock, Timeout

from president.scores.record import RecordedRound
from president.server.journal.migrations import VERSION, bring_up_to_date
from president.server.journal.reading import (
    SavedMatch,
    Setup,
    read_matches,
    read_whole,
)
from president.server.journal.syncing import LogSyncer
from president.server.journal.writing import Journal, warn_of_damage

log = logging.getLogger(__name__)

_SMALLEST_FILE = 512
_LARGEST_FILE = 2 * 2**30
_NOT_THE_FILES_FAULT = tuple(
    f"SQLITE_{name}" for name in ("FULL", "IOERR", "CANTOPEN", "BUSY", "READONLY")
)
_EVERY_COLUMN = (
    "SELECT meta.key, value, matches.id, status, started, setup, steps.id, steps.match, step,"
    " seat, cards, by_bot, tokens.key, tokens.match FROM meta, matches, steps, tokens LIMIT 0"
)
_EVERY_NEW_COLUMN = (
    "SELECT last_row, damage, match, number, ranking, record FROM matches, rounds LIMIT 0"
)


class UnusableJournal(Exception):
    """A journal that cannot be used. The message follows the file's name in a sentence."""


class _OutOfReach(UnusableJournal):
    """A journal that may well be sound: on a full disk, even reading one can fail."""


class _TooLarge(UnusableJournal):
    """A journal too large to vet, which takes a time in proportion to its size."""


def read_only_uri(path: PurePath) -> str:
    """SQLite takes no host in a URI, so a Windows network folder's server goes in its path."""
    server, _, rest = path.as_uri().removeprefix("file://").partition("/")
    return f"file:////{server}/{rest}?mode=ro" if server else f"file:///{rest}?mode=ro"


def _read_only(path: Path) -> sqlite3.Connection:
    return sqlite3.connect(read_only_uri(path.resolve()), uri=True)


def _latest_unfinished(path: Path, at_a_glance: bool = False) -> float:
    """When the file's latest unfinished match began, or 0. It also vets the file.

    A glance only tells a journal from another file, and takes no longer for a large one.
    """
    try:
        # SQLite takes some wrecks for new files, and would start them afresh.
        size, log_file = path.stat().st_size, Path(f"{path}-wal")
        if size < _SMALLEST_FILE and (size or (log_file.exists() and log_file.stat().st_size)):
            raise UnusableJournal("is damaged")
        if size > _LARGEST_FILE:
            raise _TooLarge("is over 2 GiB")
        with closing(_read_only(path)) as db:
            version = db.execute("PRAGMA user_version").fetchone()[0]
            if version > VERSION:
                raise UnusableJournal("was written by a later version of president")
            if not at_a_glance and db.execute("PRAGMA quick_check(1)").fetchone()[0] != "ok":
                raise UnusableJournal("is damaged")
            if not version and not db.execute("SELECT 1 FROM sqlite_master").fetchone():
                return 0.0
            if version < 1:
                raise UnusableJournal("is not a journal")
            db.execute(_EVERY_COLUMN)
            if version > 1:
                db.execute(_EVERY_NEW_COLUMN)
            if at_a_glance:
                return 0.0
            latest = db.execute("SELECT max(started + 0) FROM matches WHERE status = 'playing'")
            return float(latest.fetchone()[0] or 0)
    except (OSError, sqlite3.Error, ValueError) as error:
        name = getattr(error, "sqlite_errorname", "")
        if isinstance(error, OSError) or name.startswith(_NOT_THE_FILES_FAULT):
            raise _OutOfReach(f"cannot be opened: {error}") from None
        raise UnusableJournal(f"is damaged ({error})") from None


def unfinished_match(data_dir: Path, kind: str) -> SavedMatch | None:
    """The match that a server of that kind, started now, could resume. Nothing is written."""
    with suppress(OSError, UnusableJournal):
        usable = list(_usable_files(data_dir / "journals", kind, quiet=True))
        if usable:
            path = max(usable, key=lambda file: file[0])[1]
            with for_reading(path) as db:
                query = "SELECT max(id) FROM matches WHERE status IN ('playing', 'abandoned')"
                for found in read_matches(db, [id for id in db.execute(query).fetchone() if id]):
                    if isinstance(found, SavedMatch):
                        return found
                    warn_of_damage(path, found)
    return None


def shelve_evening(data_dir: Path, kind: str, evening: str) -> None:
    """The host has gone on from elsewhere, so their own copy of that evening is only a replay."""
    saved = unfinished_match(data_dir, kind)
    if saved and saved.setup.company.match and saved.setup.company.match.id == evening:
        with open_journal(data_dir, kind) as journal:
            journal.set_status(saved.id, "shelved")


def _claim(folder: Path, kind: str, locks: ExitStack, fresh: bool) -> Path:
    """The free file with the latest unfinished match, or else the first free one."""
    if not fresh:
        for _, path in sorted(_usable_files(folder, kind), key=lambda usable: -usable[0]):
            if _lock(path, locks):
                return path
    unused = (folder / f"{kind}-{number}.sqlite" for number in count(1))
    return next(path for path in unused if not path.exists() and _lock(path, locks))


def _usable_files(folder: Path, kind: str, quiet: bool = False) -> Iterator[tuple[float, Path]]:
    """Each free and sound journal, with the date of its latest unfinished match."""
    for path in sorted(folder.glob(f"{kind}-*.sqlite")):
        with ExitStack() as trial:
            if not _lock(path, trial):
                continue
            try:
                latest = _latest_unfinished(path)
            except UnusableJournal as error:
                if not quiet:
                    _warn_of_unusable(path, error)
                continue
        # New matches move on to another file long before this one is too large.
        if latest or path.stat().st_size < _LARGEST_FILE / 2:
            yield latest, path


def _warn_of_unusable(path: Path, error: UnusableJournal) -> None:
    if isinstance(error, _OutOfReach):
        text = "%s %s. Its matches are not resumed: check the disk, then start again."
        log.warning(text, path, error, extra={"code": "cannot_open"})
        return
    text = (
        "%s %s. It is left untouched, and another file is used."
        " Move it away to silence this warning."
    )
    if isinstance(error, _TooLarge):
        log.warning(text, path, error, extra={"code": "too_large"})
    else:
        log.warning(text, path, error, extra={"code": "damaged_file"})


def _lock(path: Path, locks: ExitStack) -> bool:
    try:
        locks.enter_context(FileLock(path.with_suffix(".lock"), timeout=0))
    except Timeout:
        return False
    return True


def _warn_of_no_journal(data_dir: Path, error: Exception) -> None:
    text = "Cannot save matches in %s (%s). Play goes on unsaved. %s, or choose another --data-dir."
    may_not_write = getattr(error, "errno", None) in (
        errno.EACCES,
        errno.EROFS,
        errno.EPERM,
        errno.ENOTDIR,
        errno.EEXIST,
    )
    if may_not_write or getattr(error, "sqlite_errorname", "").startswith("SQLITE_READONLY"):
        log.warning(text, data_dir, error, "Make that folder writable", extra={"code": "read_only"})
    else:
        log.warning(
            text,
            data_dir,
            error,
            "Free some disk space",
            extra={"code": "no_journal"},
        )


@contextmanager
def open_journal(data_dir: Path, kind: str, fresh: bool = False) -> Iterator[Journal]:
    """A journal for this server alone. If none can be written, one that lives in memory."""
    with ExitStack() as stack:
        try:
            folder = data_dir / "journals"
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            path = _claim(folder, kind, stack, fresh)
            path.touch(mode=0o600)
            db = sqlite3.connect(path, timeout=0.1, isolation_level=None)
            stack.callback(db.close)
            # Each commit writes a whole page, but smaller ones cut every set-up into many.
            db.execute("PRAGMA page_size = 2048")
            db.execute("PRAGMA journal_mode = WAL")
            db.execute("PRAGMA synchronous = NORMAL")
            # A checkpoint waits for the disk, and every table with it: few moves should meet one.
            db.execute("PRAGMA wal_autocheckpoint = 4000")
            db.execute("PRAGMA checkpoint_fullfsync = ON")
            journal = Journal(db, str(path))
            journal.on_round_stored = stack.enter_context(closing(LogSyncer(path))).sync_soon
        except (OSError, sqlite3.Error) as error:
            _warn_of_no_journal(data_dir, error)
            db = sqlite3.connect(":memory:", isolation_level=None)
            journal = Journal(db, "memory", durable=False)
        stack.callback(journal.close)
        yield journal


@contextmanager
def for_reading(path: Path, at_a_glance: bool = False) -> Iterator[sqlite3.Connection]:
    """A journal opened without ever writing to it. An older one is upgraded in memory."""
    try:
        with ExitStack() as stack:
            try:
                _latest_unfinished(path, at_a_glance)
            except _OutOfReach:
                # SQLite writes beside a journal even to read it, which a backup may not allow.
                folder = stack.enter_context(tempfile.TemporaryDirectory())
                for file in (path, Path(f"{path}-wal")):
                    if file.exists():
                        shutil.copyfile(file, Path(folder, file.name))
                _latest_unfinished(path := Path(folder, path.name), at_a_glance)
            db = stack.enter_context(closing(_read_only(path)))
            if db.execute("PRAGMA user_version").fetchone()[0] != VERSION:
                old, db = db, sqlite3.connect(":memory:", isolation_level=None)
                stack.callback(db.close)
                old.backup(db)
                bring_up_to_date(db)
            yield db
    except sqlite3.Error as error:
        raise UnusableJournal(f"is damaged ({error})") from None
    except OSError as error:
        raise _OutOfReach(f"cannot be opened: {error.strerror}") from None


def saved_match(data_dir: Path, name: str) -> tuple[Setup, list[RecordedRound]] | None:
    """The match of that name. It may raise `DamagedMatch` or `UnusableJournal`."""
    stem, _, number = name.rpartition(".")
    path = data_dir / "journals" / f"{stem}.sqlite"
    if not (number.isdecimal() and len(number) < 10 and os.path.isfile(path)):  # noqa: PTH113
        return None
    with for_reading(path, at_a_glance=True) as db:  # `read_whole` checks all that it reads
        known = db.execute("SELECT 1 FROM matches WHERE id = ?", (int(number),)).fetchone()
        return read_whole(db, int(number)) if known else None
