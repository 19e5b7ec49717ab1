"""The one place where a server is put together, and the only way to reach it once it runs."""

import asyncio
from collections.abc import AsyncIterator, Callable, Coroutine, Sequence
from contextlib import AbstractAsyncContextManager, AsyncExitStack, closing
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, Self, TypeVar

from msgspec import Struct, structs

from president.client.link.connection import Connection
from president.client.link.reconnecting import Credentials, Destination
from president.client.ui.narration.invitation import Invitation
from president.evening.computer import Computer
from president.evening.rivals import watch_for_rivals
from president.protocol import messages as m
from president.protocol.address import Address
from president.protocol.checkpoint import Member, TableSettings
from president.protocol.limits import NAME_CHARS
from president.protocol.text import clean
from president.scores.record import RecordedRound
from president.scores.sheet import Sheet
from president.server.interfaces import HOST, Access, Dealer
from president.server.journal.files import open_journal
from president.server.journal.search_entries import ssh_entry
from president.server.passwords import Attempt
from president.server.port import Port
from president.server.server import Server
from president.server.socket_link import SocketLink
from president.server.table.services import deal_at_random
from president.ssh.gateway import SshGateway
from president.system.tasks import spawn

_Result = TypeVar("_Result")


class Listening(NamedTuple):
    """Where a server listens: at `bind`, or everywhere, on the first of `ports` that is free."""

    bind: str | None
    ports: tuple[int, ...]
    answers_ssh: bool


class HostingConfig(Struct, frozen=True):
    """What a server is made of. With no `listening`, only its own process can reach it."""

    settings: TableSettings
    data_dir: Path
    journal_kind: str = "lan"
    listening: Listening | None = None
    password: str | None = None  # None keeps that of an unfinished match
    language: str = "en"  # for SSH guests who ask for none
    dealer: Dealer = deal_at_random
    on_result: Callable[[str, Sheet], None] = lambda table, sheet: None  # on the server's thread


class Afresh(NamedTuple):
    """Start with no table. Unfinished matches stay only as replays."""


class FromJournal(NamedTuple):
    """Bring back the unfinished matches; and this one, even if it had been abandoned."""

    match_id: int | None = None


class TakeOver(NamedTuple):
    """Go on from a checkpoint, in a new journal, with the `rounds` that its holder has kept."""

    checkpoint: m.Checkpoint
    hosts_token: str
    rounds: Sequence[RecordedRound] = ()
    planned: bool = False
    at_once: bool = False  # the others were there a moment ago

    @property
    def stranded_guests(self) -> tuple[str, ...]:
        """The SSH guests whom the last host could not tell where the table goes."""
        told = self.checkpoint.here if self.planned else ()
        by_ssh = (each for each in self.checkpoint.company.members if each.ssh_key is not None)
        return tuple(guest.name for guest in by_ssh if guest.name not in told)


ServerStart = Afresh | FromJournal | TakeOver


class CannotListen(Exception):
    """No port could be opened. `error` is the last attempt's."""

    def __init__(self, error: OSError | UnicodeError, host: str | None, port: int) -> None:
        super().__init__(error)
        self.error, self.host, self.port = error, host, port


def open_first_port(computer: Computer, listening: Listening) -> Port:
    for number in listening.ports:
        try:
            return computer.open_port(listening.bind, number)
        except (OSError, UnicodeError) as error:
            failure = error
    raise CannotListen(failure, listening.bind, number)


