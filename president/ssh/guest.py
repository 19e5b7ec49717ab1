"""An SSH guest's visit: the way back to a seat, the game, and the last words."""

import asyncio
import time
from collections.abc import Mapping
from concurrent.futures import Executor
from typing import NamedTuple

from msgspec.structs import replace

from president.client.client import Client
from president.client.link.connection import Connection, ConnectionEnded
from president.client.link.reconnecting import Destination
from president.client.seats.known_table import address_of
from president.client.ui.faces.practice import give_practice
from president.client.ui.faces.table import play_at_table, sit_down
from president.client.ui.narration.play import Line
from president.client.ui.session.link_state import LinkState
from president.client.ui.session.other_tables import OfferToMove, keep_offering, last_result
from president.client.ui.session.table_session import TableSession
from president.client.ui.words import Words
from president.client.ui.words.ascii import to_ascii
from president.client.ui.words.languages import system_language
from president.protocol.address import Address
from president.protocol.checkpoint import Member
from president.protocol.limits import NAME_CHARS, TABLE_NAME_CHARS
from president.protocol.messages import Moved
from president.protocol.succession import key_after, key_of, sign
from president.protocol.text import clean
from president.server.interfaces import Access
from president.server.relay import Caller
from president.ssh import limits
from president.ssh.channel import Channel
from president.ssh.choices import Choices, read_choices, ssh_command
from president.ssh.game_server import GameServer, held_places, where_it_went
from president.ssh.terminal import SshTerminal
from president.storage.history import PastMatches
from president.system.tasks import BUG_STATUS, all_of, first_of, log_bug, spawn, stopping_at_bugs

_CODE_DIGITS = 6
_CHECK_LINK_EVERY = 0.5


class Guest(NamedTuple):
    """Someone who has logged in. Each of their keys is a fingerprint, or empty."""

    name: str
    proved_key: str  # only this one returns to a seat
    first_offered_key: str
    caller: Caller


def return_code(place_key: str) -> str:
    number = int(sign(place_key, "code", ""), 16) % 10**_CODE_DIGITS
    return f"{number:0{_CODE_DIGITS}}"


def _first_set(environment: Mapping[str, str], *names: str) -> str:
    return next((environment[name] for name in names if environment.get(name)), "")


async def play_as_guest(
    guest: Guest,
    channel: Channel,
    server: GameServer,
    hosts_language: str,
    thinker: Executor,
    hosts_past: PastMatches,
) -> None:
    environment = channel.environment
    language = hosts_language
    if _first_set(environment, "LC_ALL", "LC_MESSAGES", "LANG"):
        language = system_language(environment)
    try:
        choices = read_choices(channel.command)
    except ValueError:
        channel.write_line(Words(language)("ssh.not_a_shell"), aside=True)
        await channel.end(2)
        return
    locale = _first_set(environment, "LC_ALL", "LC_CTYPE", "LANG")
    ascii = choices.ascii or (bool(locale) and "utf" not in locale.lower())
    words = Words(choices.lang or language)
    terminal = SshTerminal(channel, words, thinker, plain=choices.plain, ascii=ascii)
    terminal.past = hosts_past
    if channel.command and not (terminal.interactive or choices.plain):
        terminal.write(words("ssh.no_terminal"), aside=True)
    visit, status = _Visit(guest, choices, terminal, server), 0

    async def play() -> None:
        nonlocal status
        status = await visit.run()

    try:
        async with stopping_at_bugs():
            # So that a visit that is being cancelled knows why, and says no usual last words.
            reading = spawn(terminal.read_input())
            try:
                await first_of(play(), asyncio.wait([reading]), channel.gone.wait())
            finally:
                reading.cancel()
    except ConnectionError:
        raise  # the server has closed
    except Exception as bug:
        log_bug(bug)
        status, text = BUG_STATUS, words("bug.ssh")
        # Not through the terminal, whose line editor may be what failed.
        channel.write_line(to_ascii(text) if ascii else text, aside=True)
    await channel.end(status)


