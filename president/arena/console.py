"""What shows while the arena runs: the progress bar, what bots print, and a replay's lines."""

import io
import os
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from itertools import count, repeat
from pathlib import Path
from typing import TextIO, cast

import click

from president.arena.transcript import MARK
from president.botkit.faults import printable

_MOST_PRINTED = 4000  # characters in a run, or between two lines of a replay
_ERASE_LINE_ABOVE = "\x1b[A\x1b[2K"
_PROGRESS_LINES = 10
_BAR_WIDTH = 24  # with all its figures, the line then fits in 80 columns


def write_or_give_up(stream: TextIO, text: str) -> bool:
    """Write the text, and say whether that worked: Ctrl-C also ends a reader such as `tee`."""
    try:
        click.echo(text, stream, nl=False, color=True)
    except OSError:
        _silence(stream)
        return False
    return True


def _silence(stream: TextIO) -> None:
    """Send a broken stream nowhere, or Python would fail as it flushes it at exit."""
    with suppress(OSError), Path(os.devnull).open("wb") as nowhere:
        os.dup2(nowhere.fileno(), stream.fileno())


class Console:
    """The arena's output while it plays. Several threads write to it.

    A `tournament` leaves out what bots print, as nobody could tell whose it is.
    """

    def __init__(self, replaying: bool, tournament: bool = False) -> None:
        self._replaying, self._tournament = replaying, tournament
        self._room = -1 if tournament else _MOST_PRINTED
        self._warned: set[str] = set()
        self._lock = threading.Lock()
        self._update_bar: Callable[[int, str], None] | None = None
        # A pager that stops reading must not block a bot's print, and make it late.
        self._writer = ThreadPoolExecutor(max_workers=1)

    def close(self) -> None:
        """Wait until all is written, and write no more."""
        self._writer.shutdown()

    def _write(self, stream: TextIO, text: str) -> None:
        with suppress(RuntimeError):  # closed: only a process that a bot left behind still prints
            self._writer.submit(write_or_give_up, stream, text)

    def say(self, line: str) -> None:
        self._write(sys.stderr, f"{line}\n")

    def report(self, results: str) -> bool:
        """Print the results, on stderr if stdout cannot take them. Whether it could."""
        if self._writer.submit(write_or_give_up, sys.stdout, f"{results}\n").result():
            return True
        self.say(results)
        return False

    def on_output(self, line: str) -> None:
        """Take one line from a worker."""
        printed, mark, told = line.partition(MARK) if self._replaying else (line, "", "")
        with self._lock:
            if printed and self._room >= 0:
                self._relay(f"{printed}\n" if mark else printed)
            if mark:
                self._room = _MOST_PRINTED
                self._write(sys.stdout, told)

    def warn_once(self, warnings: Iterable[str]) -> None:
        """Say each warning once, though every worker sends it."""
        for warning in warnings:
            if warning not in self._warned:
                self._warned.add(warning)
                self.say(printable(warning))

    def _relay(self, printed: str) -> None:
        text = printed[: self._room]
        self._room -= len(printed)
        if self._room < 0:
            more = "" if self._replaying else "; --replay DEAL shows one deal's"
            text += f"\n[The rest of what the bots print is left out{more}.]\n"
        self._write(sys.stderr, text)

    @contextmanager
    def progress(self, deals: int) -> Iterator[Callable[[], None]]:
        """Show progress, and give what to call after each deal. Prints wait for a bar to go."""
        if not sys.stderr.isatty():
            counter = count(1)

            def in_lines() -> None:
                done = next(counter)
                if self._tournament and done * _PROGRESS_LINES % deals < _PROGRESS_LINES:
                    self.say(f"Deals: {done:,} of {deals:,}")

            yield in_lines
            return
        with self.bar("Deals", deals) as advance:
            yield advance

    @contextmanager
    def bar(self, label: str, length: int) -> Iterator[Callable[[], None]]:
        """Show a bar if there is a terminal, and give what to call after each step."""
        if not sys.stderr.isatty():
            yield lambda: None
            return
        # What was said comes before the bar.
        self._writer.submit(write_or_give_up, sys.stderr, "").result()
        bar_is_gone = threading.Event()
        self._writer.submit(bar_is_gone.wait)
        self._writer.submit(write_or_give_up, sys.stderr, _ERASE_LINE_ABOVE)
        try:
            with click.progressbar(
                repeat("", length),
                length=length,
                label=label,
                width=_BAR_WIDTH,
                show_pos=True,
                item_show_func=lambda note: note or None,
                update_min_steps=0,
                file=cast(TextIO, _Terminal()),
            ) as bar:
                self._update_bar = bar.update
                yield lambda: bar.update(1, "")
        finally:
            self._update_bar = None
            bar_is_gone.set()

    def show_rounds(self, rounds: int) -> None:
        """Say, beside the bar, how far the deal that it waits for has got."""
        if self._update_bar:
            self._update_bar(0, f"+{rounds:,} rounds")


class _Terminal(io.TextIOBase):
    """Standard error for the progress bar. The results must outlive a terminal that is closed."""

    def write(self, text: str) -> int:
        write_or_give_up(sys.stderr, text)
        return len(text)

    def isatty(self) -> bool:
        return True
