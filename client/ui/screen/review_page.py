"""The review on the full screen. Each of its moves opens the replay at that move."""

from functools import partial

from president.client.ui.playback import Playback
from president.client.ui.review import Review, review
from president.client.ui.screen.canvas import Area, Canvas, width_of, wrap
from president.client.ui.screen.replay_view import ReplayView
from president.client.ui.screen.scene import Scene
from president.client.ui.screen.widgets import KeyTip, Overlay, Page, dialog
from president.client.ui.terminal import Terminal
from president.record import MatchRecord

_BAR = 30
_TIPS = (KeyTip("down", "choose"), KeyTip("enter", "see"), KeyTip("escape", "close"))


class ReviewPage(Overlay):
    """It shows a progress bar until the review is done. Closing it stops the work."""

    def __init__(self, scene: Scene, record: MatchRecord, name: str, terminal: Terminal) -> None:
        self._record, self._words, self._redraw = record, terminal.words, scene.redraw
        self._review = Review("")
        self._chosen = 0
        self._replay: ReplayView | None = None
        self.tips = Page.tips[1:]

        async def think() -> None:
            self._review = await review(record, name, terminal, self._progress)
            self.tips = _TIPS if self._review.findings else self.tips

        self._work = scene.spawn(think())

    def _progress(self, done: int, total: int) -> None:
        if self.closed:
            self._work.cancel()
        filled = _BAR * done // max(1, total)
        text = self._words("review.progress", done=done, total=total)
        self._review = Review(text, (), "━" * filled + "─" * (_BAR - filled))
        self._redraw()

    def _open(self, index: int) -> None:
        finding, playback = (
            self._review.findings[index],
            Playback(self._record, self._words, "screen"),
        )
        playback.go_before(finding.round, finding.move)
        self._chosen, self._replay = index, ReplayView(playback, finding.verdict[:2])
        self.tips = self._replay.tips

    def press(self, key: str) -> None:
        count = len(self._review.findings)
        if self._replay:
            self._replay.press(key)
            if self._replay.closed:
                self._replay, self.tips = None, _TIPS
        elif key == "enter" and count:
            self._open(self._chosen)
        elif key in ("enter", "escape"):
            self.closed = True
        elif key.endswith(("up", "down")) and count:
            self._chosen = (self._chosen + (1 if key.endswith("down") else -1)) % count

    def draw(self, canvas: Canvas, within: Area) -> None:
        if self._replay:
            self._replay.draw(canvas, within)
            return
        title, findings, closing = self._review
        lines: list[tuple[str, str, int | None]] = [(title, "strong", None), ("", "", None)]
        for index, finding in enumerate(findings):
            mark, style = ("▸", "chosen") if index == self._chosen else (" ", "strong")
            lines.append((f"{mark} {finding.heading} ", style, index))
            lines += [(f"  {text}", "quiet", index) for text in finding.position]
            lines += [(f"  {text}", "", index) for text in (*finding.verdict, "")]
        lines.append((closing, "quiet", None))
        width = min(canvas.width - 4, 110)
        rows = [(row, look, n) for text, look, n in lines for row in wrap(text, width, "    ")]
        width = max(40, *(width_of(row[0]) for row in rows))
        area = dialog(canvas, within, self._words("screen.review"), width, len(rows))
        ours = [n for n, row in enumerate(rows) if row[2] == self._chosen] or [0]
        first = max(0, min(ours[0] - 2, len(rows) - area.height))
        for y, (row, style, owner) in enumerate(rows[first:][: area.height], area.y):
            canvas.put(area.x, y, row, style)
            if owner is not None:
                canvas.button(area._replace(y=y, height=1), partial(self._open, owner))
        if first + area.height < len(rows):
            canvas.put_right(area.right, area.bottom, " ↓ ", "strong")
