"""Reads and writes the files that a client keeps: JSON with a `version`, and kept matches."""

import io
import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

import msgspec

from president.kept_file import RecordError, read_record, skim_record
from president.protocol.limits import NAME_CHARS
from president.protocol.text import clean
from president.record import MatchRecord, RecordedRound

_MAX_JSON_BYTES = 256 * 1024
_MAX_MATCH_BYTES = 64 * 2**20
_FIRST_LOOK_BYTES = 64 * 1024
_MAX_LINE_CHARS = 1000
UNREADABLE = (OSError, ValueError, RecursionError, msgspec.MsgspecError)
CannotWrite = Callable[[Path, OSError], None]


class Stored(msgspec.Struct, kw_only=True):
    """What a file holds. A later `version` than the class's own is not read."""

    version: int = 1


_Stored = TypeVar("_Stored", bound=Stored)


def decode_text(raw: bytes) -> str:
    """A text file as editors save it: UTF-8 or UTF-16 with a mark, or else Windows-1252."""
    if raw[:2] in (b"\xff\xfe", b"\xfe\xff"):
        return raw.decode("utf-16", "replace")
    try:
        return raw.decode("utf-8-sig")
    except UnicodeDecodeError:
        return raw.decode("cp1252", "replace")


def read_json(path: Path) -> str:
    with path.open("rb") as file:
        raw = file.read(_MAX_JSON_BYTES + 1)
    if len(raw) > _MAX_JSON_BYTES:
        raise ValueError(f"it is over {_MAX_JSON_BYTES // 1024} KiB")
    return decode_text(raw)


def read_stored(path: Path, kind: type[_Stored]) -> _Stored:
    """It raises one of `UNREADABLE`."""
    return checked(msgspec.json.decode(read_json(path), type=kind))


def checked(stored: _Stored) -> _Stored:
    if stored.version > 1:
        raise ValueError("it is from a later version")
    return stored


def write_stored(path: Path, stored: Stored, cannot_write: CannotWrite) -> None:
    """All or nothing, and readable by this user alone."""
    draft = path.with_suffix(f".{os.getpid()}.tmp")
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        draft.touch(mode=0o600)
        draft.write_bytes(msgspec.json.format(msgspec.json.encode(stored)) + b"\n")
        draft.replace(path)
    except OSError as error:
        cannot_write(path, error)
        with suppress(OSError):
            draft.unlink()


def _lines(raw: bytes) -> Iterator[str]:
    return (line[:_MAX_LINE_CHARS] for line in io.StringIO(decode_text(raw), newline=None))


def kept_lines(path: Path) -> Iterator[str]:
    """Another kind of file is refused by its first lines, before the rest is read."""
    with path.open("rb") as file:
        start = file.read(_FIRST_LOOK_BYTES)
        skim_record(
            _lines(start.rpartition(b"\n")[0] if len(start) == _FIRST_LOOK_BYTES else start)
        )
        if os.fstat(file.fileno()).st_size > _MAX_MATCH_BYTES:
            raise RecordError("too_large", 0)
        return _lines(start + file.read(_MAX_MATCH_BYTES))


def read_kept_match(path: Path) -> MatchRecord:
    """It raises OSError or `RecordError`."""
    record = read_record(kept_lines(path))
    rounds = list(map(with_clean_names, record.rounds))
    kept_by = record.kept_by and clean(record.kept_by, NAME_CHARS)
    return MatchRecord(record.table, clean(record.date, 20), rounds, kept_by)


def with_clean_names(round: RecordedRound) -> RecordedRound:
    names = tuple(clean(name, NAME_CHARS) for name in round.lineup.names)
    round.lineup = msgspec.structs.replace(round.lineup, names=names)
    round.takeovers = [t._replace(name=clean(t.name, NAME_CHARS)) for t in round.takeovers]
    return round
