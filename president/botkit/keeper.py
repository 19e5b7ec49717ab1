"""Keeps one bot going through a LAN match: its faults, its strikes, and its lost processes."""

from dataclasses import replace
from math import inf
from random import Random

from president.botkit.calls import Ask, Notify, Reply, SavedFault
from president.botkit.casebook import Casebook, Say
from president.botkit.faults import STRIKE_KINDS, STRIKES_TO_RETIRE, Fault
from president.botkit.loading import BotLoadError
from president.botkit.process import BotProcess
from president.cards import Card
from president.events import Dealt, Event
from president.view import View


class Keeper:
    """Takes one call at a time. Whatever the bot does, `decide` gives a legal move."""

    def __init__(self, process: BotProcess, casebook: Casebook, seed: int | None, say: Say) -> None:
        self._process = process
        self._casebook = casebook
        self._seeds = Random(seed)
        self._say = say
        self._match_seed = 0
        self._strikes = 0
        self._retired = False
        self._hooked: frozenset[type] = frozenset()
        self._calls: list[Notify | Ask] = []  # what the bot has been told of this round
        self._made_ahead: Reply | None = None

    async def load(self) -> None:
        """Run the bot's file and make the bot of the first match, or raise `BotLoadError`."""
        for warning in await self._process.load(self._next_seed()):
            self._say(warning)
        await self.make_ahead()
        if self._made_ahead and (fault := self._made_ahead.fault):
            remedy = "raise --start-time, or make it start faster"
            if fault.kind != "timeout":
                remedy = "mend its __init__"
            raise BotLoadError(f"{self._process.spec.text} could not be made: {remedy}. {fault}")

    async def make_ahead(self) -> None:
        """Make the bot of the next match now, while no turn's clock is running."""
        if self._process.alive and self._made_ahead is None:
            self._match_seed = self._next_seed()
            self._made_ahead = await self._process.make(self._match_seed)

    async def begin_match(self) -> None:
        self._strikes, self._retired, self._calls = 0, False, []
        made, self._made_ahead = self._made_ahead, None
        if made:
            self._adopt(made)
        else:
            self._match_seed = self._next_seed()
            await self._make()

    def end_match(self, missed: int) -> str:
        return self._casebook.close_match(missed)

    async def notify(self, event: Event) -> None:
        if isinstance(event, Dealt):
            self._calls = []
        if type(event) in self._hooked and await self.ready():
            await self._call(Notify(event, self._next_seed()), self._process.move_time)

    async def decide(self, view: View) -> tuple[Card, ...]:
        """Call `ready` first. The bot gets `view.seconds` or its move time, whichever is less."""
        allowance = self._process.move_time
        if view.seconds is not None:
            allowance = min(allowance, view.seconds)
        if not self._retired:
            view = replace(view, seconds=None if allowance == inf else allowance)
            reply = await self._call(Ask(view, self._next_seed()), allowance)
            if reply.fault is None:
                return reply.cards
        return tuple(view.legal[0])

    async def ready(self) -> bool:
        """Replace a lost process, and tell the new bot the round so far. False once retired."""
        while not (self._retired or self._process.alive):
            heard, self._calls = [call for call in self._calls if isinstance(call, Notify)], []
            await self._make()
            for call in heard:
                if self._process.alive and not self._retired:
                    await self._call(call, self._process.move_time, again=True)
        return not self._retired

    async def _make(self) -> None:
        try:
            if not self._process.alive:
                await self._process.load(self._next_seed())
        except BotLoadError as error:
            self._retire(f"It cannot be loaded again. {error}")
            return
        self._adopt(await self._process.make(self._match_seed))

    def _adopt(self, reply: Reply) -> None:
        self._hooked = reply.hooked
        if reply.fault:
            self._record(reply.fault, inf)
            self._retire("The bot could not be made.")

    async def _call(self, call: Notify | Ask, allowance: float, again: bool = False) -> Reply:
        self._calls.append(call)
        reply = await self._process.call(call, allowance)
        if reply.fault and not (again and self._process.alive):
            self._record(reply.fault, allowance)
            if reply.fault.kind in STRIKE_KINDS:
                self._strikes += 1
                if self._strikes == STRIKES_TO_RETIRE:
                    self._retire(f"That makes {STRIKES_TO_RETIRE} timeouts or crashes.")
        if not self._process.alive:
            self._calls.pop()  # it would end the next process too
        return reply

    def _record(self, fault: Fault, allowance: float) -> None:
        self._casebook.record(fault, SavedFault(1, self._match_seed, self._calls), allowance)

    def _retire(self, why: str) -> None:
        self._retired = True
        self._say(f"{why}\nIt is retired: its seat plays as lowest for the rest of this match.")

    def _next_seed(self) -> int:
        return self._seeds.getrandbits(32)
