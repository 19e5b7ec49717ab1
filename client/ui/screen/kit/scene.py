"""What every full screen is: something that draws on a canvas, and takes keys."""

import asyncio
from collections.abc import Callable, Coroutine
from typing import Any

from president.client.ui.screen.kit.canvas import Area, Canvas
from president.client.ui.screen.kit.keys import Click, Key, Paste
from president.client.ui.screen.kit.stack import Stack
from president.client.ui.screen.kit.text_field import TextField
from president.system.tasks import spawn


class Scene:
    """One screen. While it has a `field`, that is on its last row and gets the keys."""

    field: TextField | None = None
    title = ""  # of the terminal's window

    def __init__(self) -> None:
        self.stack = Stack()
        self.finished = asyncio.Event()
        self.redraw: Callable[[], None] = lambda: None
        self.bell: Callable[[], None] = lambda: None
        self.tasks: set[asyncio.Task[None]] = set()
        self._canvas = Canvas(0, 0)

    @property
    def changes_in(self) -> float | None:
        """The seconds until time alone changes the picture, if it does."""
        return None

    @property
    def wants_mouse(self) -> bool:
        return self.stack.top is None or self.stack.top.wants_mouse

    def draw(self, canvas: Canvas) -> None:
        raise NotImplementedError

    def press(self, key: str) -> None:
        raise NotImplementedError

    def paste(self, text: str) -> None:
        """Pasted text is never taken for keys."""

    def before_suspending(self, suspend: Callable[[], None]) -> None:
        """A scene may ask first."""
        suspend()

    def frame(self, width: int, height: int, ascii: bool = False) -> Canvas:
        canvas = self._canvas = Canvas(width, height, ascii)
        self.draw(canvas)
        if self.field:
            self.field.draw(canvas, Area(0, height - 1, width, 1))
        return canvas

    def take(self, key: Key) -> None:
        field = self.field
        if isinstance(key, Click):
            self._canvas.click(*key)
        elif isinstance(key, Paste):
            (field.insert if field else self.paste)(key.text)
        elif key == "quit" or (key == "end-of-input" and not field):
            self.field = None
            self.press("quit")
        elif field is None or key.startswith(("page", "wheel")):
            self.press(key)
        elif key == "escape" or (key == "enter" and field.accept(field.text)):
            self.field = None
        else:
            field.press(key)

    def spawn(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        """Run something beside the scene, until it closes."""
        task = spawn(work)
        self.tasks.add(task)
        task.add_done_callback(self.tasks.discard)
        task.add_done_callback(lambda _: self.redraw())
        return task
