"""Standard input's lines for a coroutine. A thread reads them, as no loop can watch every stdin."""

import asyncio
import io
import threading
from collections.abc import Iterator
from contextlib import suppress


class InputLines:
    """Reads a line only once it is asked for, or it would take a password meant for `getpass`.

    A line of more than `longest` bytes comes in pieces. Where a person may be typing
    (`for_a_person`), nothing past the line is read. Otherwise the input is read in blocks.
    """

    def __init__(self, longest: int, *, for_a_person: bool) -> None:
        self._longest, self._for_a_person = longest, for_a_person
        self._loop = asyncio.get_running_loop()
        self._lines: asyncio.Queue[bytes] = asyncio.Queue()
        self._asked = threading.Semaphore(0)
        self._is_line_due = False  # still so after a wait that was cancelled
        threading.Thread(target=self._pump, daemon=True).start()

    async def next(self) -> bytes:
        """The next line with its ending, or nothing at the end of the input."""
        if not self._is_line_due:
            self._is_line_due = True
            self._asked.release()
        line = await self._lines.get()
        self._is_line_due = False
        return line

    def _pump(self) -> None:
        lines = self._read()
        while self._asked.acquire():
            line = next(lines, b"")
            try:
                self._loop.call_soon_threadsafe(self._lines.put_nowait, line)
            except RuntimeError:  # the loop has closed
                return

    def _read(self) -> Iterator[bytes]:
        buffering = 0 if self._for_a_person else io.DEFAULT_BUFFER_SIZE
        # Not sys.stdin: Python aborts at exit if a thread is still waiting on that.
        # An input that is closed, or whose terminal has gone, has ended.
        with suppress(OSError), open(0, "rb", buffering=buffering, closefd=False) as stdin:
            # Unbuffered, only a Windows console is no FileIO. There, Ctrl-C reads as nothing.
            is_console = self._for_a_person and not isinstance(stdin, io.FileIO)
            while (line := stdin.readline(self._longest)) or is_console:
                if line:
                    yield line
