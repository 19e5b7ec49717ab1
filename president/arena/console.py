"""What shows while the arena runs: the progress bar, what bots print, and a replay's lines."""

import sys
import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import TextIO, TypeVar

import click

from president.arena.transcript import MARK

_MOST_PRINTED = 4000  # characters in a tournament, or between two lines of a replay
_ERASE_LINE_ABOVE = "\x1b[A\x1b[2K"

_Deal = TypeVar("_Deal")


class Console:
    """The arena's output while it plays. Several threads write to it."""

    def __init__(self, replaying: bool) -> None:
        self._replaying = replaying
        self._room = _MOST_PRINTED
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
                self._write(sys.stderr, f"{warning}\n")

    def _relay(self, printed: str) -> None:
        text = printed[: self._room]
        self._room -= len(printed)
        if self._room < 0:
            more = "" if self._replaying else "; --replay DEAL shows one deal's"
            text += f"\n[The rest of what the bots print is left out{more}.]\n"
        self._write(sys.stderr, text)

    def with_progress(self, results: Iterator[_Deal], deals: int) -> Iterator[_Deal]:
        """The results, under a bar if there is a terminal. Prints wait until the bar is gone."""
        if not sys.stderr.isatty():
            yield from results
            return
        bar_is_gone = threading.Event()
        self._writer.submit(bar_is_gone.wait)
        self._writer.submit(click.echo, _ERASE_LINE_ABOVE, nl=False, err=True)
        try:
            with click.progressbar(results, deals, "Deals", show_pos=True, file=sys.stderr) as bar:
                yield from bar
        finally:
            bar_is_gone.set()
