"""A server on a thread of its own, so that it never waits for its host's terminal."""

import asyncio
import gc
import socket
import threading
from collections.abc import AsyncIterator, Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractAsyncContextManager, AsyncExitStack, asynccontextmanager
from pathlib import Path
from typing import Any, TypeVar

from president.protocol.address import Address
from president.protocol.checkpoint import TableSettings
from president.server.announce import announce
from president.server.interfaces import Access
from president.server.journal_files import open_journal
from president.server.rate_limits import Attempt
from president.server.server import Server

_OBJECTS_BETWEEN_COLLECTIONS = 10_000
_Result = TypeVar("_Result")


class ServerThread:
    """Its methods are for any other thread's loop. `server` is touched only through `call`."""

    server: Server

    def __init__(self) -> None:
        # On Windows, a loop made on the main thread is the one that Ctrl-C wakes from then on.
        with ThreadPoolExecutor(1) as elsewhere:
            self._loop = elsewhere.submit(asyncio.new_event_loop).result()
        self._closed = False
        self._open = AsyncExitStack()
        threading.Thread(target=self._loop.run_forever, name="server", daemon=True).start()

    async def _run(self, work: Coroutine[Any, Any, _Result]) -> _Result:
        return await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(work, self._loop))

    async def call(self, function: Callable[..., _Result], *arguments: object) -> _Result:
        async def there() -> _Result:
            return function(*arguments)

        return await self._run(there())

    async def keep(self, context: AbstractAsyncContextManager[object]) -> None:
        """Enter it on the server's loop, until `close`."""
        await self._run(self._open.enter_async_context(context))

    async def start(
        self,
        settings: TableSettings,
        data_dir: Path,
        kind: str,
        password: str | None,
        *,
        fresh: bool = False,
        **given: Any,
    ) -> None:
        """`kind` names its journals, of which `fresh` takes a new one. The rest is for `Server`."""

        def there() -> None:
            journal = self._open.enter_context(open_journal(data_dir, kind, fresh))
            self.server = Server(settings, journal, password, **given)
            self._open.push_async_callback(self.server.close)

        await self.call(there)
        # A round's objects go by themselves when it ends: looking for cycles any sooner is wasted.
        gc.freeze()
        gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)

    async def listen(self, listener: socket.socket, *, announced: bool) -> Address:
        address = await self.call(self.server.listen, listener)
        if announced:
            await self.keep(_running(announce(self.server.lobby.id, address)))
        return address

    async def connect(self, access: Access) -> tuple[asyncio.StreamReader, asyncio.StreamWriter]:
        """A connection that uses no port."""
        if self._closed:
            raise ConnectionRefusedError
        ours, theirs = socket.socketpair()
        await self._run(self.server.adopt(ours, access))
        return await asyncio.open_connection(sock=theirs)

    async def guess(self, address: str, text: str, right: tuple[str, ...] | None = None) -> bool:
        """Whether it is the password, or one of `right`, under the one limit on guesses."""

        async def there() -> bool:
            verdict: asyncio.Future[bool] = self._loop.create_future()
            attempt = Attempt(text, lambda: not verdict.done(), verdict.set_result, right)
            self.server.passwords.check(address, attempt)
            return await verdict

        return await self._run(there())

    async def aclose(self) -> None:
        if self._closed:
            return
        self._closed = True
        if hasattr(self, "server"):
            # First, so that guests hear that the game has closed, not that our own seats dropped.
            await self._run(self.server.close())
        await self._run(self._open.aclose())
        self._loop.call_soon_threadsafe(self._loop.stop)


@asynccontextmanager
async def _running(work: Coroutine[Any, Any, None]) -> AsyncIterator[None]:
    task = asyncio.create_task(work)
    try:
        yield
    finally:
        task.cancel()
        await asyncio.wait([task], timeout=1.5)
