"""What a player knows of their table, and whether a server that answers is where they belong.

Nothing here touches the network: `following.py` asks, and this decides.
"""

import secrets
from collections.abc import Iterable
from contextlib import suppress
from typing import Literal, NamedTuple

from msgspec import structs

from president.client.link.dialing import is_loopback
from president.client.link.reconnecting import Credentials
from president.client.seats.tickets import HeldTicket, Ticket
from president.protocol import messages as m
from president.protocol.address import Address, parse_address
from president.protocol.checkpoint import Company
from president.protocol.limits import DEFAULT_PORT
from president.protocol.round_marks import Difference, History, difference
from president.protocol.succession import is_proof, key_of

# What to do about a server: go there unasked, ask the player, warn that another computer has
# the host's address, or nothing.
Verdict = Literal["follow", "offer", "stranger", "ignore"]
_MOST_TOLD = 8


class ProbeAnswer(NamedTuple):
    """What the server with this key said to a probe that carried this `nonce`."""

    address: Address
    fingerprint: str
    info: m.Tables
    nonce: str = ""

    @property
    def table(self) -> m.Whereabouts | None:
        """The table at which the evening that was asked about goes on there."""
        found = self.info.whereabouts
        return found if isinstance(found, m.Whereabouts) else None


def as_seen_from_here(host: str, server: Address) -> str:
    """A host that this server has named, with its own address in place of loopback."""
    return server.host if not host or is_loopback(host) else host


def address_of(news: m.Moved, server: Address) -> Address:
    return Address(as_seen_from_here(news.address, server), news.port)


def _parsed(texts: Iterable[str]) -> list[Address]:
    addresses = []
    for text in texts:
        with suppress(ValueError):
            addresses.append(parse_address(text))
    return addresses


def likely_addresses(company: Company, server: Address) -> list[Address]:
    """Where the evening's other hosts would listen, for a network that blocks mDNS."""
    earlier = _parsed(company.earlier_hosts)
    computers = [member.address for member in company.members if member.can_host]
    hosts = [as_seen_from_here(host, server) for host in (*computers, *(a.host for a in earlier))]
    ports = [server.port, DEFAULT_PORT, *(address.port for address in earlier)]
    return _parsed(dict.fromkeys(str(Address(host, port)) for host in hosts for port in ports))


