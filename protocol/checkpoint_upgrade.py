"""Reads the checkpoints that release 1 stored, in journals and in players' files."""

import hashlib
from collections.abc import Sequence
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from president.match import RoundRecord
from president.protocol.checkpoint import Company, Member, Place, Ranking, Stage, TableSettings
from president.protocol.limits import MAX_WATCHERS, SHEET_ROUNDS
from president.protocol.messages import Checkpoint
from president.protocol.round_marks import RoundMark, round_digest
from president.rules import MAX_SEATS
from president.scores.identity import MatchIdentity
from president.scores.sheet import Names, Sheet


class OldMember(Struct):
    """A member, in release 1."""

    name: str
    key: str
    is_program: bool = False
    wish: Literal["play", "rest"] = "play"
    can_host: bool = False
    address: str = ""
    ssh_key: str | None = None


class OldPlace(Struct):
    """A seat, in release 1. Its member could hold it before being dealt in."""

    name: str
    member: OldMember | None = None
    dealt_in: bool = True


class OldCheckpoint(Struct):
    """What release 1 stored of a table."""

    table: str
    match: MatchIdentity
    settings: TableSettings
    sheet: Sheet
    seats: Annotated[tuple[OldPlace, ...], Meta(max_length=MAX_SEATS)]
    bench: Annotated[tuple[OldMember, ...], Meta(max_length=MAX_WATCHERS)] = ()
    owner: str | None = None


class OldRanking(Struct, array_like=True):
    """How a round ended. A round from an earlier host has no `seats`, and no `record`."""

    seats: Annotated[tuple[int, ...], Meta(max_length=MAX_SEATS)]
    names: Names
    record: RoundRecord | None = None


class _OldCopy(Struct):
    checkpoint: OldCheckpoint
    holder: str
    host: str | None
    stage: Literal["in_round", "between_rounds", "over"]
    rankings: tuple[Names, ...]
    password_hash: str
    salt: str


def upgraded_checkpoint(text: bytes) -> Checkpoint:
    """A player's checkpoint, from the JSON in a file of version 1."""
    old = msgspec.json.decode(text, type=_OldCopy)
    company = upgraded(old.checkpoint, old.stage, [OldRanking((), names) for names in old.rankings])
    return Checkpoint(
        company, old.holder, old.host, old.stage, old.rankings, old.password_hash, old.salt
    )


def upgraded(old: OldCheckpoint, stage: Stage, rankings: Sequence[OldRanking]) -> Company:
    """The company of an old checkpoint. `rankings` are those of its latest rounds."""
    company = Company(old.table, old.settings, stage, old.match, sheet=old.sheet, founder=old.owner)
    for place in old.seats:
        member = _member(place.member) if place.member else None
        company.places.append(Place(place.name, member if place.dealt_in else None))
        if member and not place.dealt_in:
            company.bench.append(member)
    company.bench += map(_member, old.bench)
    rankings = rankings[max(0, len(rankings) - min(SHEET_ROUNDS, old.sheet.round)) :]
    first = old.sheet.round - len(rankings) + 1
    for number, ranking in enumerate(rankings, first):
        mark = RoundMark(old.match.number, number, round_digest(ranking.names, ranking.record))
        company.add_ranking(Ranking(ranking.seats, ranking.names, mark))
    company.has_older_rounds = first > 1 or old.match.number > 1
    # Each computer upgrades its own copy, and all must come to the same secret.
    company.secret = hashlib.sha256(repr((old.match.id, old.match.started)).encode()).hexdigest()
    return company


def _member(old: OldMember) -> Member:
    return Member(
        old.name,
        old.key,
        old.is_program,
        "play" if old.wish == "play" else "sit_out",
        can_host=old.can_host,
        follows=old.can_host,
        address=old.address,
        ssh_key=old.ssh_key,
    )
