"""Who stands where on a score sheet: after its last round, and in the whole match."""

from collections.abc import Sequence
from typing import NamedTuple

from president.roles import Role, roles_for
from president.scores.sheet import Row, Sheet, is_bot, with_points


class Standing(NamedTuple):
    """A row of the standings. Only those of a round have a `role` and a `gain`."""

    place: int
    row: Row
    role: Role | None = None
    gain: int = 0


def round_standings(sheet: Sheet) -> list[Standing]:
    count = len(sheet.ranking)
    roles = roles_for(range(count)) if count else ()
    return [
        Standing(place + 1, sheet.row(name), roles[place], gain)
        for place, (name, gain) in enumerate(with_points(sheet.ranking))
    ]


def match_standings(sheet: Sheet) -> list[Standing]:
    """Those who played this match, by their points; then the people who only played before it."""

    def merit(row: Row) -> tuple[int, bool]:
        return row.points, row.rounds > 0

    rows = [row for row in sheet.rows if row.rounds or (row.earlier and not is_bot(row.name))]
    rows.sort(key=lambda row: (merit(row), row.earlier), reverse=True)
    return [Standing(1 + sum(merit(other) > merit(row) for other in rows), row) for row in rows]


def roles_by_round(
    sheet: Sheet, rankings: Sequence[Sequence[str]]
) -> list[tuple[int, dict[str, Role]]]:
    """Each of the sheet's last rounds: its number, and the role that each name earned."""
    first = sheet.round - len(rankings) + 1
    return [
        (number, dict(zip(ranking, roles_for(range(len(ranking))), strict=True)))
        for number, ranking in enumerate(rankings, first)
    ]
