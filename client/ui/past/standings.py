"""All-time standings, as values and as tables to show. `president.history` adds them up."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from math import sqrt
from statistics import fmean, variance
from typing import NamedTuple, Protocol

from president.client.ui.past.ending import Section, bars_of
from president.client.ui.words import Words

_RECENT_ROUNDS = 30
_FEWEST_RECENT_ROUNDS = 5
_STANDARD_ERRORS_OF_A_TREND = 2
_AVERAGE_SHARE = 0.5
_SHARE_OF_A_FULL_BAR = 0.25  # above or below the average


class Trend(NamedTuple):
    """The share of opponents beaten in the latest rounds, and in all those before."""

    before: float
    lately: float
    is_clear: bool  # chance would seldom make such a difference


@dataclass
class Career:
    """One person's totals. A `level` is that of the bots, in games alone."""

    name: str
    level: str = ""
    matches: int = 0
    wins: int = 0
    president: int = 0
    pigeon: int = 0
    points: int = 0
    shares: list[float] = field(default_factory=list)  # of the opponents beaten, in each round

    def add_round(self, beaten: int, opponents: int) -> None:
        self.points += beaten
        if beaten == opponents:
            self.president += 1
        if beaten == 0:
            self.pigeon += 1
        self.shares.append(beaten / opponents)

    @property
    def rounds(self) -> int:
        return len(self.shares)

    @property
    def share(self) -> float:
        """The share of opponents beaten. Every round weighs the same, whatever the table's size."""
        return fmean(self.shares) if self.shares else 0.0

    @property
    def trend(self) -> Trend | None:
        count = min(_RECENT_ROUNDS, self.rounds // 2)
        if count < _FEWEST_RECENT_ROUNDS:
            return None
        before, lately = self.shares[:-count], self.shares[-count:]
        error = sqrt(variance(self.shares) * (1 / len(before) + 1 / len(lately)))
        change = abs(fmean(lately) - fmean(before))
        return Trend(fmean(before), fmean(lately), change > _STANDARD_ERRORS_OF_A_TREND * error)


class AllTime(NamedTuple):
    """Careers in matches of two people or more, the best first; and in games alone, by level."""

    together: Sequence[Career] = ()
    alone: Sequence[Career] = ()

    def of(self, names: Collection[str]) -> "AllTime":
        return AllTime(*([c for c in careers if c.name in names] for careers in self))


class Past(Protocol):
    """Where a table finds the standings of earlier evenings."""

    async def all_time(self) -> AllTime: ...


def together_section(careers: Sequence[Career], words: Words) -> Section:
    headings = ("", words("history.beaten"), words("history.wins"), words("history.matches"))
    rows: list[tuple[str, ...]] = [
        (*headings, words.short_role("president"), words.short_role("pigeon"))
    ]
    for career in careers:
        counts = (career.wins, career.matches, career.president, career.pigeon)
        rows.append((career.name, words.percent(career.share), *map(str, counts)))
    footnote = words("history.beaten_means")
    return Section(words("history.all_time"), (), tuple(rows), footnote, _bars(careers))


def _bars(careers: Sequence[Career]) -> tuple[float, ...]:
    return bars_of([career.share - _AVERAGE_SHARE for career in careers], _SHARE_OF_A_FULL_BAR)


def alone_section(careers: Sequence[Career], words: Words) -> Section:
    """One person's games against bots."""
    keys = ("level", "beaten", "before", "lately", "wins", "matches")
    rows, sentences = [tuple(words(f"history.{key}") for key in keys)], []
    footnote = words("history.beaten_means")
    for career in careers:
        level, trend = words.level(career.level or "unknown"), career.trend
        change = [words.percent(share) for share in trend[:2]] if trend else ["", ""]
        counts = str(career.wins), str(career.matches)
        rows.append((level, words.percent(career.share), *change, *counts))
        if trend and trend.is_clear and career.level:
            key = "history.improving" if trend.lately > trend.before else "history.slipping"
            sentences.append(words(key, level=level))
    if not any(career.trend for career in careers):
        rows = [(*row[:2], *row[4:]) for row in rows]
        sentences.append(words("history.no_trend_yet", n=2 * _FEWEST_RECENT_ROUNDS))
    else:
        sentences = sentences or [words("history.steady")]
        footnote += " " + words("history.lately_means", n=_RECENT_ROUNDS)
    title = words("history.against_bots")
    return Section(title, tuple(sentences), tuple(rows), footnote, _bars(careers))
