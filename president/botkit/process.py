"""A bot's process for an event loop, which no hang or crash of the bot's can hold up."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from math import inf
from typing import TypeVar

from president.botkit.calls import Call, Make, Outcome
from president.botkit.child import NoRoom, Printer
from president.botkit.faults import START_TIME, BotLoadError, Fault
from president.botkit.hosted_bot import Conditions
from president.botkit.loading import BotSpec
from president.botkit.program_bot import ProgramBot
from president.botkit.python_bot import PythonBot

MOVE_TIME = 10.0

_Result = TypeVar("_Result")


class BotProcess:
    """One bot, for one call at a time. A call that ends its process leaves it not `alive`.

    `on_output` gets each line that the bot prints, on another thread. Without it, stderr does.
    """

    def __init__(
        self,
        spec: BotSpec,
        move_time: float = MOVE_TIME,
        start_time: float = START_TIME,
        on_output: Printer | None = None,
        terminal: str = "",
    ) -> None:
        self.spec = spec
        self._stopping = threading.Event()
        kind = ProgramBot if spec.command else PythonBot
        self.hosted = kind(
            spec, Conditions(move_time, start_time, terminal), on_output, self._stopping
        )
        self._thread = ThreadPoolExecutor(max_workers=1)

    @property
    def alive(self) -> bool:
        return self.hosted.child is not None

    async def load(self, seed: int) -> list[str]:
        """Start the process and run the bot's file. Gives warnings, or raises `BotLoadError`."""
        try:
            return await self.in_thread(self.hosted.load, seed)
        except NoRoom as error:
            raise BotLoadError(no_room_fault(error).message) from None

    async def call(self, call: Call, allowance: float = inf) -> Outcome:
        """Make the call within the move time or the start time, or `allowance` if that is less."""
        hosted = self.hosted
        allowance = min(
            allowance, hosted.start_time if isinstance(call, Make) else hosted.move_time
        )
        try:
            return await self.in_thread(hosted.call, call, allowance)
        except NoRoom as error:  # a program is started again within a call
            return Outcome(no_room_fault(error))

    async def aclose(self) -> None:
        """End the process for good. A busy one is killed, and an idle one may close its files."""
        if not self._stopping.is_set():
            self._stopping.set()
            finished = self._thread.submit(self.hosted.finish)
            self._thread.shutdown(wait=False)
            await asyncio.shield(asyncio.wrap_future(finished))

    async def in_thread(self, function: Callable[..., _Result], *arguments: object) -> _Result:
        """Run something that uses `hosted`, on the one thread that may."""
        return await asyncio.get_running_loop().run_in_executor(self._thread, function, *arguments)


def no_room_fault(error: NoRoom) -> Fault:
    return Fault("crash", f"The bot cannot run, as {error}: close some programs.")
