"""An SSH guest's visit: the words after the address, the way back to a seat, and the last words."""

import asyncio
import shlex
import time
from concurrent.futures import Executor
from dataclasses import dataclass
from typing import NamedTuple

from president.client.client import Client
from president.client.connection import Connection, ConnectionEnded
from president.client.reconnect import Destination
from president.client.trail import as_seen_from_here
from president.client.ui.faces import play_at_table
from president.client.ui.link_state import LinkState
from president.client.ui.narration import Line
from president.client.ui.session import TableSession
from president.client.ui.sitting_down import sit_down
from president.client.ui.words import LANGUAGES, Words, system_language
from president.protocol.address import Address
from president.protocol.checkpoint import Member
from president.protocol.limits import NAME_CHARS, TABLE_NAME_CHARS
from president.protocol.succession import key_of, sign, token_at
from president.protocol.text import clean
from president.server.interfaces import Access
from president.server.relay import Caller
from president.ssh import limits
from president.ssh.channel import Channel
from president.ssh.server import GameServer
from president.ssh.terminal import SshTerminal

_CODE_DIGITS = 6
_CHECK_LINK_EVERY = 0.5


class Guest(NamedTuple):
    """`ssh_key` is a fingerprint, or empty. Only one that `is_proved` returns to a seat."""

    name: str
    ssh_key: str
    is_proved: bool
    caller: Caller


@dataclass
class _Wishes:
    table: str | None = None
    lang: str | None = None
    code: str | None = None
    watch: bool = False
    plain: bool = False
    ascii: bool = False


def _read_wishes(command: str) -> _Wishes:
    """The dashes are optional, since ssh would take `--watch` for an option of its own."""
    wishes, typed = _Wishes(), iter(shlex.split(command[:1000]))
    for word in typed:
        name, has_value, value = word.removeprefix("--").partition("=")
        if (name := name.lower()) in ("watch", "plain", "ascii") and not has_value:
            setattr(wishes, name, True)
        elif name in ("table", "lang", "code") and (value := value or next(typed, "")):
            setattr(wishes, name, value.lower() if name == "lang" else value)
        elif word != "--":
            raise ValueError
    if wishes.lang not in (None, *LANGUAGES):
        raise ValueError
    return wishes


def return_code(key: str) -> str:
    return f"{int(sign(key, 'code', ''), 16) % 10**_CODE_DIGITS:0{_CODE_DIGITS}}"


async def play_as_guest(
    guest: Guest, channel: Channel, thread: GameServer, hosts_language: str, thinker: Executor
) -> None:
    environment = channel.environment
    locale = next(filter(None, map(environment.get, ("LC_ALL", "LC_CTYPE", "LANG"))), "")
    is_told = any(map(environment.get, ("LC_ALL", "LC_MESSAGES", "LANG")))
    language = system_language(environment) if is_told else hosts_language
    try:
        wishes = _read_wishes(channel.command)
    except ValueError:
        channel.write(
            Words(language)("ssh.not_a_shell") + "\r" * bool(channel.term) + "\n", aside=True
        )
        await channel.end(2)
        return
    ascii = wishes.ascii or bool(locale and "utf" not in locale.lower())
    terminal = SshTerminal(
        channel, Words(wishes.lang or language), thinker, plain=wishes.plain, ascii=ascii
    )
    if channel.command and not (channel.term or wishes.plain):
        terminal.write(terminal.words("ssh.no_terminal"), aside=True)
    visit = asyncio.create_task(_Visit(guest, wishes, terminal, thread).run())
    others = [asyncio.create_task(terminal.read_input()), asyncio.create_task(channel.gone.wait())]
    try:
        await asyncio.wait([visit, *others], return_when=asyncio.FIRST_COMPLETED)
    finally:
        for task in (visit, *others):
            task.cancel()
        await asyncio.wait([visit])
    await channel.end(0 if visit.cancelled() else visit.result())


