"""What a match says of itself, in every copy: which one it is, who hosted it, and how it ended."""

from typing import Annotated

from msgspec import Meta, Struct, field

from president.scores.sheet import MAX_ROWS, Count, Sheet

MAX_HOSTS = 200  # in one evening
LATEST_DATE = 3e10  # in Unix time, as far as every system can show it
Date = Annotated[float, Meta(ge=0, le=LATEST_DATE)]


class HostChange(Struct, frozen=True):
    """A change of host: `name` took the table over after `round` rounds of match `number`."""

    name: str
    number: Count
    round: Count
    dealt_again: bool = False


class MatchIdentity(Struct, frozen=True):
    """Which match this is. `id` is the evening's, and `number` is 1, then 2 for a rematch."""

    id: str
    number: Count
    started: Date
    hosts: Annotated[tuple[HostChange, ...], Meta(max_length=MAX_HOSTS)] = ()

    @property
    def key(self) -> tuple[str, int]:
        """What all its copies have in common, whoever hosted them."""
        return self.id, self.number

    def hosts_until(self, round: int) -> list[tuple[int, int]]:
        """When the host had changed by that round. Two tables that differ here had parted."""
        places = ((change.number, change.round) for change in self.hosts)
        return [place for place in places if place < (self.number, round)]


class MatchEnd(Struct, frozen=True):
    """A match ended after `rounds`, with these totals and `present` people, or 0 if unknown."""

    rounds: Count
    points: Annotated[dict[str, Count], Meta(max_length=MAX_ROWS)] = field(default_factory=dict)
    present: Count = 0
    stood_in: Annotated[tuple[str, ...], Meta(max_length=MAX_ROWS)] = ()  # for most of their rounds


def end_of(sheet: Sheet, present: int = 0) -> MatchEnd:
    points = {row.name: row.points for row in sheet.rows if row.rounds}
    stood_in = tuple(row.name for row in sheet.rows if row.is_mostly_stand_in)
    return MatchEnd(sheet.round, points, present, stood_in)
