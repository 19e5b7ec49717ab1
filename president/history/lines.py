"""The history as lines, for `--plain`."""

from contextlib import aclosing

from president.client.ui.past.ending import Section
from president.client.ui.past.luck import luck_section, match_results
from president.client.ui.past.standings import AllTime, Career, alone_section, together_section
from president.client.ui.plain.ending import ending_lines, heading, round_lines, section_lines
from president.client.ui.terminal.terminal import Terminal
from president.client.ui.words import Words
from president.client.ui.words.dates import spoken_date
from president.history.archive import Archive, Reading
from president.history.matches import PastMatch
from president.protocol.text import clean
from president.scores.record import MatchRecord

_NAME_COLUMNS = 20  # as in 2026-12-25-2015-87f9


def outcome(match: PastMatch, words: Words) -> str:
    return words.count("history.won", len(match.winners), names=", ".join(match.winners))


def length(match: PastMatch, words: Words) -> str:
    rounds = words.count("replay.rounds", match.length)
    return words("history.apart", rounds=rounds) if match.shared_rounds else rounds


def describe(match: PastMatch, words: Words) -> str:
    facts = [spoken_date(match.date, words), outcome(match, words), length(match, words)]
    facts += [words.rules_name(match.rules), ", ".join(match.people or match.points)]
    return clean(" · ".join(facts), 400)


def standings_sections(standings: AllTime, words: Words) -> list[Section]:
    """The people's table, then each lone player's. Only the first explains the share."""
    sections = [together_section(standings.together, words)] if standings.together else []
    by_name: dict[str, list[Career]] = {}
    for career in standings.alone:
        by_name.setdefault(career.name, []).append(career)
    for name, careers in by_name.items():
        section = alone_section(careers, words)
        if len(by_name) > 1:
            section = section._replace(title=words("history.name_against_bots", name=name))
        if sections:
            rest = section.footnote.removeprefix(words("history.beaten_means")).strip()
            section = section._replace(footnote=rest)
        sections.append(section)
    return sections


async def write_matches(archive: Archive, terminal: Terminal) -> Reading:
    """Write each match as soon as all its copies are read, and then name what was skipped."""
    written: set[str] = set()
    async with aclosing(archive.readings()) as readings:
        async for reading in readings:
            for match in reading.matches:
                if reading.unread and match.date <= reading.next_date:
                    break
                names = {copy.name for copy in match.copies}
                if not names & written:
                    name = clean(match.name, 255).ljust(_NAME_COLUMNS)
                    terminal.write(f"{name}  {describe(match, terminal.words)}")
                written |= names
    warn_of_problems(reading, terminal)
    return reading


def warn_of_problems(reading: Reading, terminal: Terminal) -> None:
    for problem in reading.problems:
        terminal.warn(problem.told(terminal.words))


def write_standings(standings: AllTime, terminal: Terminal) -> None:
    for section in standings_sections(standings, terminal.words):
        terminal.write("\n".join(["", *section_lines(section, terminal.words)]))


async def write_ending(match: PastMatch, record: MatchRecord, terminal: Terminal) -> None:
    words, ending = terminal.words, match.ending(match.kept_by or None)
    terminal.write(describe(match, words))
    terminal.write(heading(words("ending.last_round"), words))
    terminal.write("\n".join(round_lines(ending.sheet, words)))
    terminal.write(heading(words("ending.standings"), words))
    terminal.write("\n".join(ending_lines(ending, words)))
    results = await match_results(record, terminal)
    terminal.write("\n".join(section_lines(luck_section(results, words), words)))
