"""The files of kept matches: their names, reading one, and adding rounds to it."""

import errno
import hashlib
import io
import os
from collections.abc import Iterator
from contextlib import suppress
from itertools import count
from pathlib import Path

import msgspec

from president.protocol.limits import NAME_CHARS
from president.protocol.round_marks import MatchIdentity
from president.protocol.text import clean
from president.scores.record import MatchRecord, RecordedRound
from president.storage.kept_match import (
    END,
    RecordError,
    check_first_line,
    date_of,
    read_record,
    write_record,
    write_round,
)
from president.storage.stored_files import NotUtf8
from president.storage.whole_writes import decode_text, sync

_MAX_MATCH_BYTES = 64 * 2**20
_FIRST_LOOK_BYTES = 64 * 1024
_MAX_LINE_CHARS = 1000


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
    rounds = list(map(with_clean_names, record.rounds))
    kept_by = record.kept_by and clean(record.kept_by, NAME_CHARS)
    return MatchRecord(record.table, clean(record.date, 20), rounds, kept_by)


def with_clean_names(round: RecordedRound) -> RecordedRound:
    names = tuple(clean(name, NAME_CHARS) for name in round.lineup.names)
    round.lineup = msgspec.structs.replace(round.lineup, names=names)
    round.takeovers = [t._replace(name=clean(t.name, NAME_CHARS)) for t in round.takeovers]
    return round


def _paths(data_dir: Path, match: MatchIdentity, name: str) -> Iterator[Path]:
    """The names that this player's files of that match take, in order."""
    whose = hashlib.sha256(f"{match.id} {match.number} {name}".encode()).hexdigest()[:4]
    stem = f"{date_of(match.started).replace(' ', '-').replace(':', '')}-{whose}"
    yield data_dir / "matches" / f"{stem}.txt"
    for number in count(2):
        yield data_dir / "matches" / f"{stem}-{number}.txt"


def files_of_match(
    data_dir: Path, match: MatchIdentity, name: str, not_utf8: NotUtf8 = lambda path: None
) -> Iterator[tuple[Path, MatchRecord]]:
    """Each readable file that this player has of that match, with what it holds."""
    for path in _paths(data_dir, match, name):
        if not os.path.exists(path):  # noqa: PTH110 - Path.exists raises on a folder we may not read
            return
        try:
            yield path, read_kept_match(path)
        except (OSError, ValueError) as error:
            if isinstance(error, RecordError) and error.code == "not_utf8":
                not_utf8(path)


def sync_if_possible(path: Path) -> None:
    with suppress(OSError):
        sync(path)
        sync(path.parent)


def create_file(data_dir: Path, match: MatchIdentity, record: MatchRecord) -> Path:
    """Write the record under the first free name of its keeper's, or raise OSError."""
    paths = _paths(data_dir, match, record.kept_by or "")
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


def append_rounds(path: Path, size: int | None, rounds: list[RecordedRound]) -> bool:
    """Add rounds to the file. False if it was moved or edited, and so is not ours to change."""
    end = END.encode()
    text = "".join(map(write_round, rounds)).encode() + end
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
        return True
    return False
