"""The referee: it holds the cards and a process for each seat of a user's bot, and plays deals.

It runs built-in bots itself, and none of a user's code.
"""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import chain
from subprocess import DEVNULL
from threading import Event
from typing import Self

from president.arena.games import DealInPlay, GamePlayer
from president.arena.machine import (
    ShortageWatch,
    allow_open_files,
    is_short_of_memory,
    out_of_memory,
)
from president.arena.plan import DealResult, Plan
from president.arena.seatings import seatings, waves
from president.botkit.child import NoRoom, Prints, finish
from president.botkit.faults import BotLoadError
from president.botkit.hosted_bot import Conditions, HostedBot
from president.botkit.program_bot import ProgramBot
from president.botkit.python_bot import PythonBot

_FILES_FOR_A_PROCESS = 3  # its input, its output and its prints
_SEATS_END_WITHIN = 2.0


class Referee:
    """Plays deals between a plan's bots, and ends their processes when its `with` block ends.

    It raises `NoRoom`, and `Stopped` once `stopping` is set.
    """

    def __init__(self, plan: Plan, prints: Prints, stopping: Event) -> None:
        self._plan, self._stopping = plan, stopping
        self._watch = ShortageWatch()
        has_files = allow_open_files(_FILES_FOR_A_PROCESS * plan.processes)
        terminal = plan.replay.terminal if plan.replay else ""
        # By bot, one for each seat that it may take at a table, or none if it is built in.
        self._hosted: list[list[HostedBot]] = []
        for bot, spec in enumerate(plan.bots):
            kind = ProgramBot if spec.command else PythonBot
            its_prints = prints
            if spec.command and prints == DEVNULL and has_files:
                its_prints = _ignore  # so that a fault report has their end
            shares_files = plan.copies(bot) > 1 and not spec.original
            conditions = Conditions(plan.move_time, plan.start_time, terminal, shares_files)
            copies = range(plan.copies(bot) if spec.file else 0)
            self._hosted.append([kind(spec, conditions, its_prints, stopping) for _ in copies])

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._end_processes()
        for hosted in chain.from_iterable(self._hosted):
            if hosted.copy:
                hosted.copy.remove()

    def _end_processes(self) -> None:
        running = [hosted for hosted in chain.from_iterable(self._hosted) if hosted.child]
        # A bot's seats end in turn where they share its files, which it may save as it ends.
        for copies in self._hosted:
            for hosted in copies[1:]:
                if hosted.child and not hosted.copy:
                    hosted.child.end_input()
                    hosted.child.exit_status(_SEATS_END_WITHIN / len(copies))
        finish([hosted.child for hosted in running if hosted.child])
        for hosted in running:
            hosted.child = None

    def end_and_look_for_files(self) -> bool:
        """End the processes, as some save only then. Whether any has changed its folder's copy."""
        self._end_processes()
        return any(
            each.copy and each.copy.has_changed for each in chain.from_iterable(self._hosted)
        )

    def load(self) -> list[str]:
        """Start every process. Gives the warnings, or raises `BotLoadError`."""
        warnings = []
        for bot, copies in enumerate(self._hosted):
            for hosted in copies:
                # A bot alone gets its try, but a crowd must not bring the machine to its knees.
                if bot >= self._plan.seats and is_short_of_memory():
                    raise out_of_memory(self._processes())
                try:
                    warnings += hosted.load(self._plan.loading_seed)
                except BotLoadError as error:
                    self._check_machine(bot, str(error), is_grave=True)
                    error.bot = bot
                    raise
        return warnings

    def play(
        self,
        number: int,
        strikes: tuple[int, ...],
        tables: int = 1,
        only_game: int | None = None,
        after_round: Callable[[], None] | None = None,
    ) -> DealResult:
        """Play one deal, given each bot's strikes so far, at up to `tables` tables at once."""
        plan = self._plan
        deal = DealInPlay(
            plan, number, strikes, self._hosted, self._check_machine, self._stopping, after_round
        )
        games = [GamePlayer(deal, *game) for game in enumerate(seatings(plan, number), 1)]
        if only_game:
            games = [games[only_game - 1]]
        if plan.mode != "tournament" or plan.replay:
            for game in games:
                game.play()
            return deal.result()
        # Each bot has its games in one order however many tables there are, as it may remember.
        with ThreadPoolExecutor(tables) as pool:
            for wave in waves([game.seated for game in games]):
                play_all = pool.map if tables > 1 else map
                try:
                    list(play_all(GamePlayer.play, [games[index] for index in wave]))
                except RuntimeError as error:
                    if "start new thread" not in str(error):
                        raise
                    raise NoRoom("no more threads can be started") from None
        return deal.result()

    def _check_machine(self, bot: int, failure: str, is_grave: bool) -> None:
        try:
            self._watch.check(failure, is_grave, self._processes())
        except NoRoom as error:
            raise NoRoom(f"{error}, which {self._plan.names[bot]} was the first to meet") from None

    def _processes(self) -> Iterator[tuple[str, int]]:
        for copies in self._hosted:
            for hosted in copies:
                if child := hosted.child:
                    yield hosted.spec.text, child.process.pid


def _ignore(_line: str) -> None:
    pass
