"""The terminal that this process was started in: its streams, its signals and its log."""

import asyncio
import getpass
import locale
import logging
import os
import signal
import sys
from collections.abc import AsyncGenerator, Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from president.client.ui.terminal.terminal import Terminal
from president.client.ui.words import Words
from president.system.spreading import spread
from president.system.standard_input import InputLines

_LONGEST_LINE = 4096
_Result = TypeVar("_Result")


def has_unicode() -> bool:
    if sys.platform == "win32":
        return sys.stdout.isatty() or sys.stdout.encoding.lower().startswith("utf")
    # Python writes UTF-8 under LC_ALL=C too, so the locale has to be asked as well.
    encodings = (locale.getencoding(), sys.stdout.encoding)
    return all(encoding.lower().startswith("utf") for encoding in encodings)


def _can_draw() -> bool:
    if not sys.stdout.isatty() or os.environ.get("TERM") in ("dumb", "unknown"):
        return False
    if sys.platform == "win32":  # Git Bash has a terminal, but no console
        try:
            os.get_terminal_size(sys.stdout.fileno())
        except OSError:
            return False
    return True


class ProcessTerminal(Terminal):
    """The terminal of whoever ran the command. Make only one, in the main thread's loop."""

    owns_signals = True
    data_dir: Path

    def __init__(self, words: Words, data_dir: Path, *, plain: bool, ascii: bool) -> None:
        self.interactive = bool(sys.stdin) and sys.stdin.isatty()
        self.thinks_ahead = self.interactive and sys.stdout.isatty()
        plain = plain or not (self.interactive and _can_draw())
        super().__init__(words, data_dir, plain=plain, ascii=ascii or not has_unicode())
        # The server's records, and asyncio's and zeroconf's: on stderr they would tear the screen.
        self._loop = asyncio.get_running_loop()
        logging.getLogger().addHandler(_LogAsWarnings(self))

    def warn_soon(self, text: str) -> None:
        """Warn from any thread, which does not wait for the terminal."""
        with suppress(RuntimeError):  # the loop has closed
            self._loop.call_soon_threadsafe(self.warn, text)

    def send(self, line: str, *, aside: bool) -> None:
        print(line, file=sys.stderr if aside else sys.stdout, flush=True)

    async def receive(self) -> str | None:
        line = await self._lines.next()
        encoding = sys.stdin.encoding if sys.stdin else "utf-8"
        return line.decode(encoding, "replace").lstrip("\ufeff") if line else None

    @cached_property
    def _lines(self) -> InputLines:
        return InputLines(_LONGEST_LINE, for_a_person=True)

    def screen(self) -> AbstractContextManager[object]:
        return nullcontext()

    @property
    def name(self) -> str:
        with suppress(OSError, KeyError):
            return self.preferences.name or getpass.getuser().capitalize()
        return super().name

    def think_each(self, jobs: Sequence[Callable[[], _Result]]) -> AsyncGenerator[_Result, None]:
        """The computer is this person's own, so a long batch may use all its cores."""
        return spread(jobs, self.think)

    def ask_secret(self, prompt: str) -> str | None:
        # asyncio's handler would only note the Ctrl-C, and leave us waiting at the prompt.
        with _on_sigint(signal.default_int_handler), suppress(EOFError, KeyboardInterrupt):
            return getpass.getpass(prompt) if self.interactive else None
        return None

    def catching_ctrl_c(self, handled: Callable[[], bool]) -> AbstractContextManager[None]:
        loop, usual = asyncio.get_running_loop(), signal.getsignal(signal.SIGINT)

        def interrupted() -> None:
            if not (self.interactive and handled()) and callable(usual):
                usual(signal.SIGINT, None)

        return _on_sigint(lambda *_: loop.call_soon_threadsafe(interrupted))


@contextmanager
def _on_sigint(handler: Callable[..., object]) -> Iterator[None]:
    usual = signal.signal(signal.SIGINT, handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, usual)


class _LogAsWarnings(logging.Handler):
    """A record with a `code` is translated. One with an exception is for the log of bugs."""

    def __init__(self, terminal: ProcessTerminal) -> None:
        super().__init__(logging.WARNING)
        self._terminal = terminal

    def emit(self, record: logging.LogRecord) -> None:
        words, text = self._terminal.words, record.getMessage()
        if words.language != "en" and (code := getattr(record, "code", None)):
            text = words(f"warn.{code}", *(record.args or ()))
        if not record.exc_info:
            self._terminal.warn_soon(text)
