"""The one way to start, call, watch and end a process in which bots run. Both ends are here.

A child runs functions on its `BotRunner`, in order; calls and results are framed pickles. It leads
a process group, so whatever its bots start ends with it, and it ends when its parent does.
"""

import atexit
import faulthandler
import mmap
import os
import pickle
import signal
import subprocess
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import suppress
from queue import SimpleQueue
from typing import IO, Any

from president.botkit.calls import BotRunner
from president.botkit.driver import RUNNING
from president.botkit.faults import LONGEST_LIMIT, Fault, crashed, late

Say = Callable[[str], object]

_HEADER_BYTES = 4
_LONGEST_LINE = 4096
_WATCH_EVERY = 0.2
_KILL_AFTER = 1.0  # how long past its allowance a process may take to stop a bot by itself
_TIDY_UP_WITHIN = 2.0
# A fixed hash seed gives a set of cards the same order in every process, and so in a replay.
_ENVIRONMENT = {"PYTHONHASHSEED": "0", "PYTHONIOENCODING": "utf-8:backslashreplace"}


class Child:
    """A process in which no bot is allowed more than `longest` seconds a call.

    `on_output` gets each line that it prints, on another thread. Without it, it prints to stderr.
    """

    def __init__(self, longest: float, on_output: Say | None, niceness: int = 0) -> None:
        self._waiting: deque[Future[Any]] = deque()
        self._ended: Future[Fault] = _future()
        self._killed_for: Fault | None = None
        self._kill_at = float("inf")
        with _shared_file() as file:
            file.write(bytes(RUNNING.size))
            tag = os.urandom(8).hex() if sys.platform == "win32" else str(file.fileno())
            # Its stopwatch shows here, where it stays readable when the process hangs or dies.
            self._shown = _shared_memory(tag)
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-u", "-m", __name__, tag, str(min(longest, LONGEST_LIMIT))],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE if on_output else None,
                pass_fds=[] if sys.platform == "win32" else [file.fileno()],
                env=os.environ | _ENVIRONMENT,
                start_new_session=True,  # which also keeps Ctrl-C for the parent
                creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
            )
        assert self._process.stdin
        self._calls = self._process.stdin
        if niceness and sys.platform != "win32":
            with suppress(OSError):  # we may be nicer than that already
                os.setpriority(os.PRIO_PROCESS, self._process.pid, niceness)
        _in_thread(self._read_results, _in_thread(self._read_output, on_output))
        _in_thread(self._watch)

    def call(self, function: Callable[..., object], *arguments: object) -> Future[Any]:
        """`function(runner, *arguments)`, or the `Fault` by which the process was lost first."""
        self._waiting.append(result := _future())
        _write(self._calls, (function, arguments))
        if self._ended.done():
            self._fail_waiting_calls()
        return result

    def expect_answer(self, allowance: float, starting: bool) -> None:
        """Start an idle process's clock for it, in case it is too stuck to begin the next call."""
        RUNNING.pack_into(
            self._shown, 0, time.perf_counter() + allowance, allowance, starting, 0, 0
        )

    def skip_waiting_calls(self) -> None:
        """Those that have not begun give None."""
        _write(self._calls, None)

    def close(self) -> Future[Fault]:
        """Kill a busy process, and let an idle one close its files. Done when it is gone."""
        self._kill_at = time.perf_counter() + (0 if self._waiting else _TIDY_UP_WITHIN)
        with suppress(OSError):
            self._calls.close()
        return self._ended

    def _watch(self) -> None:
        while not wait([self._ended], _WATCH_EVERY).done:
            now = time.perf_counter()  # the same clock in every process
            deadline, allowance, starting, _, _ = RUNNING.unpack(self._shown)
            if 0 < deadline < now - _KILL_AFTER:
                self._killed_for = late(allowance, starting, killed=True)
            if (self._killed_for or self._kill_at < now) and self._process.returncode is None:
                _kill_group(self._process.pid)

    @property
    def culprit(self) -> tuple[int, int] | None:
        """Once it is lost: which bot was running, and the number of that call."""
        deadline, _, _, bot, call = RUNNING.unpack(self._shown)
        return (bot, call) if deadline else None

    def _read_output(self, on_output: Say) -> None:
        if pipe := self._process.stderr:
            with pipe:
                while line := pipe.readline(_LONGEST_LINE):
                    on_output(line.decode(errors="replace").replace("\r\n", "\n"))

    def _read_results(self, output: threading.Thread) -> None:
        assert self._process.stdout
        with self._process.stdout as pipe, suppress(Exception):  # a bot may write on any file
            for result in map(pickle.loads, _frames(pipe)):
                self._waiting.popleft().set_result(result)
        _kill_group(self._process.pid)
        status = self._process.wait()
        fault = self._killed_for or crashed(status)
        output.join(_TIDY_UP_WITHIN)  # a process that left the group could hold its pipe for ever
        self._ended.set_result(fault)
        self._fail_waiting_calls()

    def _fail_waiting_calls(self) -> None:
        with suppress(IndexError):  # two threads may be here at once
            while True:
                self._waiting.popleft().set_result(self._ended.result())


