"""Runs the bots. The expert thinks in other processes, so that no table waits for it."""

import asyncio
import logging
import os
import pickle
import sys
from contextlib import suppress
from random import Random

from president.bots import make_bot
from president.server.game import THINKING_TIME
from president.server.interfaces import Answer
from president.view import View

log = logging.getLogger(__name__)

_SLOW_LEVELS = {"expert"}
_MAX_WORKERS = min(4, max(1, (os.cpu_count() or 1) - 1))


class Thinkers:
    def __init__(self) -> None:
        self._errands: asyncio.Queue[tuple[float, bytes, Answer]] = asyncio.Queue()
        self._workers: list[asyncio.Task[None]] = []

    def think(self, level: str, view: View, seed: int, answer: Answer) -> None:
        if len(view.legal) == 1:
            answer(view.legal[0])
        elif level in _SLOW_LEVELS:
            if not self._workers or (self._errands.qsize() and len(self._workers) < _MAX_WORKERS):
                self._workers.append(asyncio.create_task(self._work()))
            useless_at = asyncio.get_running_loop().time() + THINKING_TIME
            self._errands.put_nowait((useless_at, pickle.dumps((level, view, seed)), answer))
        else:
            try:
                cards = make_bot(level, Random(seed))(view)
            except Exception as error:
                log.info("The %s bot failed: %r", level, error)  # the table warns the host
                cards = None
            answer(cards)

    async def close(self) -> None:
        for worker in self._workers:
            worker.cancel()
        await asyncio.gather(*self._workers, return_exceptions=True)

    async def _work(self) -> None:
        process = _Process()
        try:
            while True:
                useless_at, question, answer = await self._errands.get()
                if asyncio.get_running_loop().time() >= useless_at:
                    continue
                try:
                    # Longer than the table waits: a slow start must not be cut short for ever.
                    async with asyncio.timeout(5 * THINKING_TIME):
                        cards = await process.ask(question)
                except (OSError, EOFError):
                    await process.stop()
                    cards = None
                asyncio.get_running_loop().call_soon(answer, cards)
        finally:
            await process.stop()


class _Process:
    """A worker, started on demand. It exits when its input closes, so it dies with us."""

    def __init__(self) -> None:
        self._process: asyncio.subprocess.Process | None = None

    async def ask(self, question: bytes) -> list[str]:
        if self._process and self._process.returncode is not None:
            await self.stop()  # killed while idle, which need not cost a move
        if self._process is None:
            self._process = await asyncio.create_subprocess_exec(
                *(sys.executable, "-P", "-m", "president.server.worker"),
                stdin=asyncio.subprocess.PIPE,
                stdout=asyncio.subprocess.PIPE,
                stderr=asyncio.subprocess.DEVNULL,
            )
        assert self._process.stdin and self._process.stdout
        self._process.stdin.write(question)
        return (await self._process.stdout.readuntil(b"\n")).decode().split()

    async def stop(self) -> None:
        process, self._process = self._process, None
        if process:
            with suppress(ProcessLookupError):
                process.kill()
            await process.communicate()
