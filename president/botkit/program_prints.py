"""What a program writes on standard error: relayed within a limit, and kept for a fault report."""

import sys
from contextlib import suppress
from threading import Lock

from president.botkit.child import Printer
from president.botkit.faults import Fault, printable

_MOST_BYTES, _MOST_LINES = 2**20, 10_000  # between two answers
_LAST_WORDS_CHARS, _LAST_WORDS_LINES = 2000, 20

TOO_MUCH_PRINTED = Fault(
    "protocol",
    f"It wrote more than a megabyte or {_MOST_LINES:,} lines on standard error for one move: "
    "print less.",
    "prints",
)


def print_on_stderr(text: str) -> None:
    with suppress(OSError, ValueError):
        print(text, end="", file=sys.__stderr__, flush=True)


class ProgramPrints:
    """The prints of one run. They are held back until `release`, as a load error repeats them."""

    def __init__(self, say: Printer) -> None:
        self.has_flooded = False
        self._say = say
        self._lock = Lock()
        self._is_held = True
        self._lines: list[str] = []  # since its last answer
        self._bytes = 0

    def take(self, line: str) -> None:
        with self._lock:
            self._lines.append(line)
            self._bytes += len(line.encode())
            if not self._is_held:
                self._say(line)
            if self._bytes > _MOST_BYTES or len(self._lines) > _MOST_LINES:
                self.has_flooded = True
                raise BrokenPipeError  # the relay closes the pipe

    def release(self) -> None:
        with self._lock:
            self._is_held = False
            for line in self._lines:
                self._say(line)

    def note_answer(self) -> None:
        with self._lock:
            self._lines, self._bytes = [], 0

    def last_words(self) -> str:
        """The end of what it printed since its last answer. Held lines before that are relayed."""
        text = "".join(self._lines).rstrip()
        end = "".join(text[-_LAST_WORDS_CHARS:].splitlines(keepends=True)[-_LAST_WORDS_LINES:])
        if self._is_held:
            for line in text.removesuffix(end).splitlines(keepends=True):
                self._say(line)
        return printable(end)
