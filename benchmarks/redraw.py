"""What one key press costs a running `president solo`: its CPU time, and the bytes that it writes.

`python -m benchmarks.release redraw` measures it beside the release.
"""

import os
import pty
import select
import subprocess
import termios
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

# We lead with 14 cards, so each right arrow raises other ones, and nothing else happens.
SOLO = ("solo", "--lang=en", "--seed=5", "--bots=lowest", "--pace=60")
RIGHT = b"\x1b[C"
# Longer than either version waits between two frames.
_QUIET = 0.03


class Screen:
    """A game in a pseudo-terminal."""

    def __init__(self, master: int, pid: int) -> None:
        self._master, self.pid = master, pid

    def frame(self) -> bytes:
        shown = os.read(self._master, 65536)
        while select.select([self._master], [], [], _QUIET)[0]:
            shown += os.read(self._master, 65536)
        return shown

    def press(self) -> int:
        """Gives the size of the answer."""
        os.write(self._master, RIGHT)
        return len(self.frame())


@contextmanager
def at_our_turn(command: Sequence[str], folder: str, width: int, height: int) -> Iterator[Screen]:
    master, slave = pty.openpty()
    termios.tcsetwinsize(master, (height, width))
    environment = os.environ | {"TERM": "xterm-256color", "LC_ALL": "C.UTF-8"}
    command = [*command, *SOLO, "--data-dir", folder]
    with subprocess.Popen(command, stdin=slave, stdout=slave, env=environment) as process:
        os.close(slave)
        try:
            screen, shown = Screen(master, process.pid), b""
            while b"Enter" not in shown:
                shown += screen.frame()
            yield screen
        finally:
            process.kill()
    os.close(master)
