"""Shows a scene with prompt_toolkit, and restores the terminal however it ends."""

import asyncio
from collections.abc import Callable, Coroutine
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from prompt_toolkit.application import Application
from prompt_toolkit.buffer import Buffer
from prompt_toolkit.document import Document
from prompt_toolkit.filters import Condition
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.keys import Keys
from prompt_toolkit.layout import ConditionalContainer, Float, FloatContainer, Layout, Window
from prompt_toolkit.layout.controls import BufferControl, UIContent, UIControl
from prompt_toolkit.layout.processors import BeforeInput
from prompt_toolkit.mouse_events import MouseEvent, MouseEventType

from president.client.ui.screen.canvas import STYLE, Canvas
from president.client.ui.terminal import Terminal
from president.client.ui.words import to_ascii

_KEY_NAMES = {
    **{name: name for name in ("left", "right", "up", "down", "home", "end", "escape")},
    **{name: name for name in ("pageup", "pagedown", "backspace", "tab", "enter")},
    "c-j": "enter",
    "c-d": "quit",
    "f1": "?",
}


@dataclass
class TextField:
    """A line being typed. `accept` returns False to keep it open."""

    label: str
    accept: Callable[[str], bool]
    text: str = ""


class Scene:
    """One screen. A key is one character, a name from `_KEY_NAMES`, `quit` or `wheel-up/down`."""

    field: TextField | None = None
    title = ""  # of the terminal's window

    def __init__(self) -> None:
        self.finished = asyncio.Event()
        self.redraw: Callable[[], None] = lambda: None
        self.bell: Callable[[], None] = lambda: None
        self.tasks: set[asyncio.Task[None]] = set()

    @property
    def animated(self) -> bool:
        """Whether it changes with time alone."""
        return False

    def draw(self, canvas: Canvas) -> None:
        raise NotImplementedError

    def press(self, key: str) -> None:
        raise NotImplementedError

    def paste(self, text: str) -> None:
        """Pasted text is never taken for keys."""

    def touched(self) -> None:
        """Called before every key and click."""

    def spawn(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        """Run something beside the scene, until it closes."""
        task = asyncio.create_task(work)
        self.tasks.add(task)
        task.add_done_callback(self.tasks.discard)
        task.add_done_callback(lambda _: self.redraw())
        return task


class _Display(UIControl):
    def __init__(self, scene: Scene, ascii: bool) -> None:
        self._scene, self._ascii = scene, ascii
        self._canvas = Canvas(0, 0)

    def is_focusable(self) -> bool:
        return True

    def create_content(self, width: int, height: int) -> UIContent:
        canvas = self._canvas = Canvas(width, height, self._ascii)
        self._scene.draw(canvas)
        return UIContent(canvas.fragments, line_count=height, show_cursor=False)

    def mouse_handler(self, mouse_event: MouseEvent) -> Any:
        kind, scene = mouse_event.event_type, self._scene
        if kind == MouseEventType.MOUSE_DOWN:
            scene.touched()
            self._canvas.click(mouse_event.position.x, mouse_event.position.y)
        elif kind in (MouseEventType.SCROLL_UP, MouseEventType.SCROLL_DOWN):
            scene.press("wheel-up" if kind == MouseEventType.SCROLL_UP else "wheel-down")
        else:
            return NotImplemented
        return None


class _Stage:
    """The scene, with a line editor over its last row while it has a `field`."""

    def __init__(self, scene: Scene, ascii: bool) -> None:
        self._scene = scene
        self._shown = to_ascii if ascii else lambda text: text.replace("\u00a0", " ")
        self._field: TextField | None = None
        self._title = ""
        self._typing = Condition(lambda: scene.field is not None)
        self._buffer = Buffer(multiline=False, on_text_changed=self._keep_text)
        label = BeforeInput(lambda: " " + self._shown(scene.field.label if scene.field else ""))
        self._editor = Window(BufferControl(self._buffer, [label]), height=1)
        self._display = Window(_Display(scene, ascii))
        editor = Float(ConditionalContainer(self._editor, self._typing), bottom=0, left=0, right=0)
        self.app: Application[None] = Application(
            Layout(FloatContainer(self._display, [editor])),
            key_bindings=self._keys(),
            style=STYLE,
            include_default_pygments_style=False,
            full_screen=True,
            mouse_support=True,
            min_redraw_interval=0.02,
            before_render=self._follow_scene,
        )
        self.app.ttimeoutlen = 0.05
        self.app.key_processor.before_key_press += lambda _: scene.touched()
        self.app.key_processor.after_key_press += self._follow_scene

    def _keep_text(self, buffer: Buffer) -> None:
        if self._field:
            self._field.text = buffer.text

    def _follow_scene(self, _: object) -> None:
        scene = self._scene
        if scene.field is not self._field:
            self._field = scene.field
            if scene.field:
                self._buffer.reset(Document(scene.field.text))
            self.app.layout.focus(self._editor if scene.field else self._display)
        if scene.title != self._title:
            self._title = scene.title
            self.app.output.set_title(self._shown(scene.title))

    def _keys(self) -> KeyBindings:
        keys, scene, typing = KeyBindings(), self._scene, self._typing

        def pressing(name: str) -> Callable[[KeyPressEvent], None]:
            return lambda event: scene.press(name)

        for key, name in _KEY_NAMES.items():
            keys.add(key, filter=~typing, eager=True)(pressing(name))
        for key in ("pageup", "pagedown"):
            keys.add(key, filter=typing)(pressing(key))

        @keys.add(Keys.Any, filter=~typing)
        def _character(event: KeyPressEvent) -> None:
            if len(event.data) == 1 and event.data.isprintable():
                scene.press(event.data)

        @keys.add("c-c")
        @keys.add(Keys.SIGINT)
        def _quit(event: KeyPressEvent) -> None:
            scene.field = None
            scene.press("quit")

        @keys.add(Keys.BracketedPaste)
        def _paste(event: KeyPressEvent) -> None:
            text = "".join(filter(str.isprintable, " ".join(event.data.split())))[:2000]
            if scene.field:
                self._buffer.insert_text(text)
            else:
                scene.paste(text)

        @keys.add("enter", filter=typing)
        @keys.add("c-j", filter=typing)
        def _accept(event: KeyPressEvent) -> None:
            if scene.field and scene.field.accept(self._buffer.text):
                scene.field = None

        @keys.add("escape", filter=typing, eager=True)
        def _cancel(event: KeyPressEvent) -> None:
            scene.field = None

        return keys

    def start(self) -> None:
        self.app.create_background_task(self._direct())

    async def _direct(self) -> None:
        """Keep a running clock moving, and leave when the scene is finished."""
        while not self._scene.finished.is_set():
            with suppress(TimeoutError):
                await asyncio.wait_for(self._scene.finished.wait(), 0.5)
            if self._scene.animated:
                self.app.invalidate()
        if not self.app.is_done:
            self.app.exit()


async def show(scene: Scene, terminal: Terminal) -> None:
    with terminal.screen():
        stage = _Stage(scene, terminal.ascii)
        terminal.on_resize = stage.app._on_resize
        await _run(scene, stage, terminal.owns_signals)


async def _run(scene: Scene, stage: _Stage, owns_signals: bool) -> None:
    app = stage.app
    scene.redraw, scene.bell = app.invalidate, app.output.bell
    try:
        # A closed terminal ends input, and makes the last writes fail.
        with suppress(EOFError, OSError):
            await app.run_async(
                stage.start, set_exception_handler=False, handle_sigint=owns_signals
            )
    finally:
        for task in scene.tasks:
            task.cancel()
        if scene.title:
            with suppress(OSError):
                app.output.clear_title()
                app.output.flush()
