"""Finds a player's table again after a drop: at its host, or at whoever has taken it over."""

import asyncio
from collections.abc import Callable
from contextlib import aclosing, suppress
from typing import NamedTuple

from msgspec import structs

from president.client.link.connection import Connection, ConnectionEnded
from president.client.link.dialing import backoff, is_loopback
from president.client.link.discovery import ask_tables
from president.client.link.network import NetworkAccess
from president.client.link.reconnecting import Credentials, Destination
from president.client.seats.known_keys import KnownKeys, PasswordWithheld, Stranger
from president.client.seats.known_table import KnownTable, ProbeAnswer, Verdict, address_of
from president.client.seats.tickets import HeldTicket
from president.events import Tagged
from president.protocol import messages as m
from president.protocol.address import Address
from president.protocol.tls import password_with
from president.system.tasks import spawn

ANSWER_WITHIN = 4.0
_OWN_HOST_ANSWERS_WITHIN = 0.6
_ASK_AGAIN_AFTER = 1.0  # a server that has answered, and is not the one
_MDNS_AFTER = 1.0  # most drops are over by then
# A player is told that a round is over once their checkpoint has it, unless the disk is this slow.
_SAVED_WITHIN = 0.5


class OpenProbe(NamedTuple):
    """A server's answer, with the connection on which it came, still open."""

    answer: ProbeAnswer
    connection: Connection


async def look_at(
    network: NetworkAccess, address: Address, probe: m.Probe, within: float = ANSWER_WITHIN
) -> OpenProbe | None:
    with suppress(OSError, ConnectionEnded):
        async with asyncio.timeout(within):
            connection = await network.connect(address)
            try:
                info = await ask_tables(connection, probe)
            except BaseException:
                connection.hang_up()
                raise
        return OpenProbe(
            ProbeAnswer(address, connection.fingerprint, info, probe.nonce), connection
        )
    return None


