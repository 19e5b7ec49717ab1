"""The all-time standings, as tables and sentences."""

from collections.abc import Sequence

from president.client.ui.past.section import Section, bars_of
from president.client.ui.words import Words
from president.scores.careers import (
    ASSUMED_ROUNDS,
    AVERAGE_SHARE,
    FEWEST_RECENT_ROUNDS,
    RECENT_ROUNDS,
    AllTime,
    Career,
)

_SHARE_OF_A_FULL_BAR = 0.25  # above or below the average


def whose_count(host: str | None, words: Words) -> str:
    """Whose computer counted the standings: ours, or for an SSH guest the host's."""
    if host is None:
        return words("history.counted_here")
    return words("history.counted_by", name=host) if host else words("history.counted_by_host")


def careers_section(careers: AllTime, counted_by: str | None, words: Words) -> Section | None:
    """For a table: the careers together if there are any, or else one person's games alone."""
    if careers.together:
        section = together_section(careers.together, words)
        return section._replace(sentences=(whose_count(counted_by, words),))
    return alone_section(careers.alone, words) if careers.alone else None


def together_section(careers: Sequence[Career], words: Words) -> Section:
    headings = ("", words("history.beaten"), words("history.wins"), words("history.matches"))
    rows: list[tuple[str, ...]] = [
        (*headings, words("room.rounds"), words.short_role("president"), words.short_role("pigeon"))
    ]
    for career in careers:
        counts = (career.wins, career.matches, career.rounds, career.president, career.pigeon)
        rows.append((career.name, words.percent(career.share), *map(str, counts)))
    notes = words("history.beaten_means"), words("history.order_means", n=ASSUMED_ROUNDS)
    bars = _bars([career.cautious_share for career in careers])
    return Section(words("history.all_time"), (), tuple(rows), " ".join(notes), bars)


def _bars(shares: Sequence[float]) -> tuple[float, ...]:
    return bars_of([share - AVERAGE_SHARE for share in shares], _SHARE_OF_A_FULL_BAR)


def alone_section(careers: Sequence[Career], words: Words, explains_share: bool = True) -> Section:
    """One person's games against bots."""
    keys = ("level", "beaten", "before", "lately", "wins", "matches")
    rows, sentences = [tuple(words(f"history.{key}") for key in keys)], []
    notes = [words("history.beaten_means")] if explains_share else []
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
        sentences.append(words("history.no_trend_yet", n=2 * FEWEST_RECENT_ROUNDS))
    else:
        sentences = sentences or [words("history.steady")]
        notes.append(words("history.lately_means", n=RECENT_ROUNDS))
    title = words("history.against_bots")
    bars = _bars([career.share for career in careers])
    return Section(title, tuple(sentences), tuple(rows), " ".join(notes), bars)
