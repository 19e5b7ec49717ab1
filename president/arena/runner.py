"""Plays a plan to its end, or until there is a reason to stop, and adds its deals up."""

import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager

from president.arena.console import Console
from president.arena.deal_log import DealLog, own_seat
from president.arena.plan import ArenaError
from president.arena.report import replay_ending
from president.arena.schedule import Schedule
from president.arena.statistics import Tally
from president.botkit.child import NoRoom

# Besides Ctrl-C: a plain `kill`, and Ctrl-Break or a closed terminal.
if sys.platform == "win32":
    _OTHER_INTERRUPTIONS = (signal.SIGTERM, signal.SIGBREAK)
else:
    _OTHER_INTERRUPTIONS = (signal.SIGTERM, signal.SIGHUP)


def out_of_means(error: NoRoom) -> ArenaError:
    return ArenaError(
        f"The run was stopped, as this computer cannot go on: {error}. No bot is blamed for it. "
        "Close other programs, raise that limit, or leave out a bot that takes too much."
    )


class Runner:
    """One command's workers and console. Once `stopping` is set, whatever plays ends early.

    `failure` is what stopped it, to be told after the results so far.
    """

    def __init__(self, workers: int, console: Console) -> None:
        self.workers, self.console = workers, console
        self.stopping = threading.Event()
        self.failure: ArenaError | None = None

    @contextmanager
    def catching_interruptions(self) -> Iterator[None]:
        """A context in which a signal to end only stops the games, so that results are written."""
        # `nohup` asks for a closed terminal to be ignored.
        heeded = [n for n in _OTHER_INTERRUPTIONS if signal.getsignal(n) != signal.SIG_IGN]
        previous = {
            number: signal.signal(number, lambda *_: self.stopping.set())
            for number in (signal.SIGINT, *heeded)
        }
        try:
            with closing(self.console):
                yield
        finally:
            for number, handler in previous.items():
                signal.signal(number, handler)

    def fail(self, error: ArenaError) -> None:
        self.failure = self.failure or error
        self.stopping.set()

    @contextmanager
    def keeping_failure(self) -> Iterator[None]:
        """A context in which an error becomes the `failure`, and so costs no result."""
        try:
            yield
        except NoRoom as error:
            self.fail(out_of_means(error))
        except ArenaError as error:
            self.fail(error)

    def report(self, results: str) -> None:
        if not self.console.report(results) and not self.stopping.is_set():
            self.fail(ArenaError("Standard output is closed or full, so the results are above."))

    def play(self, log: DealLog, is_done: Callable[[Tally], object]) -> Tally:
        """Add deals up until `is_done`, which sees the tally after each."""
        plan, tally = log.plan, Tally(log.plan)
        schedule = Schedule(plan, self.workers, self.console, self.stopping, log.details.save)
        with (
            self.keeping_failure(),
            closing(schedule.results()) as results,
            self.console.progress(plan.deals) as advance,
        ):
            for result in results:
                tally.add(result.scores)
                log.add(result.games)
                advance()
                if is_done(tally):
                    break
        return tally

    def replay(self, log: DealLog) -> str | None:
        """Tell the plan's one deal. Gives the lines that end it, or None if it was cut short."""
        try:
            results = list(Schedule(log.plan, 1, self.console, self.stopping).results())
        except NoRoom as error:
            raise out_of_means(error) from None
        if not results:
            return None
        (result,) = results
        log.add(result.games)
        lines = []
        for path, game in zip(log.saved, result.games, strict=False):
            command = log.review_command(path, game, own_seat(log.plan, game))
            lines.append(f"Saved {path}. Review it: {command}")
        return "\n".join([*lines, replay_ending(log.plan, result.scores)])
