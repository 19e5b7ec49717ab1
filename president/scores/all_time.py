"""Adds past matches up into careers."""

from collections.abc import Sequence

from president.bots import LEVELS
from president.scores.careers import AllTime, Career
from president.scores.past_match import PastMatch
from president.scores.sheet import with_points


def all_time(matches: Sequence[PastMatch]) -> AllTime:
    """The standings of these matches, which come newest first."""
    together: dict[str, Career] = {}
    alone: dict[tuple[str, str], Career] = {}
    for match in reversed(matches):
        if len(match.people) > 1:
            careers = [together.setdefault(name, Career(name)) for name in match.people]
        else:
            level = match.bots
            careers = [alone.setdefault((n, level), Career(n, level)) for n in match.people]
        _count(match, {career.name: career for career in careers})
    levels = (*LEVELS, "")
    return AllTime(
        sorted(together.values(), key=lambda c: (-c.share, -c.wins, c.name)),
        sorted(alone.values(), key=lambda c: (c.name, levels.index(c.level))),
    )


def _count(match: PastMatch, careers: dict[str, Career]) -> None:
    if not match.is_apart:  # rounds played apart are no second match to win
        for name, career in careers.items():
            career.matches += 1
            if name in match.winners:
                career.wins += 1
    for round in match.own_rounds:
        opponents = len(round.ranking) - 1
        for name, points in with_points(round.ranking):
            if name in careers:
                careers[name].add_round(points, opponents)
