"""Which tickets a player's `HeldSeats` keeps from the other clients on this computer."""

from contextlib import aclosing, closing

import pytest
from msgspec import structs

from president.client.link.network import NetworkAccess
from president.client.seats.held_seats import HeldSeats
from president.client.seats.tickets import Ticket
from president.protocol.address import Address
from president.storage.stored_files import as_stored


def seats_of(folder, *names):
    network = NetworkAccess(use_mdns=False)
    return HeldSeats(network, folder, lambda ticket: ticket.name in names, pytest.fail, pytest.fail)


def free_names(folder):
    with closing(seats_of(folder, "Ana", "Ben", "Eve", "Dan")) as seats:
        return {held.ticket.name for held in seats.tickets}


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "seats").mkdir()
    for name in ("Ana", "Ben", "Eve"):
        ticket = Ticket(server="s", address="127.0.0.1:1", name=name, token="t")
        (tmp_path / "seats" / f"{name}.json").write_bytes(as_stored(ticket))
    return tmp_path


async def test_only_the_reopened_seat_stays_locked(folder):
    async with aclosing(seats_of(folder, "Ana", "Ben")) as seats:
        assert free_names(folder) == {"Eve"}
        seats.reopen(next(held for held in seats.tickets if held.ticket.name == "Ana"), None)
        assert free_names(folder) == {"Ben", "Eve"}
    assert free_names(folder) == {"Ana", "Ben", "Eve"}


async def test_a_new_seat_frees_the_others_and_is_written_before_the_end(folder):
    async with aclosing(seats_of(folder, "Ana")) as seats:
        follower = seats.open_new(Address("127.0.0.1"), "Dan", None)
        assert free_names(folder) == {"Ana", "Ben", "Eve"}
        follower.held.save(structs.replace(follower.known.ticket, token="t"), None)
    assert "Dan" in free_names(folder)
