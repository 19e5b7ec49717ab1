"""The review on the full screen. Each of its moves opens the replay at that move."""

from functools import partial

from president.client.ui.past.choices import JudgedChoices
from president.client.ui.past.playback import Playback
from president.client.ui.past.review import Review, review
from president.client.ui.past.section import Section
from president.client.ui.screen.kit.canvas import Area, Canvas, width_of, wrap
from president.client.ui.screen.kit.dialog import dialog
from president.client.ui.screen.kit.key_bar import KeyTip
from president.client.ui.screen.kit.page import Page
from president.client.ui.screen.kit.scene import Scene
from president.client.ui.screen.kit.scroller import SCROLL_KEYS, Scroller
from president.client.ui.screen.kit.stack import Overlay
from president.client.ui.screen.past.exercise import TRY_KEY, TRY_TIP, open_second_try
from president.client.ui.screen.past.replay import ReplayView
from president.client.ui.screen.score_rows import section_rows
from president.client.ui.terminal.terminal import Terminal
from president.scores.record import MatchRecord

_BAR = 30
_FINDING_TIPS = (KeyTip("enter", "see"), KeyTip("down", "choose"))
_CLOSE = KeyTip("escape", "close")


class ReviewPage(Overlay):
    """The review, or a progress bar until it is done. Closing it stops the work."""

    is_typed_in = True

    def __init__(
        self,
        scene: Scene,
        record: MatchRecord,
        name: str,
        terminal: Terminal,
        judged: JudgedChoices | None = None,
    ) -> None:
        self._scene, self._record, self._words = scene, record, terminal.words
        self._try_again = partial(open_second_try, scene, terminal, name)
        self._review = Review("")
        self._chosen = 0
        self._shows_opening = True  # or else the chosen finding is at the top
        self._is_first_cut = False  # by the bottom of the page, while the opening shows
        self._scroller = Scroller()
        self.tips = (_CLOSE,)

        async def think() -> None:
            self._review = await review(record, name, terminal, self._progress, judged)
            to_luck = [KeyTip("right", "luck")] if self._review.luck else []
            self.tips = (*to_luck, _CLOSE)
            if self._review.findings:
                self.tips = (TRY_TIP, *_FINDING_TIPS, *self.tips)

        self._work = scene.spawn(think())

    def _progress(self, done: int, total: int) -> None:
        if self.closed:
            self._work.cancel()
        filled = _BAR * done // max(1, total)
        text = self._words("review.progress", done=done, total=total)
        self._review = Review(text, (), "━" * filled + "─" * (_BAR - filled))
        self._scene.redraw()

    def _at_chosen(self) -> Playback:
        finding = self._review.findings[self._chosen]
        playback = Playback(self._record, self._words)
        playback.go_before(finding.round, finding.move)
        return playback

    def _open(self, index: int) -> None:
        self._chosen, finding = index, self._review.findings[index]
        self._scene.stack.push(ReplayView(self._at_chosen(), self._try_again, finding.verdict[:2]))

    def takes(self, character: str) -> bool:
        return character == TRY_KEY and bool(self._review.findings)

    def press(self, key: str) -> None:
        count = len(self._review.findings)
        if key in ("left", "right") and self._review.luck:
            self._scene.stack.push(_LuckPage(self._review.luck, self))
        elif key == "enter" and count:
            self._open(self._chosen)
        elif key == TRY_KEY and count:
            self._try_again(self._at_chosen())
        elif key in ("enter", "escape"):
            self.dismiss()
        elif key.endswith(("up", "down")) and count:
            self._step(1 if key.endswith("down") else -1)
        elif key in SCROLL_KEYS:
            self._scroller.scroll(SCROLL_KEYS[key])

    def _step(self, step: int) -> None:
        """Go round the findings. The opening is a stop of its own, if it leaves too little room."""
        if self._is_first_cut and self._chosen == 0 and self._shows_opening == (step > 0):
            self._shows_opening = not self._shows_opening
            return
        self._chosen = (self._chosen + step) % len(self._review.findings)
        self._shows_opening = self._chosen == 0 and (step > 0 or not self._is_first_cut)

    def draw(self, canvas: Canvas, within: Area) -> None:
        title, findings, closing, _, opening = self._review
        lines: list[tuple[str, str, int | None]] = [(title, "strong", None), ("", "", None)]
        for heading, text in opening:
            lines += [(heading, "tip", None), (f"  {text}", "", None)]
        if opening:
            lines.append(("", "", None))
        for index, finding in enumerate(findings):
            mark, style = ("▸", "chosen") if index == self._chosen else (" ", "strong")
            lines.append((f"{mark} {finding.heading} ", style, index))
            lines += [(f"  {text}", "quiet", index) for text in finding.position]
            lines += [(f"  {text}", "", index) for text in (*finding.verdict, "")]
        lines.append((closing, "quiet", None))
        width = min(canvas.width - 4, 110)
        rows = [
            (row, look, n) for text, look, n in lines for row in wrap(text, width, _indent(text, n))
        ]
        width = max(40, *(width_of(row[0]) for row in rows))
        area = dialog(canvas, within, self._words("screen.review"), width, len(rows))
        owners = [owner for _, _, owner in rows]
        if findings:
            self._is_first_cut = owners.index(0) + owners.count(0) - 1 > area.height
            is_at_top = self._shows_opening and self._chosen == 0
            top = 0 if is_at_top else owners.index(self._chosen)
            in_view = self._scroller.around(rows, area.height, top, margin=1)
        else:
            in_view = self._scroller.in_view(rows, area.height)
        for y, (row, style, owner) in enumerate(in_view, area.y):
            canvas.put(area.x, y, row, style)
            if owner is not None:
                canvas.button(area._replace(y=y, height=1), partial(self._open, owner))
        if self._scroller.below:
            canvas.put_right(area.right, area.bottom, " ↓ ", "strong")


def _indent(text: str, finding: int | None) -> str:
    """What the rows after a line's first begin with."""
    if finding is not None:
        return "    "
    return "  " if text.startswith(" ") else ""


class _LuckPage(Page):
    """The review's second page. The arrows turn back, and closing it closes the review."""

    tips = (KeyTip("right", "review"), *Page.tips)

    def __init__(self, luck: Section, review: ReviewPage) -> None:
        untitled = luck._replace(title="")
        super().__init__(luck.title, lambda width: section_rows(untitled, width, None)[1:])
        self._review = review

    def press(self, key: str) -> None:
        if key in ("left", "right"):
            self.dismiss()
            return
        super().press(key)
        if self.closed:
            self._review.dismiss()
