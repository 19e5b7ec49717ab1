"""The history as `--json` gives it. docs/playing/history.md describes the fields."""

from collections.abc import Callable
from math import fsum
from typing import Any

from president.history.archive import Archive
from president.scores.sheet import with_points
from president.storage.history import Reading

VERSION = 1


async def history_as_json(
    archive: Archive, reading: Reading, progress: Callable[[int, int], None]
) -> dict[str, Any]:
    """The history as `--json` prints it. It calls `progress(done, total)` while finding pars."""
    people = reading.standings.people
    together = [match for match in reading.matches if len(people.of(match.people)) > 1]
    pars = await archive.pars(together, progress)
    # Unlike the standings, these totals have the stand-ins' rounds.
    careers = sorted(reading.standings.together, key=lambda c: (-c.share, -c.wins, c.name))
    results: dict[str, list[tuple[int, float]]] = {career.name: [] for career in careers}
    for match in together:
        for name in match.people:
            results.setdefault(people.person(name), [])
        for round in match.own_rounds:
            for name, points in with_points(round.ranking):
                if name in match.people:
                    par = pars.get(round.digest, {}).get(name, 0.0)
                    results[people.person(name)].append((points, par))
    matches = [
        {
            "name": match.name,
            "date": match.date,
            "rounds": match.length,
            "winners": people.of(match.winners),
            "leaders": people.of(match.leaders),
            "missing_rounds": match.missing_rounds,
            "played_apart": match.is_apart,
        }
        for match in reading.matches
    ]
    totals = [
        {
            "name": person,
            "rounds": len(rounds),
            "points": sum(points for points, _ in rounds),
            "par": fsum(par for _, par in rounds),
        }
        for person, rounds in results.items()
    ]
    return {"version": VERSION, "matches": matches, "people": totals}
