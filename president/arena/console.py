"""What shows while the arena runs: the progress bar, what bots print, and a replay's lines."""

import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from typing import TextIO

from president.arena.transcript import MARK

_MOST_PRINTED = 4000  # characters in a tournament, or between two lines of a replay


class Console:
    def __init__(self, replaying: bool) -> None:
        self._replaying = replaying
        self._room = _MOST_PRINTED
        self._held: list[str] | None = None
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

    def on_warning(self, warning: str) -> None:
        """Every worker sends the same ones."""
        with self._lock:
            if warning not in self._warned:
                self._warned.add(warning)
                self._show(f"{warning}\n")

    def _relay(self, printed: str) -> None:
        text = printed[: self._room]
        self._room -= len(printed)
        if self._room < 0:
            more = "" if self._replaying else "; --replay DEAL shows one deal's"
            text += f"\n[The rest of what the bots print is left out{more}.]\n"
        self._show(text)

    def _show(self, text: str) -> None:
        if self._held is None:
            self._write(sys.stderr, text)
        else:
            self._held.append(text)

    @contextmanager
    def progress(self, deals: int) -> Iterator[Callable[[], None]]:
        """Gives a function to call after each deal. Prints wait until the bar is gone."""
        if not sys.stderr.isatty():
            yield lambda: None
            return
        held: list[str] = []
        self._held = held
        try:
            with _progress_bar(deals) as advance:
                yield advance
        finally:
            with self._lock:
                self._held = None
                self._write(sys.stderr, "".join(held))


@contextmanager
def _progress_bar(deals: int) -> Iterator[Callable[[], None]]:
    from prompt_toolkit.input import create_pipe_input
    from prompt_toolkit.output import create_output
    from prompt_toolkit.output.vt100 import Vt100_Output
    from prompt_toolkit.shortcuts import ProgressBar

    # The bar reads no keys and asks the terminal nothing, so Ctrl-C stays a plain signal.
    output = create_output(sys.stderr)
    if isinstance(output, Vt100_Output):
        output.enable_cpr = False
    with create_pipe_input() as no_keys, ProgressBar(input=no_keys, output=output) as bar:
        counter = bar(range(deals), label="Deals", remove_when_done=True)

        def advance() -> None:
            counter.items_completed += 1  # the bar redraws on its own timer

        yield advance
        counter.done = True
