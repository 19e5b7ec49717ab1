"""The score sheet. Points belong to names, not to seats, so people can come and go."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Annotated, Literal

from msgspec import Meta, Struct

from president.roles import Role, roles_for
from president.rules import MAX_SEATS, Rules

# Past this many names, the sheet forgets whoever has left with the fewest points.
MAX_ROWS = 100
BOT_NAMES = tuple(
    f"Bot {name}"
    for name in (
        *("Anna", "Léon", "Zoé", "Hugo", "Mila", "Noé"),
        *("Jade", "Paul", "Rose", "Élie", "Lou", "Max"),
    )
)

Count = Annotated[int, Meta(ge=0, le=10**12)]
Names = Annotated[tuple[str, ...], Meta(max_length=MAX_SEATS)]
LastPlace = Literal["pigeon", "trou-du-cul"]  # the words that a table can have for it


def is_bot(name: str) -> bool:
    """Whether it is one of a table's own bots. A server gives these names to nobody else."""
    return name in BOT_NAMES


def with_points(ranking: Sequence[str]) -> Iterator[tuple[str, int]]:
    """Each name of a round's ranking, with what it earns: a point for each player behind."""
    return zip(ranking, reversed(range(len(ranking))), strict=True)


class Row(Struct, frozen=True):
    """One name's totals for a match. `earlier` is its points in the evening's earlier matches."""

    name: str
    points: Count = 0
    rounds: Count = 0
    president: Count = 0
    pigeon: Count = 0
    moves: Count = 0
    stand_in_moves: Count = 0
    earlier: Count = 0
    stand_in_rounds: Count = 0

    @property
    def is_mostly_stand_in(self) -> bool:
        return 2 * self.stand_in_rounds > self.rounds


class Lineup(Struct, frozen=True):
    """All that a round starts from, but its cards. `scores` are the totals before it."""

    round: Annotated[int, Meta(ge=1, le=10**12)]
    rules: Rules
    names: Names
    roles: tuple[Role | None, ...]
    scores: tuple[Count, ...]


class Sheet(Struct, frozen=True):
    """The totals after `round` finished rounds, and the last one's `ranking`, Président first."""

    round: Count = 0
    rows: Annotated[tuple[Row, ...], Meta(max_length=MAX_ROWS)] = ()
    ranking: Names = ()

    def row(self, name: str) -> Row:
        return next((row for row in self.rows if row.name == name), None) or Row(name)

    def ranking_of(self, names: Sequence[str]) -> list[str]:
        """These names as the last round ranks them, with newcomers in the middle."""
        stayers = [name for name in self.ranking if name in names]
        middle = (len(stayers) + 1) // 2
        return [*stayers[:middle], *(n for n in names if n not in stayers), *stayers[middle:]]

    def roles_of(self, names: Sequence[str]) -> tuple[Role | None, ...]:
        """The roles of these names in the next round: none, if all are newcomers."""
        if not any(name in names for name in self.ranking):
            return (None,) * len(names)
        return roles_for([names.index(name) for name in self.ranking_of(names)])

    def lineup(self, rules: Rules, names: Sequence[str]) -> Lineup:
        """The next round, for these names by seat."""
        return Lineup(
            self.round + 1,
            rules.for_seats(len(names)),
            tuple(names),
            self.roles_of(names),
            tuple(self.row(name).points for name in names),
        )

    def after(
        self,
        ranking: Sequence[str],
        moves: Mapping[str, tuple[int, int]] | None = None,
        stood_in: Collection[str] = (),
    ) -> "Sheet":
        """The sheet with one more round, which a stand-in played for the names in `stood_in`.

        `moves` counts each name's, and a stand-in's share.
        """
        rows = {row.name: row for row in self.rows}
        for place, (name, gain) in enumerate(with_points(ranking)):
            row = rows.get(name) or Row(name)
            made, by_stand_in = moves.get(name, (0, 0)) if moves else (0, 0)
            rows[name] = Row(
                name,
                row.points + gain,
                row.rounds + 1,
                row.president + int(place == 0),
                row.pigeon + int(place == len(ranking) - 1),
                row.moves + made,
                row.stand_in_moves + by_stand_in,
                row.earlier,
                row.stand_in_rounds + int(name in stood_in),
            )
        while len(rows) > MAX_ROWS:
            gone = (row for row in rows.values() if row.name not in ranking)
            del rows[min(gone, key=lambda row: row.points + row.earlier).name]
        return Sheet(self.round + 1, tuple(rows.values()), tuple(ranking))

    def for_rematch(self) -> "Sheet":
        return Sheet(rows=tuple(Row(r.name, earlier=r.earlier + r.points) for r in self.rows))
