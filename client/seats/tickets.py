"""The files that hold a player's seats, so that the same command returns to one."""

import asyncio
import secrets
from contextlib import suppress
from pathlib import Path

import msgspec
from filelock import FileLock
from msgspec import Struct

from president.protocol.address import parse_address
from president.protocol.checkpoint_upgrade import upgraded_checkpoint
from president.protocol.messages import Checkpoint
from president.protocol.round_marks import contains, descends_from
from president.protocol.succession import sign, token_after
from president.scores.identity import HostChange
from president.storage.stored_files import (
    UNREADABLE,
    CannotWrite,
    NotUtf8,
    Stored,
    as_stored,
    read_stored,
)
from president.storage.whole_writes import write_whole
from president.system.tasks import spawn

BOTS_FOLDER = "bots"  # their tickets are apart from people's, so that `join` never offers one


class Claim(Struct, frozen=True):
    """The token that this player had when the evening had had these `hosts`."""

    hosts: tuple[HostChange, ...]
    token: str


class Ticket(Stored, kw_only=True):
    """The token of one seat, and where it is good. Version 1 had no `fingerprint`."""

    version: int = 2
    server: str
    address: str
    fingerprint: str = ""  # of the host's key, the only one that gets the token
    name: str  # as the player asked for it
    token: str
    seated_as: str = ""  # as the server made it unique
    evening: str = ""
    claims: tuple[Claim, ...] = ()
    also_try: tuple[str, ...] = ()  # addresses to which the table was said to have gone
    is_hosts: bool = False
    is_at_stranger: bool = False  # another key was expected, and the user has not agreed to this

    def token_for(self, hosts: tuple[HostChange, ...]) -> str | None:
        """Our token at the table that has had these hosts, if we sat at one before it."""
        earlier = [claim for claim in self.claims if descends_from(hosts, claim.hosts)]
        claim = max(earlier, key=lambda claim: len(claim.hosts), default=None)
        return token_after(claim.token, hosts[len(claim.hosts) :]) if claim else None


class _CheckpointFile(Stored, kw_only=True):
    """A checkpoint, and a `seal` that shows it to be as it was written. The ticket has its key."""

    version: int = 2
    address: str
    copy: msgspec.Raw
    seal: str


def _seal(ticket: Ticket, address: str, copy: bytes) -> str:
    # The first token stays the same through changes of host.
    first = ticket.claims[0].token if ticket.claims else ""
    return sign(first, "seal", f"{address} {msgspec.json.format(copy, indent=-1).decode()}")


