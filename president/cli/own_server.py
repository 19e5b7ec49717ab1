"""The server that a player hosts beside their own seat, from the start or from a checkpoint."""

import asyncio
import socket
from contextlib import suppress

from msgspec import structs

from president.cli.options import PlayerOptions, Problem
from president.cli.serve import answer_ssh, warn_if_unreachable
from president.client.dialing import is_loopback
from president.client.sightings import as_seen_from_here
from president.client.ui.host_role import HostRole
from president.client.ui.keyboard import Keyboard
from president.protocol.address import Address
from president.protocol.checkpoint import Member
from president.protocol.limits import DEFAULT_PORT
from president.protocol.messages import CheckpointCopy
from president.server.announce import changes_of_address, reachable_at
from president.server.handover import with_members
from president.server.server import bind
from president.server.thread import ServerThread


class OwnServer:
    """A listening server. `token` is the host's, and `command` would resume its match."""

    def __init__(self, thread: ServerThread, token: str, command: list[str]) -> None:
        self.thread, self.token, self.command = thread, token, command
        self.role = HostRole([], lambda: thread.server.lobby.tables_in_use > 1)

    async def open(
        self, port: socket.socket, keyboard: Keyboard, *, ssh: bool, announced: bool
    ) -> None:
        def show(fingerprint: str) -> None:
            self.role.ssh_fingerprint = fingerprint
            keyboard.warn(keyboard.words("invite.first_time", fingerprint=fingerprint))

        if ssh:
            self.role.ssh_fingerprint = await answer_ssh(self.thread, keyboard, show)
        self.role.has_password = await self.thread.call(lambda: self.thread.server.passwords.locked)
        bound = await self.thread.listen(port, announced=announced)
        self._show(found := reachable_at(bound), bound)
        self._watching = asyncio.create_task(self._watch_addresses(bound, found))
        warn_if_unreachable(found, keyboard)

    def _show(self, found: list[Address], bound: Address) -> None:
        self.address = found[0] if found else Address("127.0.0.1", bound.port)
        self.role.addresses[:] = [address.short for address in found]

    async def _watch_addresses(self, bound: Address, first: list[Address]) -> None:
        async for found in changes_of_address(bound, first):
            self._show(found, bound)
            self.role.on_change()

    async def aclose(self, *, shelve: bool = False) -> None:
        self._watching.cancel()
        if shelve:
            await self.thread.call(self.thread.server.lobby.shelve)
        await self.thread.aclose()


def _open_port(host: str | None, usual: int, keyboard: Keyboard) -> socket.socket:
    """The others look for us at the old host's port and at the default one."""
    for port in (usual, DEFAULT_PORT):
        with suppress(OSError):
            return bind(host, port)
    try:
        return bind(host, 0)
    except OSError as error:
        raise Problem(
            keyboard.words("handover.no_port", why=keyboard.words.os_error(error))
        ) from None


async def take_over(
    copy: CheckpointCopy,
    old_host: Address,
    options: PlayerOptions,
    keyboard: Keyboard,
    *,
    planned: bool = False,
    at_once: bool = False,
) -> OwnServer:
    """Host the evening of this copy, in a journal of its own. It may raise `Problem`."""

    def from_here(member: Member) -> Member:
        return structs.replace(member, address=as_seen_from_here(member.address, old_host))

    checkpoint = with_members(copy.checkpoint, from_here)
    try:
        checkpoint.check()
        if copy.holder not in (member.name for member in checkpoint.members):
            raise ValueError
    except ValueError:
        raise Problem(keyboard.words("handover.bad_copy")) from None
    # A game that was played within this computer stays within it.
    is_local = all(is_loopback(member.address) for member in checkpoint.members)
    port = _open_port("127.0.0.1" if is_local else None, old_host.port, keyboard)
    thread = ServerThread()
    try:
        await thread.start(checkpoint.settings, keyboard.data_dir, "lan", None, fresh=True)
        copy = structs.replace(copy, checkpoint=checkpoint)
        await thread.call(thread.server.take_over, copy, planned, at_once)
        token = await thread.call(thread.server.lobby.local_token, 0)
        own = OwnServer(thread, token, ["host"])
        await own.open(port, keyboard, ssh=True, announced=not options.no_announce)
    except BaseException:
        port.close()
        await thread.aclose()
        raise
    own.command += ["--bind", "127.0.0.1"] * is_local
    own.command += ["--port", str(own.address.port)] * (own.address.port != DEFAULT_PORT)
    return own
