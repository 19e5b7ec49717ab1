"""A worker: a referee in a process of its own, so that deals are played on several cores.

Both ends are here. A worker runs no user's code, so its lines can be pickles.
"""

import gc
import os
import pickle
import sys
import tempfile
import threading
import time
import traceback
from binascii import a2b_base64, b2a_base64
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import partial
from itertools import count
from queue import SimpleQueue
from subprocess import DEVNULL
from typing import IO, Any

from president.arena.plan import ArenaError, DealDone, Idle, Job, Plan, StillPlaying
from president.arena.referee import Referee
from president.botkit.child import Child, NoRoom, Printer, Prints, Stopped, finish, python_running
from president.botkit.faults import BotLoadError, ending
from president.botkit.private_copy import scratch_folder
from president.botkit.program_prints import print_on_stderr

_FINISH_WITHIN = 15.0  # it has its own bots to see off first
_TELL_ROUNDS_EVERY = 0.5

# After an error, the worker is gone.
News = Idle | StillPlaying | DealDone | BotLoadError | NoRoom | ArenaError


class Worker:
    """The parent's end. Its thread puts all that the worker says in `inbox`."""

    def __init__(self, plan: Plan, on_output: Printer, inbox: SimpleQueue[tuple["Worker", News]]):
        self.pid = 0
        self._inbox = inbox
        self._jobs: SimpleQueue[Job | None] = SimpleQueue()
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._run, args=(plan, on_output), daemon=True)
        try:
            self._thread.start()
        except RuntimeError:
            inbox.put((self, NoRoom("no more threads can be started")))

    def give(self, job: Job) -> None:
        self._jobs.put(job)

    def stop(self) -> None:
        self._stopping.set()
        self._jobs.put(None)

    def wait(self) -> None:
        """Wait, after `stop`, until the worker and its bots are gone."""
        if self._thread.is_alive():
            self._thread.join()

    def _run(self, plan: Plan, on_output: Printer) -> None:
        child, cleaning = None, ExitStack()
        try:
            # Ours to remove, as a worker that is slow to end is killed, and so may any be.
            has_copies = any(spec.original for spec in plan.bots)
            scratch = [cleaning.enter_context(scratch_folder())] if has_copies else []
            child = Child(python_running(__name__, *scratch), on_output, self._stopping)
            self.pid = child.process.pid
            if child.greet(_line(plan)):
                self._pass_on_news(child)
            how = ending(child.exit_status(1) or 0)
            self._inbox.put((self, NoRoom(f"a worker process was ended ({how})")))
        except (NoRoom, OSError) as error:
            self._inbox.put((self, NoRoom(str(error))))
        except Stopped:
            pass
        except Exception:  # the parent would wait for ever
            self._inbox.put((self, _bug()))
        finally:
            if child:
                finish([child], _FINISH_WITHIN)
            cleaning.close()

    def _pass_on_news(self, child: Child) -> None:
        """Relay its news and send it jobs until its output ends, which it should not."""
        while (line := child.receive()).endswith(b"\n"):
            news = _value(line)
            self._inbox.put((self, news))
            if isinstance(news, Exception):
                raise Stopped
            if isinstance(news, Idle):
                if (job := self._jobs.get()) is None:
                    raise Stopped
                child.send(_line(job))


def _bug() -> ArenaError:
    return ArenaError(f"A worker failed, by a bug of ours.\n{traceback.format_exc()}")


def _line(value: object) -> bytes:
    return b2a_base64(pickle.dumps(value))


def _value(line: bytes) -> Any:
    return pickle.loads(a2b_base64(line))


def _tell(output: IO[bytes], news: News) -> None:
    try:
        output.write(_line(news))
        output.flush()
    except OSError:
        raise Stopped from None


def _round_counter(deal: int, tell: Callable[[News], None]) -> Callable[[], None]:
    """What to call after each round, so that a long deal shows that it goes on."""
    counter, told_at = count(1), time.monotonic()

    def after_round() -> None:
        nonlocal told_at
        rounds, now = next(counter), time.monotonic()
        if now > told_at + _TELL_ROUNDS_EVERY:
            told_at = now
            tell(StillPlaying(deal, rounds))

    return after_round


def _serve(input: IO[bytes], tell: Callable[[News], None]) -> None:
    plan: Plan = _value(input.readline())
    jobs: SimpleQueue[Job | None] = SimpleQueue()
    stopping = threading.Event()

    def read_jobs() -> None:
        for line in input:
            jobs.put(_value(line))
        stopping.set()
        jobs.put(None)

    try:
        threading.Thread(target=read_jobs, daemon=True).start()
    except RuntimeError:
        raise NoRoom("no more threads can be started") from None
    # In a replay, bots print on our own stderr, to stay in step with the transcript.
    prints: Prints = None
    if not plan.replay:
        prints = DEVNULL if plan.mode == "tournament" else print_on_stderr
    only_game = plan.replay.game if plan.replay else None
    with Referee(plan, prints, stopping) as referee:
        tell(Idle(tuple(referee.load())))
        while job := jobs.get():
            for deal in job.deals:
                after_round = _round_counter(deal, tell)
                result = referee.play(deal, job.strikes, job.tables, only_game, after_round)
                tell(DealDone(deal, result))
                if any(score.strikes for score in result.scores):
                    break
            tell(Idle())


def main() -> None:
    gc.freeze()  # or Python would look through all that was imported, as it exits
    if scratch := sys.argv[1:]:
        (tempfile.tempdir,) = scratch
    # Not `sys.stdin`, which Python cannot close at exit while our thread reads it.
    input, tell = os.fdopen(os.dup(0), "rb"), partial(_tell, os.fdopen(os.dup(1), "wb"))
    with suppress(Stopped):
        try:
            _serve(input, tell)
        except (BotLoadError, NoRoom) as error:
            tell(error)
        except MemoryError:
            tell(NoRoom("the memory is full"))
        except Stopped:
            raise
        except Exception:
            tell(_bug())


if __name__ == "__main__":
    main()
