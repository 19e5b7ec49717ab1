"""A server's look-out for other tables of its evenings, to yield to one or to tell of it."""

import asyncio
import secrets
from collections import deque
from contextlib import aclosing

from president.client.link.dialing import is_loopback
from president.client.link.network import NetworkAccess
from president.client.seats.following import look_at
from president.client.seats.known_table import ProbeAnswer, likely_addresses
from president.protocol import messages as m
from president.protocol.address import Address
from president.protocol.round_marks import difference, hosts_since
from president.protocol.succession import is_proof, yields_to
from president.server.lobby import Lobby
from president.server.table import snapshots
from president.server.table.table import Table
from president.system.tasks import all_of

_LOOK_EVERY = 1.0
_ANSWER_WITHIN = 2.0
_TABLES_AT_A_TIME = 8
_MISSES_BEFORE_FORGETTING = 3
# People are still arriving at both tables, so only what is seen twice running counts.
_LOOKS_TO_BE_SURE = 2
_LOOKS_FOR_THEM_TO_COME = 6  # nobody is told of a table that is about to come over by itself


def _may_have_a_rival(table: Table) -> bool:
    """Whether one was seen or has asked, it came from another host, or a possible one is away."""
    if table.state.other_table or table.state.was_sought_by_a_table:
        return True
    match, members = table.company.match, table.attendance.members
    return bool(match and (match.hosts or any(p.member.can_host and not p.link for p in members)))


async def watch_for_rivals(lobby: Lobby, network: NetworkAccess, bound: Address) -> None:
    """Run on the server's loop, until cancelled."""
    look_outs: deque[_LookOut] = deque()
    announced: list[Address] = []
    browsing: asyncio.Task[None] | None = None

    async def browse() -> None:
        async with aclosing(network.announced()) as listings:
            async for addresses in listings:
                announced[:] = addresses

    async with asyncio.TaskGroup() as tasks:
        while True:
            await asyncio.sleep(_LOOK_EVERY)
            wanted = [table for table in lobby.tables.values() if _may_have_a_rival(table)]
            look_outs = deque(each for each in look_outs if each.table in wanted)
            watched = {each.table for each in look_outs}
            look_outs.extendleft(_LookOut(t, lobby, network) for t in wanted if t not in watched)
            if wanted and browsing is None and not _is_loopback_only(bound):
                browsing = tasks.create_task(browse())
            elif browsing and not wanted:
                browsing.cancel()
                browsing, announced[:] = None, []
            due = list(look_outs)[:_TABLES_AT_A_TIME]
            look_outs.rotate(-len(due))
            await all_of(*(each.look(bound, announced) for each in due))


def _is_loopback_only(bound: Address) -> bool:
    return is_loopback(bound.host) and bound.host not in ("0.0.0.0", "::")


class _LookOut:
    """One table's look-out."""

    def __init__(self, table: Table, lobby: Lobby, network: NetworkAccess) -> None:
        self.table, self._lobby, self._network = table, lobby, network
        self._times_seen: dict[tuple[object, ...], int] = {}  # how many looks running
        self._misses = 0

    async def look(self, bound: Address, announced: list[Address]) -> None:
        company = self.table.company
        assert company.match
        here = Address("127.0.0.1" if bound.host in ("0.0.0.0", "::") else bound.host, bound.port)
        addresses = [*likely_addresses(company, here), *announced]
        if other := self.table.state.other_table:
            addresses.append(Address(other.where.address, other.where.port))
        asked = (self._ask(a, company.match.id) for a in dict.fromkeys(addresses) if a != here)
        answers = {answer.info.server: answer for answer in await all_of(*asked) if answer}
        if self.table in self._lobby.tables.values():
            self._decide(answers)

    async def _ask(self, address: Address, evening: str) -> ProbeAnswer | None:
        # Our id lets our own server know this probe, as one of the addresses may be ours.
        probe = m.Probe(evening, nonce=self._lobby.id + secrets.token_hex(16))
        reply = await look_at(self._network, address, probe, _ANSWER_WITHIN)
        if reply is None:
            return None
        reply.connection.close()
        answer, secret = reply.answer, self.table.company.secret
        if answer.table is None or answer.info.server == self._lobby.id:
            return None
        is_proved = is_proof(answer.table.table_proof, secret, answer.nonce, answer.fingerprint)
        return answer if is_proved else None

    def _decide(self, answers: dict[str, ProbeAnswer]) -> None:
        ours, before = snapshots.whereabouts(self.table.state), self._times_seen
        assert ours
        self._times_seen, to_tell = {}, []
        for server, answer in answers.items():
            theirs = answer.table
            assert theirs
            if self._was_removed(theirs.host):
                continue  # they still have a checkpoint, but no say here
            yields = yields_to(ours, theirs) and not self.table.state.handover.is_due
            seen = server, yields, ours.people, theirs.people
            times = self._times_seen[seen] = before.get(seen, 0) + 1
            if times < (_LOOKS_FOR_THEM_TO_COME if yields_to(theirs, ours) else _LOOKS_TO_BE_SURE):
                continue
            new_hosts = hosts_since(theirs.match.hosts, ours.match.hosts)
            where = m.Moved(
                theirs.host, *answer.address, answer.fingerprint, theirs.answers_ssh, new_hosts
            )
            if yields:
                self.table.move(where)
                return
            apart = difference(ours.history, theirs.history)
            if theirs.people or apart.only_theirs:
                to_tell.append(m.OtherTable(where, theirs.people, *apart))
        self._misses = 0 if to_tell else self._misses + 1
        if to_tell or self._misses >= _MISSES_BEFORE_FORGETTING:
            self.table.tell_of(max(to_tell, key=lambda other: other.people, default=None))

    def _was_removed(self, name: str) -> bool:
        company = self.table.company
        if any(member.name == name for member in company.members):
            return False
        return any(removal.name == name for removal in company.removals)
