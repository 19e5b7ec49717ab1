"""A match as a journal holds it, and reading one back."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, Literal

import msgspec
from msgspec import Struct

from president.protocol.checkpoint import Company
from president.round import Round
from president.scores.identity import MatchEnd, MatchIdentity, end_of
from president.scores.record import RecordedRound
from president.scores.sheet import Count

# `playing` is resumed at start-up. `abandoned` left memory. `shelved`: the host declined it.
Status = Literal["playing", "abandoned", "shelved", "over"]
UNSOUND = (
    sqlite3.Error,
    msgspec.MsgspecError,
    ValueError,
    TypeError,
    AttributeError,
    RecursionError,
    OverflowError,
)
_NO_LAST_ROW = 2**62


class Setup(Struct, frozen=True):
    """A match's company and its latest deal. That round's moves are the steps after the deal."""

    company: Company
    first_step: Count
    deal_step: Count
    deal_row: Count = 0
    round: RecordedRound | None = None
    has_identity: bool = False  # its players' files have it too, which no older release's do

    @property
    def identity(self) -> MatchIdentity | None:
        return self.company.match if self.has_identity else None

    @property
    def end(self) -> MatchEnd | None:
        return end_of(self.company.sheet) if self.company.stage in ("over", "waiting") else None


class SavedMatch(Struct):
    """A match read back. `round` is the latest, played as far as it went."""

    id: int
    status: Status
    setup: Setup
    round: Round | None = None


class DamagedMatch(Exception):
    """A match in a journal cannot be played back."""

    def __init__(self, match_id: int, where: str, why: object) -> None:
        super().__init__(f"match {match_id} is damaged at {where}: {why!s:.200}")


def read_setup(db: sqlite3.Connection, match_id: int) -> tuple[Status, Setup, int]:
    """A match's status, its set-up, and the last row that can hold one of its steps."""
    try:
        query = "SELECT status, setup, last_row, damage FROM matches WHERE id = ?"
        status, text, last_row, damage = db.execute(query, (match_id,)).fetchone()
        if damage:
            raise DamagedMatch(match_id, *json.loads(damage))
        setup = msgspec.json.decode(text, type=Setup)
        setup.company.check()
        return status, setup, min(int(last_row or _NO_LAST_ROW), _NO_LAST_ROW)
    except UNSOUND as error:
        raise DamagedMatch(match_id, "its set-up", error) from None


def read_matches(db: sqlite3.Connection, ids: Sequence[int]) -> Iterator[SavedMatch | DamagedMatch]:
    """Those matches, with each one's latest round played back. Steps are read in one pass."""
    setups = {}
    for match_id in ids:
        try:
            setups[match_id] = read_setup(db, match_id)
        except DamagedMatch as damage:
            yield damage
    firsts = {match_id: setup.deal_row for match_id, (_, setup, _) in setups.items() if setup.round}
    steps = defaultdict(list)
    if firsts:
        rows = db.execute(
            "SELECT match, id, step, seat, cards, by_bot FROM steps WHERE id BETWEEN ? AND ?"
            f" AND match IN ({','.join(map(str, firsts))}) ORDER BY id",
            (min(firsts.values()), max(last_row for _, _, last_row in setups.values())),
        )
        for match_id, row, *step in rows:
            if row > firsts[match_id]:
                steps[match_id].append(step)
    for match_id, (status, setup, _) in setups.items():
        try:
            yield _played_back(SavedMatch(match_id, status, setup), steps[match_id])
        except DamagedMatch as damage:
            yield damage


def _played_back(saved: SavedMatch, steps: list[list[Any]]) -> SavedMatch:
    setup, record, where = saved.setup, saved.setup.round, "its set-up"
    company = setup.company
    try:
        if record is None:
            if company.stage == "in_round":
                raise ValueError("the deal is missing")
            return saved
        saved.round = round = record.played()
        if company.stage != "waiting" and len(round.hands) != len(company.places):
            raise ValueError("the deal does not fit the seats")
        for expected, (step, seat, cards, by_bot) in enumerate(steps, setup.deal_step + 1):
            where = f"step {expected - setup.first_step + 1}"
            if step != expected or seat not in range(len(round.hands)):
                raise ValueError("it is missing")
            round.play(seat, move := tuple(cards.split()))
            if by_bot:
                record.by_bot.append(len(record.moves))
            record.moves.append((seat, move))
        finished = round.number if round.over else round.number - 1
        wrong_stage = "in_round" if round.over else "between_rounds"
        if company.sheet.round != finished or company.stage == wrong_stage:
            raise ValueError("the steps after it are missing")
        return saved
    except UNSOUND as error:
        raise DamagedMatch(saved.id, where, error) from None


def read_whole(db: sqlite3.Connection, match_id: int) -> tuple[Setup, list[RecordedRound]]:
    """Every round of a match, each checked, the unfinished one too; or `DamagedMatch`."""
    (saved,) = read_matches(db, [match_id])
    if isinstance(saved, DamagedMatch):
        raise saved
    rounds, where = [], "its rounds"
    try:
        query = "SELECT number, record FROM rounds WHERE match = ? ORDER BY number"
        for number, text in db.execute(query, (match_id,)):
            where = f"round {number}"
            rounds.append(msgspec.json.decode(text, type=RecordedRound))
            if not rounds[-1].finishing_order():
                raise ValueError("it is cut short")
    except UNSOUND as error:
        raise DamagedMatch(match_id, where, error) from None
    if saved.setup.round and saved.round and not saved.round.over:
        rounds.append(saved.setup.round)
    return saved.setup, rounds
