"""A command in a terminal of 80x24, and the waits for what it shows."""

import re
import time
from collections.abc import Callable, Sequence

from benchmarks.waits.stopwatch import Stopwatch, Wait
from tests.support.terminal import Terminal

_GIVE_UP_AFTER = 900  # seconds in which nothing was shown


class Failed(Exception):
    """A command ended, or stood still, before it gave what was awaited."""


class Window(Terminal):
    """Its waits are timed from its launch, and then from the last `press`."""

    def __init__(self, command: Sequence[object], variables: dict[str, str]) -> None:
        self._stopwatch = Stopwatch()
        super().__init__(command=list(map(str, command)), env=variables)

    def press(self, keys: str) -> None:
        self._stopwatch = Stopwatch()
        self.send(keys)

    def shows(self, pattern: str) -> re.Match[str] | None:
        return re.search(pattern, self.text)

    def wait_for(self, pattern: str) -> Wait:
        return self._wait_until(lambda: self.shows(pattern))

    def wait_for_exit(self) -> Wait:
        return self._wait_until(lambda: self.process.poll() == 0)

    def _wait_until(self, condition: Callable[[], object]) -> Wait:
        last_output = time.monotonic()
        while True:
            has_ended = self.process.poll() is not None
            if self.read(0.005):
                self._stopwatch.note_output()
                last_output = time.monotonic()
            if condition():
                self._stopwatch.note_output()
                return self._stopwatch.stop()
            if has_ended or time.monotonic() > last_output + _GIVE_UP_AFTER:
                raise Failed(self.text.strip())
