"""The history in words, for both faces: a past match, the standings, and what cannot be opened."""

from president.client.ui.past.careers import alone_section, together_section
from president.client.ui.past.section import Section
from president.client.ui.words import Words
from president.client.ui.words.dates import spoken_date
from president.protocol.text import clean
from president.scores.careers import AllTime, Career
from president.scores.past_match import PastMatch
from president.storage.history import CannotOpen, JournalDamage


def length(match: PastMatch, words: Words) -> str:
    rounds = words.count("replay.rounds", match.length)
    return words("history.apart", rounds=rounds) if match.is_apart else rounds


def describe(match: PastMatch, words: Words) -> str:
    outcome = words.count("history.won", len(match.winners), names=", ".join(match.winners))
    facts = [spoken_date(match.date, words), outcome, length(match, words)]
    facts += [words.rules_name(match.rules), ", ".join(match.people or match.points)]
    return clean(" · ".join(facts), 400)


def standings_sections(standings: AllTime, words: Words) -> list[Section]:
    """The people's table, then each lone player's. Only the first explains the share."""
    sections = [together_section(standings.together, words)] if standings.together else []
    by_name: dict[str, list[Career]] = {}
    for career in standings.alone:
        by_name.setdefault(career.name, []).append(career)
    for name, careers in by_name.items():
        section = alone_section(careers, words, explains_share=not sections)
        if len(by_name) > 1:
            section = section._replace(title=words("history.name_against_bots", name=name))
        sections.append(section)
    return sections


def problem_text(problem: CannotOpen, words: Words) -> str:
    name, damage = problem.name, problem.damage
    if damage is None:
        return words("replay.unknown", name=name)
    if isinstance(damage, OSError):
        return words("replay.unreadable", name=name, why=words.os_error(damage))
    if isinstance(damage, JournalDamage):
        key = "history.bad_journal" if damage.is_whole_file else "replay.damaged"
        return words(key, name=name, why=damage.error)
    why, text = words.illegal(damage.play) if damage.play else "", clean(damage.text, 60)
    return words(f"record.{damage.code}", name=name, line=damage.line, text=text, why=why)
