"""What is open over a scene. Only the overlay on top is drawn, and it gets the keys."""

from collections.abc import Sequence

from president.client.ui.screen.kit.canvas import Area, Canvas
from president.client.ui.screen.kit.key_bar import KeyTip


class Overlay:
    """A menu, a page or a question. It is pushed on a scene's stack, and stays until dismissed."""

    closed = False
    wants_mouse = True
    is_typed_in = False  # so a letter that it takes is never part of a word for the scene
    tips: Sequence[KeyTip] = ()

    def draw(self, canvas: Canvas, within: Area) -> None:
        raise NotImplementedError

    def press(self, key: str) -> None:
        raise NotImplementedError

    def takes(self, character: str) -> bool:
        """Whether this letter is one of its keys, for a scene that has other uses for letters."""
        return False

    def dismiss(self) -> None:
        """Leave the stack. Whatever was under this overlay shows again."""
        self.closed = True


class Stack:
    """The open overlays of one scene."""

    def __init__(self) -> None:
        self._overlays: list[Overlay] = []  # the last is on top

    @property
    def top(self) -> Overlay | None:
        return next((each for each in reversed(self._overlays) if not each.closed), None)

    def push(self, overlay: Overlay) -> None:
        self._overlays = [each for each in (*self._overlays, overlay) if not each.closed]

    def replace(self, *overlays: Overlay) -> None:
        """Leave only these open, with the last on top."""
        for each in self._overlays:
            if each not in overlays:
                each.dismiss()
        self._overlays = list(overlays)

    def draw(self, canvas: Canvas, within: Area) -> None:
        """Draw the top overlay, if there is one. Nothing under it can then be clicked."""
        if top := self.top:
            canvas.forget_buttons()
            top.draw(canvas, within)
