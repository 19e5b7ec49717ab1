"""The real `president` command in a real pseudo-terminal, with its screen kept by pyte."""

import fcntl
import os
import pty
import re
import select
import signal
import struct
import termios
import time

import pyte

from tests.support.fork_server import PRESIDENT, start_on_terminal
from tests.support.raw import PATIENCE

ENTER, TAB, ESCAPE, CTRL_C = "\r", "\t", "\x1b", "\x03"
UP, DOWN, RIGHT, LEFT, PAGE_UP = "\x1b[A", "\x1b[B", "\x1b[C", "\x1b[D", "\x1b[5~"
_REPAINT = "\x0c"
# The screen is erased, and wrapping comes back on after the last row.
_WHOLE_FRAME = re.compile(rb"\x1b\[2J.*?\x1b\[\?7h", re.DOTALL)
_NOT_INHERITED = ("LC_", "LANG", "NO_")


def environment():
    inherited = {k: v for k, v in os.environ.items() if not k.startswith(_NOT_INHERITED)}
    return inherited | {"TERM": "xterm-256color", "LANG": "C.UTF-8"}


class Terminal:
    def __init__(self, *arguments, size=(80, 24), env=None, command=PRESIDENT):
        self._master, self._slave = pty.openpty()
        self.screen = pyte.Screen(*size)
        self._stream = pyte.ByteStream(self.screen)
        self._set_size(*size)
        self.modes_before = termios.tcgetattr(self._slave)
        self.raw = b""
        self._rows = []  # as last read, for those that have not changed since
        variables = environment() | (env or {})
        self.process = start_on_terminal([*command, *arguments], variables, self._slave)

    def fileno(self):
        return self._master

    def _set_size(self, width, height):
        fcntl.ioctl(self._master, termios.TIOCSWINSZ, struct.pack("4H", height, width, 0, 0))

    def resize(self, width, height):
        self.screen.resize(height, width)
        self._set_size(width, height)

    def read(self, timeout=0.0):
        """Take in whatever has been written, and say whether there was anything."""
        before = len(self.raw)
        while select.select([self], [], [], timeout)[0]:
            data = os.read(self._master, 65536)
            self.raw += data
            self._stream.feed(data)
            timeout = 5 if self._is_in_mid_frame else 0.005
        return len(self.raw) > before

    @property
    def _is_in_mid_frame(self):
        """Line wrap is off just while a frame is written, which a busy machine can hold up."""
        return self.raw.rfind(b"\x1b[?7l") > self.raw.rfind(b"\x1b[?7h")

    @property
    def rows(self):
        screen = self.screen
        rows = (self._rows + [""] * screen.lines)[: screen.lines]
        for y in screen.dirty & set(range(screen.lines)):
            line = screen.buffer[y]
            rows[y] = "".join([line[x].data for x in range(screen.columns)])
        screen.dirty.clear()
        self._rows = rows
        return rows

    @property
    def text(self):
        return "\n".join(self.rows)

    @property
    def news(self):
        """The log and the chat beside a table, with each of their lines in one piece."""
        beside = (row.rpartition("│ ")[2].rstrip() for row in self.rows[1:16] if "│ " in row)
        return "\n".join(beside).replace("\n  ", " ")

    def until(self, condition):
        deadline = time.monotonic() + PATIENCE
        self.read()
        while not (found := condition()):
            assert time.monotonic() < deadline, f"still waiting, at:\n{self.text}"
            self.read(0.1)
        return found

    def expect(self, pattern):
        return self.until(lambda: re.search(pattern, f"{self.text}\n{self.news}"))

    def send(self, keys):
        os.write(self._master, keys.encode())

    def ask_for_frame(self):
        """Ask for a whole frame. It returns a check of whether that has come.

        Keys are taken in order, so the frame shows the effect of all that were sent before.
        """
        start = len(self.raw)
        self.send(_REPAINT)
        return lambda: _WHOLE_FRAME.search(self.raw, start)

    def catch_up(self):
        self.until(self.ask_for_frame())

    def stop_output(self, stopped=True):
        """As Ctrl-S does, or a terminal that has stopped reading."""
        termios.tcflow(self._slave, termios.TCOOFF if stopped else termios.TCOON)

    def click(self, x, y):
        self.send(f"\x1b[<0;{x + 1};{y + 1}M\x1b[<0;{x + 1};{y + 1}m")

    def click_on(self, label):
        self.expect(label)
        y, row = next((y, row) for y, row in enumerate(self.rows) if label in row)
        self.click(row.index(label), y)

    @property
    def hand(self):
        """(label, column, row) of each card of the hand, on a screen of 24 rows."""
        rows = self.rows
        found = (
            (card[1], card.start(1), y)
            for y in (19, 20)
            for card in re.finditer(r"[│┆](10|[2-9JQKAVDR★])(?=[ │┆╭])", rows[y])
            if card[1] != "J" or rows[y][card.end()] != "K"
        )
        return sorted(found, key=lambda card: card[1])

    @property
    def raised(self):
        return " ".join(label for label, _, y in self.hand if y == 19)

    def wait(self):
        self.until(lambda: self.process.poll() is not None)
        self.read()
        return self.process.returncode

    @property
    def restored(self):
        """Whether the shell gets back its screen, its cursor, its mouse and its line editing."""
        pairs = [(b"?1049h", b"?1049l"), (b"?25l", b"?25h"), (b"?1000h", b"?1000l")]
        undone = all(0 <= self.raw.rfind(on) < self.raw.rfind(off) for on, off in pairs)
        return undone and termios.tcgetattr(self._master) == self.modes_before

    def hang_up(self):
        """Close the window."""
        os.close(self._master)
        os.close(self._slave)
        self._master = None
        self.process.wait(PATIENCE)

    def close(self):
        if self.process.poll() is None:
            self.process.send_signal(signal.SIGKILL)
        if self._master is not None:
            self.hang_up()


def play_on(terminals, done, turn=r"Your turn:|Choose \d|À vous :|Choisissez \d", keys=ENTER):
    """Press Enter wherever it is someone's turn, until every screen shows `done`.

    A frame that is older than the last press can still show that turn, as when a sparkle moves.
    A press for it would play the next turn unseen, so such frames are passed over.
    """
    deadline = time.monotonic() + 3 * PATIENCE
    pressed_at = dict.fromkeys(terminals, "")
    has_caught_up = dict.fromkeys(terminals, lambda: True)
    while not all(re.search(done, terminal.text) for terminal in terminals):
        assert time.monotonic() < deadline, "\n".join(terminal.text for terminal in terminals)
        for terminal in terminals:
            text = terminal.text
            if has_caught_up[terminal]() and text != pressed_at[terminal] and re.search(turn, text):
                terminal.send(keys)
                pressed_at[terminal], has_caught_up[terminal] = text, terminal.ask_for_frame()
        select.select(terminals, [], [], 0.5)
        for terminal in terminals:
            terminal.read()
