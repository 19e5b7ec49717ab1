"""The seats that this computer's tickets hold, and where their tables are now."""

import asyncio
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from president.client.link.dialing import is_loopback
from president.client.link.network import NetworkAccess
from president.client.seats.following import Follower
from president.client.seats.known_table import KnownTable, ProbeAnswer, Verdict
from president.client.seats.tickets import HeldTicket
from president.protocol import messages as m
from president.protocol.address import Address
from president.storage.stored_files import NotUtf8
from president.system.tasks import all_of, spawn

_TICKETS_READ = 40
_TICKETS_TRIED = 8
_TYPED_ADDRESS_ANSWERS_WITHIN = 2.0
_SEARCH_SECONDS = 1.0
_SEARCH_SECONDS_WITH_MDNS = 4.0


class HeldSeat(NamedTuple):
    """A ticket's table, as found. It may lack some of the rounds that the ticket has seen."""

    held: HeldTicket
    answer: ProbeAnswer

    @property
    def known(self) -> KnownTable:
        return trail_of(self.held)


def trail_of(held: HeldTicket) -> KnownTable:
    assert held.ticket
    return KnownTable(held.ticket, held.checkpoint)


@contextmanager
def free_tickets(data_dir: Path, not_utf8: NotUtf8) -> Iterator[list[HeldTicket]]:
    """The latest tickets that are not in use. Those still in the list at the end are released."""
    free = HeldTicket.latest_free(data_dir, _TICKETS_READ, not_utf8)
    try:
        yield free
    finally:
        for held in free:
            held.release()


def _holds_our_seat(known: KnownTable, answer: ProbeAnswer) -> bool:
    if answer.table:
        return known.verdict(answer) in ("follow", "offer")
    return known.is_our_server(answer) and not known.checkpoint


async def _seat_at(network: NetworkAccess, held: HeldTicket, address: Address) -> HeldSeat | None:
    follower = Follower(network, trail_of(held), None)
    reply = await follower.look_at(address, _TYPED_ADDRESS_ANSWERS_WITHIN)
    if reply:
        reply.connection.close()
    has_gone = reply is None or isinstance(reply.answer.info.moved, m.Moved)
    if has_gone and address in follower.known.addresses:
        return await search_for(network, held)
    if reply and _holds_our_seat(follower.known, reply.answer):
        return HeldSeat(held, reply.answer)
    return None


async def seats_at(
    network: NetworkAccess, tickets: Sequence[HeldTicket], address: Address
) -> list[HeldSeat]:
    """The seats held at this address; or, if their tables have left it, where they went."""
    by_likelihood = sorted(tickets, key=lambda held: address not in trail_of(held).addresses)
    looks = (_seat_at(network, held, address) for held in by_likelihood[:_TICKETS_TRIED])
    return [seat for seat in await all_of(*looks) if seat]


async def search_for(network: NetworkAccess, held: HeldTicket) -> HeldSeat | None:
    """A ticket's table: one with all its rounds if there is any, after a short search."""
    known = trail_of(held)
    follower, others = Follower(network, known, None), []

    def note(verdict: Verdict, answer: ProbeAnswer) -> None:
        if verdict == "offer" and answer.table:
            others.append(answer)

    follower.on_obstacle = note
    is_local = all(is_loopback(address.host) for address in known.addresses)
    patience = _SEARCH_SECONDS if is_local or not network.use_mdns else _SEARCH_SECONDS_WITH_MDNS
    with suppress(TimeoutError):
        async with asyncio.timeout(patience):
            reply = await follower.search()
        reply.connection.close()
        if _holds_our_seat(follower.known, reply.answer):
            return HeldSeat(held, reply.answer)
    return HeldSeat(held, others[-1]) if others else None


async def waiting_seat(network: NetworkAccess, tickets: Sequence[HeldTicket]) -> HeldSeat | None:
    """A match that holds a seat for one of these tickets. This can work without mDNS."""
    searches = [spawn(search_for(network, held)) for held in tickets[:_TICKETS_TRIED]]
    try:
        for search in asyncio.as_completed(searches):
            if (seat := await search) is None:
                continue
            phases = {table.phase for table in seat.answer.info.tables}
            if seat.answer.table or phases & {"playing", "paused"}:
                return seat
    finally:
        for task in searches:
            task.cancel()
    return None
