"""Who plays a seat for one game: a built-in bot, here, or a user's, in that seat's process."""

from collections.abc import Callable, Sequence
from random import Random
from time import perf_counter

from president.arena.plan import Plan, Score
from president.botkit.calls import HOOKS, Ask, Make, Notify, Reply
from president.botkit.faults import STRIKES_TO_RETIRE, BotLoadError, Fault, fault_from
from president.botkit.hosted_bot import HostedBot
from president.bots import make_bot
from president.events import Dealt, Event, MatchEvent, MatchStart
from president.view import View

Charge = Callable[[Fault], None]


class BuiltInPlayer:
    """A built-in bot. It keeps to its own budget, so no limit weakens the yardstick."""

    def __init__(self, level: str, seed: int, score: Score, charge: Charge) -> None:
        self._play = make_bot(level, Random(seed))
        self._score, self._charge = score, charge

    def choose(self, view: View) -> Sequence[str] | None:
        """Its move, or None if it must be played for."""
        score, began = self._score, perf_counter()
        score.moves += 1
        try:
            cards = self._play(view)
        except Exception as error:
            self._charge(fault_from(error))
            return None
        score.add_time(perf_counter() - began)
        return cards


class HostedPlayer:
    """A user's bot. A new process takes over from a lost one, and hears the round so far."""

    def __init__(
        self, hosted: HostedBot, plan: Plan, seed: int, score: Score, charge: Charge
    ) -> None:
        self.hooked: frozenset[type] = frozenset()
        self._hosted, self._plan, self._seed = hosted, plan, seed
        self._score, self._charge = score, charge
        self._is_made = self._cannot_be_made = False
        self._heard: list[Event | MatchEvent] = []  # the match's start, and this round
        self._ready()

    def hear(self, event: Event | MatchEvent) -> None:
        if isinstance(event, Dealt):
            self._heard = [start for start in self._heard[:1] if isinstance(start, MatchStart)]
        if type(event) in self.hooked and self._ready():
            self._tell(event, is_repeat=False)

    def choose(self, view: View) -> Sequence[str] | None:
        """Its move, or None if it must be played for."""
        if not self._ready():
            self._score.unasked += 1
            return None
        self._score.moves += 1
        reply = self._timed(Ask(view))
        if reply.fault:
            self._charge(reply.fault)
            return None
        return reply.cards

    def _ready(self) -> bool:
        """Make the bot if this process has none. False if it is to be called no more."""
        while self._score.strikes_in_all < STRIKES_TO_RETIRE and not self._cannot_be_made:
            if self._is_made and self._hosted.child:
                return True
            self._make()
        return False

    def _make(self) -> None:
        hosted, plan = self._hosted, self._plan
        self._is_made = False
        if not hosted.child:
            try:
                hosted.load(plan.loading_seed)
            except BotLoadError as error:
                first, _, details = str(error).partition("\n")
                self._charge(Fault("crash", f"It cannot be loaded again. {first}", "load", details))
                return
        reply = hosted.call(Make(self._seed), plan.start_time)
        self._seed += 1  # the same draws would lead the next process to the same end
        if reply.fault:
            self._cannot_be_made = True
            self._charge(reply.fault)
            return
        self._is_made = True
        self.hooked = frozenset(kind for kind, name in HOOKS.items() if name in reply.hooks)
        heard, self._heard = self._heard, []
        for index, event in enumerate(heard):
            if not hosted.child:
                self._heard += heard[index:]
                return
            self._tell(event, is_repeat=True)

    def _tell(self, event: Event | MatchEvent, is_repeat: bool) -> None:
        fault = self._timed(Notify(event)).fault
        is_lost = self._hosted.child is None
        if fault and (is_lost or not is_repeat):
            self._charge(fault)
        if not (fault and fault.is_strike):  # it would cost the next process as much
            self._heard.append(event)

    def _timed(self, call: Notify | Ask) -> Reply:
        began = perf_counter()
        reply = self._hosted.call(call, self._plan.move_time)
        self._score.add_time(reply.seconds or perf_counter() - began)
        return reply
