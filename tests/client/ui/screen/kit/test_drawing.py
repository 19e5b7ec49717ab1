"""The canvas, what is written to a terminal for it, and the names of the keys that come back."""

import io
from random import Random

import pyte
import pytest
from prompt_toolkit.data_structures import Size
from prompt_toolkit.key_binding import KeyPress
from prompt_toolkit.keys import Keys
from prompt_toolkit.output.vt100 import Vt100_Output

from president.client.ui.screen.kit.canvas import Area, Canvas
from president.client.ui.screen.kit.keys import Click, Paste, name_keys
from president.client.ui.screen.kit.painter import Painter
from president.client.ui.screen.kit.text_field import TextField
from tests.support.scenes import keys_of


def painter_on(stream):
    return Painter(Vt100_Output(stream, lambda: Size(6, 20), "xterm"))


def test_the_differences_between_frames_add_up_to_the_frame():
    rng, stream, screen = Random(1), io.StringIO(), pyte.Screen(20, 6)
    stream.write = pyte.Stream(screen).feed
    painter = painter_on(stream)
    painter.enter()
    for _ in range(100):
        canvas = Canvas(20, 6)
        for _ in range(12):
            text = "".join(rng.choices("ab é♠小明🙂\x1b", k=rng.randrange(9)))
            canvas.put(rng.randint(-4, 20), rng.randrange(6), text, rng.choice(["", "strong"]))
        painter.paint(canvas)
        for y, row in enumerate(canvas.rows):
            shown = [screen.buffer[y][x] for x in range(20)]
            assert [(c.data, c.data and "strong" * c.bold) for c in shown] == [
                (text, text and style) for text, style in row
            ]


def test_only_what_changed_is_written():
    stream, canvases = io.StringIO(), [Canvas(20, 6) for _ in range(3)]
    painter, written = painter_on(stream), []
    for canvas, text in zip(canvases, ("59 s", "59 s", "58 s"), strict=True):
        canvas.put(10, 2, text)
        start = stream.tell()
        painter.paint(canvas)
        written.append(stream.getvalue()[start:])
    wrap_off, wrap_on = "\x1b[?7l", "\x1b[?7h"
    assert written[1:] == ["", f"{wrap_off}\x1b[3;12H8{wrap_on}"]


WAYS_TO_SEND = {
    "enter": ["\r", "\n", "\r\n", "\r\0", "\x1bOM", "\x1b[13;2u", "\x1b[27;2;13~"],
    "backspace": ["\x7f", "\b", "\x1b[127;2u"],
    "erase-word": ["\x17", "\x1b\x7f", "\x1b\b", "\x1b[127;5u"],
    "right": ["\x1b[C", "\x1bOC", "\x1b[1;2C", "\x06"],
    "word-left": ["\x1bb", "\x1b[1;3D", "\x1b[1;5D"],
    "home": ["\x1b[H", "\x1bOH", "\x1b[1~", "\x1b[7~", "\x01"],
    "f2": ["\x1bOQ", "\x1b[12~", "\x1b[[B"],
    "escape": ["\x1b", "\x1b[27u"],
    "7": ["7", "\x1bOw"],
    "wheel-up": ["\x1b[<64;5;3M", "\x1b[96;5;3M"],
    Click(4, 2): ["\x1b[<0;5;3M\x1b[<0;5;3m", "\x1b[32;5;3M", "\x1b[M %#"],
    Paste("ok 7"): ["\x1b[200~ok\n7\x1b[201~", "ok\r7\r", " ok 7", "\tok 7", "\nok 7"],
}


@pytest.mark.parametrize("key", WAYS_TO_SEND, ids=str)
def test_each_way_to_send_a_key_has_the_same_name(key):
    assert [keys_of(sent) for sent in WAYS_TO_SEND[key]] == [[key]] * len(WAYS_TO_SEND[key])


def test_alt_keys_and_reports_leave_no_letter_behind():
    alt = ["\x1b\r", "\x1b ", "\x1bm", "\x1b\t", "\x1b[1;3A"]
    reports = ["\x1b[I", "\x1b[O", "\x1b[?62;4c", "\x1b[3;7R", "\x1b[57399u", "\x1b]11;rgb:0\x07"]
    other_buttons = ["\x1b[<2;5;3M", "\x1b[<35;5;3M", "\x1b[;;M"]
    for sent in (*alt, *reports, *other_buttons):
        assert keys_of(sent + "x") == ["x"], repr(sent)


def test_a_windows_consoles_mouse():
    events = ["LEFT;MOUSE_DOWN;4;2", "LEFT;MOUSE_MOVE;5;2", "NONE;SCROLL_DOWN;0;0"]
    presses = [KeyPress(Keys.WindowsMouseEvent, event) for event in events]
    assert list(name_keys(presses)) == [Click(4, 2), "wheel-down"]


def test_a_line_is_edited_as_in_a_shell_and_keeps_its_cursor_in_view():
    field = TextField("Say: ", lambda text: True)
    field.insert("one two three")
    for key in ("erase-word", "word-left", "delete", "T", "home", "word-right", "backspace", "end"):
        field.press(key)
    assert field.text == "on Two "
    field.insert("小" * 30)
    canvas = Canvas(20, 1)
    field.draw(canvas, Area(0, 0, 20, 1))
    assert canvas.cursor == (18, 0)
