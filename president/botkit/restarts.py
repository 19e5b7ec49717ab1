"""What follows a bot's fault, at a table and in the arena alike.

A lost process is replaced, and the new bot hears the match's start and the round so far. A bot
that cannot be made, or that has too many strikes, is called no more.
"""

from collections.abc import Iterable
from time import perf_counter
from typing import Protocol

from president.botkit.calls import HOOKS, Ask, Make, Notify, Outcome
from president.botkit.faults import BotLoadError, Fault
from president.botkit.hosted_bot import HostedBot
from president.events import Cards, MatchStart


class Account(Protocol):
    """Where a bot's faults and time are counted. Its strikes may outlast a match."""

    @property
    def is_retired(self) -> bool: ...

    def charge(self, fault: Fault, allowance: float) -> None:
        """Count the fault of a call that had so many seconds."""

    def add_time(self, seconds: float) -> None: ...


class RestartingBot:
    """One seat's bot for one match. It raises what `HostedBot` does, but for `BotLoadError`."""

    def __init__(self, hosted: HostedBot, account: Account, seed: int, loading_seed: int) -> None:
        self.seed = seed  # that made the present bot
        self.hooked: frozenset[type] = frozenset()  # the events that it wants
        self.calls: list[Notify | Ask] = []  # the match's start, and this round's
        self.cannot_be_made = False
        self._hosted, self._account, self._loading_seed = hosted, account, loading_seed
        self._is_made = False
        self._kept: list[Notify] = []

    def make(self) -> Fault | None:
        """Make the bot in its loaded process. A fault is given, and not charged."""
        if self._is_made:
            self.seed += 1  # the same draws would lead the next process to the same end
        made = self._hosted.call(Make(self.seed), self._hosted.start_time)
        self._is_made, self.cannot_be_made = True, made.fault is not None
        self.hooked = frozenset(kind for kind, name in HOOKS.items() if name in made.hooks)
        return made.fault

    def ready(self) -> bool:
        """Make the bot if this process has none. False if it is to be called no more."""
        while not (self.cannot_be_made or self._account.is_retired):
            if self._is_made and self._hosted.child:
                return True
            self._restart()
        return False

    def begin_round(self) -> None:
        self.calls = [call for call in self.calls[:1] if _is_match_start(call)]

    def tell(self, news: Notify) -> None:
        self.keep([news])
        self.catch_up()

    def keep(self, news: Iterable[Notify]) -> None:
        """Hold these until `catch_up`, as a trip to the process for each would be slow."""
        for each in news:
            if type(each.event) in self.hooked:
                self._kept.append(each)

    def catch_up(self, *next_question: Ask) -> None:
        """Tell all that was kept, in one trip. If the bot is then `ready`, it must be asked."""
        kept, self._kept = self._kept, []
        while kept and self.ready():
            self._hosted.send_ahead([*kept, *next_question])
            self._call(kept.pop(0), self._hosted.move_time)

    def ask(self, question: Ask, allowance: float) -> Cards | None:
        """The move of a bot that is `ready`, or None if it must be played for."""
        outcome = self._call(question, allowance)
        return None if outcome.fault else outcome.cards

    def _restart(self) -> None:
        heard, self.calls = [call for call in self.calls if isinstance(call, Notify)], []
        try:
            self._load_and_make()
            while heard and self._hosted.child and self.ready():
                self._call(heard.pop(0), self._hosted.move_time, is_repeat=True)
        finally:
            self.calls += heard  # for the next process, if this one is lost too

    def _load_and_make(self) -> None:
        hosted = self._hosted
        try:
            if not hosted.child:
                hosted.load(self._loading_seed)
        except BotLoadError as error:
            message = f"It cannot be loaded again. {error.headline}"
            self._account.charge(Fault("crash", message, "load", error.details), hosted.start_time)
            return
        if fault := self.make():
            self._account.charge(fault, hosted.start_time)

    def _call(self, call: Notify | Ask, allowance: float, is_repeat: bool = False) -> Outcome:
        self.calls.append(call)
        began = perf_counter()
        outcome = self._hosted.call(call, allowance)
        self._account.add_time(outcome.seconds or perf_counter() - began)
        if fault := outcome.fault:
            is_lost = self._hosted.child is None
            if is_lost or not is_repeat:
                self._account.charge(fault, allowance)
            if is_lost or (fault.is_strike and isinstance(call, Notify)):
                self.calls.pop()  # it would cost the next process as much
        return outcome


def _is_match_start(call: Notify | Ask) -> bool:
    return isinstance(call, Notify) and isinstance(call.event, MatchStart)
