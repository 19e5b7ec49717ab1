"""Runs the server's own bots. The expert thinks in other processes, so no table waits for it."""

import asyncio
import logging
import os
import sys
from contextlib import aclosing, suppress
from random import Random

from president.bots import make_bot
from president.server.interfaces import THINKING_TIME, OnBotMove
from president.system.tasks import log_bug, spawn
from president.view import View

log = logging.getLogger(__name__)

_SLOW_LEVEL = "expert"
_NICENESS = 10
_MAX_WORKERS = min(4, max(1, (os.cpu_count() or 1) - 1))


class BotPool:
    """Gives the moves of built-in bots. Its processes start only when they are needed."""

    def __init__(self) -> None:
        self._questions: asyncio.Queue[tuple[float, View, int, OnBotMove]] = asyncio.Queue()
        self._workers: list[asyncio.Task[None]] = []

    def think(self, level: str, view: View, seed: int, answer: OnBotMove) -> None:
        if len(view.legal) == 1:
            answer(view.legal[0])
        elif level == _SLOW_LEVEL:
            self._workers = [worker for worker in self._workers if not worker.done()]
            if not self._workers or (self._questions.qsize() and len(self._workers) < _MAX_WORKERS):
                self._workers.append(spawn(self._work()))
            useless_at = asyncio.get_running_loop().time() + THINKING_TIME
            self._questions.put_nowait((useless_at, view, seed, answer))
        else:
            try:
                cards = make_bot(level, Random(seed))(view)
            except Exception as bug:
                log_bug(bug)
                cards = None
            answer(cards)

    async def close(self) -> None:
        for worker in self._workers:
            worker.cancel()
        if self._workers:
            await asyncio.wait(self._workers)

    async def _work(self) -> None:
        # Slow to import, and only a table with an expert needs them.
        from president.botkit.calls import Ask, Make
        from president.botkit.loading import BotLoadError, BotSpec
        from president.botkit.process import BotProcess

        loop = asyncio.get_running_loop()
        # Longer than the table waits: a slow start must not be cut short for ever.
        process = BotProcess(BotSpec(_SLOW_LEVEL), 5 * THINKING_TIME, on_output=log.debug)
        async with aclosing(process):
            while True:
                useless_at, view, seed, answer = await self._questions.get()
                if loop.time() >= useless_at:
                    continue
                reply = await process.call(Ask(view, seed)) if process.alive else None
                if not process.alive:  # not yet started, or lost, which need not cost this move
                    with suppress(BotLoadError):
                        await process.load(seed)
                        if child := process.hosted.child:
                            _lower_priority(child.process.pid)
                        await process.call(Make(seed))
                        reply = await process.call(Ask(view, seed))
                # To be late, or killed, is no bug.
                if reply and reply.fault and not reply.fault.is_strike:
                    log_bug(RuntimeError(f"The {_SLOW_LEVEL} bot failed. {reply.fault}"))
                loop.call_soon(answer, reply.cards if reply and not reply.fault else None)


def _lower_priority(pid: int) -> None:
    """Let tables and screens come before that process."""
    if sys.platform != "win32":
        with suppress(OSError):  # we may be nicer than that already
            os.setpriority(os.PRIO_PROCESS, pid, _NICENESS)
