"""Standard input, from a file and from a Windows console."""

import io
import os
import pathlib

from president.system import standard_input


async def lines_from(stream, monkeypatch):
    monkeypatch.setattr(standard_input, "open", lambda *_, **__: stream, raising=False)
    lines, read = standard_input.InputLines(4096, for_a_person=True), []
    while line := await lines.next():
        read.append(line.decode())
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


async def test_what_a_person_types_next_is_left_for_whoever_asks_for_it(tmp_path, monkeypatch):
    (tmp_path / "typed").write_bytes(b"yes\nsesame\n")
    with pathlib.Path(tmp_path / "typed").open("rb", buffering=0) as typed:
        monkeypatch.setattr(
            standard_input,
            "open",
            lambda _, mode, **options: os.fdopen(typed.fileno(), mode, **options),
            raising=False,
        )
        lines = standard_input.InputLines(4096, for_a_person=True)
        assert await lines.next() == b"yes\n"
        assert typed.read() == b"sesame\n"
