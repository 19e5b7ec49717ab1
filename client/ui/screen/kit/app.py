"""Shows a scene on a terminal, and restores the terminal however it ends."""

import asyncio
import sys
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress

from prompt_toolkit.application import get_app_session
from prompt_toolkit.key_binding import KeyPress

from president.client.ui.screen.kit.keys import Key, name_keys
from president.client.ui.screen.kit.painter import Painter
from president.client.ui.screen.kit.scene import Scene
from president.client.ui.terminal.job_control import can_suspend, on_signal, suspend
from president.client.ui.terminal.terminal import Terminal
from president.system.tasks import guarded, report

_BETWEEN_FRAMES = 0.015
# An Escape that nothing follows within this time is the key itself.
_ESCAPE_WAITS = 0.05
_WINDOWS_SIZE_EVERY = 0.5


class _Display:
    """A scene on a terminal. It is drawn when a key, the scene or a resize gives a reason."""

    def __init__(self, scene: Scene, terminal: Terminal) -> None:
        self._scene, self._terminal = scene, terminal
        session = get_app_session()
        self._input, self._output = session.input, session.output
        self._painter = Painter(self._output)
        self._loop = asyncio.get_running_loop()
        self._timers: dict[Callable[[], None], asyncio.TimerHandle] = {}
        self._drawn_at = -_BETWEEN_FRAMES
        self._size = (0, 0)
        self._modes = ExitStack()
        self._is_open = True
        self._gone = asyncio.Event()  # the terminal, or the scene

    async def run(self) -> None:
        scene, terminal = self._scene, self._terminal
        handlers = {
            "SIGINT": lambda: self._take_key("quit"),
            "SIGTSTP": lambda: self._take_key("suspend"),
            "SIGCONT": self._resume,
            "SIGWINCH": self.repaint,
        }
        ending = asyncio.create_task(scene.finished.wait())
        ending.add_done_callback(lambda _: self._gone.set())
        try:
            # A closed terminal ends input, and makes the last writes fail.
            with suppress(EOFError, OSError), ExitStack() as stack:
                for name, handler in handlers.items():
                    stack.enter_context(on_signal(terminal, name, handler))
                stack.enter_context(self._modes)
                self._enter()
                stack.enter_context(self._input.attach(self._read))
                scene.redraw, scene.bell = self.redraw, self._ring
                self._begin()
                if terminal.owns_signals and sys.platform == "win32":
                    self._watch_size()
                await self._gone.wait()
        finally:
            self._is_open = False
            ending.cancel()
            for timer in self._timers.values():
                timer.cancel()

    def _after(self, seconds: float, call: Callable[[], None]) -> None:
        """Make the call that much later, in place of any earlier plan for it."""
        if timer := self._timers.get(call):
            timer.cancel()
        self._timers[call] = self._loop.call_later(seconds, guarded(call))

    # The terminal's modes

    def _enter(self) -> None:
        self._modes.enter_context(self._input.raw_mode())
        self._modes.callback(self._painter.leave)
        self._painter.enter()

    def _suspend(self) -> None:
        self._modes.close()
        suspend()
        self._enter()
        self.redraw()

    def _resume(self) -> None:
        """Take the terminal back: after a stop from outside, it is in the shell's modes."""
        if self._is_open:
            self._input.raw_mode().__enter__()
            self._painter.enter()
            self.redraw()

    def _watch_size(self) -> None:
        """Windows has no signal for it."""
        if self._output.get_size() != self._size:
            self.repaint()
        self._after(_WINDOWS_SIZE_EVERY, self._watch_size)

    # Keys

    def _begin(self) -> None:
        """Draw the first frame, then take the keys that were pressed before it."""
        early = self._input.read_keys()
        self._draw()
        # A doubled Enter on the screen before this one must not act on what is not yet seen.
        if not all(press.data.isspace() for press in early):
            self._take(early)
        self._read()

    def _read(self) -> None:
        self._take(self._input.read_keys())
        if self._input.closed:
            self._gone.set()
        else:
            self._after(_ESCAPE_WAITS, self._read_rest)

    def _read_rest(self) -> None:
        self._take(self._input.flush_keys())

    def _take(self, presses: Sequence[KeyPress]) -> None:
        for key in name_keys(presses):
            self._take_key(key)

    def _take_key(self, key: Key) -> None:
        if self._scene.finished.is_set() or not self._is_open:
            return
        self.redraw()
        if key == "repaint":
            self._resume()
        elif key != "suspend":
            self._scene.take(key)
        elif can_suspend(self._terminal):
            self._scene.before_suspending(self._suspend)

    # Frames

    def redraw(self) -> None:
        if self._is_open and self._draw not in self._timers:
            self._after(self._drawn_at + _BETWEEN_FRAMES - self._loop.time(), self._draw)

    def repaint(self) -> None:
        self._painter.forget()
        self.redraw()

    def _ring(self) -> None:
        with suppress(OSError):
            if self._is_open:
                self._output.bell()

    def _draw(self) -> None:
        scene, painter = self._scene, self._painter
        self._timers.pop(self._draw, None)
        self._drawn_at = self._loop.time()
        try:
            self._size = height, width = self._output.get_size()
            canvas = scene.frame(width, height, self._terminal.ascii)
            painter.title.set(canvas.shown(scene.title))
            painter.take_mouse(scene.wants_mouse)
            painter.paint(canvas)
        except OSError as error:
            if error.filename:  # so it is not the terminal that has gone
                report(error)
            else:
                self._gone.set()
        if (seconds := scene.changes_in) is not None:
            self._after(seconds, self.redraw)


async def show(scene: Scene, terminal: Terminal) -> None:
    try:
        with terminal.screen():
            display = _Display(scene, terminal)
            terminal.on_resize = display.repaint
            await display.run()
    finally:
        for task in scene.tasks:
            task.cancel()
        if scene.tasks:
            await asyncio.wait(scene.tasks)
