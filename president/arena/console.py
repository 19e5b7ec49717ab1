"""What shows while the arena runs: the progress bar, what bots print, and a replay's lines."""

import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from itertools import count
from typing import TextIO

import click

from president.arena.transcript import MARK

_MOST_PRINTED = 4000  # characters in a run, or between two lines of a replay
_ERASE_LINE_ABOVE = "\x1b[A\x1b[2K"
_PROGRESS_LINES = 10


class Console:
    """The arena's output while it plays. Several threads write to it.

    A `tournament` leaves out what bots print, as nobody could tell whose it is.
    """

    def __init__(self, replaying: bool, tournament: bool = False) -> None:
        self._replaying, self._tournament = replaying, tournament
        self._room = -1 if tournament else _MOST_PRINTED
        self._warned: set[str] = set()
        self._lock = threading.Lock()
        # A pager that stops reading must not block a bot's print, and make it late.
        self._writer = ThreadPoolExecutor(max_workers=1)

    def close(self) -> None:
        """Wait until all is written."""
        self._writer.shutdown()

    def _write(self, stream: TextIO, text: str) -> None:
        with suppress(RuntimeError):  # closed: only a process that a bot left behind still prints
            self._writer.submit(print, text, end="", file=stream, flush=True)

    def say(self, line: str) -> None:
        self._write(sys.stderr, f"{line}\n")

    def on_output(self, line: str) -> None:
        """Take one line from a worker."""
        printed, mark, told = line.partition(MARK) if self._replaying else (line, "", "")
        with self._lock:
            if printed and self._room >= 0:
                self._relay(f"{printed}\n" if mark else printed)
            if mark:
                self._room = _MOST_PRINTED
                self._write(sys.stdout, told)

    def warn_once(self, warnings: list[str]) -> None:
        """Every worker sends the same ones."""
        for warning in warnings:
            if warning not in self._warned:
                self._warned.add(warning)
                self.say(warning)

    def _relay(self, printed: str) -> None:
        text = printed[: self._room]
        self._room -= len(printed)
        if self._room < 0:
            more = "" if self._replaying else "; --replay DEAL shows one deal's"
            text += f"\n[The rest of what the bots print is left out{more}.]\n"
        self._write(sys.stderr, text)

    @contextmanager
    def progress(self, deals: int) -> Iterator[Callable[[], None]]:
        """Gives what to call after each deal. On a terminal, prints wait until the bar is gone."""
        if not sys.stderr.isatty():
            counter = count(1)

            def in_lines() -> None:
                done = next(counter)
                if self._tournament and done * _PROGRESS_LINES % deals < _PROGRESS_LINES:
                    self.say(f"Deals: {done:,} of {deals:,}")

            yield in_lines
            return
        self._writer.submit(sys.stderr.flush).result()  # what was said comes before the bar
        bar_is_gone = threading.Event()
        self._writer.submit(bar_is_gone.wait)
        self._writer.submit(click.echo, _ERASE_LINE_ABOVE, nl=False, err=True)
        try:
            with click.progressbar(
                length=deals, label="Deals", show_pos=True, file=sys.stderr
            ) as bar:
                yield lambda: bar.update(1)
        finally:
            bar_is_gone.set()
