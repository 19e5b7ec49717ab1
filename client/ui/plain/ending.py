"""Standings and the ending as lines, for `--plain`."""

from collections.abc import Iterator

from president.client.ui.narration.round_end import RoundEnd
from president.client.ui.past.ending import (
    ending_sections,
    fact_sentences,
    missing_sentences,
    stand_in_sentences,
    verdict,
)
from president.client.ui.past.section import Section
from president.client.ui.words import Words
from president.scores.ending import Ending
from president.scores.match_standings import match_standings, round_standings
from president.scores.sheet import Sheet

# More numbers than this on a line are of no use to a listener.
_MOST_ROUNDS_LISTED = 15


def round_lines(sheet: Sheet, words: Words) -> Iterator[str]:
    for place, row, role, _ in round_standings(sheet):
        yield f"  {place}. {row.name}, {words.role(role)}, {words.count('unit.points', row.points)}"


def round_end_lines(end: RoundEnd | None, words: Words) -> Iterator[str]:
    if end is None:
        return
    yield f"{end.left_with} {end.remark}"
    rose = [name for name, step in end.steps.items() if step > 0]
    fell = [name for name, step in end.steps.items() if step < 0]
    changes = [
        words(f"round_end.{key}", names=words.listed(names))
        for key, names in (("rose", rose), ("fell", fell))
        if names
    ]
    if changes:
        yield " ".join([*changes, *end.upsets])


def standings_lines(sheet: Sheet, words: Words) -> Iterator[str]:
    standings = match_standings(sheet)
    for place, row, *_ in standings:
        facts = [words.count("unit.points", row.points), words.count("replay.rounds", row.rounds)]
        facts.append(words("plain.titles", first=row.president, last=row.pigeon))
        if any(standing.row.earlier for standing in standings):
            facts.append(words("plain.evening", n=row.earlier + row.points))
        yield f"  {place}. {row.name}, {', '.join(facts)}"


def ending_lines(ending: Ending, words: Words) -> Iterator[str]:
    """The ending of a match with a finished round, but for that last round's own ranking."""
    if not ending.standings:
        return
    headline, detail = verdict(ending, words)
    if not ending.has_result:
        yield f"{headline} {detail}"
    elif detail:
        yield f"{headline} {detail}" if ending.you in ending.winners else detail
    yield from standings_lines(ending.sheet, words)
    yield from missing_sentences(ending, words)
    yield from stand_in_sentences(ending, words)
    if facts := fact_sentences(ending, words):
        yield from section_lines(Section(words("ending.facts"), facts), words)
    if (count := min(len(ending.rankings), _MOST_ROUNDS_LISTED)) > 1:
        last = ending.sheet.round
        rows = tuple(
            words("news.chat", name=name, text=", ".join(map(str, points[-count:])))
            for name, points in ending.totals.items()
        )
        title = words("ending.chart", first=last - count + 1, last=last)
        yield from section_lines(Section(title, rows), words)
    for section in ending_sections(ending, words):
        yield from section_lines(section, words)


def heading(title: str, words: Words) -> str:
    return words("news.chat", name=title, text="").rstrip()


def section_lines(section: Section, words: Words) -> Iterator[str]:
    yield section.title if section.title.endswith("?") else heading(section.title, words)
    yield from (f"  {sentence}" for sentence in section.sentences)
    for name, *cells in section.table[1:]:
        pairs = zip(section.table[0][1:], cells, strict=True)
        yield "  " + ", ".join([name, *(f"{label} {cell}" for label, cell in pairs if cell)])
    if section.footnote:
        yield f"  {section.footnote}"
