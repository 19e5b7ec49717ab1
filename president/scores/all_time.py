"""Adds past matches up into careers."""

from collections import Counter
from collections.abc import Sequence

from president.bots import LEVELS
from president.scores.careers import AllTime, Career
from president.scores.past_match import PastMatch
from president.scores.people import People, Renames
from president.scores.sheet import with_points


def all_time(matches: Sequence[PastMatch], renames: Renames | None = None) -> AllTime:
    """The standings of these matches, which come newest first."""
    people = People(_tables(matches), renames)
    together: dict[str, Career] = {}
    alone: dict[tuple[str, str], Career] = {}
    for match in reversed(matches):
        if len(names := people.of(match.people)) > 1:
            careers = [together.setdefault(name, Career(name)) for name in names]
        else:
            level = match.bots
            careers = [alone.setdefault((name, level), Career(name, level)) for name in names]
        by_person = {career.name: career for career in careers}
        _count(match, {name: by_person[people.person(name)] for name in match.people})
    levels = (*LEVELS, "")
    return AllTime(
        sorted(
            (career for career in together.values() if career.rounds),
            key=lambda career: (-career.cautious_share, -career.wins, career.name),
        ),
        sorted(
            (career for career in alone.values() if career.rounds),
            key=lambda career: (career.name, levels.index(career.level)),
        ),
        people,
    )


def _tables(matches: Sequence[PastMatch]) -> list[Sequence[str]]:
    """Who sat at each round. Someone may have points, and be in none of the rounds that we hold."""
    rankings = [round.ranking for match in matches for round in match.rounds]
    return [*rankings, *((name,) for match in matches for name in match.people)]


def _count(match: PastMatch, careers: dict[str, Career]) -> None:
    """Add a match to the careers of its names, less what stand-ins did."""
    played = Counter[str]()
    for round in match.own_rounds:
        opponents = len(round.ranking) - 1
        for name, points in with_points(round.ranking):
            if name in careers and name not in round.stood_in:
                careers[name].add_round(points, opponents)
                played[name] += 1
    if match.is_apart:  # rounds played apart are no second match to win
        return
    by_person = {careers[name].name: careers[name] for name in played}
    winners = {careers[name].name for name in played if match.has_earned_win(name)}
    for person, career in by_person.items():
        career.matches += 1
        career.wins += person in winners
