"""The title of a terminal's window, which is borrowed and given back."""

import ctypes
import sys

from prompt_toolkit.output import Output
from prompt_toolkit.output.vt100 import Vt100_Output

# xterm's stack of titles, which tmux and most terminals have too.
_PUSH, _POP = "\x1b[22;2t", "\x1b[23;2t"
_LONGEST_TITLE = 1024


def _console_title() -> str:
    """A Windows console has no stack, but it tells its title."""
    title = ctypes.create_unicode_buffer(_LONGEST_TITLE)
    if sys.platform == "win32":
        ctypes.windll.kernel32.GetConsoleTitleW(title, _LONGEST_TITLE)
    return title.value


class WindowTitle:
    """The terminal's own title is untouched until `set` gives another."""

    def __init__(self, output: Output) -> None:
        self._output = output
        self._has_stack = isinstance(output, Vt100_Output)
        self._shown = ""
        self._is_borrowed = False
        self._original = ""  # stays empty if the terminal cannot tell it

    def set(self, title: str) -> None:
        if not title:
            self.put_back()
        elif title != self._shown:
            self._borrow()
            self._shown = title
            self._output.set_title(title)

    def forget(self) -> None:
        """A shell may have set a title since, so the next one is written in any case."""
        self._shown = ""

    def put_back(self) -> None:
        if self._is_borrowed:
            self._is_borrowed, self._shown = False, ""
            # A terminal that ignores the stack takes an empty title for its default one.
            self._output.set_title(self._original)
            if self._has_stack:
                self._output.write_raw(_POP)

    def _borrow(self) -> None:
        if self._is_borrowed:
            return
        self._is_borrowed = True
        if self._has_stack:
            self._output.write_raw(_PUSH)
        else:
            self._original = _console_title()
