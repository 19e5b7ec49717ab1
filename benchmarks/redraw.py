"""What one key press costs a running `president solo`: its CPU time, and the bytes that it writes.

python -m benchmarks.redraw [OTHER_PYTHON]

Given the Python of another version's install, the two take turns, and their ratio is shown.
"""

import os
import pty
import select
import subprocess
import sys
import tempfile
import termios
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from statistics import fmean

import psutil

# We lead with 14 cards, so each right arrow raises other ones, and nothing else happens.
SOLO = ("solo", "--lang=en", "--seed=5", "--bots=lowest", "--pace=60")
RIGHT = b"\x1b[C"
# Longer than either version waits between two frames.
_QUIET = 0.03
WINDOWS = ((80, 24), (160, 48))
KEYS = 300


class Screen:
    """A game in a pseudo-terminal."""

    def __init__(self, master: int, pid: int) -> None:
        self._master, self._process = master, psutil.Process(pid)

    @property
    def cpu_seconds(self) -> float:
        return sum(self._process.cpu_times()[:2])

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
def at_our_turn(python: str, folder: str, width: int, height: int) -> Iterator[Screen]:
    master, slave = pty.openpty()
    termios.tcsetwinsize(master, (height, width))
    environment = os.environ | {"TERM": "xterm-256color", "LC_ALL": "C.UTF-8"}
    command = [python, "-P", "-m", "president", *SOLO, "--data-dir", folder]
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


def measure(pythons: Sequence[str], width: int, height: int) -> list[tuple[float, float]]:
    """For each Python, the milliseconds of CPU and the bytes of an average key."""
    with ExitStack() as stack:
        screens = []
        for python in pythons:
            folder = stack.enter_context(tempfile.TemporaryDirectory())
            screens.append(stack.enter_context(at_our_turn(python, folder, width, height)))
        before = [screen.cpu_seconds for screen in screens]
        sizes = zip(*([screen.press() for screen in screens] for _ in range(KEYS)), strict=True)
        return [
            ((screen.cpu_seconds - began) / KEYS * 1000, fmean(written))
            for screen, began, written in zip(screens, before, sizes, strict=True)
        ]


def main() -> None:
    for width, height in WINDOWS:
        (cpu, size), *others = measure([sys.executable, *sys.argv[1:]], width, height)
        line = f"A key at {width}×{height}: {cpu:.1f} ms, {size:.0f} bytes"
        for their_cpu, their_size in others:
            line += f"; the other {their_cpu:.1f} ms, {their_size:.0f} bytes"
            line += f", ratio in CPU {cpu / their_cpu:.2f}"
        print(line, flush=True)


if __name__ == "__main__":
    main()
