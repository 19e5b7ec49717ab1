"""A guest's lines outside the full screen, edited with the keys that a local terminal has.

A remote terminal does no editing of its own, and no library's editor fits. asyncssh's cannot be
kept from rewriting the full screen, and prompt_toolkit's draws with codes that a dumb terminal
lacks. As in a local terminal, the cursor stays at the end of the line.
"""

import unicodedata
from collections import deque

import asyncssh
from prompt_toolkit.key_binding import KeyPress
from prompt_toolkit.keys import Keys
from wcwidth import iter_graphemes_reverse

from president.ssh import limits
from president.ssh.channel import Channel
from president.ssh.echo import Echo

# Each editing key by its terminal mode, with what it is unless `stty` has changed it.
_EDITING_KEYS = {
    asyncssh.PTY_VINTR: "\x03",
    asyncssh.PTY_VEOF: "\x04",
    asyncssh.PTY_VERASE: "\x7f",
    asyncssh.PTY_VKILL: "\x15",
    asyncssh.PTY_WERASE: "\x17",
    asyncssh.PTY_VREPRINT: "\x12",
}


class Interrupted(Exception):
    """The guest has pressed Ctrl-C."""


class LineEditor:
    """Turns key presses into `finished` lines, among which None is the end of the input."""

    def __init__(self, channel: Channel) -> None:
        self._channel = channel
        self._echo = Echo(channel)
        self.finished: deque[str | None] = deque()
        self._line = ""
        self._after_return = False
        self._mode_of_key = {key: mode for mode, key in _EDITING_KEYS.items()}
        self._mode_of_key["\x08"] = asyncssh.PTY_VERASE
        for mode in _EDITING_KEYS:
            code = channel.modes.get(mode, 0)
            if 0 < code < ord(" ") and chr(code) not in "\r\n":
                self._mode_of_key[chr(code)] = mode

    def press(self, press: KeyPress) -> None:
        """Take one key, or a paste. It raises `Interrupted` at Ctrl-C."""
        is_escape_sequence = isinstance(press.key, Keys) and press.data.startswith("\x1b")
        if is_escape_sequence and press.key != Keys.BracketedPaste:
            return
        for char in press.data:
            self._take(char)
        self._echo.flush()

    def _take(self, char: str) -> None:
        after_return, self._after_return = self._after_return, char == "\r"
        if char in self._mode_of_key:
            self._edit(self._mode_of_key[char])
        elif char == "\r" or (char == "\n" and not after_return):
            self.finished.append(self._line)
            self._line = ""
            self._echo.end_line()
        elif char.isspace() and char != "\n":
            self._add(" ")
        elif unicodedata.category(char) != "Cc":
            self._add(char)

    def _edit(self, mode: int) -> None:
        line = self._line
        match mode:
            case asyncssh.PTY_VINTR:
                raise Interrupted
            case asyncssh.PTY_VEOF if not line:
                self.finished.append(None)
            case asyncssh.PTY_VERASE:  # a letter goes with its accents
                self._keep(len(line) - len(next(iter_graphemes_reverse(line), "")))
            case asyncssh.PTY_WERASE:
                self._keep(line.rstrip(" ").rfind(" ") + 1)
            case asyncssh.PTY_VKILL:
                self._keep(0)
            case asyncssh.PTY_VREPRINT:
                self._echo.erase(len(line))
                self._echo.add(line)

    def _add(self, char: str) -> None:
        if len(self._line) < limits.PASTE_CHARS:
            self._line += char
            self._echo.add(char)

    def _keep(self, length: int) -> None:
        self._echo.erase(len(self._line) - length)
        self._line = self._line[:length]

    def end_input(self) -> None:
        """Finish the line that was begun, if any."""
        if self._line:
            self._take("\r")
            self._echo.flush()

    def drop_line(self) -> None:
        """Erase the line that was begun, so that the guest's shell starts on a clean row."""
        self._keep(0)
        self._echo.flush()

    def print(self, line: str, *, aside: bool) -> None:
        """Write a line of news. What is being typed moves below it."""
        self._echo.erase(len(self._line))
        self._echo.flush()
        self._channel.write_line(line, aside=aside)
        self._echo.add(self._line)
        self._echo.flush()
