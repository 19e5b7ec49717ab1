"""The files that hold a player's seats, so that the same command returns to one."""

import asyncio
import secrets
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec
from filelock import FileLock
from msgspec import Struct, structs

from president.protocol.address import parse_address
from president.protocol.checkpoint_upgrade import upgraded_checkpoint
from president.protocol.messages import Checkpoint
from president.protocol.round_marks import contains, hosts_digest
from president.protocol.succession import sign, token_after
from president.scores.identity import MAX_HOSTS, HostChange, MatchIdentity
from president.storage.stored_files import (
    UNREADABLE,
    CannotWrite,
    NotUtf8,
    Stored,
    as_stored,
    checked,
    read_json,
    read_stored,
)
from president.storage.whole_writes import write_whole
from president.system.tasks import spawn

BOTS_FOLDER = "bots"  # their tickets are apart from people's, so that `join` never offers one
_VERSION = 3
_MOST_CLAIMS = 2 * MAX_HOSTS  # a player may also have sat at tables that went on apart
_MOST_BYTES = 8 * 2**20  # each claim of version 2 listed all the hosts before it


class Claim(Struct, frozen=True):
    """The token that this player had after so many `changes` of host, which have that digest."""

    changes: int
    hosts_digest: str
    token: str

    @classmethod
    def at(cls, hosts: Sequence[HostChange], token: str) -> "Claim":
        return cls(len(hosts), hosts_digest(hosts), token)


class Ticket(Stored, kw_only=True):
    """The token of one seat, and where it is good. Version 1 had no `fingerprint`."""

    version: int = _VERSION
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
    has_left: bool = False  # it only tells an earlier host that their match has ended

    def token_for(self, hosts: tuple[HostChange, ...]) -> str | None:
        """Our token at the table that has had these hosts, if we sat at one before it."""
        for claim in reversed(self.claims):
            if claim == Claim.at(hosts[: claim.changes], claim.token):
                return token_after(claim.token, hosts[claim.changes :])
        return None

    def claiming(self, match: MatchIdentity) -> "Ticket":
        """This ticket, with its token noted as the one for the table of that match."""
        new = Claim.at(match.hosts, self.token)
        earlier = self.claims if self.evening == match.id else ()
        others = [claim for claim in earlier if claim.hosts_digest != new.hosts_digest]
        if len(others) >= _MOST_CLAIMS:
            del others[1]  # most tokens follow from the first
        claims = sorted((*others, new), key=lambda claim: claim.changes)
        return structs.replace(self, evening=match.id, claims=tuple(claims))


class _OldClaim(Struct):
    """A claim, up to version 2."""

    hosts: tuple[HostChange, ...]
    token: str


def read_ticket(path: Path) -> Ticket:
    """A ticket of any version so far, or one of `UNREADABLE`."""
    text = read_json(path, _MOST_BYTES)
    fields = msgspec.json.decode(text, type=dict[str, Any])
    if fields.get("version", 1) in (1, 2):
        old = msgspec.convert(fields.get("claims", ()), list[_OldClaim])
        fields["claims"] = [Claim.at(claim.hosts, claim.token) for claim in old]
    return checked(msgspec.convert(fields, Ticket))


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
            self.ticket = read_ticket(self._path)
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
            self._unwritten[self._path] = as_stored(structs.replace(ticket, version=_VERSION))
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

    async def leave(self) -> None:
        """Give the seat up. The files stay if an earlier host has missed a match's end."""
        history = self.checkpoint.company.history if self.checkpoint else None
        hosts = history.match.hosts if history else ()
        if not (self.ticket and history and hosts and hosts[0].number <= history.last_ended):
            await self.discard()
            return
        self.save(structs.replace(self.ticket, has_left=True, is_hosts=False), self.checkpoint)
        await self.saved()

    async def discard(self) -> None:
        """Delete the files. Only the player's own choice calls for that."""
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
