"""Makes one match of all its copies: a journal's, a kept file's, and those of each later host.

Copies are of one match if they share a round, by its content, and disagree on none. Where two
tables went on apart, each has a match of its own, and the rounds that they share count once.
"""

import re
from collections.abc import Hashable, Iterable, Iterator
from functools import cached_property

from msgspec import structs

from president.client.ui.past.ending import Ending
from president.client.ui.past.score_lists import date_of
from president.history.index import Copy, RoundSummary
from president.rules import Rules
from president.scores.sheet import Sheet, is_bot

# A kept file's name ends in four digits that stand for the match and its keeper.
_TAGGED_NAME = re.compile(r"\d{4}-\d\d-\d\d-\d{4}-([0-9a-f]{4})(-\d+)?")
# Seeded games can repeat a round any number of times, and a copy belongs to one of the latest.
_CANDIDATES = 8


def _date(copy: Copy) -> str:
    return date_of(copy.time) if copy.date is None else copy.date


def _tag(copy: Copy) -> str | None:
    found = _TAGGED_NAME.fullmatch(copy.name)
    return found[1] if found else None


def _are_of_different_games(one: Copy, other: Copy) -> bool:
    """Whether they come from two games, even if a seed gave both the same rounds."""
    if one.date is None or other.date is None:
        return one.date == other.date and one.time != other.time
    if one.kept_by != other.kept_by:
        return False  # their clocks may be in different time zones
    tags = _tag(one), _tag(other)
    if all(tags):
        return tags[0] != tags[1]
    return one.date != other.date


class PastMatch:
    """A match, from all the copies that hold some of it."""

    def __init__(self, date: str) -> None:
        self.date = date  # as in 2026-12-25 20:15, unless someone has edited it
        self.copies: list[Copy] = []
        self._rounds: dict[int, RoundSummary] = {}
        self.shared_rounds = 0  # its first ones, which count in the match that it parted from

    def add(self, copy: Copy) -> None:
        self.copies.append(copy)
        self._rounds |= {round.number: round for round in copy.rounds}

    def is_same_game(self, copy: Copy) -> bool:
        return not any(_are_of_different_games(own, copy) for own in self.copies)

    def agrees_with(self, copy: Copy) -> bool:
        return all(self._rounds.get(round.number, round) == round for round in copy.rounds)

    def last_round_shared_with(self, copy: Copy) -> int:
        return max((r.number for r in copy.rounds if self._rounds.get(r.number) == r), default=0)

    @cached_property
    def rounds(self) -> list[RoundSummary]:
        """The finished rounds that any copy holds, in order. There can be gaps."""
        return [self._rounds[number] for number in sorted(self._rounds)]

    @property
    def own_rounds(self) -> list[RoundSummary]:
        return [round for round in self.rounds if round.number > self.shared_rounds]

    @property
    def length(self) -> int:
        """How many rounds were finished, with any that no copy holds."""
        return self.rounds[-1].number

    @cached_property
    def _fullest(self) -> Copy:
        # A journal also has the round that was left unfinished.
        return max(self.copies, key=lambda copy: (len(copy.rounds), copy.date is None))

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

    @property
    def order(self) -> tuple[str, float]:
        """Its place in time. A date stops at the minute, and a rematch can come within one."""
        return self.date if self.date[:1].isdecimal() else "", min(c.time for c in self.copies)

    @cached_property
    def points(self) -> dict[str, int]:
        """Everyone's total, the best first."""
        points: dict[str, int] = {}
        for copy in self.copies:
            for name, total in copy.points.items():
                points[name] = max(total, points.get(name, 0))
        return dict(sorted(points.items(), key=lambda entry: (-entry[1], entry[0])))

    @cached_property
    def winners(self) -> list[str]:
        best = max(self.points.values())
        return [name for name, total in self.points.items() if total == best]

    @cached_property
    def people(self) -> list[str]:
        """Its players, the best first, less the table's own bots."""
        if alone := next((copy.solo_player for copy in self.copies if copy.solo_player), None):
            return [alone]
        return [name for name in self.points if not is_bot(name)]

    def ending(self, you: str | None) -> Ending:
        sheet, rankings, previous = Sheet(), list[tuple[str, ...]](), 0
        for round in self.rounds:
            if round.number != previous + 1:
                rankings.clear()
            sheet, previous = sheet.after(round.ranking), round.number
            rankings.append(round.ranking)
        rows = []
        for name, points in self.points.items():
            row = sheet.row(name)
            rows.append(structs.replace(row, points=points, rounds=max(1, row.rounds)))
        sheet = Sheet(self.length, tuple(rows), sheet.ranking)
        return Ending(sheet, tuple(rankings), you)


def _links(copy: Copy) -> Iterator[Hashable]:
    """What another copy of the same match may have in common with this one."""
    yield from (round.digest for round in copy.rounds)
    if copy.date is None:
        yield copy.time
    elif tag := _tag(copy):
        yield copy.date, copy.kept_by, tag


def distinct_matches(copies: Iterable[Copy]) -> list[PastMatch]:
    """Each match that has a finished round, once, the newest first."""
    matches: list[PastMatch] = []
    by_link: dict[Hashable, list[PastMatch]] = {}
    dated = [(_date(copy), copy) for copy in copies if copy.rounds]
    # The longest copy of a match comes first: it links the others, and is the one that counts.
    dated.sort(key=lambda each: (each[0], -len(each[1].rounds), each[1].time, each[1].name))
    for date, copy in dated:
        links = list(_links(copy))
        linked = dict.fromkeys(m for link in links for m in by_link.get(link, ())[-_CANDIDATES:])
        related = [match for match in linked if match.is_same_game(copy)]
        related.sort(key=lambda match: match.date != date)
        match = next((match for match in related if match.agrees_with(copy)), None)
        if match is None:
            matches.append(match := PastMatch(date))
            match.shared_rounds = max((m.last_round_shared_with(copy) for m in related), default=0)
        match.add(copy)
        for link in links:
            holders = by_link.setdefault(link, [])
            if match not in holders[-_CANDIDATES:]:
                holders.append(match)
    return sorted(matches, key=lambda match: match.order, reverse=True)
