"""A past match, summed up from its stored copies: who finished where, and no cards."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from msgspec import Struct, structs

from president.rules import Rules
from president.scores.ending import Ending
from president.scores.identity import MatchEnd, MatchIdentity
from president.scores.sheet import LastPlace, Sheet, is_bot

Stamp = tuple[int, ...]  # it changes whenever what it stands for does


class RoundSummary(Struct, frozen=True, array_like=True, gc=False):
    """A finished round. Its `ranking` has the Président first."""

    number: int
    digest: str
    ranking: tuple[str, ...]
    stood_in: tuple[str, ...] = ()  # the people most of whose moves a stand-in made


class Copy(Struct, frozen=True, array_like=True, gc=False):
    """What one kept file, or one match of a journal, holds of a match."""

    name: str  # as `replay` takes it
    stamp: Stamp
    rounds: tuple[RoundSummary, ...]
    points: dict[str, int]  # at its `end`, or else after those rounds, with any that it lacks
    rules: Rules
    time: float  # when a journal's match began, or when a file was last written
    own_date: str | None = None  # an older file's, by its keeper's clock
    is_in_journal: bool = False
    kept_by: str = ""
    bots: str = ""  # their level, which only a journal knows
    solo_player: str = ""  # in a game of `solo`, where every other name is a bot's
    identity: MatchIdentity | None = None  # None if an older release stored it
    end: MatchEnd | None = None
    target: int = 0
    last_place: LastPlace = "pigeon"
    programs: tuple[str, ...] = ()  # the seated ones, which only a journal knows

    @property
    def started(self) -> float | None:
        """When the match began, in Unix time. An older file does not say."""
        if self.identity:
            return self.identity.started
        return self.time if self.is_in_journal else None

    @property
    def length(self) -> int:
        return self.end.rounds if self.end else self.rounds[-1].number


@dataclass(frozen=True)
class PastMatch:
    """A match, from all the copies that hold some of it."""

    date: str  # as in 2026-12-25 20:15, unless someone has edited it
    copies: Sequence[Copy]
    rounds: Sequence[RoundSummary]  # the finished ones, in order. There can be gaps.
    shared_rounds: int = 0  # its first ones, which count in the match that it parted from
    is_apart: bool = False  # the table split, and another half is the one that counts

    @property
    def own_rounds(self) -> list[RoundSummary]:
        return [round for round in self.rounds if round.number > self.shared_rounds]

    @property
    def length(self) -> int:
        """How many rounds were finished, with any that no copy holds."""
        return self.end.rounds if self.end else self.rounds[-1].number

    @property
    def missing_rounds(self) -> int:
        return self.length - len(self.rounds)

    @cached_property
    def identity(self) -> MatchIdentity | None:
        """With its latest changes of host. None if only older releases stored the match."""
        known = (copy for copy in self.copies if copy.identity)
        furthest = max(known, key=lambda copy: copy.length, default=None)
        return furthest.identity if furthest else None

    @cached_property
    def end(self) -> MatchEnd | None:
        ends = (copy.end for copy in self.copies if copy.end)
        return max(ends, key=lambda end: end.present, default=None)

    @property
    def has_result(self) -> bool:
        """Whether its leaders have won. With no end, it may have gone on at another computer.

        A game of `solo` cannot. An older release's files never told of an end.
        """
        if self.identity and self.is_apart:
            return False
        return bool(self.end or not self.identity or any(c.solo_player for c in self.copies))

    def has_earned_win(self, name: str) -> bool:
        """Whether that name won, and a stand-in played at most half of its rounds."""
        if name not in self.winners:
            return False
        if self.end and self.missing_rounds:
            return name not in self.end.stood_in
        rounds = [round for round in self.rounds if name in round.ranking]
        return 2 * sum(name in round.stood_in for round in rounds) <= len(rounds)

    @cached_property
    def _fullest(self) -> Copy:
        # A journal also has the round that was left unfinished.
        return max(self.copies, key=lambda copy: (len(copy.rounds), copy.is_in_journal))

    @property
    def name(self) -> str:
        return self._fullest.name

    @property
    def rules(self) -> Rules:
        return self._fullest.rules

    @property
    def bots(self) -> str:
        """Their level, or "" if no journal of this computer has the match."""
        return next((copy.bots for copy in self.copies if copy.bots), "")

    @property
    def kept_by(self) -> str:
        return next((copy.kept_by for copy in self.copies if copy.kept_by), "")

    @cached_property
    def points(self) -> dict[str, int]:
        """Everyone's total, the best first."""
        points: dict[str, int] = {}
        for copy in self.copies:
            for name, total in copy.points.items():
                points[name] = max(total, points.get(name, 0))
        return dict(sorted(points.items(), key=lambda entry: (-entry[1], entry[0])))

    @cached_property
    def leaders(self) -> list[str]:
        best = max(self.points.values())
        return [name for name, total in self.points.items() if total == best]

    @property
    def winners(self) -> list[str]:
        return self.leaders if self.has_result else []

    @cached_property
    def people(self) -> list[str]:
        """Its players, the best first, less the table's own bots."""
        if alone := next((copy.solo_player for copy in self.copies if copy.solo_player), None):
            return [alone]
        return [name for name in self.points if not is_bot(name)]

    @property
    def humans(self) -> list[str]:
        """Its `people`, less those known to be programs."""
        programs = {name for copy in self.copies for name in copy.programs}
        return [name for name in self.people if name not in programs]

    def ending(self, you: str | None) -> Ending:
        sheet, rankings, previous = Sheet(), list[tuple[str, ...]](), 0
        for round in self.rounds:
            if round.number != previous + 1:
                rankings.clear()
            sheet, previous = sheet.after(round.ranking, stood_in=round.stood_in), round.number
            rankings.append(round.ranking)
        if previous < self.length:
            rankings.clear()
        rows = []
        for name, points in self.points.items():
            row = sheet.row(name)
            rows.append(structs.replace(row, points=points, rounds=max(1, row.rounds)))
        sheet = Sheet(self.length, tuple(rows), sheet.ranking)
        stood_in = {round.number: round.stood_in for round in self.rounds}
        return Ending(
            sheet,
            tuple(rankings),
            you,
            has_result=self.has_result,
            missing_rounds=self.missing_rounds,
            last_held=previous,
            stood_in=stood_in,
        )
