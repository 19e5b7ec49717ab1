"""The review on the full screen. Each of its moves opens the replay at that move."""

from collections.abc import Callable
from functools import partial

from president.client.ui.past.playback import Playback
from president.client.ui.past.review import Review, review
from president.client.ui.past.section import Section
from president.client.ui.screen.kit.canvas import Area, Canvas, Text, width_of, wrap
from president.client.ui.screen.kit.dialog import dialog
from president.client.ui.screen.kit.key_bar import KeyTip
from president.client.ui.screen.kit.menu import Item, MenuBox
from president.client.ui.screen.kit.page import Page
from president.client.ui.screen.kit.scene import Scene
from president.client.ui.screen.kit.stack import Overlay
from president.client.ui.screen.past.replay_view import ReplayView
from president.client.ui.screen.table.pages import section_rows
from president.client.ui.terminal.terminal import Terminal
from president.client.ui.words import Words
from president.scores.record import MatchRecord

_BAR = 30
_FINDING_TIPS = (KeyTip("down", "choose"), KeyTip("enter", "see"))
_CLOSE = KeyTip("escape", "close")


def whose_review(record: MatchRecord, words: Words, chosen: Callable[[str], None]) -> MenuBox:
    """A menu of the match's players, with the one who kept it first."""
    names = sorted(record.names, key=lambda name: name != record.kept_by)
    items = [Item(name, partial(chosen, name)) for name in names]
    return MenuBox("", lambda: items, words("review.who"))


class ReviewPage(Overlay):
    """The review, or a progress bar until it is done. Closing it stops the work."""

    def __init__(self, scene: Scene, record: MatchRecord, name: str, terminal: Terminal) -> None:
        self._record, self._words, self._redraw = record, terminal.words, scene.redraw
        self._review = Review("")
        self._chosen = 0
        self._replay: ReplayView | None = None
        self._luck_page: Page | None = None
        self._update_tips()

        async def think() -> None:
            self._review = await review(record, name, terminal, self._progress)
            self._update_tips()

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
            Playback(self._record, self._words),
        )
        playback.go_before(finding.round, finding.move)
        self._chosen, self._replay = index, ReplayView(playback, finding.verdict[:2])
        self._update_tips()

    def _update_tips(self) -> None:
        if self._replay:
            self.tips = self._replay.tips
        elif self._luck_page:
            self.tips = (KeyTip("right", "review"), *Page.tips)
        else:
            to_luck = [KeyTip("right", "luck")] if self._review.luck else []
            self.tips = (*to_luck, *(_FINDING_TIPS if self._review.findings else ()), _CLOSE)

    def _turn_page(self, luck: Section) -> None:
        def lines(width: int) -> list[Text]:
            return section_rows(luck._replace(title=""), width, None)[1:]

        self._luck_page = None if self._luck_page else Page(luck.title, lines)

    def press(self, key: str) -> None:
        count = len(self._review.findings)
        if self._replay:
            self._replay.press(key)
            if self._replay.closed:
                self._replay = None
        elif key in ("left", "right") and self._review.luck:
            self._turn_page(self._review.luck)
        elif self._luck_page:
            self._luck_page.press(key)
            self.closed = self._luck_page.closed
        elif key == "enter" and count:
            self._open(self._chosen)
        elif key in ("enter", "escape"):
            self.closed = True
        elif key.endswith(("up", "down")) and count:
            self._chosen = (self._chosen + (1 if key.endswith("down") else -1)) % count
        self._update_tips()

    def draw(self, canvas: Canvas, within: Area) -> None:
        if over := self._replay or self._luck_page:
            over.draw(canvas, within)
            return
        title, findings, closing, _ = self._review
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
