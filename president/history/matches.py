"""Makes one match of all its copies: a journal's, a kept file's, and those of each later host.

Copies are of one match if they share a round, by its content, and disagree on none. Where two
tables went on apart, each has a match of its own, and the rounds that they share count once.
"""

import re
from collections.abc import Hashable, Iterable, Iterator

from president.scores.past_match import Copy, PastMatch, RoundSummary
from president.storage.kept_match import date_of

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
    if one.is_in_journal or other.is_in_journal:
        return one.is_in_journal and other.is_in_journal and one.time != other.time
    if one.kept_by != other.kept_by:
        return False  # their clocks may be in different time zones
    tags = _tag(one), _tag(other)
    if all(tags):
        return tags[0] != tags[1]
    return one.date != other.date


class _Group:
    """The copies found so far of one match."""

    def __init__(self, date: str) -> None:
        self.date = date
        self.copies: list[Copy] = []
        self._rounds: dict[int, RoundSummary] = {}
        self.shared_rounds = 0

    def add(self, copy: Copy) -> None:
        self.copies.append(copy)
        self._rounds |= {round.number: round for round in copy.rounds}

    def is_same_game(self, copy: Copy) -> bool:
        return not any(_are_of_different_games(own, copy) for own in self.copies)

    def agrees_with(self, copy: Copy) -> bool:
        return all(self._rounds.get(round.number, round) == round for round in copy.rounds)

    def last_round_shared_with(self, copy: Copy) -> int:
        return max((r.number for r in copy.rounds if self._rounds.get(r.number) == r), default=0)

    @property
    def order(self) -> tuple[str, float]:
        """Its place in time. A date stops at the minute, and a rematch can come within one."""
        return self.date if self.date[:1].isdecimal() else "", min(c.time for c in self.copies)

    def as_match(self) -> PastMatch:
        rounds = [self._rounds[number] for number in sorted(self._rounds)]
        return PastMatch(self.date, self.copies, rounds, self.shared_rounds)


def _links(copy: Copy) -> Iterator[Hashable]:
    """What another copy of the same match may have in common with this one."""
    yield from (round.digest for round in copy.rounds)
    if copy.is_in_journal:
        yield copy.time
    elif tag := _tag(copy):
        yield copy.date, copy.kept_by, tag


def distinct_matches(copies: Iterable[Copy]) -> list[PastMatch]:
    """Each match that has a finished round, once, the newest first."""
    groups: list[_Group] = []
    by_link: dict[Hashable, list[_Group]] = {}
    dated = [(_date(copy), copy) for copy in copies if copy.rounds]
    # The longest copy of a match comes first: it links the others, and is the one that counts.
    dated.sort(key=lambda each: (each[0], -len(each[1].rounds), each[1].time, each[1].name))
    for date, copy in dated:
        links = list(_links(copy))
        linked = dict.fromkeys(g for link in links for g in by_link.get(link, ())[-_CANDIDATES:])
        related = [group for group in linked if group.is_same_game(copy)]
        related.sort(key=lambda group: group.date != date)
        group = next((group for group in related if group.agrees_with(copy)), None)
        if group is None:
            groups.append(group := _Group(date))
            group.shared_rounds = max((g.last_round_shared_with(copy) for g in related), default=0)
        group.add(copy)
        for link in links:
            holders = by_link.setdefault(link, [])
            if group not in holders[-_CANDIDATES:]:
                holders.append(group)
    groups.sort(key=lambda group: group.order, reverse=True)
    return [group.as_match() for group in groups]
