"""Draws the totals round by round, as a line for each player, or in a crowd as a bar."""

from itertools import pairwise
from math import ceil, floor
from typing import NamedTuple

from president.client.ui.screen.kit.canvas import Area, Canvas, fit, width_of
from president.client.ui.words import Words
from president.client.ui.words.ascii import to_ascii
from president.scores.ending import Ending

LOWEST_CHART = 10
_ROWS_PER_LINE = 2
_COLUMNS_PER_LINE = 12
_FEWEST_LINES, _MOST_LINES = 4, 5
# From the bottom of a row to its top. With a + at every corner, no line could be followed.
_ASCII_SLOPE = "_.-'"
_TICK_STEPS = (1, 2, 5, 10, 20, 25, 50, 100)


class _Series(NamedTuple):
    name: str
    letter: str  # it marks the line, so that colour is not needed
    style: str
    points: list[int]  # before the first round that is known, then after each
    played: list[bool]  # for each of those rounds


class _Plot(NamedTuple):
    area: Area
    rounds: int
    low: int
    high: int

    def column(self, index: int) -> int:
        return self.area.x + round(index * (self.area.width - 1) / self.rounds)

    def height_of(self, points: float) -> float:
        """The height of that many points, in rows above the lowest one."""
        return (points - self.low) / max(1, self.high - self.low) * (self.area.height - 1)

    def row(self, points: float) -> int:
        return self.area.bottom - 1 - floor(self.height_of(points) + 0.5)


