"""The arena's side of one worker: its process, its pipes and its watchdog."""

import os
import pickle
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from queue import SimpleQueue

from president.arena import beacon
from president.arena.games import late
from president.arena.plan import Job, Outcome, Plan, Ready
from president.botkit.faults import Fault
from president.botkit.loading import BotLoadError

Message = Outcome | BotLoadError | Ready

# How long after its allowance a worker may take to stop a bot by itself.
_GRACE = 1.0
_LONGEST_LINE = 4096


@dataclass(frozen=True)
class Loss:
    """Why a worker is lost. `bot` and `call` were running, for `job` or else while loading."""

    fault: Fault
    bot: int
    call: int
    job: Job | None


class Worker:
    def __init__(
        self,
        plan: Plan,
        inbox: "SimpleQueue[tuple[Worker, Message]]",
        on_output: Callable[[str], None],
    ) -> None:
        self.ready = False
        self.jobs: deque[Job] = deque()
        self.answered = 0
        self._plan = plan
        descriptor, name = tempfile.mkstemp(prefix="president-arena-")
        with os.fdopen(descriptor, "wb") as file:
            file.write(bytes(beacon.SIZE))
        self._beacon_file = Path(name)
        self.beacon = beacon.open_beacon(self._beacon_file)
        self.beacon[beacon.BOT] = beacon.NOBODY
        self._last_seen: tuple[int, ...] = ()
        self._seen_since = 0.0
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-u", "-m", "president.arena.worker", name],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            env={
                **os.environ,
                "PYTHONHASHSEED": "0",  # or a set of cards has another order in each worker
                "PYTHONIOENCODING": "utf-8:backslashreplace",
                "PYTHONPATH": os.pathsep.join(sys.path),
            },
            # Ctrl-C is for the arena alone.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        threading.Thread(target=self._read_messages, args=(inbox,), daemon=True).start()
        self._relay = threading.Thread(target=self._read_output, args=(on_output,), daemon=True)
        self._relay.start()
        self._send(plan)

    def assign(self, jobs: list[Job]) -> None:
        self.jobs += jobs
        self._send(*jobs)

    def _send(self, *orders: Plan | Job) -> None:
        assert self._process.stdin
        with suppress(OSError):  # if it has died, `check` will tell
            self._process.stdin.write(b"".join(map(pickle.dumps, orders)))
            self._process.stdin.flush()

    def _read_messages(self, inbox: "SimpleQueue[tuple[Worker, Message]]") -> None:
        assert self._process.stdout
        with self._process.stdout as pipe, suppress(EOFError, OSError, pickle.UnpicklingError):
            while True:
                inbox.put((self, pickle.load(pipe)))

    def _read_output(self, on_output: Callable[[str], None]) -> None:
        assert self._process.stderr
        with self._process.stderr as pipe:
            while line := pipe.readline(_LONGEST_LINE):
                on_output(line.decode(errors="replace").replace("\r\n", "\n"))

    def note_ready(self) -> None:
        self.ready = True
        self._remove_beacon_file()  # now, so that a killed arena leaves nothing behind

    def _remove_beacon_file(self) -> None:
        with suppress(OSError):  # Windows refuses while the file is mapped
            self._beacon_file.unlink()

    def check(self) -> Loss | None:
        """Whether the process has died, or is stuck in a call that it cannot stop."""
        status = self._process.poll()
        begun, bot, call, starting = seen = tuple(self.beacon[: beacon.STRIKES])
        now = time.monotonic()
        if seen != self._last_seen:
            self._last_seen, self._seen_since = seen, now
        if status is not None:
            fault = Fault("crash", f"It ended its process ({_describe(status)}).")
        elif bot == beacon.NOBODY:
            return None
        else:
            allowance = self._plan.allowance(bot, bool(starting))
            if now - self._seen_since <= allowance + _GRACE:
                return None
            fault = late(allowance, bool(starting))
        # Outcomes may still be on their way, so the job in hand need not be the first.
        running = begun - self.answered - 1
        return Loss(fault, bot, call, self.jobs[running] if running >= 0 else None)

    def end(self) -> None:
        """Kill the process, with any that its bots started."""
        if sys.platform != "win32":
            with suppress(OSError):
                os.killpg(self._process.pid, signal.SIGKILL)
        self._process.kill()
        self._process.wait()
        assert self._process.stdin
        with suppress(OSError):
            self._process.stdin.close()
        self._relay.join(timeout=5)  # a process that escaped could hold the pipe for ever
        self.beacon.release()
        self._remove_beacon_file()


def _describe(status: int) -> str:
    if status >= 0:
        return f"exit status {status}"
    return signal.strsignal(-status) or f"signal {-status}"
