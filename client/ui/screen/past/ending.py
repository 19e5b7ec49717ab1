"""An `Ending` on the full screen: the last round, the podium, then as many pages as it takes."""

import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from president.client.ui.narration.round_end import RoundEnd
from president.client.ui.past.ending import (
    ending_sections,
    fact_sentences,
    last_round_title,
    missing_sentences,
    stand_in_sentences,
)
from president.client.ui.past.luck import awaited_luck_section
from president.client.ui.screen.kit.canvas import Area, Canvas, Text, width_of, wrapped
from president.client.ui.screen.kit.dialog import draw_box, draw_narrow_box
from president.client.ui.screen.kit.key_bar import KeyTip
from president.client.ui.screen.kit.stack import Overlay
from president.client.ui.screen.parts.felt import draw_cloth
from president.client.ui.screen.parts.flourishes import SPARKLE_EVERY
from president.client.ui.screen.past.chart import LOWEST_CHART, chart
from president.client.ui.screen.past.podium import SMALLEST_PODIUM, draw_podium
from president.client.ui.screen.score_rows import (
    match_rows,
    round_rows,
    section_rows,
    with_round_end,
)
from president.client.ui.words import Words
from president.scores.ending import Ending

_LAST_ROUND, _PODIUM = 0, 1
_LARGEST_VIEW = (112, 40)
_LARGEST_PODIUM = (60, 13)
_TALLEST_CHART = 19
_SPARKLES = 10
_BLANK: Text = ("", "")


class _Page(NamedTuple):
    """A page, with the name on its tab. Its parts go one under the other."""

    name: str
    parts: list[Canvas]

    @property
    def height(self) -> int:
        return sum(part.height + 1 for part in self.parts) - 1


