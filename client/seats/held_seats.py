"""The way back to a seat, for people and bots: find its table, hold its ticket, and reopen it."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from president.client.link.dialing import is_loopback
from president.client.link.network import NetworkAccess
from president.client.seats.following import Follower, look_at
from president.client.seats.known_keys import KnownKeys
from president.client.seats.known_table import KnownTable, ProbeAnswer, Verdict
from president.client.seats.tickets import BOTS_FOLDER, HeldTicket, Ticket
from president.protocol import messages as m
from president.protocol.address import Address
from president.storage.stored_files import CannotWrite, NotUtf8
from president.system.tasks import all_of, spawn

_TICKETS_READ = 40
_TICKETS_TRIED = 8
_TYPED_ADDRESS_ANSWERS_WITHIN = 2.0
_SEARCH_SECONDS = 1.0
_SEARCH_SECONDS_WITH_MDNS = 4.0


class FoundSeat(NamedTuple):
    """A ticket, and the answer of the server at which its table is now."""

    held: HeldTicket
    answer: ProbeAnswer

    @property
    def known(self) -> KnownTable:
        return KnownTable.of(self.held)

    @property
    def has_all_our_rounds(self) -> bool:
        return not self.known.would_lose_rounds(self.answer)

    @property
    def is_the_running_hosts(self) -> bool:
        return self.known.is_hosted_from_our_seat(self.answer)


class HeldSeats:
    """The seats that one player holds in a data folder. Use it in `aclosing` or `closing`.

    `tickets` are the latest that are `ours` and that no running client uses. They are locked
    until one is chosen, and the chosen one until the end.
    """

    def __init__(
        self,
        network: NetworkAccess,
        data_dir: Path,
        ours: Callable[[Ticket], bool],
        not_utf8: NotUtf8,
        cannot_write: CannotWrite,
        *,
        of_bots: bool = False,
        address_was_typed: bool = False,
    ) -> None:
        self._network, self._cannot_write = network, cannot_write
        self._folder = data_dir / BOTS_FOLDER if of_bots else data_dir
        self._known_keys = KnownKeys(data_dir, address_was_typed)
        self._chosen: list[HeldTicket] = []
        self.tickets: list[HeldTicket] = []
        self._left: list[HeldTicket] = []  # an earlier host may still hold their seats
        for held in HeldTicket.latest_free(self._folder, _TICKETS_READ, not_utf8):
            if held.ticket and ours(held.ticket):
                (self._left if held.ticket.has_left else self.tickets).append(held)
            else:
                held.release()

    # Finding a seat

    def may_be_at(self, address: Address) -> bool:
        """Whether any ticket gives a reason to look there. The network is not asked."""
        return any(address in KnownTable.of(held).addresses for held in self.tickets)

    async def find_at(self, address: Address) -> list[FoundSeat]:
        """The seats held at this address; or, if their tables have left it, where they went."""
        likely = sorted(self.tickets, key=lambda held: address not in KnownTable.of(held).addresses)
        tried = (*likely[:_TICKETS_TRIED], *self._left[:_TICKETS_TRIED])
        seats = await all_of(*(self._look_at(address, held) for held in tried))
        return [seat for seat in seats if seat and not seat.is_the_running_hosts]

    async def _look_at(self, address: Address, held: HeldTicket) -> FoundSeat | None:
        known = KnownTable.of(held)
        reply = await look_at(self._network, address, known.probe(), _TYPED_ADDRESS_ANSWERS_WITHIN)
        if reply:
            reply.connection.close()
        has_gone = reply is None or isinstance(reply.answer.info.moved, m.Moved)
        if has_gone and address in known.addresses and not known.ticket.has_left:
            return await self.find(held)
        if reply and known.holds_our_seat(reply.answer):
            return FoundSeat(held, reply.answer)
        return None

    async def find(self, held: HeldTicket) -> FoundSeat | None:
        """A ticket's table, after a short search: one with all its rounds, if there is any."""
        follower = Follower(self._network, KnownTable.of(held), None)
        lacking_rounds: list[ProbeAnswer] = []

        def note(verdict: Verdict, answer: ProbeAnswer) -> None:
            if verdict == "offer" and answer.table:
                lacking_rounds.append(answer)

        follower.on_obstacle = note
        is_local = all(is_loopback(address.host) for address in follower.known.addresses)
        uses_mdns = self._network.use_mdns and not is_local
        with suppress(TimeoutError):
            async with asyncio.timeout(_SEARCH_SECONDS_WITH_MDNS if uses_mdns else _SEARCH_SECONDS):
                reply = await follower.search()
            reply.connection.close()
            if follower.known.holds_our_seat(reply.answer):
                return FoundSeat(held, reply.answer)
        return FoundSeat(held, lacking_rounds[-1]) if lacking_rounds else None

    async def find_any(self) -> FoundSeat | None:
        """The first seat that is found to wait in a match. This can work without mDNS."""
        searches = [spawn(self.find(held)) for held in self.tickets[:_TICKETS_TRIED]]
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

    # Holding it, and going back to it

    def choose(self, held: HeldTicket | None) -> None:
        """Keep this ticket, if any, and leave the rest to other clients on this computer."""
        if held and held not in self._chosen:
            self._chosen.append(held)
        for other in (*self.tickets, *self._left):
            if other is not held:
                other.release()
        self.tickets, self._left = [], []

    def reopen(self, held: HeldTicket, password: str | None) -> Follower:
        """Choose this ticket, and follow its table."""
        return self._follow(KnownTable.of(held), held, password)

    def open_new(self, address: Address, name: str, password: str | None) -> Follower:
        """Follow the table at this address, with a new ticket."""
        known = KnownTable.of_newcomer(address, name)
        return self._follow(known, HeldTicket.new(self._folder), password)

    def _follow(self, known: KnownTable, held: HeldTicket, password: str | None) -> Follower:
        self.choose(held)
        held.cannot_write = self._cannot_write
        return Follower(self._network, known, password, held, self._known_keys)

    def close(self) -> None:
        """Unlock every ticket. After a seat was opened, use `aclose`."""
        for held in (*self.tickets, *self._left, *self._chosen):
            held.release()

    async def aclose(self) -> None:
        """Unlock every ticket, once all that was saved is on the disk."""
        for held in self._chosen:
            await held.saved()
        self.close()
