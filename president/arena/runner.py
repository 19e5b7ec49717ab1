"""Plays a plan to its end, or until there is a reason to stop, and adds its deals up."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager

from president.arena.console import Console
from president.arena.deal_log import DealLog
from president.arena.plan import DealResult, Game, Plan
from president.arena.report import replay_ending
from president.arena.schedule import Schedule
from president.arena.statistics import Tally


class Runner:
    """One command's workers and console. Once `stopping` is set, whatever plays ends early."""

    def __init__(self, workers: int, console: Console) -> None:
        self.workers, self.console = workers, console
        self.stopping = threading.Event()

    @contextmanager
    def until_ctrl_c(self) -> Iterator[None]:
        previous = signal.signal(signal.SIGINT, lambda *_: self.stopping.set())
        try:
            with closing(self.console):
                yield
        finally:
            signal.signal(signal.SIGINT, previous)

    def deals(self, plan: Plan) -> list[DealResult]:
        """All of a short plan, with no progress shown."""
        return list(Schedule(plan, self.workers, self.console, self.stopping).results())

    def play(self, log: DealLog, is_done: Callable[[Tally], object]) -> Tally:
        plan, tally = log.plan, Tally(log.plan)
        schedule = Schedule(plan, self.workers, self.console, self.stopping)
        with closing(schedule.results()) as results, self.console.progress(plan.deals) as advance:
            for result in results:
                tally.add(result.scores)
                log.add(result.games)
                advance()
                if is_done(tally):
                    break
        return tally

    def replay(self, log: DealLog) -> str | None:
        """Tell the plan's one deal. Gives the lines that end it, or None if it was cut short."""
        for result in self.deals(log.plan):
            log.add(result.games)
            lines = [
                f"Saved {path}. Review it: {log.review_command(game, _own_seat(log.plan, game))}"
                for path, game in zip(log.saved, result.games, strict=False)
            ]
            return "\n".join([*lines, replay_ending(log.plan, result.scores)])
        return None


def _own_seat(plan: Plan, game: Game) -> int:
    """That of the first bot named that is not built in, or else of the first."""
    return game.seated.index(min(game.seated, key=lambda bot: (not plan.bots[bot].file, bot)))