class _Visit:
    def __init__(
        self, guest: Guest, wishes: _Wishes, terminal: SshTerminal, thread: GameServer
    ) -> None:
        self._guest, self._wishes, self._terminal, self._thread = guest, wishes, terminal, thread
        self._words, self._name = terminal.words, clean(guest.name, NAME_CHARS) or terminal.name
        self._address = guest.caller.called
        self._access = Access(guest.caller.address, needs_password=False, ssh_key=guest.ssh_key)
        self._connection: Connection | None = None

    async def run(self) -> int:
        if member := await self._own_place():
            self._access = self._access._replace(resumes=member.key)
        try:
            async with await Client.open(self._dial, self._name) as client:
                await sit_down(
                    client, self._terminal, self._name, self._wishes.table, self._wishes.watch
                )
                token = client.welcome.token
                await self._play(client, member.key if member and not token else key_of(token))
        except ConnectionEnded as error:
            self._terminal.write(self._words.why_it_ended(error, self._address.short), aside=True)
            return 1
        return 0

    async def _own_place(self) -> Member | None:
        """A name alone takes no seat: it needs the guest's key, or the code shown to them."""
        guest, terminal, code = self._guest, self._terminal, self._wishes.code
        members = await self._thread.ssh_members(self._name)
        for member in members:
            if guest.is_proved and member.ssh_key == guest.ssh_key:
                return member
        by_code = {return_code(member.key): member for member in members}
        for _ in range(limits.WRONG_ANSWERS if members and (code or not self._wishes.watch) else 0):
            if not code:
                terminal.write(self._words("ssh.ask_code", name=members[0].name))
                line = await terminal.read_line() or ""
                if not (code := "".join(line.split())).isdecimal() or len(code) < _CODE_DIGITS - 1:
                    terminal.unread_lines += [line] * bool(code and not terminal.interactive)
                    return None
            if await self._thread.guess(guest.caller.address, code, tuple(by_code)):
                return by_code.get(code)
            terminal.write(self._words("ssh.wrong_code"))
            code = None
        return None

    @property
    def _is_silent(self) -> bool:
        return time.monotonic() - self._guest.caller.heard_at > limits.AWAY_AFTER

    async def _dial(self) -> Destination:
        if self._is_silent:
            raise ConnectionRefusedError
        destination = await self._thread.connect(self._access)
        self._connection = destination.connection
        return destination

    async def _mind_the_link(self) -> None:
        """A silent guest is away from the table, but their session outlasts a short cut."""
        while True:
            await asyncio.sleep(_CHECK_LINK_EVERY)
            if self._is_silent and self._connection:
                self._connection.hang_up()
                self._connection = None

    async def _play(self, client: Client, key: str) -> None:
        terminal, words = self._terminal, self._words
        session = TableSession(client, terminal)
        if not (self._guest.ssh_key or self._wishes.watch):
            terminal.reminder = words("ssh.code", code=return_code(key))
            session.log.append(Line(words("ssh.your_code", code=return_code(key)), "warning"))
        table_is_gone = session.until(lambda: session.link in (LinkState.CLOSED, LinkState.MOVED))
        await play_at_table(session, self._mind_the_link(), table_is_gone)
        if moved := session.destination:
            address = Address(as_seen_from_here(moved.address, self._address), moved.port)
            command = self._command(address, key_of(token_at(key, moved.name)))
            terminal.write(words("ssh.moved", name=moved.name, command=command))
        elif session.keeps_seat:
            said = words("notice.closing") + " " if session.link is LinkState.CLOSED else ""
            terminal.write(said + words("cli.seat_kept", command=self._command(self._address, key)))
        elif session.link is LinkState.CLOSED:
            terminal.write(words("notice.closing"))
        elif not self._is_silent:
            await client.leave()

    def _command(self, address: Address, key: str) -> str:
        """It brings the guest back with the same choices, and asks them nothing."""
        terminal, wishes = self._terminal, self._wishes
        choices = [flag for flag in ("watch", "plain", "ascii") if getattr(wishes, flag)]
        if wishes.table and wishes.watch:
            choices += ["table", _quoted(shlex.quote(clean(wishes.table, TABLE_NAME_CHARS)))]
        if wishes.lang or address != self._address:  # another host may speak another language
            choices += ["lang", self._words.language]
        if not (self._guest.ssh_key or wishes.watch):
            choices += ["code", return_code(key)]
        start = "ssh -t" if choices and not terminal.plain else "ssh"
        target = _quoted(f"{self._name}@{address.host}")
        return " ".join([start, "-p", str(address.port), target, *choices])


def _quoted(word: str) -> str:
    """In double quotes if it needs any, as every system's shell understands those."""
    return word if all(char.isalnum() or char in "@.:-_" for char in word) else f'"{word}"'
