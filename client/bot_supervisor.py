"""Keeps a bot going at a table, through its faults, its strikes and its lost processes."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from math import inf
from pathlib import Path
from random import Random

from president.botkit.calls import HOOKS, Ask, Make, Notify, Reply
from president.botkit.child import Say
from president.botkit.faults import STRIKES, STRIKES_TO_RETIRE, Fault
from president.botkit.loading import BotLoadError
from president.botkit.process import BotProcess
from president.client.fault_files import SavedFault, save_fault
from president.events import Cards, Dealt, Event, MatchEvent, MatchOver, MatchStart
from president.view import View

_LEAST_ALLOWANCE = 0.05  # however little is left of the turn


class Supervisor:
    """A seat's bot, for one call at a time. Each cause's first fault is told in full, and saved."""

    def __init__(self, process: BotProcess, data_dir: Path, seed: int | None, say: Say) -> None:
        self.on_first_fault: Callable[[], object] = lambda: None  # of each match
        self.faults: Counter[str] = Counter()  # of this match, by kind
        self._process = process
        self._seeds = Random(seed)
        self._say = say
        self._folder = data_dir / "faults"
        self._first_of: dict[tuple[str, str], int] = {}  # each cause's first fault, by number
        self._match_seed = self._strikes = 0
        self._retired = False
        self._hooks: Sequence[str] = ()
        self._deal: Dealt | None = None  # None until the bot has been dealt into a match
        self._calls: list[Notify | Ask] = []  # what the bot has been told of this round
        self._events = 0  # how many of this round have been dealt with

    async def load(self) -> None:
        """Run the bot's file and make the bot of the first match, or raise `BotLoadError`."""
        for warning in await self._process.load(self._next_seed()):
            self._say(warning)
        self._match_seed = self._next_seed()
        if fault := await self._make():
            remedy = "" if fault.kind == "timeout" else ": mend its __init__"
            raise BotLoadError(f"{self._process.spec.text} could not be made{remedy}. {fault}")

    async def prepare_match(self) -> None:
        """Make a new bot, unless the last has yet to play. Best done while no clock is running."""
        if self._deal:
            self.faults, self._first_of = Counter(), {}
            self._match_seed, self._strikes, self._calls = self._next_seed(), 0, []
            self._retired, self._deal = False, None
            await self._make_again()

    async def hear(self, match: MatchStart, history: Sequence[Event]) -> None:
        """Tell the bot what is new in a round's history, be it one event or all that a drop hid."""
        deal = history[0]
        assert isinstance(deal, Dealt)
        if deal != self._deal:
            if self._deal and deal.round <= self._deal.round:
                await self.prepare_match()
            # A bot that replaces this one, here or in a replay, must hear of the match first.
            self._calls = [call for call in self._calls[:1] if _is_match_start(call)]
            is_first, self._deal, self._events = self._deal is None, deal, 0
            if is_first:
                await self._notify(match)
        for event in history[self._events :]:
            await self._notify(event)
        self._events = len(history)

    async def end_match(self, result: MatchOver) -> None:
        if self._deal:
            await self._notify(result)

    async def _notify(self, event: Event | MatchEvent) -> None:
        if HOOKS[type(event)] in self._hooks and await self.ready():
            await self._call(Notify(event, self._next_seed()), self._process.move_time)

    async def decide(self, view: View) -> Cards:
        """A legal move. Call `ready` first. The bot gets `view.seconds` or its move time."""
        left = inf if view.seconds is None else max(view.seconds, _LEAST_ALLOWANCE)
        allowance = min(left, self._process.move_time)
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
            await self._make_again()
            for call in heard:
                if self._process.alive and not self._retired:
                    await self._call(call, self._process.move_time, again=True)
        return not self._retired

    async def _make(self) -> Fault | None:
        made = await self._process.call(Make(self._match_seed))
        self._hooks = made.hooks
        return made.fault

    async def _make_again(self) -> None:
        try:
            if not self._process.alive:
                await self._process.load(self._next_seed())
            if fault := await self._make():
                self._record(fault, inf)
                self._retire("The bot could not be made.")
        except BotLoadError as error:
            self._retire(f"It cannot be loaded again. {error}")

    async def _call(self, call: Notify | Ask, allowance: float, again: bool = False) -> Reply:
        self._calls.append(call)
        reply = await self._process.call(call, allowance)
        if reply.fault and not (again and self._process.alive):
            self._record(reply.fault, allowance)
            if reply.fault.is_strike:
                self._strikes += 1
            if self._strikes >= STRIKES_TO_RETIRE:
                self._retire(f"That makes {STRIKES}.")
        if not self._process.alive:
            self._calls.pop()  # it would end the next process too
        return reply

    def _record(self, fault: Fault, allowance: float) -> None:
        self.faults[fault.kind] += 1
        number, case = self.faults.total(), SavedFault(2, self._match_seed, self._calls)
        cause = fault.traceback if fault.is_strike else fault.origin or fault.traceback
        first = self._first_of.setdefault((fault.kind, cause), number)
        heading = f"Fault {number} ({fault.kind}) {case.occasion}."
        if first != number:
            self._say(f"{heading} {fault.message} See fault {first}.")
            return
        move_time = allowance if fault.kind == "timeout" else inf
        self._say(f"{heading} {fault}")
        self._say(save_fault(case, self._folder, self._process.spec.text, move_time))
        if number == 1:
            self.on_first_fault()

    def _retire(self, why: str) -> None:
        self._retired = True
        self._say(f"{why}\nIt is retired: its seat plays as lowest for the rest of this match.")

    def _next_seed(self) -> int:
        return self._seeds.getrandbits(32)


def _is_match_start(call: Notify | Ask) -> bool:
    return isinstance(call, Notify) and isinstance(call.event, MatchStart)