class KnownTable(NamedTuple):
    """A player's ticket and last checkpoint, and their host's word of where the table `moved`."""

    ticket: Ticket
    checkpoint: m.Checkpoint | None = None
    moved: m.Moved | None = None

    @classmethod
    def of(cls, held: HeldTicket) -> "KnownTable":
        assert held.ticket
        return cls(held.ticket, held.checkpoint)

    @classmethod
    def of_newcomer(cls, address: Address, name: str, token: str | None = None) -> "KnownTable":
        return cls(Ticket(server="", address=str(address), name=name, token=token or ""))

    @property
    def home(self) -> Address:
        """Where our host last answered."""
        return parse_address(self.ticket.address)

    @property
    def history(self) -> History | None:
        return self.checkpoint.company.history if self.checkpoint else None

    @property
    def addresses(self) -> list[Address]:
        """Every place where we have reason to look, our host's first."""
        found = [self.home, *_parsed(self.ticket.also_try)]
        if self.checkpoint:
            found += likely_addresses(self.checkpoint.company, self.home)
        return list(dict.fromkeys(found))

    def probe(self) -> m.Probe:
        ticket, history = self.ticket, self.history
        if not ticket.evening:
            return m.Probe()
        ended = history.last_ended if history else 0
        return m.Probe(ticket.evening, ticket.seated_as, secrets.token_hex(16), ended)

    # What comes from our own host

    def after_welcome(
        self, welcome: m.Welcome, address: Address, fingerprint: str, *, is_hosts: bool
    ) -> "KnownTable":
        ticket = structs.replace(
            self.ticket,
            server=welcome.server,
            address=str(address),
            fingerprint=fingerprint,
            token=welcome.token,
            seated_as=welcome.name,
            is_hosts=is_hosts,
            has_left=False,
        )
        return KnownTable(ticket, self.checkpoint if welcome.table else None)

    def after_checkpoint(self, checkpoint: m.Checkpoint) -> "KnownTable":
        ticket, match = self.ticket, checkpoint.company.match
        if match is None:
            return self
        ticket = structs.replace(ticket.claiming(match), seated_as=checkpoint.holder)
        return KnownTable(ticket, checkpoint)

    def after_moved(self, news: m.Moved) -> "KnownTable":
        known = self.also_trying(address_of(news, self.home))
        return KnownTable(structs.replace(known.ticket, is_hosts=False), self.checkpoint, news)

    def also_trying(self, address: Address) -> "KnownTable":
        told = (*(text for text in self.ticket.also_try if text != str(address)), str(address))
        return self._replace(ticket=structs.replace(self.ticket, also_try=told[-_MOST_TOLD:]))

    # What comes from any server

    def has_our_hosts_key(self, answer: ProbeAnswer) -> bool:
        """A ticket from before keys were kept trusts the first that it meets."""
        return self.ticket.fingerprint in ("", answer.fingerprint)

    def is_our_server(self, answer: ProbeAnswer) -> bool:
        return self.has_our_hosts_key(answer) and answer.info.server == self.ticket.server

    def proved_token(self, answer: ProbeAnswer) -> str | None:
        """Our token at that table, if it shows that its host sat with us."""
        table = answer.table
        token = self.ticket.token_for(table.match.hosts) if table else None
        if (
            table
            and token
            and is_proof(table.proof, key_of(token), answer.nonce, answer.fingerprint)
        ):
            return token
        return None

    def difference(self, answer: ProbeAnswer) -> Difference:
        ours, table = self.history, answer.table
        if table is None:
            return Difference(len(ours.rounds) if ours else 0, 0)
        return difference(ours or History(table.match), table.history)

    def would_lose_rounds(self, answer: ProbeAnswer) -> bool:
        """Whether that server lacks some of our finished rounds, or the end that they came to."""
        return self.difference(answer).leaves_something

    def is_hosted_from_our_seat(self, answer: ProbeAnswer) -> bool:
        """Whether that server's host sits in our seat, so that our files are a copy of theirs."""
        if answer.table:
            return answer.table.host == self.ticket.seated_as
        return self.ticket.is_hosts and self.is_our_server(answer)

    def holds_our_seat(self, answer: ProbeAnswer) -> bool:
        if self.ticket.has_left:
            return self.proved_token(answer) is not None and self.difference(answer).ended_here
        if answer.table:
            return self.verdict(answer) in ("follow", "offer")
        return self.is_our_server(answer) and not self.checkpoint

    def verdict(self, answer: ProbeAnswer) -> Verdict:
        is_ours, is_home = self.is_our_server(answer), answer.address == self.home
        is_heir = self.moved is not None and self.moved.fingerprint == answer.fingerprint
        is_vouched_for = is_heir and not is_ours
        if answer.table:
            is_proved = self.checkpoint is not None and self.proved_token(answer) is not None
            if is_ours or is_vouched_for or is_proved:
                return "offer" if self.would_lose_rounds(answer) else "follow"
        elif self.moved or isinstance(answer.info.moved, m.Moved):
            is_there = self.moved and answer.address == address_of(self.moved, self.home)
            return "follow" if is_vouched_for and is_there and not self.checkpoint else "ignore"
        if is_ours or (is_home and self.has_our_hosts_key(answer)):
            # Our host's computer has another game. Only an unfinished match keeps us from it.
            is_unfinished = self.checkpoint is not None and self.checkpoint.stage != "over"
            return "offer" if is_unfinished and self.would_lose_rounds(answer) else "follow"
        return "stranger" if is_home else "ignore"

    def credentials(self, answer: ProbeAnswer, password: str | None) -> Credentials:
        """What that server gets, once it is trusted. A token goes only where it was issued."""
        is_ours, table = self.is_our_server(answer), answer.table
        token = self.ticket.token if is_ours else self.proved_token(answer)
        was_inherited = any(each.changes and each.token == token for each in self.ticket.claims)
        if is_ours and was_inherited and not (table and table.proof):
            token = None  # a token from an earlier host is known only while it holds a seat
        if token and not is_ours:
            password = None  # a seat needs none
        is_elsewhere = not is_ours or self.would_lose_rounds(answer)
        name = table.table if table else ""
        return Credentials(token, password, name if is_elsewhere else None)
