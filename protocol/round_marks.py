"""Marks of an evening's finished rounds, which two computers can compare."""

import hashlib
from collections.abc import Sequence
from typing import Annotated, NamedTuple

import msgspec
from msgspec import Meta, Struct

from president.match import RoundRecord
from president.protocol.limits import SHEET_ROUNDS
from president.scores.identity import HostChange, MatchIdentity
from president.scores.sheet import Count

_RANKING_BYTES = 3


class RoundMark(Struct, frozen=True, array_like=True):
    """A finished round: its place in the evening, and a digest of what happened in it."""

    match: Count
    round: Count
    digest: str

    @property
    def place(self) -> tuple[int, int]:
        return self.match, self.round

    def is_same_round(self, other: "RoundMark") -> bool:
        shorter, longer = sorted((self.digest, other.digest), key=len)
        return self.place == other.place and longer.startswith(shorter)


class History(Struct, frozen=True):
    """An evening's latest finished rounds, oldest first. It `is_cut` if there were earlier ones."""

    match: MatchIdentity
    rounds: Annotated[tuple[RoundMark, ...], Meta(max_length=SHEET_ROUNDS)] = ()
    is_cut: bool = False
    is_over: bool | None = None  # whether `match` has ended; an older server does not say

    @property
    def last_ended(self) -> int:
        """The number of the evening's latest match that is known to have ended, or 0."""
        return self.match.number if self.is_over else max(0, self.match.number - 1)

    @property
    def lengths(self) -> dict[int, int]:
        """How many rounds each match has finished, by its number."""
        return {mark.match: mark.round for mark in self.rounds}


class Difference(NamedTuple):
    """What each of two histories has that the other lacks: finished rounds, and a match's end."""

    only_ours: int
    only_theirs: int
    ended_here: bool = False
    ended_there: bool = False

    @property
    def leaves_something(self) -> bool:
        """Whether going over to theirs would leave a round or a result of ours behind."""
        return bool(self.only_ours) or self.ended_here


def round_digest(ranking: Sequence[str], record: RoundRecord | None) -> str:
    """The digest of a round's ranking, then of its cards and moves.

    Files of release 1 give some rounds by their ranking alone, which makes the first part only.
    """
    digest = _digest(tuple(ranking), _RANKING_BYTES)
    if record:
        digest += _digest((record.deal, record.moves), 5)
    return digest


def cards_part(digest: str) -> str:
    """The part of a round's digest that no name changes."""
    return digest[2 * _RANKING_BYTES :]


def _digest(value: object, size: int) -> str:
    return hashlib.sha256(msgspec.msgpack.encode(value)).digest()[:size].hex()


def hosts_digest(hosts: Sequence[HostChange]) -> str:
    """It stands for these changes of host. Tickets store it, so its form is fixed."""
    return _digest([(each.name, each.number, each.round, each.dealt_again) for each in hosts], 8)


def hosts_since(hosts: Sequence[HostChange], earlier: Sequence[HostChange]) -> tuple[str, ...]:
    """The names of those who have hosted since `earlier`; none if it did not lead to `hosts`."""
    if not descends_from(hosts, earlier):
        return ()
    return tuple(change.name for change in hosts[len(earlier) :])


def descends_from(hosts: Sequence[HostChange], earlier: Sequence[HostChange]) -> bool:
    return tuple(hosts[: len(earlier)]) == tuple(earlier)


def difference(ours: History, theirs: History) -> Difference:
    if ours.match.id != theirs.match.id:
        return Difference(len(ours.rounds), len(theirs.rounds))
    return Difference(
        _count_missing(ours, theirs),
        _count_missing(theirs, ours),
        _has_own_result(ours, theirs),
        _has_own_result(theirs, ours),
    )


def contains(table: History, own: History) -> bool:
    """Whether going to that table would leave none of one's finished rounds or results behind."""
    return not difference(own, table).leaves_something


def _has_own_result(one: History, other: History) -> bool:
    """Whether a match has ended in `one` that, in `other`, goes on or has another length."""
    their_lengths = other.lengths
    oldest = min(their_lengths, default=other.match.number)

    def ended_alike(number: int, length: int) -> bool:
        if other.is_cut and number < oldest:
            return all(number < change.number for change in _partings(one, other))
        goes_on = number == other.match.number and other.is_over is False
        return not goes_on and their_lengths.get(number) == length

    results = ((n, length) for n, length in one.lengths.items() if n <= one.last_ended)
    return not all(ended_alike(*result) for result in results)


def _count_missing(one: History, other: History) -> int:
    """How many of the rounds of `one` are not in `other`."""
    marks = {mark.place: mark for mark in other.rounds}
    oldest = min(marks, default=(other.match.number, 1))

    def is_shared(mark: RoundMark) -> bool:
        if other.is_cut and mark.place < oldest:
            # It is too old to compare, and is shared if it was played before they parted.
            return all(mark.place <= (each.number, each.round) for each in _partings(one, other))
        return mark.place in marks and marks[mark.place].is_same_round(mark)

    return sum(not is_shared(mark) for mark in one.rounds)


def _partings(one: History, other: History) -> tuple[HostChange, ...]:
    """The changes of host that only one of the two has had."""
    hosts, their_hosts, shared = one.match.hosts, other.match.hosts, 0
    while shared < min(len(hosts), len(their_hosts)) and hosts[shared] == their_hosts[shared]:
        shared += 1
    return (*hosts[shared:], *their_hosts[shared:])
