"""One SSH session's text, in and out, within its limits."""

import asyncio
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import suppress
from urllib.parse import unquote

import asyncssh

from president.ssh import hooks, limits
from president.ssh.encoding import decode

_PASTE_BEGINS, _PASTE_ENDS = "\x1b[200~", "\x1b[201~"
_TYPED_AT_ONCE = 32
_TYPED_AHEAD = 2 * limits.PASTE_CHARS
_RESIZE_EVERY = 0.1
_GOODBYE_WITHIN = 0.8


class Channel(asyncssh.SSHServerSession[str]):
    """A guest's session. Its `command` is never run: it holds the words typed after the address."""

    def __init__(self) -> None:
        self.started = asyncio.Event()
        self.gone = asyncio.Event()
        self.command = ""
        self.term: str | None = None  # None without a terminal
        self.modes: Mapping[int, int] = {}
        self.size = 80, 24  # of the part of the window that is drawn on
        self.full_width = 80
        self.environment: Mapping[str, str] = {}
        self.on_resize: Callable[[], None] = lambda: None
        self._typed = ""
        self._more = asyncio.Event()
        self._input_ended = self._resize_is_due = False

    @property
    def is_gone(self) -> bool:
        return self.gone.is_set()

    @property
    def can_draw(self) -> bool:
        return self.term not in (None, "dumb", "unknown")

    # What asyncssh tells us

    def connection_made(self, chan: asyncssh.SSHServerChannel[str]) -> None:
        self._channel = chan
        chan.set_write_buffer_limits(limits.UNSENT_BYTES)
        hooks.quote_typed_text(chan)

    def pty_requested(
        self, term_type: str, term_size: tuple[int, int, int, int], term_modes: Mapping[int, int]
    ) -> bool:
        self.term, self.modes = term_type, term_modes
        self.terminal_size_changed(*term_size)
        return True

    def terminal_size_changed(self, width: int, height: int, pixwidth: int, pixheight: int) -> None:
        self.full_width = width or 80
        self.size = min(self.full_width, limits.WIDEST), min(height or 24, limits.TALLEST)
        if not self._resize_is_due:
            self._resize_is_due = True
            asyncio.get_running_loop().call_later(_RESIZE_EVERY, self._resized)

    def _resized(self) -> None:
        self._resize_is_due = False
        self.on_resize()

    def shell_requested(self) -> bool:
        return True

    def exec_requested(self, command: str) -> bool:
        self.command = unquote(command)
        return True

    def session_started(self) -> None:
        sent = self._channel.get_environment_bytes()
        self.environment = {decode(name): decode(value) for name, value in sent.items()}
        self.started.set()

    def data_received(self, data: str, datatype: asyncssh.DataType) -> None:
        self._typed += data
        self._more.set()
        if len(self._typed) > _TYPED_AHEAD:
            self._channel.pause_reading()

    def eof_received(self) -> bool:
        self._input_ended = True
        self._more.set()
        return True

    def pause_writing(self) -> None:
        """End the session, since the guest is too far behind in their reading."""
        self._channel.abort()
        self.connection_lost(None)

    def connection_lost(self, exc: Exception | None) -> None:
        self.started.set()
        self.gone.set()

    # For the game

    def write(self, text: str, *, aside: bool = False) -> None:
        if self.is_gone:
            return
        with suppress(OSError):  # the channel is closing
            if aside:
                self._channel.write_stderr(text)
            else:
                self._channel.write(text)

    def write_line(self, line: str, *, aside: bool = False) -> None:
        if self.term is None:
            self.write(f"{line}\n", aside=aside)
        else:
            self.write(f"{line}\n".replace("\n", "\r\n"))

    async def typed(self) -> AsyncIterator[str]:
        """The input, at a pace that leaves time for the other guests. A paste comes at once."""
        while await self._wait_for_more(than=0):
            if self._typed.startswith(_PASTE_BEGINS):
                text = await self._paste()
            else:
                # Up to an escape sequence rather than through it, if that can be.
                escape = self._typed.find("\x1b", 1, _TYPED_AT_ONCE)
                text = self._take(escape if escape > 0 else _TYPED_AT_ONCE)
            yield text
            await asyncio.sleep(min(len(text), _TYPED_AT_ONCE) / limits.TYPED_PER_SECOND)

    async def _paste(self) -> str:
        kept = ""
        while (end := self._typed.find(_PASTE_ENDS)) < 0:
            # What is left may be the start of the mark that ends the paste.
            kept += self._take(max(0, len(self._typed) - len(_PASTE_ENDS)))
            kept = kept[: limits.PASTE_CHARS]
            if not await self._wait_for_more(than=len(self._typed)):
                return kept + self._take(len(self._typed)) + _PASTE_ENDS
        return (kept + self._take(end))[: limits.PASTE_CHARS] + self._take(len(_PASTE_ENDS))

    def _take(self, length: int) -> str:
        text, self._typed = self._typed[:length], self._typed[length:]
        return text

    async def _wait_for_more(self, than: int) -> bool:
        while len(self._typed) <= than and not self._input_ended:
            self._more.clear()
            self._channel.resume_reading()
            if len(self._typed) <= than:
                await self._more.wait()
        return len(self._typed) > than

    async def end(self, status: int) -> None:
        if not self.is_gone:
            self._channel.exit(status)
            with suppress(TimeoutError):
                await asyncio.wait_for(self.gone.wait(), _GOODBYE_WITHIN)
