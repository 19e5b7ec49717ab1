"""A worker process: loads the bots, then plays the deals it is sent.

Pickles come on standard input (the plan, then jobs) and leave on standard output (`Ready` once
the bots are loaded or else the error, then an outcome for each job).
"""

import faulthandler
import os
import pickle
import random
import signal
import sys
import threading
import time
from pathlib import Path
from queue import SimpleQueue
from typing import BinaryIO

from president.arena.beacon import JOBS, STRIKES, open_beacon
from president.arena.games import DealPlayer
from president.arena.plan import Job, Outcome, Plan, Ready
from president.arena.stopwatch import Stopwatch
from president.botkit.loading import BotLoadError, load_bot
from president.botkit.strays import stray_hooks
from president.botkit.streams import take_standard_streams

_A_DAY = 86_400.0


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    orders, answers = take_standard_streams()
    faulthandler.enable(all_threads=False)
    try:
        plan: Plan = pickle.load(orders)
        beacon = open_beacon(Path(sys.argv[1]))
    except (EOFError, OSError):  # the arena is gone already
        return
    jobs: SimpleQueue[Job] = SimpleQueue()
    threading.Thread(target=_receive, args=(orders, jobs), daemon=True).start()
    patience = min(2 * max(plan.move_time, plan.start_time) + 10, _A_DAY)
    threading.Thread(target=_exit_if_frozen, args=(patience,), daemon=True).start()
    stopwatch = Stopwatch(beacon, plan.move_time)

    def send(message: Outcome | BotLoadError | Ready) -> None:
        answers.write(pickle.dumps(message))
        answers.flush()

    makers, warnings = [], []
    for bot, spec in enumerate(plan.bots):
        random.seed(plan.seed)
        stopwatch.start(bot, 0, plan.start_time, starting=True)
        try:
            makers.append(load_bot(spec))
            warnings += stray_hooks(spec)
        except BotLoadError as error:
            stopwatch.stop()
            send(error)
            threading.Event().wait()  # the arena ends this process once it has read why
        stopwatch.stop()
    send(Ready(warnings))
    while True:
        job = jobs.get()
        beacon[JOBS] += 1
        current = sum(job.strikes) >= beacon[STRIKES]
        send(Outcome(DealPlayer(plan, makers, stopwatch, job).play() if current else []))


def _receive(orders: BinaryIO, jobs: SimpleQueue[Job]) -> None:
    try:
        while True:
            jobs.put(pickle.load(orders))
    finally:
        os._exit(0)  # the pipe closes when the arena ends, however it ends


def _exit_if_frozen(patience: float) -> None:
    """A bot stuck in compiled code stops `_receive` too; this timer needs no Python to fire."""
    with Path(os.devnull).open("w") as nowhere:
        while True:
            faulthandler.dump_traceback_later(patience, exit=True, file=nowhere)
            time.sleep(1)


if __name__ == "__main__":
    main()
