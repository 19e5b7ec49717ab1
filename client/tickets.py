"""The files that hold a player's seats, so that the same command returns to one."""

import secrets
from contextlib import suppress
from pathlib import Path

import msgspec
from filelock import FileLock
from msgspec import Struct

from president.client.stored_files import UNREADABLE, CannotWrite, Stored, read_stored, write_stored
from president.protocol.address import Address, parse_address
from president.protocol.checkpoint import HostChange
from president.protocol.messages import CheckpointCopy
from president.protocol.succession import descends_from, sign, token_after


class Claim(Struct, frozen=True):
    """The token that this player had when the evening had had these `hosts`."""

    hosts: tuple[HostChange, ...]
    token: str


class Ticket(Stored, kw_only=True):
    """The token of one seat, and where it is good."""

    server: str
    address: str
    name: str  # as the player asked for it
    token: str
    seated_as: str = ""  # as the server made it unique
    evening: str = ""
    claims: tuple[Claim, ...] = ()
    is_hosts: bool = False

    def token_for(self, hosts: tuple[HostChange, ...]) -> str | None:
        """Our token at the table that has had these hosts, if we sat at one before it."""
        earlier = [claim for claim in self.claims if descends_from(hosts, claim.hosts)]
        claim = max(earlier, key=lambda claim: len(claim.hosts), default=None)
        return token_after(claim.token, hosts[len(claim.hosts) :]) if claim else None


class _CheckpointFile(Stored, kw_only=True):
    """`seal` shows that the rest is as it was written. The ticket has its key."""

    address: str
    copy: msgspec.Raw
    seal: str


class BadCheckpoint(Exception):
    """A checkpoint file that is damaged, edited, or another player's."""


class HeldTicket:
    """A ticket file, locked so that another player on this computer cannot take it."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._lock = FileLock(path.with_suffix(".lock"), timeout=0)
        self.checkpoint_path = path.parent.with_name("checkpoints") / path.name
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

    def _seal(self, address: str, copy: bytes) -> str:
        # The first token stays the same through changes of host.
        first = self.ticket.claims[0].token if self.ticket and self.ticket.claims else ""
        return sign(first, "seal", f"{address} {msgspec.json.format(copy, indent=-1).decode()}")

    def save_checkpoint(
        self, copy: CheckpointCopy, address: Address, cannot_write: CannotWrite
    ) -> None:
        text = msgspec.json.encode(copy)
        file = _CheckpointFile(
            address=str(address), copy=msgspec.Raw(text), seal=self._seal(str(address), text)
        )
        write_stored(self.checkpoint_path, file, cannot_write)

    def read_checkpoint(self) -> tuple[CheckpointCopy, Address] | None:
        """With the address of the host that gave it. It may raise `BadCheckpoint`."""
        try:
            file = read_stored(self.checkpoint_path, _CheckpointFile)
            if file.seal != self._seal(file.address, bytes(file.copy)):
                raise ValueError
            return msgspec.json.decode(file.copy, type=CheckpointCopy), parse_address(file.address)
        except FileNotFoundError:
            return None
        except UNREADABLE:
            raise BadCheckpoint(self.checkpoint_path) from None

    def release(self) -> None:
        self._lock.release(force=True)

    def discard(self) -> None:
        self.ticket = None
        for path in (self._path, self.checkpoint_path):
            with suppress(OSError):
                path.unlink()
        self.release()
        with suppress(OSError):
            self._path.with_suffix(".lock").unlink()
