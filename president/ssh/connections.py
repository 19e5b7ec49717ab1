"""The SSH connections of one server: what they are offered, and how many there may be.

asyncssh refuses forwarding of every kind unless it is told otherwise, and it is not.
"""

import asyncio
import socket
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import asyncssh

from president.client.ui.words import Words
from president.history.archive import Archive
from president.server.host_key import HostKey
from president.server.relay import Caller
from president.ssh import limits
from president.ssh.encoding import OR_LATIN_1
from president.ssh.game_server import GameServer
from president.ssh.guest import play_as_guest
from president.ssh.login import Login
from president.ssh.second_key import second_key
from president.system.tasks import spawn

_KEEPALIVE_EVERY = 1.5
_RECEIVE_WINDOW = 16 * 1024
_END_BY_THEMSELVES_WITHIN = 1.0
# No UMAC: Windows' ssh would pick it, and has reports of corrupted MACs with it. The others are
# named, because asyncssh refuses "-umac*" on a computer that lacks the library for UMAC.
_MACS = [
    "hmac-sha2-256-etm@openssh.com",
    "hmac-sha2-512-etm@openssh.com",
    "hmac-sha2-256",
    "hmac-sha2-512",
    "hmac-sha1",
]


def _options(host_keys: list[asyncssh.SSHKey]) -> asyncssh.SSHServerConnectionOptions:
    return asyncssh.SSHServerConnectionOptions(
        config=None,
        server_host_keys=host_keys,
        server_version="President",
        gss_host=None,
        x509_trusted_certs=None,
        agent_forwarding=False,
        line_editor=False,  # on the channel, it would also rewrite the full screen's output
        errors=OR_LATIN_1,
        window=_RECEIVE_WINDOW,
        login_timeout=limits.LOG_IN_WITHIN,
        max_auth_tries=None,  # it counts each key of an agent; `Login` counts wrong passwords
        keepalive_interval=_KEEPALIVE_EVERY,
        keepalive_count_max=int(limits.HUNG_UP_AFTER / _KEEPALIVE_EVERY),
        # These would cost the other guests time, and every client has a cheaper one.
        kex_algs="-diffie-hellman-group1?-sha512*,diffie-hellman-group-exchange*,rsa*",
        encryption_algs="-chacha*",
        compression_algs=None,
        mac_algs=_MACS,
        pubkey_signature_algs="+ssh-rsa",  # the only way that JSch signs with an RSA key
    )


class Connections:
    """Every SSH connection of one server, each with a task that logs its guest in and plays."""

    def __init__(self, server: GameServer, key: HostKey, data_dir: Path, language: str) -> None:
        self._server, self._language = server, language
        self._thinker = ThreadPoolExecutor(1, "ssh-thinking")
        self._past = Archive(data_dir)
        self._options = _options([asyncssh.import_private_key(key.private), second_key(data_dir)])
        self._addresses: Counter[str] = Counter()
        self._tasks: set[asyncio.Task[None]] = set()

    def answer(self, sock: socket.socket, caller: Caller) -> None:
        if (
            len(self._tasks) >= limits.CONNECTIONS
            or self._addresses[caller.address] >= limits.CONNECTIONS_OF_AN_ADDRESS
        ):
            sock.close()
            return
        self._addresses[caller.address] += 1
        task = spawn(self._serve(sock, caller))
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    async def _serve(self, sock: socket.socket, caller: Caller) -> None:
        login = Login(self._server, caller, Words(self._language))
        try:
            with suppress(OSError, asyncssh.Error):
                await asyncssh.run_server(
                    sock, config=None, options=self._options, server_factory=lambda: login
                )
                async with asyncio.timeout(limits.LOG_IN_WITHIN):
                    await login.channel.started.wait()
                if not login.channel.is_gone:
                    await play_as_guest(
                        login.guest,
                        login.channel,
                        self._server,
                        self._language,
                        self._thinker,
                        self._past,
                    )
        finally:
            self._addresses -= Counter([caller.address])
            login.hang_up()

    async def aclose(self) -> None:
        if self._tasks:
            await asyncio.wait(self._tasks, timeout=_END_BY_THEMSELVES_WITHIN)
        for task in self._tasks:
            task.cancel()
        self._thinker.shutdown(wait=False, cancel_futures=True)