class Hosting:
    """A running server, on its own thread. Any other thread's loop may call these methods.

    Entering it may raise `CannotListen` or `NoHostKey`.
    """

    _server: Server

    def __init__(self, config: HostingConfig, start: ServerStart, computer: Computer) -> None:
        self._config, self._start, self._computer = config, start, computer
        self._open = AsyncExitStack()  # used on the server's loop alone
        self._port: Port | None = None
        self._is_running = False
        self._closing: asyncio.Task[None] | None = None
        self.invitation = Invitation()
        self.kept_its_password = False
        self.resumed_tables = 0
        self.was_saving = False  # when it closed
        self.stored_rounds: dict[tuple[str, int], int] = {}  # the journal's, when it closed

    async def __aenter__(self) -> Self:
        self._loop = self._computer.server_loop()
        try:
            await self._loop.run(self._put_together())
        except BaseException:
            await self.aclose()
            raise
        self._is_running = True
        return self

    async def _put_together(self) -> None:
        config, start = self._config, self._start
        if config.listening:
            self._port = open_first_port(self._computer, config.listening)
            self._open.enter_context(closing(self._port))
            key = self._computer.host_key(config.data_dir)
        opening = open_journal(config.data_dir, config.journal_kind, isinstance(start, TakeOver))
        journal = self._open.enter_context(opening)
        server = self._server = Server(config.settings, journal, config.dealer, config.on_result)
        if config.listening and config.listening.answers_ssh:
            gateway = SshGateway(self, key, config.data_dir, config.language)
            server.answer_ssh = (await self._open.enter_async_context(gateway)).answer
            server.lobby.services.answers_ssh = True
        self._beside = await self._open.enter_async_context(AsyncExitStack())
        # It closes first, so that guests hear that the game has closed, not that our bots dropped.
        self._open.push_async_callback(server.close)
        self._take_up(server, start)
        if self._port:
            server.tls_context, server.lobby.fingerprint = key.tls_context(), key.fingerprint
            self.invitation = Invitation(
                tuple(self._computer.reachable_at(self._port.address)),
                key.fingerprint,
                server.lobby.services.answers_ssh,
                server.passwords.locked,
                start.stranded_guests if isinstance(start, TakeOver) else (),
            )

    def _take_up(self, server: Server, start: ServerStart) -> None:
        lobby, journal, password = server.lobby, server.journal, self._config.password
        if isinstance(start, TakeOver):
            checkpoint = start.checkpoint
            server.passwords.inherit(checkpoint.password_hash, checkpoint.salt)
            lobby.tokens.inherit(start.hosts_token)
            lobby.take_over(checkpoint, start.rounds, planned=start.planned, at_once=start.at_once)
        elif isinstance(start, FromJournal):
            if start.match_id is not None:
                journal.set_status(start.match_id, "playing")
            lobby.resume()
        else:
            lobby.shelve()
        self.resumed_tables = len(lobby.tables)
        is_unfinished = isinstance(start, TakeOver) or journal.with_status("playing", "abandoned")
        if password is not None or not is_unfinished:
            server.passwords.set(password or "")
        self.kept_its_password = password is None and server.passwords.locked

    async def open_doors(self) -> None:
        """Take calls on the port. Until then they wait, so that the host can sit down first."""

        def there(port: Port) -> None:
            server, computer = self._server, self._computer
            server.keep_running(port.accept_all(partial(SocketLink, server)))
            server.keep_running(computer.announce(server.lobby.id, port.address))
            server.keep_running(watch_for_rivals(server.lobby, computer, port.address))

        if self._port:
            await self._call(there, self._port)

    async def aclose(self, *, shelve: bool = False) -> None:
        """Stop the server. With `shelve`, its matches stay only as replays."""

        async def there() -> None:
            was_running, self._is_running = self._is_running, False
            if was_running and shelve:
                self._server.lobby.shelve()
            await self._open.aclose()
            # Only now, as the last write can fail, or catch up.
            if was_running:
                journal = self._server.journal
                self.was_saving, self.stored_rounds = journal.saving, journal.stored_rounds

        async def close() -> None:
            try:
                await self._loop.run(there())
            finally:
                self._loop.stop()

        # Whoever is cancelled while it closes must not leave it half closed.
        self._closing = self._closing or spawn(close())
        await asyncio.shield(self._closing)

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()

    async def _run(self, work: Callable[[], Coroutine[Any, Any, _Result]]) -> _Result:
        if self._closing:
            raise ConnectionRefusedError("The server has closed.")
        return await self._loop.run(work())

    async def _call(self, function: Callable[..., _Result], *arguments: object) -> _Result:
        async def there() -> _Result:
            return function(*arguments)

        return await self._run(there)

    # For the clients of this process

    async def connect(self, access: Access) -> Destination:
        """A connection that uses no port."""
        if self._closing:
            raise ConnectionRefusedError("The server has closed.")
        streams = await self._loop.link(partial(SocketLink, self._server, access))
        return Destination(Connection(streams))

    async def connect_local(self, slot: int) -> Destination:
        """A connection for the host (slot 0) or one of their bots, with the token of its seat."""
        token = await self._call(self._server.lobby.tokens.local, slot)
        destination = await self.connect(HOST if slot == 0 else Access(needs_password=False))
        return destination._replace(credentials=Credentials(token))

    async def keep(self, context: AbstractAsyncContextManager[object]) -> None:
        """Enter this on the server's loop, until the server has closed."""
        await self._run(partial(self._beside.enter_async_context, context))

    # For the host

    @property
    def address(self) -> Address:
        """The best address at which the others reach this server."""
        assert self._port
        return next(iter(self.invitation.addresses), Address("127.0.0.1", self._port.address.port))

    @property
    def bound_to(self) -> Address:
        assert self._port
        return self._port.address

    async def invitations(self) -> AsyncIterator[Invitation]:
        """The invitation, each time that this computer's addresses change."""
        now = list(self.invitation.addresses)
        async for addresses in self._computer.changes_of_address(self.bound_to, now):
            self.invitation = structs.replace(self.invitation, addresses=tuple(addresses))
            yield self.invitation

    def has_other_tables(self) -> bool:
        """Whether anyone is at a table that the host is not at."""

        def there() -> bool:
            tables = (table.attendance for table in self._server.lobby.tables.values())
            return any(not (people.is_empty or people.host) for people in tables)

        return not self._closing and self._loop.ask(there)

    def set_password(self, password: str) -> None:
        self._loop.ask(partial(self._server.set_password, password))
        self.invitation = structs.replace(self.invitation, has_password=bool(password))

    async def send_table_to(self, evening: str, where: m.Moved) -> None:
        """Close that evening's table, and tell its people where the evening goes on."""

        def there() -> None:
            if table := self._server.lobby.table_of_evening(evening):
                table.move(where)

        await self._call(there)

    # For SSH guests

    @property
    def has_password(self) -> bool:
        return self.invitation.has_password

    async def ssh_members(self, name: str) -> list[Member]:
        return await self._call(self._server.lobby.ssh_members, name)

    async def where_it_went(self, name: str) -> m.Moved | None:
        """Where the table of an SSH guest of that name went while they were away."""
        entry = ssh_entry(clean(name, NAME_CHARS))
        return await self._call(self._server.lobby.take_forwarding, entry)

    async def guess(self, address: str, text: str, right: tuple[str, ...] | None = None) -> bool:
        """Whether it is the password, or one of `right`, under the one limit on guesses."""

        async def there() -> bool:
            verdict: asyncio.Future[bool] = asyncio.Future()
            attempt = Attempt(text, lambda: not verdict.done(), verdict.set_result, right)
            self._server.passwords.check(address, attempt)
            return await verdict

        return await self._run(there)
