"""`breakpoint()` in a bot's process, which has no input of its own: pdb, on the user's terminal."""

import os
import pdb
import sys
import time
from collections.abc import Callable
from pathlib import Path
from types import FrameType
from typing import IO

_NOT_THE_AUTHORS = ("__main__", "president.botkit.*", "bdb")
# The moves that led here are still on their way to the terminal, through two other processes.
_LET_OUTPUT_ARRIVE = 0.1


class TerminalDebugger(pdb.Pdb):
    """One debugger for a whole replay. `lift_limit` frees the present call from its time limit."""

    def __init__(self, terminal: str, lift_limit: Callable[[], None]) -> None:
        keys, screen = _open(terminal)
        super().__init__(stdin=keys, stdout=screen, skip=_NOT_THE_AUTHORS, nosigint=True)
        self._lift_limit = lift_limit
        self._is_in_use = self._was_quit = False

    def on_breakpoint(self, *_: object, **__: object) -> None:
        if not self._was_quit:
            self._is_in_use = True
            self._lift_limit()
            time.sleep(_LET_OUTPUT_ARRIVE)
            self.set_trace(sys._getframe(1))  # noqa: SLF001 - documented, in spite of its name

    def begin_call(self) -> None:
        """A breakpoint that was set at the prompt may stop this call, and surely slows it."""
        if self._is_in_use and self.get_all_breaks():
            self._lift_limit()

    def end_call(self) -> None:
        """Stepping ends with the bot's own code."""
        if self._is_in_use:
            self.set_continue()

    def user_line(self, frame: FrameType) -> None:
        if self.get_all_breaks():
            time.sleep(_LET_OUTPUT_ARRIVE)
        super().user_line(frame)

    def set_quit(self) -> None:
        """Let the replay run to its end, where pdb would raise an error in the bot."""
        self._was_quit = True
        self.clear_all_breaks()
        self.set_continue()


def _open(terminal: str) -> tuple[IO[str], IO[str]]:
    if sys.platform == "win32":
        keys, screen = Path(terminal), Path("CONOUT$")
        return keys.open(encoding="utf-8"), screen.open("w", buffering=1, encoding="utf-8")
    device = os.open(terminal, os.O_RDWR | os.O_NOCTTY)
    return os.fdopen(device, errors="replace"), os.fdopen(os.dup(device), "w", 1, errors="replace")
