"""A user's bot at a table: what it is told as matches and company change, and its fault reports."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from math import inf
from pathlib import Path
from random import Random
from typing import TypeVar

from president.botkit.calls import Ask, Notify
from president.botkit.child import NoRoom, Printer
from president.botkit.faults import STRIKES, STRIKES_TO_RETIRE, BotLoadError, Fault
from president.botkit.process import BotProcess, no_room_fault
from president.botkit.restarts import RestartingBot
from president.client.bot.fault_files import SavedFault, save_fault
from president.events import Cards, Dealt, Event, MatchEvent, MatchOver, MatchStart
from president.rules import Rules
from president.view import View

_LEAST_ALLOWANCE = 0.05  # however little is left of the turn

_Result = TypeVar("_Result")


class Supervisor:
    """A seat's bot, for one call at a time, and its `Account`, which starts anew with each match.

    Each cause's first fault is told in full, and saved.
    """

    def __init__(self, process: BotProcess, data_dir: Path, seed: int | None, say: Printer) -> None:
        self.on_first_fault: Callable[[], object] = lambda: None  # of each match
        self.faults: Counter[str] = Counter()  # of this match, by kind
        self._process = process
        self._seeds = Random(seed)
        self._say = say
        self._folder = data_dir / "faults"
        self._first_of: dict[tuple[str, str], int] = {}  # each cause's first fault, by number
        self._untold: list[tuple[Fault, SavedFault, float]] = []  # with each call's allowance
        self._strikes = 0
        self._has_retired = False
        self._deal: Dealt | None = None  # None until the bot has been dealt into a match
        self._place: tuple[int, int, Rules] | None = None  # its seat, of how many, and the rules
        self._names: Sequence[str] = ()  # by seat, at the last deal
        self._events = 0  # how many of this round have been dealt with
        self._loading_seed = self._next_seed()
        self._bot = self._new_bot()

    async def load(self) -> None:
        """Run the bot's file and make the bot of the first match, or raise `BotLoadError`."""
        for warning in await self._process.load(self._loading_seed):
            self._say(warning)
        if fault := await self._run(self._bot.make):
            remedy = "" if fault.kind == "timeout" else ": mend its __init__"
            cause = f"{self._process.spec.text} could not be made{remedy}. {fault.message}"
            raise BotLoadError(cause, details=fault.traceback)

    async def prepare_match(self) -> None:
        """Make a new bot, unless the last has yet to play. Best done while no clock is running."""
        if self._deal:
            self.faults, self._first_of = Counter(), {}
            self._strikes, self._has_retired = 0, False
            await self._start_afresh()

    async def _start_afresh(self) -> None:
        """Make a new bot, which has been told nothing. The match's faults and strikes stay."""
        self._bot, self._deal = self._new_bot(), None
        await self.ready()

    def _new_bot(self) -> RestartingBot:
        return RestartingBot(self._process.hosted, self, self._next_seed(), self._loading_seed)

    async def hear(self, match: MatchStart, history: Sequence[Event]) -> None:
        """Tell the bot what is new in a round's history, be it one event or all that a drop hid."""
        deal = history[0]
        assert isinstance(deal, Dealt)
        if deal != self._deal:
            await self._begin_round(match, deal)
        await self._notify(*history[self._events :])
        self._events = len(history)

    async def _begin_round(self, match: MatchStart, deal: Dealt) -> None:
        place = match.seat, len(match.names), match.rules
        has_moved = match.rules.seat_by_rank and match.names != self._names
        if last := self._deal:
            if deal.round < last.round:  # a rematch began while we were away
                await self.prepare_match()
            elif deal.round == last.round or place != self._place or has_moved:
                # A new host deals the round again, or what the bot knows of its table is untrue.
                await self._start_afresh()
        self._bot.begin_round()
        is_first = self._deal is None
        self._deal, self._place, self._names, self._events = deal, place, match.names, 0
        if is_first:
            await self._notify(match)

    async def end_match(self, result: MatchOver) -> None:
        if self._deal:
            await self._notify(result)

    async def _notify(self, *events: Event | MatchEvent) -> None:
        if hooked := [event for event in events if type(event) in self._bot.hooked]:
            self._bot.keep(Notify(event, self._next_seed()) for event in hooked)
            await self._run(self._bot.catch_up)

    async def ready(self) -> None:
        """Replace a lost process now, so that the turn's time is read afterwards."""
        await self._run(self._bot.ready)

    async def decide(self, view: View) -> Cards:
        """The bot's move, or else a legal one."""
        left = inf if view.seconds is None else max(view.seconds, _LEAST_ALLOWANCE)
        allowance = min(left, self._process.hosted.move_time)
        view = replace(view, seconds=None if allowance == inf else allowance)
        question, bot = Ask(view, self._next_seed()), self._bot
        cards = await self._run(lambda: bot.ask(question, allowance) if bot.ready() else None)
        return tuple(view.legal[0]) if cards is None else cards

    async def _run(self, step: Callable[[], _Result]) -> _Result | None:
        """Take a step on the process's thread, and then tell of its faults on ours."""
        result = None
        try:
            result = await self._process.in_thread(step)
        except NoRoom as error:
            self.charge(no_room_fault(error), inf)
        while self._untold:
            self._report(*self._untold.pop(0))
        if self._strikes >= STRIKES_TO_RETIRE:
            self._retire(f"That makes {STRIKES_TO_RETIRE} {STRIKES}.")
        elif self._bot.cannot_be_made and self.faults:  # the first bot's fault is a load error
            self._retire("The bot could not be made.")
        return result

    @property
    def is_retired(self) -> bool:
        return self._has_retired or self._strikes >= STRIKES_TO_RETIRE

    def charge(self, fault: Fault, allowance: float) -> None:
        self._strikes += fault.is_strike
        self._untold.append((fault, SavedFault(2, self._bot.seed, self._bot.calls[:]), allowance))

    def add_time(self, seconds: float) -> None:
        """A table shows no times."""

    def _report(self, fault: Fault, case: SavedFault, allowance: float) -> None:
        self.faults[fault.kind] += 1
        number = self.faults.total()
        cause = fault.traceback if fault.is_grave else fault.origin or fault.traceback
        first = self._first_of.setdefault((fault.kind, cause), number)
        heading = f"Fault {number} ({fault.kind}) {case.occasion}."
        if first != number:
            self._say(f"{heading} {fault.message} See fault {first}.")
            return
        move_time = allowance if fault.kind == "timeout" and case.calls else inf
        self._say(f"{heading} {fault}")
        self._say(save_fault(case, self._folder, self._process.spec.text, move_time))
        if number == 1:
            self.on_first_fault()

    def _retire(self, why: str) -> None:
        if not self._has_retired:
            self._has_retired = True
            self._say(f"{why}\nIt is retired: its seat plays as lowest for the rest of this match.")

    def _next_seed(self) -> int:
        return self._seeds.getrandbits(32)
