"""Reads and writes the small files that a client keeps. Each is JSON with a `version`."""

import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

import msgspec

UNREADABLE = (OSError, ValueError, msgspec.MsgspecError)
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


def read_stored(path: Path, kind: type[_Stored]) -> _Stored:
    """It raises one of `UNREADABLE`."""
    stored = msgspec.json.decode(decode_text(path.read_bytes()), type=kind)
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
