"""Answers SSH callers on a thread of its own. Nothing heavy is imported until the first calls."""

import asyncio
import logging
import socket
import sys
import threading
import warnings
from concurrent.futures import Future
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Self

from president.server.host_key import HostKey
from president.server.relay import Caller
from president.ssh.game_server import GameServer
from president.system.imports import no_garbage_collection

if TYPE_CHECKING:
    from president.ssh.connections import Connections

log = logging.getLogger(__name__)

# How long the server's thread may have to wait for Python's lock while a screen is being drawn.
_SWITCH_THREADS_EVERY = 0.0005
_LAST_WORDS_WITHIN = 2.0


class SshGateway:
    """Passes a server's SSH callers to their thread. It is entered on the server's loop."""

    def __init__(self, server: GameServer, key: HostKey, data_dir: Path, language: str) -> None:
        self._server = server
        self._key = key
        self._data_dir = data_dir
        self._language = language
        self._loop: asyncio.AbstractEventLoop | None = None
        self._connections: Connections | None = None

    async def __aenter__(self) -> Self:
        return self

    def answer(self, sock: socket.socket, caller: Caller) -> None:
        if self._loop is None:
            sys.setswitchinterval(_SWITCH_THREADS_EVERY)
            self._loop = asyncio.new_event_loop()
            self._loop.call_soon(self._load)
            threading.Thread(target=self._loop.run_forever, name="ssh", daemon=True).start()
        self._loop.call_soon_threadsafe(self._answer, sock, caller)

    def _load(self) -> None:
        warnings.filterwarnings("ignore", module="asyncssh")  # of ciphers that we do not offer
        logging.getLogger("asyncssh").setLevel(logging.CRITICAL)
        try:
            with no_garbage_collection():
                from president.ssh.connections import Connections
        except ImportError as error:
            text = "SSH guests cannot be answered (%s). Install the game again, or use --no-ssh."
            log.warning(text, error, extra={"code": "no_ssh"})
            return
        self._connections = Connections(self._server, self._key, self._data_dir, self._language)

    def _answer(self, sock: socket.socket, caller: Caller) -> None:
        if self._connections:
            self._connections.answer(sock, caller)
        else:
            sock.close()

    async def __aexit__(self, *_: object) -> None:
        """End each visit, with the guest's terminal restored and a word on why."""
        if self._loop and self._connections:
            closing: Future[None] = asyncio.run_coroutine_threadsafe(
                self._connections.aclose(), self._loop
            )
            with suppress(TimeoutError):
                await asyncio.wait_for(asyncio.wrap_future(closing), _LAST_WORDS_WITHIN)
        if self._loop:
            self._loop.call_soon_threadsafe(self._loop.stop)
