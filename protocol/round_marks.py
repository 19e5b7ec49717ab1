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


class Difference(NamedTuple):
    """How many finished rounds each of two histories has that the other lacks."""

    only_ours: int
    only_theirs: int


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


def descends_from(hosts: Sequence[HostChange], earlier: Sequence[HostChange]) -> bool:
    return tuple(hosts[: len(earlier)]) == tuple(earlier)


def difference(ours: History, theirs: History) -> Difference:
    if ours.match.id != theirs.match.id:
        return Difference(len(ours.rounds), len(theirs.rounds))
    return Difference(_count_missing(ours, theirs), _count_missing(theirs, ours))


def contains(table: History, own: History) -> bool:
    """Whether going to that table would leave none of one's own finished rounds behind."""
    return not difference(own, table).only_ours


def _count_missing(one: History, other: History) -> int:
    """How many of the rounds of `one` are not in `other`."""
    marks = {mark.place: mark for mark in other.rounds}
    oldest = min(marks, default=(other.match.number, 1))

    def is_shared(mark: RoundMark) -> bool:
        if other.is_cut and mark.place < oldest:
            return _was_inherited(mark, one.match.hosts, other.match.hosts)
        return mark.place in marks and marks[mark.place].is_same_round(mark)

    return sum(not is_shared(mark) for mark in one.rounds)


def _was_inherited(
    mark: RoundMark, hosts: Sequence[HostChange], their_hosts: Sequence[HostChange]
) -> bool:
    """For a round too old to compare: whether it was played before the two tables parted."""
    shared = 0
    while shared < min(len(hosts), len(their_hosts)) and hosts[shared] == their_hosts[shared]:
        shared += 1
    partings = (*hosts[shared:], *their_hosts[shared:])
    return all(mark.place <= (change.number, change.round) for change in partings)
