"""Tells how a long job is going, in lines. A short one says nothing."""

import time

from president.client.ui.terminal.terminal import Terminal

_SECONDS_BETWEEN_NOTES = 1.25


class ProgressNotes:
    """Goes by the time and not by a count, as computers and matches differ so much."""

    def __init__(self, terminal: Terminal, *, aside: bool = True) -> None:
        self._terminal, self._aside, self._last_at = terminal, aside, time.monotonic()

    def note(self, key: str, **values: int) -> None:
        """Write that text, if the last one was a while ago."""
        if (now := time.monotonic()) >= self._last_at + _SECONDS_BETWEEN_NOTES:
            self._last_at = now
            self._terminal.write(self._terminal.words(key, **values), aside=self._aside)

    def put_off(self) -> None:
        """Something else has just shown that the job goes on."""
        self._last_at = time.monotonic()