class HeldTicket:
    """A ticket's file and its checkpoint's, locked so that no other client here takes them."""

    def __init__(self, path: Path) -> None:
        self._use(path)
        self.ticket: Ticket | None = None
        self.checkpoint: Checkpoint | None = None
        self.has_bad_checkpoint = False  # it is damaged, edited, or another player's
        self._may_replace_checkpoint = True  # not one that only needs saving as UTF-8
        self.is_on_disk = True  # the last write worked
        self.cannot_write: CannotWrite = lambda path, error: None
        self._unwritten: dict[Path, bytes] = {}
        self._writing: asyncio.Task[None] | None = None

    def _use(self, path: Path) -> None:
        self._path, self._lock = path, FileLock(path.with_suffix(".lock"), timeout=0)
        self.checkpoint_path = path.parent.with_name("checkpoints") / path.name

    @classmethod
    def new(cls, data_dir: Path) -> "HeldTicket":
        return cls(_new_path(data_dir / "seats"))

    @classmethod
    def latest_free(
        cls, data_dir: Path, most: int, not_utf8: NotUtf8 = lambda path: None
    ) -> list["HeldTicket"]:
        """The latest tickets that no running client holds, now ours. Release those not needed."""
        dated = []
        for path in (data_dir / "seats").glob("*.json"):
            with suppress(OSError):
                dated.append((cls(path)._last_written(), path))  # noqa: SLF001
        free: list[HeldTicket] = []
        for _, path in sorted(dated, reverse=True):
            held = cls(path)
            if len(free) < most and held._take(not_utf8):
                free.append(held)
        return free

    def _last_written(self) -> int:
        with suppress(OSError):
            return max(self.checkpoint_path.stat().st_mtime_ns, self._path.stat().st_mtime_ns)
        return self._path.stat().st_mtime_ns

    def _take(self, not_utf8: NotUtf8) -> bool:
        try:
            self._lock.acquire()
            self.ticket = read_stored(self._path, Ticket)
            parse_address(self.ticket.address)
        except UNREADABLE as error:
            if isinstance(error, UnicodeDecodeError):
                not_utf8(self._path)
            self.release()
            return False
        try:
            self.checkpoint = _read_checkpoint(self.checkpoint_path, self.ticket)
        except FileNotFoundError:
            pass
        except UnicodeDecodeError:
            not_utf8(self.checkpoint_path)
            self._may_replace_checkpoint = False
        except UNREADABLE:
            self.has_bad_checkpoint = True
        return True

    def save(self, ticket: Ticket, checkpoint: Checkpoint | None) -> None:
        """Write them in the background: over the last ones only if that loses nothing."""
        if self._would_lose_something(ticket, checkpoint):
            self.release()
            self._use(_new_path(self._path.parent))
            self.ticket = self.checkpoint = None
            self.has_bad_checkpoint, self._may_replace_checkpoint = False, True
        if ticket != self.ticket or not self.is_on_disk:
            self._unwritten[self._path] = as_stored(msgspec.structs.replace(ticket, version=2))
        is_due = checkpoint != self.checkpoint or not self.is_on_disk
        if checkpoint and is_due and self._may_replace_checkpoint:
            text = msgspec.json.encode(checkpoint)
            seal = _seal(ticket, ticket.address, text)
            file = _CheckpointFile(address=ticket.address, copy=msgspec.Raw(text), seal=seal)
            self._unwritten[self.checkpoint_path] = as_stored(file)
        self.ticket, self.checkpoint = ticket, checkpoint
        if self._unwritten and (self._writing is None or self._writing.done()):
            self._writing = spawn(self._write_all())

    def _would_lose_something(self, ticket: Ticket, checkpoint: Checkpoint | None) -> bool:
        if self.ticket is None:
            return False
        if self.checkpoint is None:
            return ticket.token != self.ticket.token
        old, new = self.checkpoint.company.history, checkpoint and checkpoint.company.history
        return not (old and new and old.match.id == new.match.id and contains(new, old))

    async def _write_all(self) -> None:
        while self._unwritten:
            path = next(iter(self._unwritten))
            content = self._unwritten.pop(path)
            try:
                self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                if not self._lock.is_locked:
                    self._lock.acquire()
                await asyncio.to_thread(write_whole, path, content)
            except OSError as error:
                self._unwritten.clear()
                if self.is_on_disk:
                    self.cannot_write(path, error)
                self.is_on_disk = False
            else:
                self.is_on_disk = True

    async def saved(self, within: float | None = None) -> None:
        """Wait until all that was saved is on the disk, or has failed."""
        if self._writing:
            await asyncio.wait([self._writing], timeout=within)

    def release(self) -> None:
        self._lock.release(force=True)

    async def discard(self) -> None:
        """Delete the files. Only the player's own leaving calls for that."""
        self._unwritten.clear()
        await self.saved()
        self.ticket = self.checkpoint = None
        self.release()
        paths = [self._path, self._path.with_suffix(".lock")]
        if self._may_replace_checkpoint:
            paths.append(self.checkpoint_path)
        for path in paths:
            with suppress(OSError):
                path.unlink()


def _new_path(folder: Path) -> Path:
    return folder / f"{secrets.token_hex(8)}.json"


def _read_checkpoint(path: Path, ticket: Ticket) -> Checkpoint:
    file = read_stored(path, _CheckpointFile)
    if file.seal != _seal(ticket, file.address, bytes(file.copy)):
        raise ValueError("its seal is broken")
    if file.version == 1:
        return upgraded_checkpoint(bytes(file.copy))
    return msgspec.json.decode(file.copy, type=Checkpoint)
