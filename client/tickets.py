"""The files that hold a player's seats, so that the same command returns to one."""

import secrets
from contextlib import suppress
from pathlib import Path

from filelock import FileLock

from president.client.stored_files import UNREADABLE, CannotWrite, Stored, read_stored, write_stored


class Ticket(Stored, kw_only=True):
    """The token of one seat, and where it is good."""

    server: str
    address: str
    name: str  # as the player asked for it
    token: str
    seated_as: str = ""  # as the server made it unique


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
                held.ticket = read_stored(path, Ticket)
                free.append(held)
            except UNREADABLE:
                held.release()
        return free

    def save(self, ticket: Ticket, cannot_write: CannotWrite) -> None:
        self.ticket = ticket
        try:
            self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._lock.acquire()
        except OSError as error:
            cannot_write(self._path, error)
        else:
            write_stored(self._path, ticket, cannot_write)

    def release(self) -> None:
        self._lock.release(force=True)

    def discard(self) -> None:
        self.ticket = None
        with suppress(OSError):
            self._path.unlink()
        self.release()
        with suppress(OSError):
            self._path.with_suffix(".lock").unlink()
