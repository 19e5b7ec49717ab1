"""A bot in a process of its own, where no hang or crash can hold an event loop up."""

import asyncio
from math import inf

from msgspec import Struct

from president.botkit.calls import Ask, BotRunner, Make, Notify, Reply
from president.botkit.child import Child, Say
from president.botkit.faults import START_TIME
from president.botkit.loading import BotLoadError, BotSpec, load_error

MOVE_TIME = 10.0


class BotProcess(Struct):
    """Takes one call at a time. A call that kills it, or gets it killed, leaves it not `alive`."""

    spec: BotSpec
    move_time: float = MOVE_TIME
    start_time: float = START_TIME
    on_output: Say | None = None
    alive: bool = False
    child: Child | None = None

    async def load(self, seed: int, niceness: int = 0) -> list[str]:
        """Start the process and run the bot's file. Gives warnings, or raises `BotLoadError`."""
        try:
            self.child = Child(max(self.move_time, self.start_time), self.on_output, niceness)
        except OSError as error:
            raise BotLoadError(f"No process could start ({error}): close some programs.") from None
        loading = self.child.call(BotRunner.load, [self.spec], seed, self.start_time)
        if isinstance(loaded := await asyncio.wrap_future(loading), list):
            self.alive = True
            return loaded
        await self.aclose()
        raise load_error(self.spec.text, loaded)

    async def call(self, call: Make | Notify | Ask, allowance: float = inf) -> Reply:
        """Within the move time or the start time, or within `allowance` if that is less."""
        assert self.child
        starting = isinstance(call, Make)
        allowance = min(allowance, self.start_time if starting else self.move_time)
        self.child.expect_answer(allowance, starting)
        reply = await asyncio.wrap_future(self.child.call(BotRunner.answer, call, allowance))
        if isinstance(reply, Reply):
            return reply
        await self.aclose()
        return Reply(reply)

    async def aclose(self) -> None:
        self.alive = False
        if self.child:
            await asyncio.wrap_future(self.child.close())
