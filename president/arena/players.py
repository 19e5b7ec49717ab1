"""Who plays a seat for one game: a built-in bot, here, or a user's, in that seat's process."""

from collections.abc import Callable, Sequence
from random import Random
from time import perf_counter

from president.arena.plan import Plan, Score
from president.botkit.calls import Ask
from president.botkit.faults import Fault, fault_from
from president.botkit.hosted_bot import HostedBot
from president.botkit.restarts import RestartingBot
from president.bots import make_bot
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


class UsersPlayer:
    """A user's bot, and its `Account`, which is the deal's score."""

    def __init__(
        self, hosted: HostedBot, plan: Plan, seed: int, score: Score, charge: Charge
    ) -> None:
        self._plan, self._score, self._charge = plan, score, charge
        self.bot = RestartingBot(hosted, self, seed, plan.loading_seed)
        self.bot.ready()

    def choose(self, view: View) -> Sequence[str] | None:
        """Its move, or None if it must be played for."""
        question = Ask(view)
        self.bot.catch_up(question)
        if not self.bot.ready():
            self._score.unasked += 1
            return None
        self._score.moves += 1
        return self.bot.ask(question, self._plan.move_time)

    @property
    def is_retired(self) -> bool:
        return self._score.strikes_in_all >= self._plan.strikes_to_retire

    def charge(self, fault: Fault, allowance: float) -> None:
        self._charge(fault)

    def add_time(self, seconds: float) -> None:
        self._score.add_time(seconds)