class EndingView(Overlay):
    """The arrows turn its pages. It opens on the podium, or turns to it after `podium_in` s."""

    def __init__(
        self,
        ending: Ending,
        words: Words,
        podium_in: float = 0.0,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self.ending, self._words, self._clock = ending, words, clock
        self.round_end: RoundEnd | None = None  # at a table, which has just seen it
        self._podium_at = clock() + podium_in
        self._chosen: int | None = None  # the page, once the player has turned one
        self._names: list[str] = []  # of the pages, as they were last laid out
        self.tips = (KeyTip("right", "pages"), KeyTip("escape", "close"))

    @property
    def _page(self) -> int:
        if self._chosen is None:
            return _LAST_ROUND if self._clock() < self._podium_at else _PODIUM
        return self._chosen

    @property
    def changes_in(self) -> float | None:
        since = self._clock() - self._podium_at
        if since < 0:
            return -since
        is_sparkling = since < _SPARKLES * SPARKLE_EVERY and self.ending.is_your_win
        return SPARKLE_EVERY - since % SPARKLE_EVERY if is_sparkling else None

    def press(self, key: str) -> None:
        if key == "escape":
            self.dismiss()
        elif key in ("left", "right") or (key == "enter" and self._page == _LAST_ROUND):
            pages = max(_PODIUM + 1, len(self._names))
            here = min(self._page, pages - 1)
            self._turn_to((here + (-1 if key == "left" else 1)) % pages)

    def draw(self, canvas: Canvas, within: Area) -> None:
        words, within = self._words, within.centred(*_LARGEST_VIEW)
        if not self.ending.standings:
            rows = wrapped([(words("news.match_stopped"), "")], within.width - 4)
            draw_box(canvas, within, words("screen.match_over"), rows)
            return
        pages = self._lay_out(within.width - 4, max(1, within.height - 2), canvas.ascii)
        self._names = [words("ending.last_round"), *(page.name for page in pages)]
        number = min(self._page, len(pages))
        if number == _LAST_ROUND:
            frame = self._draw_last_round(canvas, within)
        else:
            frame = within.centred(within.width, max(page.height for page in pages) + 2)
            canvas.box(frame)
            canvas.put(frame.x + 2, frame.y, f" {words('screen.match_over')} ", "strong")
            y = frame.y + (frame.height - pages[number - 1].height) // 2
            for part in pages[number - 1].parts:
                canvas.stamp(frame.x + 2, y, part)
                y += part.height + 1
        self._draw_tabs(canvas, frame, number)

    def _draw_last_round(self, canvas: Canvas, within: Area) -> Area:
        ending, words = self.ending, self._words
        end, width = self.round_end, within.width - 4
        rows = round_rows(ending.sheet, width, ending.you, words, steps=end.steps if end else {})
        rows = with_round_end(rows, end, width, within.height - 3)
        frame = within.centred(76, max(len(ending.sheet.ranking) + 12, len(rows) + 9))
        cloth = frame._replace(height=frame.height - 1)  # the tabs go under it
        if cloth.height >= len(rows) + 8:
            draw_cloth(canvas, cloth)
        title = last_round_title(ending, words, "ending.after_last_round")
        draw_narrow_box(canvas, cloth, title, rows)
        return frame

    def _draw_tabs(self, canvas: Canvas, frame: Area, number: int) -> None:
        """Name the pages along the bottom; or where they do not fit, only the next one."""
        y, names = frame.bottom - 1, self._names
        tabs = [(n, f"[{name}]" if n == number else f" {name} ") for n, name in enumerate(names)]
        if sum(width_of(text) for _, text in tabs) + 4 > frame.width:
            following = (number + 1) % len(names)
            place = f" {number + 1}/{len(names)} "
            text = f"{place}· {self._words('ending.next', name=names[following])} › "
            tabs = [(following, text if width_of(text) + 2 <= frame.width else f"{place}› ")]
        x = frame.x + (frame.width - sum(width_of(text) for _, text in tabs)) // 2
        for page, text in tabs:
            end = canvas.put(x, y, text, "chosen" if page == number else "")
            canvas.button(Area(x, y, end - x, 1), partial(self._turn_to, page))
            x = end

    def _turn_to(self, page: int) -> None:
        self._chosen, self._podium_at = page, min(self._podium_at, self._clock())

    def _lay_out(self, width: int, height: int, ascii: bool) -> list[_Page]:
        """The pages after the last round's. Up to the chart, a part shares a page if it fits."""
        ending, words, pages = self.ending, self._words, list[_Page]()

        def room() -> int:
            return height - pages[-1].height - 1 if pages else 0

        def add(name: str, part: Canvas) -> None:
            if part.height <= room():
                pages[-1].parts.append(part)
            else:
                pages.extend(_Page(name, [piece]) for piece in part.slices(height))

        facts = [(f"★ {fact}", "") for fact in fact_sentences(ending, words)]
        fact_rows = wrapped(facts, width, "  ")
        # The standings go beside the podium, where they can drop their counts of rounds and roles.
        is_beside = width > 2 * SMALLEST_PODIUM[0] and len(ending.sheet.rows) < height
        standings_width = width - SMALLEST_PODIUM[0] - 1 if is_beside else width
        standings = match_rows(ending.sheet, standings_width, ending.you, words)
        stand_ins = wrapped([(text, "") for text in stand_in_sentences(ending, words)], width, "  ")
        missing = wrapped([(text, "") for text in missing_sentences(ending, words)], width, "  ")
        spare = height - sum(len(rows) + 1 for rows in (missing, stand_ins, fact_rows) if rows)
        add(
            words("ending.podium"),
            self._podium_part(width, spare, standings if is_beside else [], ascii),
        )
        if missing:
            add(words("room.rounds"), _text_part(missing, width, ascii))
        if stand_ins:
            add(words("ending.stand_ins"), _text_part(stand_ins, width, ascii))
        if fact_rows:
            add(words("ending.facts"), _text_part(fact_rows, width, ascii))
        if not is_beside:
            add(words("ending.standings"), _text_part(standings, width, ascii))
        if len(ending.rankings) > 1 and ending.totals and height >= LOWEST_CHART:
            rows = min(_TALLEST_CHART, room() if room() >= LOWEST_CHART else height)
            add(words("ending.chart_tab"), chart(ending, words, width, rows, ascii))
        return pages + self._section_pages(width, height, ascii)

    def _section_pages(self, width: int, height: int, ascii: bool) -> list[_Page]:
        """One page for all the sections, if they fit; or else as many as each needs."""
        sections, you = ending_sections(self.ending, self._words), self.ending.you
        if progress := self.ending.luck_progress:
            sections = (awaited_luck_section(*progress, self._words), *sections)
        blocks = {section.title: section_rows(section, width, you) for section in sections}
        together = [row for rows in blocks.values() for row in (_BLANK, _BLANK, *rows)][2:]
        if 0 < len(together) <= height:
            blocks = {" · ".join(blocks): together}
        return [
            _Page(name, [_text_part(sheet, width, ascii)])
            for name, rows in blocks.items()
            for sheet in _with_no_lone_footnote(rows, height)
        ]

    def _podium_part(self, width: int, room: int, beside: Sequence[Text], ascii: bool) -> Canvas:
        height = max(SMALLEST_PODIUM[1], min(_LARGEST_PODIUM[1], room))
        part = Canvas(width, max(height, len(beside)), ascii)
        left = width - max((width_of(text) + 1 for text, _ in beside), default=0)
        frame = max(0, min(_SPARKLES, int((self._clock() - self._podium_at) / SPARKLE_EVERY)))
        area = Area(0, 0, left, part.height).centred(_LARGEST_PODIUM[0], height)
        draw_podium(part, area, self.ending, self._words, frame)
        for y, (text, style) in enumerate(beside, (part.height - len(beside)) // 2):
            part.put(left + 1, y, text, style)
        return part


def _with_no_lone_footnote(rows: list[Text], height: int) -> list[list[Text]]:
    """The rows in pages. A footnote that would be alone takes some of its table with it."""
    *pages, last = _in_pages(rows, height)
    if not pages or any(style != "quiet" for _, style in last):
        return [*pages, last]
    before = pages.pop()
    if len(tight := [row for row in (*before, *last) if row[0]]) <= height:
        return [*pages, tight]
    # A table's headings are its only quiet row.
    start = max((n for n, (_, style) in enumerate(before) if style == "quiet"), default=-1)
    headings, figures = before[start : start + 1] if start >= 0 else [], before[start + 1 :]
    room = height - len(headings) - len(last) - 1
    if start > 1 and len(figures) <= room:
        return [*pages, before[: start - 1], [*headings, *figures, _BLANK, *last]]
    if (moved := min(room, len(figures) // 2)) <= 0:
        return [*pages, before, last]
    return [*pages, before[:-moved], [*headings, *figures[-moved:], _BLANK, *last]]


def _in_pages(rows: list[Text], height: int) -> Iterator[list[Text]]:
    """Break the rows into pages: at a blank row, if there is one that serves."""
    while len(rows) > height:
        end = max((n for n in range(1, height + 1) if not rows[n][0]), default=height)
        yield rows[:end]
        rows = rows[end:] if rows[end][0] else rows[end + 1 :]
    yield rows


def _text_part(rows: Sequence[Text], width: int, ascii: bool) -> Canvas:
    """The rows as one block, in the middle."""
    part = Canvas(width, len(rows), ascii)
    x = max(0, width - max(width_of(text) for text, _ in rows)) // 2
    for y, (text, style) in enumerate(rows):
        part.put(x, y, text, style)
    return part
