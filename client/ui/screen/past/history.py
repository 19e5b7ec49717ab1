"""The scene of `president history`: the matches, the standings, and any files that were skipped."""

from collections.abc import Sequence
from contextlib import aclosing
from functools import partial

from president.client.ui.past.history import (
    problem_text,
    rename_outcome,
    rename_refusal,
    standings_sections,
)
from president.client.ui.past.practice_book import progress_section
from president.client.ui.screen.kit.canvas import Area, Canvas, Text, width_of, wrapped
from president.client.ui.screen.kit.key_bar import KeyTip, between_bars, key_bar
from president.client.ui.screen.kit.scroller import SCROLL_KEYS, Scroller
from president.client.ui.screen.past.match_list import draw_matches
from president.client.ui.screen.past.match_scene import (
    REPLAY_KEY,
    REVIEW_KEY,
    MatchScene,
    usual_key,
    viewer_of,
)
from president.client.ui.screen.past.podium import draw_podium
from president.client.ui.screen.past.renaming import ask_rename
from president.client.ui.screen.score_rows import match_rows, section_rows
from president.client.ui.screen.title_bar import title_bar
from president.client.ui.terminal.terminal import Terminal
from president.scores.past_match import PastMatch
from president.storage.history import CannotOpen, PastMatches, Reading
from president.storage.renames import RenamesError

_LARGEST = (150, 40)
_WIDEST_LIST = 96
_PREVIEW = (50, 13)
_PREVIEW_FROM = 130
_FAR = 10**9
_STEPS = SCROLL_KEYS | {"home": -_FAR, "end": _FAR}
_RENAME_KEY = "n"
_RENAME_TIP = KeyTip(_RENAME_KEY, "rename")
_LIST_TIPS = (
    KeyTip("enter", "open"),
    KeyTip("right", "tabs"),
    KeyTip("down", "choose"),
    KeyTip(REPLAY_KEY, "replay"),
    KeyTip(REVIEW_KEY, "review"),
    _RENAME_TIP,
    KeyTip("escape", "close"),
)
_TEXT_TIPS = (KeyTip("right", "tabs"), KeyTip("down", "scroll"), KeyTip("escape", "close"))
_STANDINGS_TIPS = (_TEXT_TIPS[0], _RENAME_TIP, *_TEXT_TIPS[1:])


