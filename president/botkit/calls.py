"""What is asked of the bots in a child process, and the object that answers there."""

import pickle
import random
from collections.abc import Sequence
from functools import partial
from math import inf
from mmap import mmap
from typing import Any

from msgspec import Struct

from president.botkit.driver import Driver, Stopwatch
from president.botkit.faults import Fault
from president.botkit.imports import own_imports, share_process
from president.botkit.loading import BotLoadError, BotSpec, LoadedBot, load_bot
from president.events import Cards, Event, MatchEvent
from president.view import View


class Make(Struct):
    """Make the bot of a new match."""

    seed: int


class Notify(Struct, tag="notify"):
    """Call the bot's hooks."""

    event: Event | MatchEvent
    seed: int


class Ask(Struct, tag="ask"):
    """Ask the bot for a move."""

    view: View
    seed: int


class Reply(Struct):
    """How a call went. `hooked` names the types of event that the bot wants to hear of."""

    fault: Fault | None = None
    cards: Cards = ()
    hooked: frozenset[type] = frozenset()


class BotRunner:
    """The bots of one child process, and the stopwatch that times them."""

    plan: Any  # the arena's, which is sent once and not with each job

    def __init__(self, running: mmap) -> None:
        self.stopwatch = Stopwatch(running)
        self.bots: list[LoadedBot] = []
        self._rng = random.Random()

    def load(
        self, specs: Sequence[BotSpec], seed: int, allowance: float
    ) -> list[str] | BotLoadError:
        """Run the bots' files, and give the warnings."""
        if len({spec.path for spec in specs} - {None}) > 1:
            share_process()
        for index, spec in enumerate(specs):
            random.seed(seed)
            self.stopwatch.start(allowance, True, index)
            try:
                self.bots.append(self._load(spec, allowance))
            except BotLoadError as error:
                error.bot = index
                return error
            finally:
                self.stopwatch.stop(None)
        return [warning for bot in self.bots for warning in bot.warnings]

    def _load(self, spec: BotSpec, allowance: float) -> LoadedBot:
        if spec.command is None:
            return load_bot(spec)
        with own_imports():  # Python bots do without the protocol
            from president.botkit.program_bot import load_program

            return load_program(spec, self.stopwatch, allowance)

    def answer(self, call: Make | Notify | Ask, allowance: float) -> Reply:
        """For a bot with the process to itself. Each call has a seed, so a replay draws alike."""
        random.seed(call.seed)
        self._rng.seed(call.seed)
        cards: Cards = ()
        self.stopwatch.start(allowance, isinstance(call, Make))
        match call:
            case Make():
                self._driver = Driver(self.bots[0], self._rng)
                fault = self._driver.start()
            case Notify(event):
                fault = self._driver.notify(event)
            case Ask(view):
                cards, fault = self._driver.decide(view, partial(pickle.loads, pickle.dumps(view)))
        self.stopwatch.set_alarm(inf)  # the bot may have put its own handler in place of ours
        return Reply(self.stopwatch.stop(fault), cards, frozenset(self._driver.hooks))
