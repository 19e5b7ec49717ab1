"""A past match on the full screen: its ending, from which its replay and its review open."""

from dataclasses import replace

from president.client.ui.past.luck import match_results
from president.client.ui.past.playback import Playback
from president.client.ui.screen.kit.canvas import Canvas
from president.client.ui.screen.kit.key_bar import KeyTip, between_bars, key_bar
from president.client.ui.screen.kit.scene import Scene
from president.client.ui.screen.kit.stack import Overlay
from president.client.ui.screen.past.ending import EndingView
from president.client.ui.screen.past.replay_view import ReplayView
from president.client.ui.screen.past.review import ReviewPage, whose_review
from president.client.ui.screen.title_bar import title_bar
from president.client.ui.terminal.terminal import Terminal
from president.client.ui.words.dates import spoken_date
from president.scores.past_match import PastMatch
from president.scores.record import MatchRecord

REPLAY_KEY, REVIEW_KEY = "v", "r"
_TIPS = (
    KeyTip(REPLAY_KEY, "replay"),
    KeyTip(REVIEW_KEY, "review"),
    KeyTip("right", "pages"),
    KeyTip("escape", "back"),
)


def viewer_of(match: PastMatch, terminal: Terminal) -> str | None:
    """Which of the match's players is looking at it, if any."""
    return next((name for name in (match.kept_by, terminal.name) if name in match.points), None)


class MatchView:
    """One match within a scene, until it is `closed`."""

    def __init__(
        self, scene: Scene, match: PastMatch, record: MatchRecord, terminal: Terminal
    ) -> None:
        self._scene, self._match, self._record = scene, match, record
        self._terminal, self._words = terminal, terminal.words
        self._ending = EndingView(match.ending(viewer_of(match, terminal)), self._words)
        self._overlay: Overlay | None = None
        self._came_for_overlay = False
        self._work = scene.spawn(self._add_luck())
        self.closed = False

    async def _add_luck(self) -> None:
        luck = await match_results(self._record, self._terminal)
        self._ending.ending = replace(self._ending.ending, luck=luck)

    @property
    def changes_in(self) -> float | None:
        return self._ending.changes_in

    def go_straight_to(self, key: str) -> None:
        """Open the replay or the review, whose closing then closes this view too."""
        self.press(key)
        self._came_for_overlay = True

    def press(self, key: str) -> None:
        overlay = self._overlay
        if key == REVIEW_KEY and (overlay is None or isinstance(overlay, ReplayView)):
            self._overlay = whose_review(self._record, self._words, self._review)
        elif overlay:
            overlay.press(key)
            if overlay.closed and overlay is self._overlay:
                self._overlay, self.closed = None, self._came_for_overlay
        elif key == REPLAY_KEY:
            self._overlay = ReplayView(Playback(self._record, self._words))
        else:
            self._ending.press("right" if key == "enter" else key)
            self.closed = self._ending.closed
        if self.closed:
            self._work.cancel()

    def _review(self, name: str) -> None:
        self._overlay = ReviewPage(self._scene, self._record, name, self._terminal)

    def draw(self, canvas: Canvas) -> None:
        words, match, overlay = self._words, self._match, self._overlay
        title_bar(canvas, [spoken_date(match.date, words), words.rules_name(match.rules)])
        (overlay or self._ending).draw(canvas, between_bars(canvas))
        tips = list(overlay.tips if overlay else _TIPS)
        if isinstance(overlay, ReplayView):
            tips.insert(-1, KeyTip(REVIEW_KEY, "review"))
        key_bar(canvas, tips, words, self._scene.press)


class MatchScene(Scene):
    """The scene of `president history MATCH`."""

    def __init__(self, match: PastMatch, record: MatchRecord, terminal: Terminal) -> None:
        super().__init__()
        self._view = MatchView(self, match, record, terminal)

    @property
    def changes_in(self) -> float | None:
        return self._view.changes_in

    def press(self, key: str) -> None:
        self._view.press("escape" if key.lower() == "q" else key.lower())
        if key == "quit" or self._view.closed:
            self.finished.set()

    def draw(self, canvas: Canvas) -> None:
        self._view.draw(canvas)
