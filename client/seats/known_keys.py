"""Which of this computer's seats say that another key should answer, before a password is sent."""

import ipaddress
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from president.client.link.connection import ConnectionEnded
from president.client.link.dialing import is_loopback
from president.client.seats.known_table import KnownTable
from president.client.seats.tickets import BOTS_FOLDER, Ticket, read_ticket
from president.protocol.address import Address
from president.storage.stored_files import UNREADABLE


class Stranger(NamedTuple):
    """A server with this key, where the `seats` in these files are held under other keys."""

    address: Address
    fingerprint: str
    seats: list[Path]


class PasswordWithheld(ConnectionEnded):
    """A stranger has answered, and the user has not agreed to give it the password."""

    def __init__(self, stranger: Stranger) -> None:
        super().__init__("other_key", "This is not your host, so it was not given the password.")
        self.stranger = stranger


class KnownKeys(NamedTuple):
    """The keys in a data folder's tickets, those of people and of bots, in use or not.

    An address that `was_typed` concerns only the seats held there. One that was found on the
    network concerns them all, as anyone can announce a table once its host has gone.
    """

    data_dir: Path
    was_typed: bool

    def stranger(self, address: Address, fingerprint: str) -> Stranger | None:
        seats = []
        for path, ticket, places in self._tickets():
            if ticket.fingerprint == fingerprint:
                if not ticket.is_at_stranger:
                    return None
            elif any(_may_be_the_same(address, place) for place in places) or not (
                self.was_typed or ticket.is_hosts
            ):
                seats.append(path)
        return Stranger(address, fingerprint, seats) if seats else None

    def _tickets(self) -> Iterator[tuple[Path, Ticket, list[Address]]]:
        for folder in (self.data_dir, self.data_dir / BOTS_FOLDER):
            paths: list[Path] = []
            with suppress(OSError):
                paths = sorted((folder / "seats").glob("*.json"))
            for path in paths:
                with suppress(*UNREADABLE):
                    if (ticket := read_ticket(path)).fingerprint and not ticket.has_left:
                        yield path, ticket, KnownTable(ticket).addresses


def _may_be_the_same(one: Address, other: Address) -> bool:
    """One server can be reached by a name, and by an address of each family."""
    if one.port != other.port:
        return False
    if is_loopback(one.host) or is_loopback(other.host):
        return is_loopback(one.host) and is_loopback(other.host)
    try:
        first, second = ipaddress.ip_address(one.host), ipaddress.ip_address(other.host)
    except ValueError:
        return True
    return first == second or first.version != second.version