class _Visit:
    """One guest's client of the game, which runs on the host's computer."""

    def __init__(
        self, guest: Guest, choices: Choices, terminal: SshTerminal, server: GameServer
    ) -> None:
        self._guest = guest
        self._choices = choices
        self._terminal = terminal
        self._server = server
        self._words = terminal.words
        self._name = guest.name or terminal.name
        self._address = guest.caller.called
        self._only_watches = choices.watch
        self._place: Member | None = None
        self._session: TableSession | None = None
        self._connection: Connection | None = None

    async def run(self) -> int:
        """Play until the guest leaves, and give their `ssh` its exit status."""
        choices, terminal = self._choices, self._terminal
        if choices.practice:
            terminal.remember(name=self._name)
            await give_practice(terminal)
            return 0
        if moved := await where_it_went(self._server, self._name):
            # Only a name has been given, which earns no code.
            terminal.write(f"{self._new_host(moved)} {self._how_to_reach(moved, None)}")
            terminal.write(self._words("ssh.or_stay"))
            return 0
        self._place = await self._own_place()
        try:
            opening = Client.open(self._dial, self._name, types_moves=self._terminal.types_moves)
            async with await opening as client:
                await sit_down(client, terminal, self._name, choices.table, choices.watch)
                token = client.welcome.token
                place_key = self._place.key if self._place and not token else key_of(token)
                self._session = TableSession(client, terminal)
                await self._play(self._session, place_key)
        except ConnectionEnded as error:
            terminal.write(self._words.why_it_ended(error, self._address.short), aside=True)
            return 1
        return 0

    # The way back to a seat

    async def _own_place(self) -> Member | None:
        """The place that is held for this guest, if their key or their code proves it."""
        places = await held_places(self._server, self._name)
        for place in places:
            if self._guest.proved_key and place.ssh_key == self._guest.proved_key:
                return place
        code = self._choices.code
        if not places or (self._choices.watch and not code):
            return None
        by_code = {return_code(place.key): place for place in places}
        for _ in range(limits.WRONG_ANSWERS):
            code = code or await self._ask_for_code(places[0].name)
            if not code:
                return None
            if await self._server.guess(self._guest.caller.address, code, tuple(by_code)):
                return by_code[code]
            self._terminal.write(self._words("ssh.wrong_code"))
            code = None
        return None

    async def _ask_for_code(self, name: str) -> str:
        """The code typed, or nothing from a guest who has none."""
        terminal = self._terminal
        terminal.write(self._words("ssh.ask_code", name=name))
        line = await terminal.read_line() or ""
        code = "".join(line.lower().split()).removeprefix("code")
        looks_like_a_code = code.isdecimal() and len(code) >= _CODE_DIGITS - 1
        if code and not (looks_like_a_code or terminal.interactive):
            terminal.unread_lines.append(line)  # a script that did not expect the question
            return ""
        return code

    async def _show_the_code(self, session: TableSession, place_key: str) -> None:
        """Show the code to whoever has a place: even a key may not be at hand next time."""
        table, words, code = session.table, self._words, return_code(place_key)
        if self._only_watches:
            await session.until(lambda: table.is_member)
            self._only_watches = False
        self._terminal.reminder = words("ssh.code", code=code)
        # Not for the log: the title keeps the code in view, once this note has gone.
        session.on_line(Line(words("ssh.your_code", code=code), "warning"))

    def _return_command(self, address: Address, place_key: str | None) -> str:
        """The command that brings the guest back with the same choices, and with their code."""
        choices = replace(self._choices, table=None, code=place_key and return_code(place_key))
        if address != self._address or choices.lang:  # another host may speak another language
            choices.lang = self._words.language
        if self._only_watches:  # no place leads them back to the table
            choices.table = clean(self._choices.table or "", TABLE_NAME_CHARS)
            choices.code = None
        else:
            choices.watch = False
        name = self._session.table.name if self._session else self._name  # it may have changed
        return ssh_command(name, address, choices, needs_terminal=not self._terminal.plain)

    # Another host

    def _new_host(self, where: Moved) -> str:
        if name := clean(where.name, NAME_CHARS):
            return self._words("ssh.moved", name=name)
        return self._words("ssh.moved_to_server", address=address_of(where, self._address).short)

    def _how_to_reach(self, where: Moved, place_key: str | None) -> str:
        address = address_of(where, self._address)
        if not where.answers_ssh:
            return self._words("ssh.needs_the_game", address=address.short)
        # Only at a table that comes from this one does the code follow from the one here.
        key_there = key_after(place_key, where.new_hosts) if place_key and where.new_hosts else None
        return self._words("ssh.play_on", command=self._return_command(address, key_there))

    # The link to the game

    @property
    def _is_silent(self) -> bool:
        return time.monotonic() - self._guest.caller.heard_at > limits.AWAY_AFTER

    async def _dial(self) -> Destination:
        if self._is_silent:
            raise ConnectionRefusedError
        if self._session and await self._has_moved(self._session):
            raise ConnectionRefusedError  # this server would open a new, empty table
        guest, place = self._guest, self._place
        # A visit from a phone leaves the seat with the laptop's key. And binding a seat to a key
        # that was only offered harms nobody but whoever offered it.
        ssh_key = guest.proved_key or (place and place.ssh_key) or guest.first_offered_key
        resumes = place.key if place else None
        access = Access(
            guest.caller.address, needs_password=False, ssh_key=ssh_key, resumes=resumes
        )
        destination = await self._server.connect(access)
        self._connection = destination.connection
        return destination

    async def _has_moved(self, session: TableSession) -> bool:
        """Whether the table has gone to another host, perhaps while the guest was silent."""
        await session.until(lambda: not session.link.is_up)
        if not session.host_change.destination and (
            moved := await self._server.where_it_went(session.table.name)
        ):
            session.take(moved)
        return session.host_change.destination is not None

    async def _drop_link_when_silent(self) -> None:
        """Make a silent guest away from the table, while their session outlasts a short cut."""
        while True:
            await asyncio.sleep(_CHECK_LINK_EVERY)
            if self._is_silent and self._connection:
                self._connection.hang_up()
                self._connection = None

    async def _play(self, session: TableSession, place_key: str) -> None:
        other_table: Moved | None = None

        async def beside_the_game() -> None:
            await all_of(
                self._show_the_code(session, place_key),
                self._drop_link_when_silent(),
                keep_offering(offer, session),
            )

        async def goes_over() -> None:
            nonlocal other_table
            other_table = await offer.taken()

        table_is_gone = session.until(lambda: session.link in (LinkState.CLOSED, LinkState.MOVED))
        with OfferToMove[Moved](session) as offer:
            await play_at_table(session, beside_the_game(), goes_over(), table_is_gone)
        await self._take_leave(session, place_key)
        if other_table:
            self._terminal.write(self._how_to_reach(other_table, place_key))

    async def _take_leave(self, session: TableSession, place_key: str) -> None:
        terminal, words = self._terminal, self._words
        has_closed = session.link is LinkState.CLOSED
        if moved := session.host_change.destination:
            directions = f"{self._new_host(moved)} {self._how_to_reach(moved, place_key)}"
            terminal.write("\n".join([*last_result(session.table, words), directions]))
        elif session.keeps_seat:
            command = self._return_command(self._address, place_key)
            text = words("cli.seat_kept", command=command)
            terminal.write(f"{words('notice.closing')} {text}" if has_closed else text)
        elif has_closed:
            terminal.write(words("notice.closing"))
        elif not self._is_silent:
            await session.client.leave()
