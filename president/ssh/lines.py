"""A guest's lines outside the full screen, edited with the keys that a local terminal has.

A remote terminal does no editing of its own, so asyncssh's line editor does it here.
"""

import re
from collections import deque
from typing import Any, cast

import asyncssh
from asyncssh.editor import SSHLineEditor
from prompt_toolkit.key_binding import KeyPress
from prompt_toolkit.keys import Keys

from president.ssh import limits
from president.ssh.channel import Channel

_ERASE_WORD = "\x17"
# Each editing key by the name of its terminal mode, with what it is unless `stty` has changed it.
_EDITING_KEYS = {
    asyncssh.PTY_VINTR: "\x03",
    asyncssh.PTY_VEOF: "\x04",
    asyncssh.PTY_VERASE: "\x7f",
    asyncssh.PTY_VKILL: "\x15",
    asyncssh.PTY_WERASE: _ERASE_WORD,
    asyncssh.PTY_VREPRINT: "\x12",
}
_NEVER_WRAPS = 4 * limits.PASTE_CHARS


class Interrupted(Exception):
    """The guest has pressed Ctrl-C."""


def _erase_word(line: str, cursor: int) -> tuple[str, int]:
    before = line[:cursor].rstrip(" ")
    kept = before[: before.rfind(" ") + 1]
    return kept + line[cursor:], len(kept)


class LineEditor:
    """Turns key presses into `finished` lines, among which None is the end of the input."""

    def __init__(self, channel: Channel) -> None:
        self._channel = channel
        self.finished: deque[str | None] = deque()
        self._echoes = channel.term is not None and channel.modes.get(asyncssh.PTY_ECHO) != 0
        self._keys = {"\x08": "\x7f", "\r": "\r", "\n": "\r"}
        self._keys |= {key: key for key in _EDITING_KEYS.values()}
        for mode, key in _EDITING_KEYS.items():
            code = channel.modes.get(mode, 0)
            if 0 < code < ord(" ") and chr(code) not in "\r\n":
                self._keys[chr(code)] = key
        self._after_return = False
        self._width = self._terminal_width
        # This object is the editor's channel and its session. As "ansi" it echoes one letter at a
        # time; for a type that it does not know, a screen reader would hear the whole line again.
        this = cast(Any, self)
        self._editor = SSHLineEditor(this, this, True, 0, limits.PASTE_CHARS, "ansi", self._width)
        self._editor.register_key(_ERASE_WORD, _erase_word)

    @property
    def _terminal_width(self) -> int:
        return self._channel.full_width if self._channel.can_draw else _NEVER_WRAPS

    def press(self, press: KeyPress) -> None:
        """Take one key, or a paste. It raises `Interrupted` at Ctrl-C."""
        is_escape_sequence = isinstance(press.key, Keys) and press.data.startswith("\x1b")
        if is_escape_sequence and press.key != Keys.BracketedPaste:
            return
        self._follow_width()
        self._editor.process_input("".join(map(self._translate, press.data)), None)

    def _translate(self, char: str) -> str:
        after_return, self._after_return = self._after_return, char == "\r"
        if char == "\n" and after_return:
            return ""
        if char in self._keys:
            return self._keys[char]
        if char.isspace():
            return " "
        return char if char.isprintable() else ""

    def end_input(self) -> None:
        """Finish the line that was begun, if any."""
        self._editor.set_line_mode(False)

    def print(self, line: str) -> None:
        """Write a line of news. What is being typed moves below it."""
        if self._echoes:
            self._follow_width()
            self._editor.process_output(f"{line}\n")
        else:
            self._channel.write_line(line)

    def _follow_width(self) -> None:
        if self._width != self._terminal_width:
            self._width = self._terminal_width
            self._editor.set_width(self._width)

    # What asyncssh's editor calls

    def write(self, text: str) -> None:
        if not self._channel.can_draw:
            text = re.sub(r"\x1b\[(\d+)D", lambda left: "\b" * int(left[1]), text)
        if self._echoes:
            self._channel.write(text)

    def data_received(self, line: str, datatype: None) -> None:
        self.finished.append(line.removesuffix("\n"))

    def soft_eof_received(self) -> None:
        self.finished.append(None)

    def break_received(self, milliseconds: int) -> None:
        raise Interrupted
