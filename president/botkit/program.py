"""One run of a `cmd:` bot's program: lines go in and come out, within limits of time and size."""

import atexit
import codecs
import os
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from queue import Empty, SimpleQueue

from president.botkit.commands import Command
from president.botkit.faults import BotFault, Fault, Overtime, crashed, printable
from president.botkit.process_tree import ProcessTree

LONGEST_LINE = 4096
MOST_LINES = 1000  # on standard output, between two answers
_MOST_PRINTED_BYTES, _MOST_PRINTED_LINES = 2**20, 10_000  # on standard error, likewise
_LAST_WORDS_CHARS, _LAST_WORDS_LINES = 2000, 20
_LOOK_EVERY = 0.1
_ENDS_WITHIN = 1.0

NEVER_RAN = "never ran"  # as a fault's origin
TOO_MANY_LINES = Fault(
    "protocol",
    f"It wrote more than {MOST_LINES:,} lines on standard output: write one for each answer.",
    "flood",
)
_TOO_MUCH_PRINTED = Fault(
    "protocol",
    f"It wrote more than a megabyte or {_MOST_PRINTED_LINES:,} lines on standard error for one "
    "move: print less.",
    "prints",
)
_CLOSED = Fault("protocol", "It closed its standard output: keep it open for answers.", "closed")
_running: set["Program"] = set()


class Program:
    """Its methods raise `BotFault` or `Overtime`, after which it is only good to be killed."""

    def __init__(self, command: Command, seconds_left: Callable[[], float]) -> None:
        self.has_answered = False
        self._seconds_left = seconds_left
        self._lines: SimpleQueue[bytes] = SimpleQueue()  # empty at the end of the output
        self._flood: Fault | None = None
        self._printed, self._printed_bytes, self._printed_lines = "", 0, 0
        self._its_input, self._input = os.pipe()
        self._open = {self._its_input, self._input}
        try:
            self._tree = ProcessTree(command.words, command.folder, self._its_input)
        except (OSError, ValueError) as error:
            self._close(*self._open)
            why = getattr(error, "strerror", None) or error
            remedy = "compile it for this computer, or name what runs it"
            message = f"It cannot be run ({why}): {remedy}."
            raise BotFault(Fault("crash", message, NEVER_RAN)) from None
        _running.add(self)
        self._relay = threading.Thread(target=self._relay_prints, daemon=True)
        self._relay.start()
        threading.Thread(target=self._read_answers, daemon=True).start()

    def greet(self, line: bytes) -> None:
        """Send its first line, and wait until it reads that: this is how we know it has started."""
        self.send(line)
        pause, has_ended = 0.001, False
        if sys.platform == "win32":
            self._close(self._its_input)
            was_read = threading.Event()
            threading.Thread(target=_until_read, args=[self._input, was_read], daemon=True).start()

            def is_unread() -> bool:
                return not was_read.wait(_LOOK_EVERY if has_ended else 0)

        else:
            import fcntl
            import termios

            def is_unread() -> bool:
                return any(fcntl.ioctl(self._its_input, termios.FIONREAD, bytes(4)))

        while True:
            has_ended = self._tree.process.poll() is not None
            if not is_unread():
                return self._close(self._its_input)
            if has_ended or self._flood:
                raise self._why_it_stopped()
            if self._seconds_left() < 0:
                raise Overtime
            time.sleep(pause := min(pause * 1.2, _LOOK_EVERY))

    def send(self, lines: bytes) -> None:
        with suppress(OSError):  # it has ended, as `receive` will find
            while lines:
                lines = lines[os.write(self._input, lines) :]

    def receive(self) -> bytes:
        """Its next line of output."""
        while (left := self._seconds_left()) >= 0:
            try:
                line = self._lines.get(timeout=min(left, _LOOK_EVERY))
            except Empty:
                if self._tree.process.poll() is not None:
                    self._tree.kill()  # a child of its own holds the pipe open
                continue
            if not line:
                raise self._why_it_stopped()
            return line
        raise Overtime

    def note_answer(self) -> None:
        self.has_answered = True
        self._printed, self._printed_bytes, self._printed_lines = "", 0, 0

    def kill(self) -> str:
        """With its children. Gives the end of what it printed since its last answer."""
        self._tree.kill()
        self._close(*self._open)
        _running.discard(self)
        self._relay.join(_ENDS_WITHIN)  # a process that left its group could print for ever
        return printable("\n".join(self._printed.rstrip().splitlines()[-_LAST_WORDS_LINES:]))

    def _why_it_stopped(self) -> BotFault:
        if self._flood:
            return BotFault(self._flood)
        try:
            return BotFault(crashed(self._tree.process.wait(_ENDS_WITHIN / 2)))
        except subprocess.TimeoutExpired:
            return BotFault(_CLOSED)

    def _close(self, *descriptors: int) -> None:
        for descriptor in self._open.intersection(descriptors):
            self._open.remove(descriptor)
            os.close(descriptor)

    def _read_answers(self) -> None:
        assert self._tree.process.stdout
        with self._tree.process.stdout as pipe:
            while line := pipe.readline(LONGEST_LINE):
                self._lines.put(line)
                if self._lines.qsize() > MOST_LINES:
                    self._flood = TOO_MANY_LINES
                    break
        self._lines.put(b"")

    def _relay_prints(self) -> None:
        assert self._tree.process.stderr
        decode = _decoder("replace").decode
        with self._tree.process.stderr as pipe:
            while data := os.read(pipe.fileno(), 2**14):
                text = decode(data).replace("\r\n", "\n")
                self._printed = (self._printed + text)[-_LAST_WORDS_CHARS:]
                self._printed_bytes += len(data)
                self._printed_lines += text.count("\n")
                with suppress(OSError, ValueError):
                    print(text, end="", file=sys.__stderr__, flush=True)
                if (
                    self._printed_bytes > _MOST_PRINTED_BYTES
                    or self._printed_lines > _MOST_PRINTED_LINES
                ):
                    self._flood = _TOO_MUCH_PRINTED
                    self._lines.put(b"")
                    return


_decoder = codecs.getincrementaldecoder("utf-8")


def _until_read(pipe: int, was_read: threading.Event) -> None:
    """On Windows, flushing a pipe waits for its reader, and fails if that ends first."""
    with suppress(OSError):
        os.fsync(pipe)
        was_read.set()


def finish(programs: Iterable[Program]) -> None:
    """The end of its input tells each program to finish, and it gets a moment to do so."""
    deadline, programs = time.monotonic() + _ENDS_WITHIN, list(programs)
    for program in programs:
        program._close(program._input)
    for program in programs:
        with suppress(subprocess.TimeoutExpired):
            program._tree.process.wait(max(0.0, deadline - time.monotonic()))
        program.kill()


atexit.register(finish, _running)
