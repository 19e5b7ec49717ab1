"""Gives each key one name, in whichever of its many ways a terminal has sent it.

prompt_toolkit breaks an Alt key, and any sequence that it does not know, into Escape and some
letters. Those would close a field and then be taken for commands, so they are put together again.
"""

import re
from collections import deque
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from prompt_toolkit.key_binding import KeyPress
from prompt_toolkit.keys import Keys

LONGEST_PASTE = 2000

_MOVES = ("left", "right", "up", "down", "home", "end", "pageup", "pagedown")
_NAMES: dict[str, str] = {
    **{prefix + name: name for name in (*_MOVES, "delete") for prefix in ("", "s-")},
    **dict(zip(("c-b", "c-f", "c-p", "c-n", "c-a", "c-e"), _MOVES, strict=False)),
    **{name: name for name in ("f2", "f3", "f4", "f5")},
    "c-left": "word-left",
    "c-right": "word-right",
    "c-m": "enter",
    "c-j": "enter",
    "c-i": "tab",
    "c-h": "backspace",
    "c-w": "erase-word",
    "c-u": "erase-start",
    "c-k": "erase-end",
    "c-c": "quit",
    "c-d": "end-of-input",
    "c-l": "repaint",
    "c-z": "suspend",
    "c-o": "accept",
    "f1": "help",
    Keys.ScrollUp: "wheel-up",
    Keys.ScrollDown: "wheel-down",
}
_WITH_ALT = {
    "c-h": "erase-word",
    "c-c": "quit",
    **dict.fromkeys(("b", "left"), "word-left"),
    **dict.fromkeys(("f", "right"), "word-right"),
}
# What follows Escape in a control sequence, a keypad's key, or a terminal's own report.
_SEQUENCE = re.compile(r"\[[0-?]*[ -/]*[@-~]?|O\d*.|[]P_^].*|.")
_SEQUENCES = {
    **{f"O{code}": key for code, key in zip("jklmnopqrstuvwxy", "*+,-./0123456789", strict=True)},
    "OM": "enter",
    "OX": "=",
    "[27u": "escape",
    "[13;2u": "enter",
    "[13;5u": "enter",
    "[127;2u": "backspace",
    "[127;3u": "erase-word",
    "[127;5u": "erase-word",
    "[99;5u": "quit",
}
_MOUSE = (Keys.Vt100MouseEvent, Keys.WindowsMouseEvent)
_WHEEL = {64: "wheel-up", 65: "wheel-down", "SCROLL_UP": "wheel-up", "SCROLL_DOWN": "wheel-down"}
_TEXT_WITH_MORE_AFTER_A_COMMAND = re.compile(r"^ +\S|[\r\n\t].", re.DOTALL)


class Click(NamedTuple):
    """The left button went down on this cell, or a finger did."""

    x: int
    y: int


class Paste(NamedTuple):
    """Text that is never taken for keys."""

    text: str


Key = str | Click | Paste


def name_keys(presses: Sequence[KeyPress]) -> Iterator[Key]:
    """Name the presses that arrived together: a printable character, or a name from above."""
    if text := _pasted_without_brackets(presses):
        yield _paste(text)
        return
    waiting, previous = deque(presses), ""
    while waiting:
        press = waiting.popleft()
        key: Key | None
        if press.key == Keys.Escape:
            key = _after_escape(waiting)
        elif press.key == Keys.BracketedPaste:
            key = _paste(press.data)
        elif press.key in _MOUSE:
            key = _mouse(press.data)
        elif (previous, press.key) == ("c-m", "c-j"):
            key = None  # one Enter, sent as CR LF
        elif _is_character(press):
            key = press.key if press.key.isprintable() else Paste(" " * press.key.isspace())
        else:
            key = _NAMES.get(press.key)
        previous = press.key
        if key is not None:
            yield key


def _is_character(press: KeyPress) -> bool:
    return not isinstance(press.key, Keys)


def _paste(text: str) -> Paste:
    words = " ".join(text[: 2 * LONGEST_PASTE].split())
    return Paste("".join(filter(str.isprintable, words))[:LONGEST_PASTE])


def _pasted_without_brackets(presses: Sequence[KeyPress]) -> str:
    """The text, if it was pasted: nobody types a line, ends it and goes on in one instant."""
    if not all(_is_character(press) or press.key in ("c-m", "c-j", "c-i") for press in presses):
        return ""
    text = "".join(press.data for press in presses).replace("\r\n", "\r")
    return text if text.strip() and _TEXT_WITH_MORE_AFTER_A_COMMAND.search(text) else ""


def _after_escape(waiting: deque[KeyPress]) -> str | None:
    if not waiting or waiting[0].key in (Keys.Escape, *_MOUSE):
        return "escape"
    if not _is_character(waiting[0]):
        return _WITH_ALT.get(waiting.popleft().key)
    text = ""
    for press in waiting:
        if not _is_character(press):
            break
        text += press.key
    sequence = found[0] if (found := _SEQUENCE.match(text)) else text
    for _ in sequence:
        waiting.popleft()
    return _SEQUENCES.get(sequence) or _WITH_ALT.get(sequence)


def _mouse(report: str) -> Key | None:
    if found := re.fullmatch(r"(\w+);(\w+);(\d+);(\d+)", report):  # a Windows console
        is_click = found.group(1, 2) == ("LEFT", "MOUSE_DOWN")
        return Click(int(found[3]), int(found[4])) if is_click else _WHEEL.get(found[2])
    if found := re.fullmatch(r"\x1b\[(<?)(\d{1,4});(\d{1,4});(\d{1,4})M", report):
        button, x, y = int(found[2]), int(found[3]), int(found[4])
        if not found[1]:  # urxvt's form counts its buttons from 32
            button -= 32
    elif report.startswith("\x1b[M") and len(report) == 6:
        button, x, y = ((ord(char) & 0xFF) - 32 for char in report[3:])
    else:
        return None
    return Click(x - 1, y - 1) if button == 0 else _WHEEL.get(button)
