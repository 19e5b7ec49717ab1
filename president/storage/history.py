"""What a face may ask of the stored matches. `president.history` does the reading."""

from collections.abc import AsyncGenerator, Sequence
from typing import NamedTuple, Protocol

from president.scores.careers import AllTime
from president.scores.past_match import PastMatch
from president.scores.record import MatchRecord
from president.storage.kept_format import RecordError
from president.storage.renames import Renamed, RenamesError


class JournalDamage(NamedTuple):
    """What is wrong with a whole journal, or with one match in it."""

    error: Exception
    is_whole_file: bool


class CannotOpen(Exception):
    """A saved match is damaged or out of reach; or with no `damage`, there is none of that name."""

    def __init__(
        self,
        name: object,
        damage: OSError | RecordError | JournalDamage | RenamesError | None = None,
    ) -> None:
        super().__init__(name, damage)
        self.name, self.damage = name, damage


class Reading(NamedTuple):
    """What has been listed so far. The copies that it lacks are of `next_date` or older."""

    matches: Sequence[PastMatch] = ()
    standings: AllTime = AllTime()
    problems: Sequence[CannotOpen] = ()
    unread: int = 0
    next_date: str = ""


class PastMatches(Protocol):
    """The past matches of one computer."""

    def readings(self) -> AsyncGenerator[Reading, None]:
        """More and more of the history, from the newest matches on. The last has it all."""

    async def all_time(self) -> AllTime: ...

    async def rename(self, old: str, new: str) -> Renamed:
        """Count `old` as `new` from now on. It may raise `RenamesError`."""

    async def record_of(self, match: PastMatch) -> MatchRecord:
        """Every round that its copies hold. It may raise `CannotOpen`."""
