"""The history as lines, for `--plain`."""

from contextlib import aclosing

from president.client.ui.past.ending import last_round_title
from president.client.ui.past.history import describe, problem_text, standings_sections
from president.client.ui.past.luck import luck_section, match_results
from president.client.ui.past.practice_book import progress_section
from president.client.ui.plain.ending import ending_lines, heading, round_lines, section_lines
from president.client.ui.plain.progress import ProgressNotes
from president.client.ui.terminal.terminal import Terminal
from president.protocol.text import clean
from president.scores.careers import AllTime
from president.scores.past_match import PastMatch
from president.scores.people import People
from president.scores.record import MatchRecord
from president.storage.history import PastMatches, Reading

_NAME_COLUMNS = 20  # as in 2026-12-25-2015-87f9


async def write_matches(history: PastMatches, terminal: Terminal) -> Reading:
    """Write each match as soon as all its copies are read, and then name what was skipped."""
    written: set[str] = set()
    notes = ProgressNotes(terminal)
    async with aclosing(history.readings()) as readings:
        async for reading in readings:
            for match in reading.matches:
                if reading.unread and match.date <= reading.next_date:
                    break
                names = {copy.name for copy in match.copies}
                if not names & written:
                    name = clean(match.name, 255).ljust(_NAME_COLUMNS)
                    line = describe(match, reading.standings.people, terminal.words)
                    terminal.write(f"{name}  {line}")
                    notes.put_off()
                written |= names
            if reading.unread:
                notes.note("history.left_to_read", n=reading.unread)
    warn_of_problems(reading, terminal)
    return reading


async def read_with_notes(history: PastMatches, notes: ProgressNotes) -> Reading:
    async with aclosing(history.readings()) as readings:
        async for reading in readings:
            if reading.unread:
                notes.note("history.left_to_read", n=reading.unread)
    return reading


def warn_of_problems(reading: Reading, terminal: Terminal) -> None:
    for problem in reading.problems:
        terminal.warn(problem_text(problem, terminal.words))


def write_standings(standings: AllTime, terminal: Terminal) -> None:
    for section in standings_sections(standings, progress_section(terminal), terminal.words):
        terminal.write("\n".join(["", *section_lines(section, terminal.words)]))


async def write_ending(match: PastMatch, record: MatchRecord, terminal: Terminal) -> None:
    words, ending = terminal.words, match.ending(match.kept_by or None)
    terminal.write(describe(match, People(), words))
    terminal.write(heading(last_round_title(ending, words, "ending.last_round"), words))
    terminal.write("\n".join(round_lines(ending.sheet, words)))
    terminal.write(heading(words("ending.standings"), words))
    terminal.write("\n".join(ending_lines(ending, words)))
    notes, total = ProgressNotes(terminal), len(record.rounds)
    results = await match_results(
        record, terminal, lambda done: notes.note("luck.progress", done=done, total=total)
    )
    terminal.write("\n".join(section_lines(luck_section(results, words, match.length), words)))
