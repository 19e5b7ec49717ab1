"""The scene of one past match: its ending, its replay and its review, on the stack."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from president.client.ui.past.luck import match_results, now_and_then
from president.client.ui.past.playback import Playback
from president.client.ui.past.practice_book import own_name
from president.client.ui.screen.kit.canvas import Canvas
from president.client.ui.screen.kit.key_bar import KeyTip, between_bars, key_bar
from president.client.ui.screen.kit.menu import Item, MenuBox
from president.client.ui.screen.kit.scene import Scene
from president.client.ui.screen.past.ending import EndingView
from president.client.ui.screen.past.exercise import ExerciseView, open_second_try
from president.client.ui.screen.past.replay import ReplayView
from president.client.ui.screen.past.review import ReviewPage
from president.client.ui.screen.title_bar import title_bar
from president.client.ui.terminal.terminal import Terminal
from president.client.ui.words.dates import spoken_date
from president.scores.past_match import PastMatch
from president.scores.people import closest_spelling
from president.scores.record import MatchRecord

REPLAY_KEY, REVIEW_KEY = "v", "r"
_REVIEW_TIP = KeyTip(REVIEW_KEY, "review")
_ENDING_TIPS = (
    KeyTip(REPLAY_KEY, "replay"),
    _REVIEW_TIP,
    KeyTip("right", "pages"),
    KeyTip("escape", "back"),
)


def viewer_of(match: PastMatch, terminal: Terminal) -> str | None:
    """Which of the match's players is looking at it, if any."""
    if match.kept_by in match.points:
        return match.kept_by
    return closest_spelling(terminal.name, match.points)


def usual_key(key: str) -> str:
    """The key in lower case, with `q` taken for Escape."""
    return "escape" if key.lower() == "q" else key.lower()


class MatchScene(Scene):
    """It shows what `open_match` or `open_replay` gives it, and ends when that is closed."""

    def __init__(self, terminal: Terminal) -> None:
        super().__init__()
        self._terminal, self._words = terminal, terminal.words
        self._record = MatchRecord()
        self._match: PastMatch | None = None  # None in a replay that was opened by itself
        self._ending: EndingView | None = None
        self._replay: ReplayView | None = None
        self._finding_luck: asyncio.Task[None] | None = None

    def open_match(self, match: PastMatch, record: MatchRecord, key: str = "enter") -> None:
        """Open its ending; or with their keys, go straight to its replay or its review."""
        self.stack.replace()
        self._match, self._record, self._ending = match, record, None
        if key == REPLAY_KEY:
            self._push_replay(Playback(record, self._words))
        elif key == REVIEW_KEY:
            self._ask_whose_review()
        else:
            self._ending = EndingView(match.ending(viewer_of(match, self._terminal)), self._words)
            self.stack.push(self._ending)
            self._finding_luck = self.spawn(self._add_luck(self._ending))

    def open_replay(self, playback: Playback) -> None:
        """Open a replay by itself. It stays in view behind its reviews."""
        self._record = playback.record
        self._push_replay(playback)

    def after_closing(self) -> None:
        """Called when nothing of the match is open any more."""
        self.finished.set()

    async def _add_luck(self, view: EndingView) -> None:
        def show(done: int) -> None:
            view.ending = replace(view.ending, luck_progress=(done, len(self._record.rounds)))
            self.redraw()

        luck = await match_results(self._record, self._terminal, now_and_then(show))
        view.ending = replace(view.ending, luck=luck, luck_progress=None)

    def _push_replay(self, playback: Playback) -> None:
        name = own_name(self._record, self._terminal)
        self._replay = ReplayView(playback, partial(open_second_try, self, self._terminal, name))
        self.stack.push(self._replay)

    def _ask_whose_review(self) -> None:
        def review(name: str) -> None:
            menu.dismiss()
            self.stack.push(ReviewPage(self, record, name, self._terminal))

        record = self._record
        names = sorted(record.names, key=lambda name: name != record.kept_by)
        items = [Item(name, partial(review, name)) for name in names]
        menu = MenuBox("", lambda: items, self._words("review.who"))
        self.stack.push(menu)

    @property
    def changes_in(self) -> float | None:
        return self._ending.changes_in if self._ending and not self._ending.closed else None

    def press(self, key: str) -> None:
        top = self.stack.top
        key = key if isinstance(top, ExerciseView) else usual_key(key)  # where `q` is a queen
        is_on_ending, is_on_replay = top is self._ending, top is self._replay
        if key == "quit" or top is None:
            self.finished.set()
        elif key == REVIEW_KEY and (is_on_ending or is_on_replay):
            if is_on_replay and self._match:
                top.dismiss()
            self._ask_whose_review()
        elif is_on_ending and key == REPLAY_KEY:
            self._push_replay(Playback(self._record, self._words))
        elif is_on_ending and key == "enter":
            top.press("right")
        else:
            top.press(key)
        if self.stack.top is None:
            if self._finding_luck:
                self._finding_luck.cancel()
            self.after_closing()

    @property
    def _tips(self) -> Sequence[KeyTip]:
        top = self.stack.top
        if top is None or top is self._ending:
            return _ENDING_TIPS
        if top is self._replay:
            *first, turn_round, close = ReplayView.tips
            return (*first, _REVIEW_TIP, turn_round, close if self._match else KeyTip("q", "quit"))
        return top.tips

    def draw(self, canvas: Canvas) -> None:
        words, match = self._words, self._match
        if match:
            title_bar(canvas, [spoken_date(match.date, words), words.rules_name(match.rules)])
        elif self._replay and self.stack.top is not self._replay:
            self._replay.draw(canvas, between_bars(canvas))
        self.stack.draw(canvas, between_bars(canvas))
        key_bar(canvas, self._tips, words, self.press)
