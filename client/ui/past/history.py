"""The history in words, for both faces: a past match, the standings, and what cannot be opened."""

from president.client.ui.past.careers import alone_section, together_section
from president.client.ui.past.section import Section
from president.client.ui.words import Words
from president.client.ui.words.dates import spoken_date
from president.protocol.text import clean
from president.scores.careers import AllTime, Career
from president.scores.past_match import PastMatch
from president.scores.people import People
from president.storage.history import CannotOpen, JournalDamage
from president.storage.renames import Renamed, RenamesError

_MOST_NAMES_LISTED = 30


def length(match: PastMatch, words: Words) -> str:
    rounds = words.count("replay.rounds", match.length)
    if match.missing_rounds:
        rounds = words("history.some_kept", rounds=rounds, n=len(match.rounds))
    return words("history.apart", rounds=rounds) if match.is_apart else rounds


def winner_names(match: PastMatch, people: People, words: Words) -> list[str]:
    """The people who won, each with a word if their stand-in did it."""
    earned = people.of(filter(match.has_earned_win, match.winners))
    return [
        name if name in earned else words("history.by_stand_in", name=name)
        for name in people.of(match.winners)
    ]


def describe(match: PastMatch, people: People, words: Words) -> str:
    winners = winner_names(match, people, words)
    if len(winners) == 1 and not any(map(match.has_earned_win, match.winners)):
        outcome = words("history.stand_in_won", name=people.person(match.winners[0]))
    elif winners:
        outcome = words.count("history.won", len(winners), names=", ".join(winners))
    else:
        outcome = words("history.led", names=", ".join(people.of(match.leaders)))
    facts = [spoken_date(match.date, words), outcome, length(match, words)]
    facts += [words.rules_name(match.rules), ", ".join(people.of(match.people or match.points))]
    return clean(" · ".join(facts), 400)


def standings_sections(standings: AllTime, practice: Section | None, words: Words) -> list[Section]:
    """The people's table, each lone player's, then practice. Only the first explains the share."""
    sections = [together_section(standings.together, words)] if standings.together else []
    by_name: dict[str, list[Career]] = {}
    for career in standings.alone:
        by_name.setdefault(career.name, []).append(career)
    for name, careers in by_name.items():
        section = alone_section(careers, words, explains_share=not sections)
        if len(by_name) > 1:
            section = section._replace(title=words("history.name_against_bots", name=name))
        sections.append(section)
    return [*sections, practice] if practice else sections


def rename_outcome(renamed: Renamed, words: Words) -> str:
    if renamed.is_undone:
        return words("rename.undone", name=renamed.person)
    done = words("rename.done", old=renamed.old, new=renamed.person)
    if not renamed.rounds_together:
        return done
    return f"{done} {words.count('rename.sat_together', renamed.rounds_together)}"


def rename_refusal(error: RenamesError, words: Words) -> str:
    code, detail = error.code, error.detail
    if isinstance(detail, OSError):
        detail = words.os_error(detail)
    elif isinstance(detail, list):
        if not detail:
            return words("history.none")
        more = ["…"] if len(detail) > _MOST_NAMES_LISTED else []
        detail = ", ".join([*detail[:_MOST_NAMES_LISTED], *more])
    return words(f"rename.{code}", name=error.name, detail=detail)


def problem_text(problem: CannotOpen, words: Words) -> str:
    name, damage = problem.name, problem.damage
    if damage is None:
        return words("replay.unknown", name=name)
    if isinstance(damage, OSError):
        return words("replay.unreadable", name=name, why=words.os_error(damage))
    if isinstance(damage, RenamesError):
        return rename_refusal(damage, words)
    if isinstance(damage, JournalDamage):
        key = "history.bad_journal" if damage.is_whole_file else "replay.damaged"
        return words(key, name=name, why=damage.error)
    why, text = words.illegal(damage.play) if damage.play else "", clean(damage.text, 60)
    return words(f"record.{damage.code}", name=name, line=damage.line, text=text, why=why)
