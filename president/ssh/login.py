"""Who gets in over SSH, and to what: one session of the game, and nothing else.

asyncssh refuses forwarding of every kind unless it is told otherwise, and it is not.
"""

import asyncio
import logging
import socket
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import asyncssh

from president.client.ui.words import Words
from president.server.host_key import HostKey
from president.server.relay import Caller
from president.ssh import limits
from president.ssh.channel import Channel
from president.ssh.guest import Guest, play_as_guest
from president.ssh.server import GameServer

log = logging.getLogger(__name__)

_KEEPALIVE_EVERY = 1.5
_RECEIVE_WINDOW = 16 * 1024


class Logins:
    """Every SSH connection of one server."""

    def __init__(self, thread: GameServer, host_key: HostKey, language: str) -> None:
        self.thread, self.language = thread, language
        self.thinker = ThreadPoolExecutor(1, "ssh-thinking")
        key = asyncssh.import_private_key(host_key.private)
        self._options = asyncssh.SSHServerConnectionOptions(
            config=None,
            server_host_keys=[key],
            server_version="President",
            gss_host=None,
            x509_trusted_certs=None,
            agent_forwarding=False,
            line_editor=False,
            errors="replace",
            window=_RECEIVE_WINDOW,
            login_timeout=limits.LOG_IN_WITHIN,
            keepalive_interval=_KEEPALIVE_EVERY,
            keepalive_count_max=int(limits.HUNG_UP_AFTER / _KEEPALIVE_EVERY),
            # These would cost the other guests time, and every client has a cheaper one.
            kex_algs="-diffie-hellman-group1?-sha512*,diffie-hellman-group-exchange*,rsa*",
            encryption_algs="-chacha*",
            compression_algs=None,
        )
        self._addresses: Counter[str] = Counter()
        self._tasks: set[asyncio.Task[None]] = set()

    def answer(self, sock: socket.socket, caller: Caller) -> bool:
        if (
            len(self._tasks) >= limits.CONNECTIONS
            or self._addresses[caller.address] >= limits.CONNECTIONS_OF_AN_ADDRESS
        ):
            return False
        self._addresses[caller.address] += 1
        self._tasks.add(task := asyncio.create_task(self._serve(sock, caller)))
        task.add_done_callback(self._tasks.discard)
        return True

    async def _serve(self, sock: socket.socket, caller: Caller) -> None:
        login = _Login(self, caller)
        try:
            with suppress(OSError, asyncssh.Error):
                await asyncssh.run_server(
                    sock, config=None, options=self._options, server_factory=lambda: login
                )
                await login.play()
        except Exception:
            log.exception("An SSH guest's session failed.")
        finally:
            self._addresses -= Counter([caller.address])
            if login.connection:
                login.connection.close()

    async def aclose(self) -> None:
        if self._tasks:
            await asyncio.wait(self._tasks, timeout=1.0)  # they end by themselves, with the server
        for task in self._tasks:
            task.cancel()
        self.thinker.shutdown(wait=False, cancel_futures=True)


class _Login(asyncssh.SSHServer):
    """Anyone may come in, with the password if there is one. A key only says who is back."""

    def __init__(self, logins: Logins, caller: Caller) -> None:
        self._logins, self._thread, self._caller = logins, logins.thread, caller
        self.connection: asyncssh.SSHServerConnection | None = None
        self._name = self._first_key = ""
        self._proved_key: str | None = None  # true once the login is complete
        self._wrong_answers = 0
        self._channel = Channel()
        self._has_session = False

    @property
    def _locked(self) -> bool:
        return self._thread.has_password

    def connection_made(self, conn: asyncssh.SSHServerConnection) -> None:
        self.connection = conn

    def connection_lost(self, exc: Exception | None) -> None:
        self._channel.connection_lost(exc)

    def begin_auth(self, username: str) -> bool:
        self._name, self._proved_key = username, None
        return True

    def public_key_auth_supported(self) -> bool:
        return True

    kbdint_auth_supported = password_auth_supported = public_key_auth_supported

    async def validate_public_key(self, username: str, key: asyncssh.SSHKey) -> bool:
        # asyncssh checks the signature after this. A login that fails here and succeeds in another
        # way passes through that other method, which forgets the key.
        fingerprint, self._proved_key = key.get_fingerprint(), None
        self._first_key = self._first_key or fingerprint
        members = await self._thread.ssh_members(username)
        if self._locked and not any(member.ssh_key == fingerprint for member in members):
            return False
        self._proved_key = fingerprint
        return True

    def get_kbdint_challenge(
        self, username: str, lang: str, submethods: str
    ) -> bool | tuple[str, str, str, list[tuple[str, bool]]]:
        self._proved_key = None
        prompt = Words(self._logins.language)("cli.password").replace("\u00a0", " ")
        return ("", "", "", [(prompt, False)]) if self._locked else True

    async def validate_kbdint_response(self, username: str, responses: Sequence[str]) -> bool:
        return await self.validate_password(username, "".join(responses))

    async def validate_password(self, username: str, password: str) -> bool:
        self._proved_key = None
        if self._wrong_answers >= limits.WRONG_ANSWERS:
            raise asyncssh.PermissionDenied("Wrong password: ask the host for it.")
        self._wrong_answers += 1
        return await self._thread.guess(self._caller.address, password)

    def session_requested(self) -> Channel | bool:
        had_one, self._has_session = self._has_session, True
        return False if had_one else self._channel

    async def play(self) -> None:
        async with asyncio.timeout(limits.LOG_IN_WITHIN):
            await self._channel.started.wait()
        if not self._channel.is_gone:
            # Binding a seat to a key that was only offered harms nobody but whoever offered it.
            key = self._proved_key or self._first_key
            guest = Guest(self._name, key, self._proved_key is not None, self._caller)
            await play_as_guest(
                guest, self._channel, self._thread, self._logins.language, self._logins.thinker
            )
