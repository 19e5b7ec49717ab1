"""A ticket's file through all the changes of host that an evening can have."""

import json

import pytest
from msgspec import structs, to_builtins

from president.client.seats.tickets import HeldTicket, Ticket, read_ticket
from president.protocol.succession import token_after
from president.scores.identity import MAX_HOSTS, HostChange, MatchIdentity
from president.storage.stored_files import as_stored

HOSTS = tuple(HostChange(f"{'😀' * 12} {n % 7}", 1, n) for n in range(MAX_HOSTS))
FIRST = Ticket(server="s", address="127.0.0.1:1", name="Ana", token="first", evening="e")


def claiming(ticket, hosts):
    ticket = structs.replace(ticket, token=token_after("first", hosts))
    return ticket.claiming(MatchIdentity("e", 1, 0, hosts))


@pytest.fixture(scope="module")
def last():
    ticket = FIRST
    for changes in range(MAX_HOSTS + 1):
        ticket = claiming(ticket, HOSTS[:changes])
    return ticket


def test_a_ticket_stays_small_and_has_a_token_for_each_table(last, tmp_path):
    (path := tmp_path / "seat.json").write_bytes(as_stored(last))
    assert path.stat().st_size < 32_000 and read_ticket(path) == last
    for hosts in ((), HOSTS, (*HOSTS[:70], HostChange("Apart", 1, 70))):
        assert last.token_for(hosts) == token_after("first", hosts)


def test_tables_that_went_on_apart_do_not_make_it_grow_for_ever(last):
    ticket = last
    for number in range(2 * MAX_HOSTS):
        ticket = claiming(ticket, (HostChange("Apart", 1, number),))
    assert len(ticket.claims) == 2 * MAX_HOSTS and ticket.claims[0].token == "first"
    assert ticket.token_for(HOSTS) == last.token


async def test_version_2_opens_however_large_it_grew_and_is_saved_as_version_3(last, tmp_path):
    claims = [{"hosts": HOSTS[: each.changes], "token": each.token} for each in last.claims]
    old = to_builtins(structs.asdict(last) | {"version": 2, "claims": claims})
    del old["has_left"]
    (path := tmp_path / "seats" / "old.json").parent.mkdir()
    path.write_text(json.dumps(old, indent=2, ensure_ascii=False), "utf-8")
    assert path.stat().st_size > 2**21
    (held,) = HeldTicket.latest_free(tmp_path, 1)
    assert held.ticket == structs.replace(last, version=2)
    held.save(structs.replace(held.ticket, address="127.0.0.1:2"), None)
    await held.saved()
    held.release()
    assert read_ticket(path) == structs.replace(last, address="127.0.0.1:2")