def _shared_file() -> IO[bytes]:
    if hasattr(os, "memfd_create"):  # which a full disk does not stop
        return os.fdopen(os.memfd_create("president"), "r+b", buffering=0)
    import tempfile

    return tempfile.TemporaryFile(buffering=0)


def _shared_memory(tag: str) -> mmap.mmap:
    if sys.platform == "win32":
        return mmap.mmap(-1, RUNNING.size, tag)
    return mmap.mmap(int(tag), RUNNING.size)


def _future() -> Future[Any]:
    future: Future[Any] = Future()
    future.set_running_or_notify_cancel()  # so that a waiter who gives up cannot cancel it
    return future


def _in_thread(function: Callable[..., None], *arguments: object) -> threading.Thread:
    thread = threading.Thread(target=function, args=arguments, daemon=True)
    thread.start()
    return thread


def _write(pipe: IO[bytes], value: object) -> None:
    body = pickle.dumps(value)
    with suppress(OSError, ValueError):  # the other end has gone, as the reading thread finds too
        pipe.write(len(body).to_bytes(_HEADER_BYTES) + body)
        pipe.flush()


def _frames(pipe: IO[bytes]) -> Iterator[bytes]:
    while size := int.from_bytes(pipe.read(_HEADER_BYTES)):
        yield pipe.read(size)


def _kill_group(leader: int) -> None:
    with suppress(OSError):
        if sys.platform == "win32":
            os.kill(leader, signal.SIGTERM)
        else:
            os.killpg(leader, signal.SIGKILL)


def _serve(runner: BotRunner, longest: float) -> None:
    # The pipes are ours: a bot reads nothing, and all that it writes goes to stderr.
    calls, results = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb", closefd=False)
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(2, 1)
    faulthandler.enable(all_threads=False)
    if sys.platform == "win32":
        from president.botkit.process_tree import bind_to_job

        bind_to_job()
    else:
        # A bot's fork would hold the pipe open, and hide our crash.
        os.register_at_fork(after_in_child=lambda: os.dup2(nowhere, results.fileno()))
        # At exit these run last, and in reverse: they end the rest of the group.
        atexit.register(os.killpg, os.getpid(), signal.SIGTERM)
        atexit.register(signal.signal, signal.SIGTERM, signal.SIG_IGN)
    queue: SimpleQueue[tuple[int, Any] | None] = SimpleQueue()
    skip_before, busy = 0, False

    def receive() -> None:
        nonlocal skip_before
        with suppress(Exception):
            for number, call in enumerate(map(pickle.loads, _frames(calls))):
                if call:
                    queue.put((number, call))
                else:
                    skip_before = number
        if not busy:  # the parent has gone, however it went
            queue.put(None)
            time.sleep(_TIDY_UP_WITHIN)
        _kill_group(os.getpid())

    def exit_if_frozen() -> None:
        # A bot stuck in compiled code stops `receive` too. This timer needs no Python to fire.
        while True:
            faulthandler.dump_traceback_later(2 * longest + 10, exit=True, file=nowhere)
            time.sleep(3)

    _in_thread(receive)
    _in_thread(exit_if_frozen)
    for number, (function, arguments) in iter(queue.get, None):
        busy = True
        result = function(runner, *arguments) if number >= skip_before else None
        busy = False
        _write(results, result)


if __name__ == "__main__":
    _serve(BotRunner(_shared_memory(sys.argv[1])), float(sys.argv[2]))
