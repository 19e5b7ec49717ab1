"""An SSH guest's terminal. It has no data folder, and takes nothing from the host's environment."""

import asyncio
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext, suppress
from typing import TextIO, TypeVar, cast

from prompt_toolkit.application import create_app_session
from prompt_toolkit.data_structures import Size
from prompt_toolkit.input import Input
from prompt_toolkit.input.vt100_parser import Vt100Parser
from prompt_toolkit.key_binding import KeyPress
from prompt_toolkit.output import ColorDepth
from prompt_toolkit.output.vt100 import Vt100_Output

from president.client.ui.terminal.terminal import Terminal, TooMuchThinking
from president.client.ui.words import Words
from president.ssh import limits
from president.ssh.channel import Channel
from president.ssh.lines import Interrupted, LineEditor
from president.system.idle_worker import idle_worker

_Result = TypeVar("_Result")
_LINES_AHEAD = 4


class _Keys(Input):
    """prompt_toolkit's input, fed from the channel. Its own pipe would take a thread on Windows."""

    def __init__(self) -> None:
        self._pressed: list[KeyPress] = []
        self._parser = Vt100Parser(self._pressed.append)
        self.on_keys: Callable[[], None] | None = None
        self.has_ended = False

    def feed(self, text: str) -> None:
        self._parser.feed(text)

    def read_keys(self) -> list[KeyPress]:
        pressed = self._pressed[:]
        self._pressed.clear()
        return pressed

    def flush_keys(self) -> list[KeyPress]:
        self._parser.flush()
        return self.read_keys()

    @property
    def closed(self) -> bool:
        return self.has_ended

    @contextmanager
    def attach(self, input_ready_callback: Callable[[], None]) -> Iterator[None]:
        self.on_keys = input_ready_callback
        try:
            yield
        finally:
            self.on_keys = None

    def fileno(self) -> int:
        raise NotImplementedError

    def typeahead_hash(self) -> str:
        return f"ssh-{id(self)}"

    def raw_mode(self) -> AbstractContextManager[None]:
        return nullcontext()

    cooked_mode = detach = raw_mode


class _Stream:
    """The channel as a text file, for prompt_toolkit to draw on."""

    encoding = "utf-8"

    def __init__(self, channel: Channel) -> None:
        self.write = channel.write

    def flush(self) -> None:
        pass

    def isatty(self) -> bool:
        return True


def _colour_depth(channel: Channel) -> ColorDepth:
    term = channel.term or ""
    if channel.environment.get("NO_COLOR") or term.startswith("vt"):
        return ColorDepth.MONOCHROME
    return ColorDepth.ANSI_COLORS_ONLY if term in ("linux", "ansi") else ColorDepth.DEFAULT


class SshTerminal(Terminal):
    """The terminal at the other end of a channel. It has input while `read_input` runs."""

    def __init__(
        self, channel: Channel, words: Words, thinker: Executor, *, plain: bool, ascii: bool
    ) -> None:
        self.interactive = self.thinks_ahead = channel.term is not None
        self._channel, self._thinker = channel, thinker
        super().__init__(words, None, plain=plain or not channel.can_draw, ascii=ascii)
        channel.on_resize = lambda: self.on_resize()
        self._keys = _Keys()
        self._in_full_screen = False
        self._editor = LineEditor(channel)
        self._lines: asyncio.Queue[str | None] = asyncio.Queue(_LINES_AHEAD)
        self._thought_until = 0.0  # when the thinking done so far is paid for

    async def read_input(self) -> None:
        """Pass on what is typed, until Ctrl-C outside the full screen."""
        with suppress(Interrupted), ExitStack() as at_the_end:
            at_the_end.callback(self._editor.drop_line)
            async for text in self._channel.typed():
                self._keys.feed(text)
                if self._keys.on_keys:
                    self._keys.on_keys()
                elif not self._in_full_screen:
                    await self._edit_line()
            await self._end_input()

    async def _edit_line(self) -> None:
        for press in self._keys.read_keys():
            self._editor.press(press)
            await self._pass_on_lines()

    async def _pass_on_lines(self) -> None:
        while self._editor.finished:
            await self._lines.put(self._editor.finished.popleft())

    async def _end_input(self) -> None:
        self._keys.has_ended = True
        if self._keys.on_keys:
            self._keys.on_keys()
        self._editor.end_input()
        await self._pass_on_lines()
        while True:
            await self._lines.put(None)

    def send(self, line: str, *, aside: bool) -> None:
        self._editor.print(line, aside=aside)

    async def receive(self) -> str | None:
        return await self._lines.get()

    @contextmanager
    def screen(self) -> Iterator[None]:
        channel = self._channel
        output = Vt100_Output(
            cast(TextIO, _Stream(channel)),
            lambda: Size(columns=channel.size[0], rows=channel.size[1]),
            channel.term,
            _colour_depth(channel),
            enable_cpr=False,
        )
        self._in_full_screen = True
        try:
            with create_app_session(self._keys, output):
                yield
        finally:
            self._in_full_screen, self.on_resize = False, lambda: None

    async def think(self, work: Callable[[], _Result]) -> _Result:
        """Do the work on the thread that all guests share, within this guest's part of its time."""
        if self._seconds_owed > limits.THINKING_SECONDS:
            raise TooMuchThinking

        def timed() -> _Result:
            began = time.thread_time()
            try:
                return work()
            finally:
                self._charge(time.thread_time() - began)

        return await asyncio.get_running_loop().run_in_executor(self._thinker, timed)

    async def think_ahead(self, job: Callable[[], _Result]) -> _Result:
        """It counts in the guest's part too, but leaves half of that for what they ask."""
        while (excess := self._seconds_owed - limits.THINKING_SECONDS / 2) > 0:
            await asyncio.sleep(excess * 60 / limits.THINKING_SECONDS_A_MINUTE)
        result, seconds = await idle_worker.run(job)
        self._charge(seconds)
        return result

    @property
    def _seconds_owed(self) -> float:
        """The thinking that has been done, and that rest has not yet paid for."""
        return (self._thought_until - time.monotonic()) * limits.THINKING_SECONDS_A_MINUTE / 60

    def _charge(self, seconds: float) -> None:
        rest = seconds * 60 / limits.THINKING_SECONDS_A_MINUTE
        self._thought_until = max(self._thought_until, time.monotonic()) + rest
