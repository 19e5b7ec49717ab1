"""Guesses the match of a copy that does not say: one stored before kept match version 3.

It goes with the copies that have one of its rounds, unless a seed may have dealt both alike.
"""

import re
from collections.abc import Hashable, Iterable, Iterator

from president.history.stores import date_of_copy
from president.scores.past_match import Copy
from president.storage.kept_files import tag_of

# A kept file's name ends in four digits that stand for the match and its keeper.
_TAGGED_NAME = re.compile(r"\d{4}-\d\d-\d\d-\d{4}-([0-9a-f]{4})(-\d+)?")
# Seeded games can repeat a round any number of times, and a copy belongs to one of the latest.
_CANDIDATES = 8


def _tag(copy: Copy) -> str | None:
    if copy.identity:
        return tag_of(copy.identity.key, copy.kept_by)
    found = _TAGGED_NAME.fullmatch(copy.name)
    return found[1] if found else None


def _are_of_different_games(one: Copy, other: Copy) -> bool:
    """Whether they come from two games, even if a seed gave both the same rounds."""
    if one.started is not None and other.started is not None:
        if one.is_in_journal and other.is_in_journal:
            return one.started != other.started
        return int(one.started) != int(other.started)  # a file has whole seconds
    if one.is_in_journal or other.is_in_journal:
        return False
    if one.kept_by != other.kept_by:
        return False  # their clocks may be in different time zones
    tags = _tag(one), _tag(other)
    if all(tags):
        return tags[0] != tags[1]
    return date_of_copy(one) != date_of_copy(other)


def _links(copy: Copy) -> Iterator[Hashable]:
    """What another copy of the same match may have in common with this one."""
    yield from (round.digest for round in copy.rounds)
    if copy.is_in_journal:
        yield copy.time
    elif tag := _tag(copy):
        yield date_of_copy(copy), copy.kept_by, tag


def _misfit(copy: Copy, others: list[Copy]) -> tuple[bool, bool]:
    """Whether a round of theirs differs from the copy's, and whether their date does."""
    own = {round.number: round.digest for round in copy.rounds}
    rounds = (round for other in others for round in other.rounds)
    differs = any(own.get(round.number, round.digest) != round.digest for round in rounds)
    return differs, date_of_copy(others[0]) != date_of_copy(copy)


def add_older_copies(matches: list[list[Copy]], older: Iterable[Copy]) -> None:
    """Add each to the copies of its match, or else as a match of its own."""
    by_link: dict[Hashable, list[int]] = {}

    def note(links: Iterable[Hashable], index: int) -> None:
        for link in links:
            holders = by_link.setdefault(link, [])
            if index not in holders[-_CANDIDATES:]:
                holders.append(index)

    for index, copies in enumerate(matches):
        note((link for copy in copies for link in _links(copy)), index)
    # The longest copy of a match comes first, as it links the others.
    for copy in sorted(older, key=lambda c: (date_of_copy(c), -len(c.rounds), c.time, c.name)):
        links = list(_links(copy))
        linked = dict.fromkeys(i for link in links for i in by_link.get(link, ())[-_CANDIDATES:])
        related = [
            index
            for index in linked
            if not any(_are_of_different_games(copy, other) for other in matches[index])
        ]
        if len(related) > 1:
            related.sort(key=lambda index: _misfit(copy, matches[index]))
        if not related:
            related.append(len(matches))
            matches.append([])
        matches[related[0]].append(copy)
        note(links, related[0])