def chart(ending: Ending, words: Words, width: int, height: int, ascii: bool) -> Canvas:
    """The chart, under its title. It takes two rounds, and `LOWEST_CHART` rows.

    Where lines would tangle, everyone has a bar instead, and it is as tall as that takes.
    """
    room = min((height - 3) // _ROWS_PER_LINE, width // _COLUMNS_PER_LINE)
    has_lines = len(ending.totals) <= min(_MOST_LINES, max(_FEWEST_LINES, room))
    canvas = Canvas(width, height if has_lines else 1 + len(ending.totals), ascii)
    first, last = ending.rounds_before + 1, ending.sheet.round
    canvas.put(0, 0, words("ending.chart", first=first, last=last), "strong")
    (_draw_lines if has_lines else _draw_bars)(canvas, ending)
    return canvas


def _draw_bars(canvas: Canvas, ending: Ending) -> None:
    """Each player's points end to end, with a look for each round that its neighbours lack."""
    most = max(1, *(points[-1] for points in ending.totals.values()))
    left = 2 + min(canvas.width // 3, max(map(width_of, ending.totals)))
    scale = (canvas.width - left - len(str(most)) - 1) / most
    for y, (name, points) in enumerate(ending.totals.items(), 1):
        style = "turn" if name == ending.you else ""
        canvas.put(0, y, ("▸" if name == ending.you else " ") + fit(name, left - 2), style)
        x = left
        for index, (before, after) in enumerate(pairwise([0, *points])):
            piece = "□■"[index % 2] * (round(after * scale) - round(before * scale))
            x = canvas.put(x, y, piece, f"line-{index % _MOST_LINES}")
        canvas.put(x + 1, y, str(points[-1]), style or "strong")


def _draw_lines(canvas: Canvas, ending: Ending) -> None:
    area, height = Area(0, 0, canvas.width, canvas.height), canvas.height - 3
    series = _all_series(ending)
    low, high = min(s.points[0] for s in series), max(s.points[-1] for s in series)
    left = len(str(high)) + 1
    labels = [f"{s.letter} {s.name} {s.points[-1]}" for s in series]
    right = 1 + max(map(width_of, labels))
    inside = Area(area.x + left, area.y + 1, max(2, area.width - left - right), height)
    plot = _Plot(inside, len(ending.rankings), low, high)
    ticks = _draw_axes(canvas, plot, ending.rounds_before)
    for each in reversed(series):  # the first ones are on top
        _draw_line(canvas, plot, each)
    for index in ticks:
        if index < plot.rounds:
            _mark_round(canvas, plot, series, index)
    for each, y in zip(series, _label_rows(plot, series), strict=True):
        x = canvas.put(inside.right + 1, y, each.letter, f"{each.style},chosen")
        canvas.put(x + 1, y, f"{each.name} {each.points[-1]}", f"{each.style},strong")


def _all_series(ending: Ending) -> list[_Series]:
    """Everyone, best first, each with a letter of their name. A digit would read as a place."""
    series: list[_Series] = []
    for number, name in enumerate(ending.totals):
        own = [char for char in to_ascii(name.removeprefix("Bot ")) if char.isalpha()]
        letters = [char for each in own for char in (each.upper(), each.lower())]
        taken = {each.letter for each in series}
        letter = next(char for char in (*letters, *"VWXYZ") if char not in taken)
        played = [name in ranking for ranking in ending.rankings]
        style = "turn" if name == ending.you else f"line-{number}"
        series.append(_Series(name, letter, style, ending.totals[name], played))
    return series


def _draw_axes(canvas: Canvas, plot: _Plot, rounds_before: int) -> list[int]:
    """Draw both, and return the indexes of the rounds that are numbered."""
    area = plot.area
    for y in range(area.y, area.bottom):
        canvas.put(area.x - 1, y, "│", "quiet")
    for points in (plot.low, plot.high):
        canvas.put_right(area.x - 1, plot.row(points), str(points), "quiet")
    canvas.put(area.x - 1, area.bottom, "╰" + "─" * area.width, "quiet")
    room = len(str(rounds_before + plot.rounds)) + 2
    step = next((n for n in _TICK_STEPS if n * (area.width - 1) >= room * plot.rounds), plot.rounds)
    ticks = [index for index in range(1, plot.rounds + 1) if (rounds_before + index) % step == 0]
    for index in ticks:
        number = str(rounds_before + index)
        canvas.put(plot.column(index) - len(number) // 2, area.bottom + 1, number, "quiet")
    return ticks


def _draw_line(canvas: Canvas, plot: _Plot, series: _Series) -> None:
    """Draw it from the first round played. It is dotted over the rounds that were missed."""
    area, points = plot.area, series.points
    start = series.played.index(True) if True in series.played and not points[0] else 0
    before = plot.row(points[start])
    for x in range(plot.column(start), area.right):
        at = (x - area.x) * plot.rounds / (area.width - 1)
        index = max(0, ceil(at) - 1)
        total = points[index] + (at - index) * (points[index + 1] - points[index])
        y = min(before, plot.row(total))
        if canvas.ascii:
            within_row = (plot.height_of(total) + 0.5) % 1
            if series.played[index]:
                canvas.put(x, y, _ASCII_SLOPE[int(within_row * len(_ASCII_SLOPE))], series.style)
        elif y == before:
            canvas.put(x, y, "─" if series.played[index] else "┄", series.style)
        else:
            for between in range(y + 1, before):
                canvas.put(x, between, "│", series.style)
            canvas.put(x, before, "╯", series.style)
            canvas.put(x, y, "╭", series.style)
        before = y


def _mark_round(canvas: Canvas, plot: _Plot, series: list[_Series], index: int) -> None:
    """Put each player's letter on their line. Where lines meet, two letters go side by side."""
    rows: list[int] = []
    for each in series:
        if each.played[index - 1]:
            y = plot.row(each.points[index])
            if (shift := rows.count(y)) < 2:
                canvas.put(plot.column(index) - shift, y, each.letter, f"{each.style},chosen")
            rows.append(y)


def _label_rows(plot: _Plot, series: list[_Series]) -> list[int]:
    """A row for each name: that of its line's end, or the nearest that is free."""
    rows: list[int] = []
    for number, each in enumerate(series):
        highest = rows[-1] + 1 if rows else plot.area.y
        lowest = plot.area.bottom - (len(series) - number)
        rows.append(min(max(plot.row(each.points[-1]), highest), lowest))
    return rows