class Follower:
    """Keeps what a client knows of its table, on disk if a ticket is `held`, and locates it."""

    def __init__(
        self,
        network: NetworkAccess,
        known: KnownTable,
        password: str | None,
        held: HeldTicket | None = None,
        known_keys: KnownKeys | None = None,
    ) -> None:
        self._network = network
        self.known = known
        self.password = password
        self.held = held
        self._known_keys = known_keys
        self.own_server: tuple[Address, str] | None = None  # its address and key, while we host
        self.chosen: ProbeAnswer | None = None  # where to go first, if that is known already
        self.stranger: Stranger | None = None  # the server that we are at, if it is one
        self.agreed_key = ""  # a stranger's key, once the user lets it have the password
        self.is_program = False  # a program cannot be asked what to do, so it fails at once
        self.on_obstacle: Callable[[Verdict, ProbeAnswer], None] = lambda verdict, answer: None
        self._watch: Callable[[Address], None] = lambda address: None
        self._leaves_rounds_behind = False  # at the server to which we last went

    @classmethod
    def without_ticket(
        cls,
        network: NetworkAccess,
        address: Address,
        name: str,
        password: str | None,
        token: str | None = None,
    ) -> "Follower":
        """For a program that keeps nothing on disk. `HeldSeats` makes every other follower."""
        known = KnownTable.of_newcomer(address, name, token)
        return cls(network, known, password_with(token, password))

    async def hear(self, message: Tagged, connection: Connection) -> None:
        """Take note of a new token, checkpoint or host. This is the client's `Listener`."""
        before = self.known
        if isinstance(message, m.Welcome):
            where = self.own_server or (connection.address or before.home, connection.fingerprint)
            # The old checkpoint is dropped only now: had we been refused, we would still need it.
            has_left = self._leaves_rounds_behind and not self.own_server
            known = before._replace(checkpoint=None) if has_left else before
            self._leaves_rounds_behind = False
            self.known = known.after_welcome(message, *where, is_hosts=bool(self.own_server))
        elif isinstance(message, m.Checkpoint):
            self.known = before.after_checkpoint(message)
        elif isinstance(message, m.Moved):
            self.known = before.after_moved(message)
        else:
            return
        if self.held:
            self.held.save(self.known.ticket, self.known.checkpoint)
            if _must_be_saved_first(before, self.known) and not self.is_program:
                await self.held.saved(within=_SAVED_WITHIN)

    async def locate(self) -> Destination:
        """The client's `Locate`. It trusts a first host, unless `known_keys` expect another."""
        ticket, chosen, self.chosen = self.known.ticket, self.chosen, None
        if chosen:
            if ticket.is_at_stranger:
                self._check_key(chosen.address, chosen.fingerprint)
            return await self.go_to_key(chosen.address, chosen.fingerprint)
        if ticket.server:
            return self.go_to(await self.search())
        connection = await self._network.connect(self.known.home)
        connection.check_token(ticket.token)
        try:
            self._check_key(self.known.home, connection.fingerprint)
        except PasswordWithheld:
            connection.close()
            raise
        return Destination(connection, Credentials(ticket.token or None, self.password))

    def _check_key(self, address: Address, fingerprint: str) -> None:
        """Note whether that server is a stranger. With a password, raise `PasswordWithheld`."""
        self.stranger = None
        if self._known_keys and fingerprint != self.agreed_key:
            self.stranger = self._known_keys.stranger(address, fingerprint)
        ticket = structs.replace(self.known.ticket, is_at_stranger=self.stranger is not None)
        self.known = self.known._replace(ticket=ticket)
        if self.stranger and self.password:
            raise PasswordWithheld(self.stranger)

    def go_to(self, reply: OpenProbe) -> Destination:
        """Leave for that server, which must be a trusted one. Rounds that it lacks stay saved."""
        known, answer = self.known, reply.answer
        credentials = known.credentials(answer, self.password)
        if self.is_program and not (answer.table or known.moved):
            credentials = Credentials(known.ticket.token, self.password)
        self._leaves_rounds_behind = known.would_lose_rounds(answer)
        return Destination(reply.connection, credentials)

    async def go_to_key(self, address: Address, fingerprint: str) -> Destination:
        """Leave for the server at that address if it has that key, or raise `ConnectionEnded`."""
        reply = await self.look_at(address)
        if reply and reply.answer.fingerprint == fingerprint:
            return self.go_to(reply)
        if reply:
            reply.connection.close()
        raise ConnectionEnded.of(TimeoutError())

    async def look_at(self, address: Address, within: float = ANSWER_WITHIN) -> OpenProbe | None:
        return await look_at(self._network, address, self.known.probe(), within)

    def also_try(self, address: Address) -> None:
        self.known = self.known.also_trying(address)
        self._watch(address)

    async def search(self) -> OpenProbe:
        """The first table that we may join without asking. `on_obstacle` hears of any other."""
        found: asyncio.Future[OpenProbe] = asyncio.Future()
        tasks: dict[object, asyncio.Task[None]] = {}

        def watch(address: Address) -> None:
            if address not in tasks and not found.done():
                tasks[address] = spawn(self._keep_asking(address, found))

        async def browse() -> None:
            await asyncio.sleep(_MDNS_AFTER)
            async with aclosing(self._network.announced()) as listings:
                async for addresses in listings:
                    for address in addresses:
                        watch(address)

        self._watch = watch
        try:
            for address in self.known.addresses:
                watch(address)
            if not all(is_loopback(address.host) for address in self.known.addresses):
                tasks["mdns"] = spawn(browse())
            return await asyncio.shield(found)
        except asyncio.CancelledError:
            if not found.cancel():
                found.result().connection.close()
            raise
        finally:
            for task in tasks.values():
                task.cancel()

    async def _keep_asking(self, address: Address, found: asyncio.Future[OpenProbe]) -> None:
        for wait in backoff():
            if reply := await self.look_at(address):
                reply = await self._reply_to_follow(reply)
                if reply and not found.done():
                    found.set_result(reply)
                    return
                if reply:
                    reply.connection.close()
                wait = _ASK_AGAIN_AFTER
            await asyncio.sleep(wait)

    async def _reply_to_follow(self, reply: OpenProbe) -> OpenProbe | None:
        """This reply, our own host's, or None. The connections that are not used are closed."""
        answer, known = reply.answer, self.known
        verdict = known.verdict(answer)
        if verdict != "follow":
            reply.connection.close()
            if isinstance(answer.info.moved, m.Moved) and known.is_our_server(answer):
                self.known = known.after_moved(answer.info.moved)
                self._watch(address_of(answer.info.moved, known.home))
            elif verdict != "ignore":
                self.on_obstacle(verdict, answer)
            return None
        if known.moved or known.is_our_server(answer) or answer.address == known.home:
            return reply
        # If it was our own network that failed, our host is still there, and comes first.
        try:
            own = await self.look_at(known.home, _OWN_HOST_ANSWERS_WITHIN)
        except asyncio.CancelledError:
            reply.connection.close()
            raise
        if own and own.answer.table and known.verdict(own.answer) == "follow":
            own, reply = reply, own
        if own:
            own.connection.close()
        return reply


def _must_be_saved_first(before: KnownTable, now: KnownTable) -> bool:
    """Whether the player has a new token, a new finished round, or a match's end."""

    def latest(known: KnownTable) -> object:
        history = known.history
        return known.ticket.token, history and (history.rounds[-1:], history.last_ended)

    return latest(before) != latest(now)
