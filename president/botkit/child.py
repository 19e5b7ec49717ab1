"""The one launcher: it starts, talks to and ends a bot's process, a program or an arena's worker.

Lines go in and come out. Whatever a child starts ends with it, and it ends when we do.
"""

import errno
import io
import os
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import IO

from president.botkit.call_timer import CallTimer
from president.botkit.pipes import Pipes
from president.botkit.process_group import CREATION_FLAGS, bind

Printer = Callable[[str], object]
# Where a child's standard error goes: to a function, line by line and on another thread; to
# `subprocess.DEVNULL`; or with None, to our own.
Prints = Printer | int | None

_LONGEST_PRINTED_LINE = 4096
_MOST_UNREAD_BYTES = 2**22
_LAST_OUTPUT_WITHIN = 0.1
_PRINTS_END_WITHIN = 1.0  # a process that left the group could hold the pipe for ever
_FINISH_WITHIN, _MORE_FOR_EACH = 2.0, 0.05
_SHORTAGES = (errno.EMFILE, errno.ENFILE, errno.EAGAIN, errno.ENOMEM)
_WINDOWS_SHORTAGES = (1450, 1455)  # of system resources, and of the paging file
# A fixed hash seed gives a set of cards the same order in every process, and so in a replay.
_ENVIRONMENT = {"PYTHONHASHSEED": "0", "PYTHONIOENCODING": "utf-8:backslashreplace"}


class NoRoom(Exception):
    """The machine has run out of something, which is no bot's fault. The message says of what."""


class Stopped(Exception):
    """The wait for a child was given up, as `stopping` was set."""


def python_running(module: str, *arguments: str) -> list[str]:
    return [sys.executable, "-P", "-u", "-m", module, *arguments]


class Child:
    """A running process, for one thread at a time. Its waits raise `Stopped`, and `Late`.

    Starting it raises `NoRoom`, or OSError if `words` cannot be run.
    """

    def __init__(
        self,
        words: Sequence[str],
        prints: Prints,
        stopping: threading.Event,
        folder: Path | None = None,
        variables: Mapping[str, str] | None = None,
    ) -> None:
        self._stopping = stopping
        self._unread = b""
        self._relay: threading.Thread | None = None
        self._undo = undo = ExitStack()
        try:
            reading, writing = os.pipe()
            its_input = undo.enter_context(io.FileIO(reading))
            input = io.FileIO(writing, "w")
            self.process = subprocess.Popen(
                words,
                cwd=folder,
                env={**os.environ, **_ENVIRONMENT, **(variables or {})},
                stdin=its_input,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE if callable(prints) else prints,
                start_new_session=True,  # which also keeps Ctrl-C for the parent
                creationflags=CREATION_FLAGS,
            )
            undo.callback(self.process.wait)
            undo.callback(self.process.kill)
            assert self.process.stdout
            self._pipes = Pipes(input, its_input, self.process.stdout)
            undo.callback(self._pipes.close)
            undo.callback(bind(self.process))
            if callable(prints):
                arguments = (self.process.stderr, prints)
                self._relay = threading.Thread(target=_relay, args=arguments, daemon=True)
                self._relay.start()
        except (OSError, RuntimeError) as error:
            undo.close()
            if not isinstance(error, OSError):
                raise NoRoom("no more threads can be started") from None
            if error.errno in _SHORTAGES or getattr(error, "winerror", 0) in _WINDOWS_SHORTAGES:
                raise NoRoom(f"no more processes can be started ({error.strerror})") from None
            raise
        self.timer = CallTimer(self.process.pid)

    def greet(self, line: bytes) -> bool:
        """Send its first line and wait until it reads that. False if it ends or floods us first."""
        self.send(line)
        pause = 0.001
        while True:
            has_ended = self.process.poll() is not None
            if self._pipes.has_read():
                return True
            if has_ended or len(self._unread) > _MOST_UNREAD_BYTES:
                return False
            pause *= 1.1
            if not self._listen(wait := min(pause, self.timer.next_wait())):
                time.sleep(wait)

    def send(self, lines: bytes) -> None:
        self._pipes.write(lines)

    def receive(self, longest: int = sys.maxsize) -> bytes:
        """Its next line, cut after `longest` bytes, or nothing at the end of its output."""
        while not (end := self._unread.find(b"\n", 0, longest) + 1):
            if len(self._unread) >= longest or not self._listen(self.timer.next_wait()):
                end = longest
                break
        line, self._unread = self._unread[:end], self._unread[end:]
        return line

    def _listen(self, seconds: float) -> bool:
        """Take what it writes within that time. False at the end of its output."""
        if self._stopping.is_set():
            raise Stopped
        data = self._pipes.read(seconds)
        if data is None and self.process.poll() is not None:
            # It has ended, and a process of its own holds the pipe open.
            data = self._pipes.read(_LAST_OUTPUT_WITHIN) or b""
        if data:
            self._unread += data
        return data != b""

    def end_input(self) -> None:
        self._pipes.close_input()

    def exit_status(self, within: float) -> int | None:
        """Its exit status, or None if it still runs after that many seconds."""
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(within)
        return self.process.returncode

    def kill(self) -> None:
        """End it, with all that it has started. What it printed has then been relayed."""
        self._undo.close()
        if self._relay:
            self._relay.join(_PRINTS_END_WITHIN)


def finish(children: Collection[Child], within: float = _FINISH_WITHIN) -> None:
    """End their input, and kill them once they have had time to close their files."""
    deadline = time.monotonic() + within + _MORE_FOR_EACH * len(children)
    for child in children:
        child.end_input()
    for child in children:
        child.exit_status(deadline - time.monotonic())
        child.kill()


def _relay(pipe: IO[bytes], say: Printer) -> None:
    with suppress(OSError), io.TextIOWrapper(pipe, "utf-8", "replace", newline="\n") as text:
        while line := text.readline(_LONGEST_PRINTED_LINE):
            say(line.replace("\r\n", "\n"))
