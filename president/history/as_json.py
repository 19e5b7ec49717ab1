"""The history as `--json` gives it. docs/playing/history.md describes the fields."""

from collections.abc import Callable
from math import fsum
from typing import Any

from president.history.archive import Archive
from president.storage.history import Reading

VERSION = 1


async def history_as_json(
    archive: Archive, reading: Reading, progress: Callable[[int, int], None]
) -> dict[str, Any]:
    """The history as `--json` prints it. It calls `progress(done, total)` while finding pars."""
    together = [match for match in reading.matches if len(match.people) > 1]
    pars = await archive.pars(together, progress)
    pars_by_name: dict[str, list[float]] = {}
    for match in together:
        for round in match.own_rounds:
            for name, par in pars.get(round.digest, {}).items():
                pars_by_name.setdefault(name, []).append(par)
    matches = [
        {"name": match.name, "date": match.date, "rounds": match.length, "winners": match.winners}
        for match in reading.matches
    ]
    people = [
        {
            "name": career.name,
            "rounds": career.rounds,
            "points": career.points,
            "par": fsum(pars_by_name.get(career.name, ())),
        }
        for career in reading.standings.together
    ]
    return {"version": VERSION, "matches": matches, "people": people}