class HistoryScene(MatchScene):
    """The list of matches, whose newest show while the others are read. Enter opens one."""

    def __init__(
        self, history: PastMatches, terminal: Terminal, *, opens_replay: bool = False
    ) -> None:
        super().__init__(terminal)
        self._history = history
        self._opens_replay = opens_replay
        self._reading = Reading(unread=1)
        self._practice = progress_section(terminal)
        self._tab = "matches"
        self._chosen = 0
        self._scroller = Scroller()  # of a tab of text
        self._news: Text | None = None  # of what the last key did
        self._is_renaming = False  # what is on the stack is then no match's
        self.spawn(self._read())

    async def _read(self) -> None:
        async with aclosing(self._history.readings()) as readings:
            async for self._reading in readings:
                self._chosen = max(0, min(self._chosen, len(self._reading.matches) - 1))
                if self._tab not in self._tabs:
                    self._turn_to("matches")
                self.redraw()

    @property
    def _tabs(self) -> dict[str, str]:
        """The label of each tab that has something to show."""
        words, reading = self._words, self._reading
        tabs = {"matches": words("history.matches")}
        if reading.standings.together or reading.standings.alone or self._practice:
            tabs["standings"] = words("history.standings")
        if reading.problems:
            tabs["skipped"] = words("history.skipped", n=len(reading.problems))
        return tabs

    # Keys

    def press(self, key: str) -> None:
        pressed, key, self._news = key, usual_key(key), None
        if self.stack.top:
            super().press(pressed)
        elif key in ("quit", "escape"):
            self.finished.set()
        elif key in ("left", "right", "tab"):
            tabs = list(self._tabs)
            self._turn_to(tabs[(tabs.index(self._tab) + (-1 if key == "left" else 1)) % len(tabs)])
        elif key == _RENAME_KEY:
            people = self._reading.standings.people
            if people.everyone and not self._reading.unread:
                self._is_renaming = True
                ask_rename(self, people, self._words, lambda *two: self.spawn(self._rename(*two)))
        elif self._tab != "matches":
            self._scroller.scroll(_STEPS.get(key, 0))
        elif matches := self._reading.matches:
            self._chosen = max(0, min(self._chosen + _STEPS.get(key, 0), len(matches) - 1))
            if key in ("enter", REPLAY_KEY, REVIEW_KEY):
                self.spawn(self._open(matches[self._chosen], key))

    def after_closing(self) -> None:
        """The list shows again. A review may have found more to practise."""
        self._practice = progress_section(self._terminal)

    def _turn_to(self, tab: str) -> None:
        self._tab, self._scroller = tab, Scroller()

    def _click(self, index: int) -> None:
        self._chosen = index
        self.press("enter")

    async def _rename(self, old: str, new: str) -> None:
        try:
            renamed = await self._history.rename(old, new)
        except RenamesError as error:
            self._news = rename_refusal(error, self._words), "warning"
            return
        await self._read()
        self._news = rename_outcome(renamed, self._words), "strong"

    async def _open(self, match: PastMatch, key: str) -> None:
        try:
            record = await self._history.record_of(match)
        except CannotOpen as problem:
            self._news = problem_text(problem, self._words), "warning"
            return
        self._is_renaming = False
        self.open_match(match, record, REPLAY_KEY if key == "enter" and self._opens_replay else key)

    # Drawing

    def draw(self, canvas: Canvas) -> None:
        if self.stack.top and not self._is_renaming:
            super().draw(canvas)
            return
        words, matches = self._words, self._reading.matches
        is_list = self._tab == "matches" and bool(matches)
        place = words("history.place", n=self._chosen + 1, total=len(matches))
        title_bar(canvas, [words("history.title")], place if is_list else "")
        area = between_bars(canvas).centred(min(_LARGEST[0], canvas.width - 2), _LARGEST[1])
        notes = wrapped([self._note()], area.width)
        self._draw_tabs(canvas, area)
        body = Area(area.x, area.y + 2, area.width, area.height - 2 - max(1, len(notes)))
        if is_list:
            self._draw_list(canvas, body)
        else:
            self._draw_text(canvas, body)
        for y, (row, style) in enumerate(notes, body.bottom):
            canvas.centre(area, y, row, style)
        self.stack.draw(canvas, between_bars(canvas))
        key_bar(canvas, self._tips_in_view(is_list), words, self.press)

    def _tips_in_view(self, is_list: bool) -> Sequence[KeyTip]:
        if top := self.stack.top:
            return top.tips
        if self._tab == "standings":
            return _STANDINGS_TIPS
        return _LIST_TIPS if is_list else _TEXT_TIPS

    def _note(self) -> Text:
        words, reading = self._words, self._reading
        if self._news:
            return self._news
        if reading.unread and reading.matches:
            return words("history.left_to_read", n=reading.unread), "quiet"
        if reading.unread:
            return words("history.reading"), "quiet"
        if reading.problems and self._tab == "matches":
            return problem_text(reading.problems[0], words), "warning"
        return "", ""

    def _draw_tabs(self, canvas: Canvas, area: Area) -> None:
        tabs = self._tabs
        x = area.middle - sum(width_of(label) + 3 for label in tabs.values()) // 2
        for tab, label in tabs.items():
            text, style = (f"[{label}]", "chosen") if tab == self._tab else (f" {label} ", "")
            end = canvas.put(x, area.y, text, style)
            canvas.button(Area(x, area.y, end - x, 1), partial(self._turn_to, tab))
            x = end + 1

    def _draw_list(self, canvas: Canvas, area: Area) -> None:
        matches, words = self._reading.matches, self._words
        width, height = _PREVIEW
        if area.width >= _PREVIEW_FROM and area.height > height:
            preview = Area(area.right - width, area.y, width, height)
            area = area._replace(width=area.width - width - 3)
            match = matches[self._chosen]
            ending = match.ending(viewer_of(match, self._terminal))
            draw_podium(canvas, preview, ending, words, 0)
            rows = match_rows(ending.sheet, width, ending.you, words)
            for y, (row, style) in zip(range(preview.bottom + 1, area.bottom), rows, strict=False):
                canvas.centre(preview, y, row, style)
        area = area.centred(_WIDEST_LIST, area.height)
        people = self._reading.standings.people
        draw_matches(canvas, area, matches, people, self._chosen, words, self._click)

    def _draw_text(self, canvas: Canvas, area: Area) -> None:
        rows = self._text_rows(min(area.width - 2, _WIDEST_LIST))
        x = area.middle - max((width_of(row) for row, _ in rows), default=0) // 2
        for y, (row, style) in enumerate(self._scroller.in_view(rows, area.height), area.y):
            canvas.put(x, y, row, style)
        if self._scroller.above:
            canvas.put(area.right - 1, area.y - 1, "↑", "strong")
        if self._scroller.below:
            canvas.put(area.right - 1, area.bottom, "↓", "strong")
        half = area._replace(height=area.height // 2)
        canvas.button(half, partial(self.press, "pageup"))
        canvas.button(half._replace(y=half.bottom), partial(self.press, "pagedown"))

    def _text_rows(self, width: int) -> list[Text]:
        words, reading = self._words, self._reading
        if self._tab == "matches":
            return [] if reading.unread else wrapped([(words("history.none"), "")], width)
        if self._tab == "standings":
            sections = standings_sections(reading.standings, self._practice, words)
            me = reading.standings.people.person(self._terminal.name)
            blocks = [section_rows(section, width, me) for section in sections]
        else:
            blocks = [
                wrapped([(problem_text(problem, words), "")], width) for problem in reading.problems
            ]
        return [row for block in blocks for row in (*block, ("", ""))][:-1]
