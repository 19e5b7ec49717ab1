"""The files of kept matches: their names, reading one, and adding rounds to it."""

import dataclasses
import errno
import fnmatch
import hashlib
import io
import os
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import count
from pathlib import Path

import msgspec

from president.protocol.limits import NAME_CHARS
from president.protocol.text import clean
from president.scores.identity import MatchEnd, MatchIdentity
from president.scores.record import MatchRecord, RecordedRound
from president.storage.kept_format import (
    RecordError,
    check_first_line,
    date_of,
    read_record,
    write_closing,
    write_record,
    write_round,
)
from president.storage.stored_files import NotUtf8
from president.storage.whole_writes import decode_text, sync

_MAX_MATCH_BYTES = 64 * 2**20
_FIRST_LOOK_BYTES = 64 * 1024
_MAX_LINE_CHARS = 1000
_DATED, _TAG = "????-??-??-????", "[0-9a-f]" * 4  # the parts of the names that we give


def _lines(raw: bytes) -> Iterator[str]:
    try:
        text = decode_text(raw)
    except UnicodeError:
        raise RecordError("not_utf8", 1) from None
    return (line[:_MAX_LINE_CHARS] for line in io.StringIO(text, newline=None))


def kept_lines(path: Path) -> Iterator[str]:
    """A kept match's lines. Another kind of file is refused before most of it is read."""
    with path.open("rb") as file:
        start = file.read(_FIRST_LOOK_BYTES)
        check_first_line(
            _lines(start.rpartition(b"\n")[0] if len(start) == _FIRST_LOOK_BYTES else start)
        )
        if os.fstat(file.fileno()).st_size > _MAX_MATCH_BYTES:
            raise RecordError("too_large", 0)
        return _lines(start + file.read(_MAX_MATCH_BYTES))


def read_kept_match(path: Path) -> MatchRecord:
    """The match in a file, or OSError or `RecordError`."""
    record = read_record(kept_lines(path))
    record.rounds = list(map(with_clean_names, record.rounds))
    record.kept_by = record.kept_by and clean(record.kept_by, NAME_CHARS)
    record.date, record.end = clean(record.date, 20), record.end and with_clean_totals(record.end)
    return record


def with_clean_totals(end: MatchEnd) -> MatchEnd:
    points = {clean(name, NAME_CHARS) or "?": total for name, total in end.points.items()}
    names = dict.fromkeys(clean(name, NAME_CHARS) or "?" for name in end.stood_in)
    stood_in = tuple(name for name in names if name in points)
    return msgspec.structs.replace(end, points=points, stood_in=stood_in)


def with_clean_hosts(match: MatchIdentity) -> MatchIdentity:
    replace = msgspec.structs.replace
    hosts = (replace(each, name=clean(each.name, NAME_CHARS) or "?") for each in match.hosts)
    return replace(match, hosts=tuple(hosts))


