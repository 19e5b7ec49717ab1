"""Reads and writes the files that a client keeps: JSON with a `version`, and kept matches."""

import io
import os
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TypeVar

import msgspec

from president.protocol.limits import NAME_CHARS
from president.protocol.text import clean
from president.scores.record import MatchRecord, RecordedRound
from president.storage.kept_match import RecordError, check_first_line, read_record
from president.storage.whole_writes import decode_text, write_whole

_MAX_JSON_BYTES = 256 * 1024
_MAX_MATCH_BYTES = 64 * 2**20
_FIRST_LOOK_BYTES = 64 * 1024
_MAX_LINE_CHARS = 1000
UNREADABLE = (OSError, ValueError, RecursionError, msgspec.MsgspecError)
CannotWrite = Callable[[Path, OSError], None]
NotUtf8 = Callable[[Path], None]  # hears of a file that was saved again in another encoding


class Stored(msgspec.Struct, kw_only=True):
    """What a file holds. A later `version` than the class's own is not read."""

    version: int = 1


_Stored = TypeVar("_Stored", bound=Stored)


def read_json(path: Path) -> str:
    with path.open("rb") as file:
        raw = file.read(_MAX_JSON_BYTES + 1)
    if len(raw) > _MAX_JSON_BYTES:
        raise ValueError(f"it is over {_MAX_JSON_BYTES // 1024} KiB")
    return decode_text(raw)


def read_stored(path: Path, kind: type[_Stored]) -> _Stored:
    """What a file holds, or one of `UNREADABLE`."""
    return checked(msgspec.json.decode(read_json(path), type=kind))


def checked(stored: _Stored) -> _Stored:
    latest = next(f.default for f in msgspec.structs.fields(stored) if f.name == "version")
    if stored.version > latest:
        raise ValueError("it is from a later version")
    return stored


def as_stored(stored: Stored) -> bytes:
    return msgspec.json.format(msgspec.json.encode(stored)) + b"\n"


def write_stored(path: Path, stored: Stored, cannot_write: CannotWrite) -> None:
    try:
        write_whole(path, as_stored(stored))
    except OSError as error:
        cannot_write(path, error)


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
