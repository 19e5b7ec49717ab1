"""Shows a guest the line that they are typing, with as little as can be for a screen reader."""

import unicodedata

import asyncssh
from wcwidth import wcwidth

from president.ssh.channel import Channel

_ROW_UP, _ERASE_ROW = "\x1b[A", "\x1b[K"


def _cells(text: str) -> int:
    """The most that the text can take: some terminals give a vowel sign a cell of its own."""
    return sum(max(wcwidth(char), unicodedata.category(char) == "Mc") for char in text)


class Echo:
    """The line on the guest's screen. Changes are sent at `flush`.

    Rows are broken here, before the last column, where terminals differ in what they do.
    """

    def __init__(self, channel: Channel) -> None:
        self._channel = channel
        self._rows = [""]
        self._column = 0
        self._unsent: list[str] = []

    def add(self, text: str) -> None:
        channel = self._channel
        for char in text:
            cells = _cells(char)
            if cells and channel.can_draw and self._column + cells >= channel.full_width:
                self._rows.append("")
                self._column = 0
                self._unsent.append("\r\n")
            self._rows[-1] += char
            self._column += cells
            self._unsent.append(char)

    def erase(self, count: int) -> None:
        """Take this many characters off the end."""
        while count > len(self._rows[-1]):
            count -= len(self._rows.pop())
            self._unsent.append(f"\r{_ERASE_ROW}{_ROW_UP}")
            self._draw_last_row()
        if not count:
            return
        self._rows[-1], erased = self._rows[-1][:-count], self._rows[-1][-count:]
        if erased.isascii() or not self._channel.can_draw:
            cells = _cells(erased)
            self._column -= cells
            self._unsent.append("\b" * cells + " " * cells + "\b" * cells)
        else:  # the terminal may give it another width than we do
            self._draw_last_row()

    def _draw_last_row(self) -> None:
        self._column = _cells(self._rows[-1])
        self._unsent.append(f"\r{_ERASE_ROW}{self._rows[-1]}")

    def end_line(self) -> None:
        self._rows, self._column = [""], 0
        self._unsent.append("\r\n")

    def flush(self) -> None:
        channel = self._channel
        if self._unsent and channel.term is not None and channel.modes.get(asyncssh.PTY_ECHO) != 0:
            channel.write("".join(self._unsent))
        self._unsent.clear()
