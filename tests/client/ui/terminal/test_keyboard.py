"""Standard input, from a file and from a Windows console."""

import io
import os

from president.client.ui.terminal import keyboard


async def lines_from(stream, monkeypatch):
    monkeypatch.setattr(keyboard, "open", lambda *_, **__: stream, raising=False)
    monkeypatch.setattr("sys.stdin", None)
    lines, read = keyboard._Lines(), []
    while (line := await lines.get()) is not None:
        read.append(line)
    return read


async def test_ctrl_c_on_a_windows_console_is_not_the_end_of_the_input(monkeypatch):
    class Console(io.RawIOBase):
        reads = iter([b"hand\r\n", b"", b"no\r\n"])

        def readline(self, size):
            for line in self.reads:
                return line
            raise OSError("The console has been closed.")

    assert await lines_from(Console(), monkeypatch) == ["hand\r\n", "no\r\n"]


async def test_the_null_device_ends_although_windows_calls_it_a_terminal(monkeypatch):
    assert await lines_from(io.FileIO(os.devnull), monkeypatch) == []