@lru_cache(maxsize=256)  # every round has them again
def _clean_names(names: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(clean(name, NAME_CHARS) for name in names)


def with_clean_names(round: RecordedRound) -> RecordedRound:
    round.lineup = msgspec.structs.replace(round.lineup, names=_clean_names(round.lineup.names))
    round.takeovers = [t._replace(name=clean(t.name, NAME_CHARS)) for t in round.takeovers]
    return round


def tag_of(match_key: tuple[str, int], name: str) -> str:
    """The four digits in the name of this player's files of that match."""
    evening, number = match_key
    return hashlib.sha256(f"{evening} {number} {name}".encode()).hexdigest()[:4]


def _paths(data_dir: Path, match: MatchIdentity, name: str) -> Iterator[Path]:
    """The names that this player's files of that match take, in order."""
    date = date_of(match.started).replace(" ", "-").replace(":", "")
    stem = f"{date}-{tag_of(match.key, name)}"
    yield data_dir / "matches" / f"{stem}.txt"
    for number in count(2):
        yield data_dir / "matches" / f"{stem}-{number}.txt"


def files_of_match(
    data_dir: Path, match_key: tuple[str, int], name: str, not_utf8: NotUtf8 = lambda path: None
) -> Iterator[tuple[Path, MatchRecord]]:
    """This player's readable files of that match, whatever their names, with what each holds.

    An older release's file has no identity, and may be of another match: compare its rounds.
    """
    folder, names = data_dir / "matches", []
    with suppress(OSError):
        names = [path.name for path in folder.iterdir()]
    tagged = fnmatch.filter(names, f"{_DATED}-{tag_of(match_key, name)}*.txt")
    renamed = set(fnmatch.filter(names, "*.txt")) - set(fnmatch.filter(names, f"{_DATED}-{_TAG}*"))
    found = [*tagged, *(each for each in renamed if _may_be_of(folder / each, match_key))]
    for path in (folder / each for each in sorted(found, key=lambda each: (len(each), each))):
        try:
            kept = read_kept_match(path)
        except (OSError, ValueError) as error:
            if isinstance(error, RecordError) and error.code == "not_utf8":
                not_utf8(path)
        else:
            is_of_match = kept.identity is not None and kept.identity.key == match_key
            if path.name in tagged:
                if is_of_match or kept.identity is None:
                    yield path, kept
            elif is_of_match and kept.kept_by == name:
                yield path, kept


def _may_be_of(path: Path, match_key: tuple[str, int]) -> bool:
    """A quick look for the evening's id, which is on a file's second line."""
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return match_key[0].encode() in file.read(_MAX_LINE_CHARS)
    return False


def sync_if_possible(path: Path) -> None:
    with suppress(OSError):
        sync(path)
        sync(path.parent)


def create_file(data_dir: Path, record: MatchRecord) -> Path:
    """Write the record under the first free name of its keeper's, or raise OSError."""
    assert record.identity
    paths = _paths(data_dir, record.identity, record.kept_by or "")
    path = next(path for path in paths if not path.exists())
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with path.open("xb") as file:
            file.write(write_record(record).encode())
    except FileExistsError:
        raise
    except OSError:
        path.unlink(missing_ok=True)
        raise
    return path


def extend_file(path: Path, size: int | None, held: MatchRecord, record: MatchRecord) -> bool:
    """Add what the record has beyond `held`. False if the file was moved or edited meanwhile."""
    end, rounds = write_closing(held).encode(), record.rounds[len(held.rounds) :]
    text = ("".join(map(write_round, rounds)) + write_closing(record)).encode()
    with suppress(FileNotFoundError), path.open("r+b", buffering=0) as file:
        at = file.seek(max(0, os.fstat(file.fileno()).st_size - len(end)))
        if file.read() != end or size not in (None, file.tell()):
            return False
        file.seek(at)
        try:
            if file.write(text) != len(text):
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        except OSError:
            file.seek(at)
            file.write(end)
            file.truncate()
            raise
        file.truncate()
        return True
    return False


class KeptFile:
    """A file that follows a record as it grows. If someone edits it, another is begun."""

    def __init__(self, path: Path | None = None, held: MatchRecord | None = None) -> None:
        self.path = path
        self._held = held and _as_it_stands(held)
        self._size: int | None = None  # as we left it, once we have written to it

    def lacks_some_of(self, record: MatchRecord) -> bool:
        held = self._held
        if held is None:
            return True
        return len(record.rounds) > len(held.rounds) or bool(record.end and not held.end)

    def write(self, data_dir: Path, record: MatchRecord) -> Path:
        """Bring it up to date, or raise OSError."""
        path, held = self.path, self._held
        if not (path and held and held.identity and extend_file(path, self._size, held, record)):
            path = create_file(data_dir, record)
        self.path, self._held, self._size = path, _as_it_stands(record), path.stat().st_size
        return path


def _as_it_stands(record: MatchRecord) -> MatchRecord:
    return dataclasses.replace(record, rounds=record.rounds[:])
