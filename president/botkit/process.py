"""A bot in a process of its own, where no hang or crash can keep a ping from being answered."""

import asyncio
import math
import os
import pickle
import signal
import subprocess
import sys
from contextlib import suppress

from president.botkit.calls import HEADER_BYTES, Call, Load, Make, Reply, framed
from president.botkit.faults import Fault
from president.botkit.loading import BotLoadError, BotSpec

# How long after its allowance a process may take to stop a bot by itself.
_GRACE = 0.5
_EXIT_WITHIN = 3.0


class BotProcess:
    """Takes one call at a time. A call that kills it, or gets it killed, leaves it not `alive`."""

    def __init__(self, spec: BotSpec, *, move_time: float, start_time: float) -> None:
        self.spec = spec
        self.move_time = move_time
        self._start_time = start_time
        self._child: asyncio.subprocess.Process | None = None
        self._busy = False

    @property
    def alive(self) -> bool:
        return self._child is not None

    async def load(self, seed: int) -> tuple[str, ...]:
        """Start the process and run the bot's file. Gives warnings, or raises `BotLoadError`."""
        self._child = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-u", "-m", "president.botkit.worker"),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            # A fixed hash seed gives sets of cards the same order when a fault is replayed.
            env=os.environ | {"PYTHONHASHSEED": "0", "PYTHONPATH": os.pathsep.join(sys.path)},
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        reply = await self.call(Load(self.spec, seed), self._start_time)
        if (fault := reply.fault) is None:
            return reply.warnings
        await self.aclose()
        if fault.kind == "timeout":
            raise BotLoadError(
                f"{self.spec.text} took over {self._start_time:g} s to load: "
                "raise --start-time, or make it load faster."
            )
        if fault.kind == "crash":
            raise BotLoadError(f"{self.spec.text} could not be loaded. {fault}")
        raise BotLoadError(str(fault))

    async def make(self, seed: int) -> Reply:
        return await self.call(Make(seed), self._start_time)

    async def call(self, call: Call, allowance: float) -> Reply:
        child = self._child
        assert child and child.stdin and child.stdout
        self._busy = True
        child.stdin.write(framed((call, allowance)))
        try:
            async with asyncio.timeout(None if allowance == math.inf else allowance + _GRACE):
                size = int.from_bytes(await child.stdout.readexactly(HEADER_BYTES))
                reply: Reply = pickle.loads(await child.stdout.readexactly(size))
        except TimeoutError:
            await self.aclose()
            return Reply(Fault("timeout", "It ran out of time, and its process was ended."))
        except asyncio.IncompleteReadError:
            self._busy = False
            await self.aclose()
            return Reply(Fault("crash", f"It ended its process (status {child.returncode})."))
        self._busy = False
        return reply

    async def aclose(self) -> None:
        child, self._child = self._child, None
        if child is None:
            return
        assert child.stdin
        child.stdin.close()
        try:
            if not self._busy:
                await _exit_of(child)
        finally:
            with suppress(OSError):
                if sys.platform == "win32":
                    child.kill()
                else:
                    os.killpg(child.pid, signal.SIGKILL)  # with any process that the bot started
        await _exit_of(child)


async def _exit_of(child: asyncio.subprocess.Process) -> None:
    with suppress(TimeoutError):
        await asyncio.wait_for(child.communicate(), _EXIT_WITHIN)
