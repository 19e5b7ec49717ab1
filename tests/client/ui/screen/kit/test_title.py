"""The terminal's title is borrowed, and given back however the screen is left."""

import io
import re
import signal
from unittest.mock import Mock, call

import pytest
from prompt_toolkit.data_structures import Size
from prompt_toolkit.output.vt100 import Vt100_Output

from president.client.ui.screen.kit.painter import Painter
from president.client.ui.screen.kit.window_title import WindowTitle
from tests.support.terminal import CTRL_C


def titles_after(written):
    """The stack of a terminal whose title was "mine", with the title on show last."""
    stack = ["mine"]
    for code, title in re.findall(r"\x1b\[(2[23]);2t|\x1b\]2;(.*?)\x07", written):
        if code == "22":
            stack.append(stack[-1])
        elif code == "23":
            stack.pop()
        else:
            stack[-1] = title
    return stack


@pytest.mark.parametrize("how", [CTRL_C, signal.SIGTERM], ids=["ctrl-c", "kill"])
def test_the_title_is_put_back_at_the_end(run, how):
    ana = run("solo")
    ana.expect("Your turn")
    assert titles_after(ana.raw.decode(errors="replace"))[-1].endswith("Président")
    ana.send("\x0c")
    if how == CTRL_C:
        ana.send(how)
    else:
        ana.process.send_signal(how)
    ana.wait()
    assert titles_after(ana.raw.decode()) == ["mine"] and ana.restored


def test_the_title_is_given_back_for_a_suspension_and_saved_only_once():
    stream = io.StringIO()
    painter = Painter(Vt100_Output(stream, lambda: Size(6, 20), "xterm"))
    for _ in range(2):
        for title in ("Président", "Your turn"):
            painter.enter()
            painter.title.set(title)
        painter.leave()
        assert titles_after(stream.getvalue()) == ["mine"]
    assert stream.getvalue().count("Your turn") == 2


def test_a_windows_console_gets_back_the_title_that_it_told(monkeypatch):
    monkeypatch.setattr("president.client.ui.screen.kit.window_title._console_title", lambda: "cmd")
    title = WindowTitle(console := Mock())
    title.set("")
    title.set("Président")
    title.put_back()
    assert console.mock_calls == [call.set_title("Président"), call.set_title("cmd")]
