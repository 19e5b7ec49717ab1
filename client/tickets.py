"""The small files that a client keeps: its settings, and the tickets that hold its seats.

Each is JSON with a `version`. One that cannot be read is never written over.
"""

import getpass
import logging
import os
import secrets
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

import msgspec
from filelock import FileLock, Timeout
from msgspec import Struct

from president.client.ui.terminal import decode_text
from president.rules import Rules

log = logging.getLogger(__name__)

VERSION = 1
_SETTINGS = "settings.json"


class Settings(Struct, kw_only=True):
    version: int = VERSION
    name: str | None = None
    language: str | None = None
    rules: Rules = Rules()
    bell: bool = True
    auto_pass: bool = True
    show_unseen: bool = False


class Ticket(Struct, kw_only=True):
    version: int = VERSION
    server: str
    address: str
    name: str  # as the player asked for it
    token: str
    seated_as: str = ""  # as the server made it unique


_Stored = TypeVar("_Stored", Settings, Ticket)


def _read(path: Path, kind: type[_Stored]) -> _Stored:
    stored = msgspec.json.decode(decode_text(path.read_bytes()), type=kind)
    if stored.version > VERSION:
        raise ValueError("it is from a later version")
    return stored


def _write(path: Path, stored: Settings | Ticket) -> None:
    """All or nothing, and readable by this user alone."""
    draft = path.with_suffix(f".{os.getpid()}.tmp")
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        draft.touch(mode=0o600)
        draft.write_bytes(msgspec.json.format(msgspec.json.encode(stored)) + b"\n")
        draft.replace(path)
    except OSError as error:
        _cannot_write(path, error)
        with suppress(OSError):
            draft.unlink()


def _cannot_write(path: Path, error: OSError) -> None:
    log.warning(
        "Cannot write %s (%s): free some disk space, or choose another --data-dir.",
        path,
        error.strerror,
        extra={"code": "cannot_write"},
    )


def remembered_language(data_dir: Path) -> str | None:
    with suppress(OSError, ValueError, msgspec.MsgspecError):
        return _read(data_dir / _SETTINGS, Settings).language
    return None


class SettingsFile:
    def __init__(self, data_dir: Path) -> None:
        self._path = data_dir / _SETTINGS
        self._writable = True
        self.values = Settings()
        try:
            self.values = _read(self._path, Settings)
        except (FileNotFoundError, NotADirectoryError):
            pass
        except (OSError, ValueError, msgspec.MsgspecError) as error:
            self._writable = False
            log.warning(
                "Cannot read %s (%s). Default settings are used: mend or delete the file.",
                self._path,
                error,
                extra={"code": "bad_settings"},
            )

    def change(self, **changes: object) -> None:
        changed = msgspec.structs.replace(self.values, **changes)
        if changed != self.values:
            self.values = changed
            if self._writable:
                _write(self._path, changed)

    @property
    def name(self) -> str:
        try:
            return self.values.name or getpass.getuser().capitalize()
        except (OSError, KeyError):
            return "Player"


class HeldTicket:
    """A ticket file, locked so that another player on this computer cannot take it."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._lock = FileLock(path.with_suffix(".lock"), timeout=0)
        self.ticket: Ticket | None = None

    @classmethod
    def new(cls, data_dir: Path) -> "HeldTicket":
        return cls(data_dir / "seats" / f"{secrets.token_hex(8)}.json")

    @classmethod
    def all_free(cls, data_dir: Path) -> list["HeldTicket"]:
        """The tickets that no running client holds, now held by us. Release those not needed."""
        free = []
        for path in sorted((data_dir / "seats").glob("*.json")):
            held = cls(path)
            try:
                held._lock.acquire()
                held.ticket = _read(path, Ticket)
                free.append(held)
            except (Timeout, OSError, ValueError, msgspec.MsgspecError):
                held.release()
        return free

    def save(self, ticket: Ticket) -> None:
        self.ticket = ticket
        try:
            self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._lock.acquire()
        except OSError as error:
            _cannot_write(self._path, error)
        else:
            _write(self._path, ticket)

    def release(self) -> None:
        self._lock.release(force=True)

    def discard(self) -> None:
        self.ticket = None
        with suppress(OSError):
            self._path.unlink()
        self.release()
        with suppress(OSError):
            self._path.with_suffix(".lock").unlink()
