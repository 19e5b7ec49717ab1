"""The scene of `president replay`."""

from president.client.ui.past.playback import Playback
from president.client.ui.screen.kit.canvas import Canvas
from president.client.ui.screen.kit.key_bar import KeyTip, between_bars, key_bar
from president.client.ui.screen.kit.scene import Scene
from president.client.ui.screen.kit.stack import Overlay
from president.client.ui.screen.past.replay_view import ReplayView
from president.client.ui.screen.past.review import ReviewPage, whose_review
from president.client.ui.terminal.terminal import Terminal

_TIPS = (*ReplayView.tips[:2], KeyTip("r", "review"), KeyTip("q", "quit"))


class ReplayScene(Scene):
    """A replay, with the review of any of its players."""

    def __init__(self, playback: Playback, terminal: Terminal) -> None:
        super().__init__()
        self._record, self._view = playback.record, ReplayView(playback)
        self._terminal, self._words = terminal, terminal.words
        self._overlay: Overlay | None = None

    def press(self, key: str) -> None:
        overlay, key = self._overlay, key.lower()
        key = "escape" if key == "q" else key
        if key == "quit" or (key == "escape" and not overlay):
            self.finished.set()
        elif overlay:
            overlay.press(key)
            if overlay.closed and overlay is self._overlay:
                self._overlay = None
        elif key == "r":
            self._overlay = whose_review(self._record, self._words, self._review)
        else:
            self._view.press(key)

    def _review(self, name: str) -> None:
        self._overlay = ReviewPage(self, self._record, name, self._terminal)

    def draw(self, canvas: Canvas) -> None:
        self._view.draw(canvas, between_bars(canvas))
        if self._overlay:
            canvas.forget_buttons()
            self._overlay.draw(canvas, between_bars(canvas))
        key_bar(canvas, self._overlay.tips if self._overlay else _TIPS, self._words, self.press)
