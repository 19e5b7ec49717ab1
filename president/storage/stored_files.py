"""Reads and writes the small files that a client keeps: JSON with a `version`."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

import msgspec
from filelock import FileLock

from president.storage.whole_writes import decode_text, write_whole

_MAX_JSON_BYTES = 256 * 1024
_LOCK_SECONDS = 5
UNREADABLE = (OSError, ValueError, RecursionError, msgspec.MsgspecError)
CannotWrite = Callable[[Path, OSError], None]
NotUtf8 = Callable[[Path], None]  # hears of a file that was saved again in another encoding


class Stored(msgspec.Struct, kw_only=True):
    """What a file holds. A later `version` than the class's own is not read."""

    version: int = 1


_Stored = TypeVar("_Stored", bound=Stored)


def read_json(path: Path, most_bytes: int = _MAX_JSON_BYTES) -> str:
    with path.open("rb") as file:
        raw = file.read(most_bytes + 1)
    if len(raw) > most_bytes:
        raise ValueError(f"it is over {most_bytes // 1024} KiB")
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


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Keep other terminals out while a file is read, changed and written; or raise OSError."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with FileLock(path.with_suffix(".lock"), timeout=_LOCK_SECONDS):
        yield


def write_stored(path: Path, stored: Stored, cannot_write: CannotWrite) -> None:
    try:
        write_whole(path, as_stored(stored))
    except OSError as error:
        cannot_write(path, error)
