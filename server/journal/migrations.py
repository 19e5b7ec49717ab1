"""The journal's tables, and the upgrades from each earlier version."""

import json
import secrets
import sqlite3
from collections.abc import Iterable
from itertools import groupby
from typing import Any

import msgspec
from msgspec import Struct, structs

from president.match import Deal, Match, RoundRecord
from president.protocol.checkpoint import Stage, TableSettings
from president.protocol.checkpoint_upgrade import (
    OldCheckpoint,
    OldMember,
    OldPlace,
    OldRanking,
    upgraded,
)
from president.protocol.limits import SHEET_ROUNDS
from president.scores.identity import MatchIdentity
from president.scores.record import RecordedRound
from president.scores.sheet import Count, Sheet
from president.server.journal.reading import UNSOUND, Setup
from president.server.journal.search_entries import evening_entry

VERSION = 3
_VERSION_1 = (
    "CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT NOT NULL)",
    "CREATE TABLE matches (id INTEGER PRIMARY KEY, status TEXT NOT NULL, started REAL NOT NULL,"
    " setup TEXT NOT NULL)",
    # There is no index by match: the moves of many tables then share the page at the end.
    "CREATE TABLE steps (id INTEGER PRIMARY KEY, match INTEGER NOT NULL, step INTEGER NOT NULL,"
    " seat INTEGER, cards TEXT NOT NULL, by_bot INTEGER NOT NULL)",
    "CREATE TABLE tokens (key TEXT PRIMARY KEY, match INTEGER NOT NULL) WITHOUT ROWID",
)
_VERSION_2 = (
    "ALTER TABLE matches ADD last_row INTEGER",
    "ALTER TABLE matches ADD damage TEXT",
    "CREATE TABLE rounds (match INTEGER NOT NULL, number INTEGER NOT NULL, ranking TEXT NOT NULL,"
    " record TEXT NOT NULL, PRIMARY KEY (match, number))",
)
ADD_ROUND = "REPLACE INTO rounds VALUES (?, ?, ?, ?)"


def as_json(value: object) -> str:
    return msgspec.json.encode(value).decode()


def without_moves(record: RecordedRound) -> RecordedRound:
    return structs.replace(record, moves=[], by_bot=[])


def bring_up_to_date(db: sqlite3.Connection) -> None:
    """Upgrade a journal, all or nothing. A damaged match stays as it is, with a note of why."""
    version = db.execute("PRAGMA user_version").fetchone()[0]
    if version == VERSION:
        return
    with db:
        db.execute("BEGIN")
        if version < 1:
            for statement in _VERSION_1:
                db.execute(statement)
        if version < 2:
            _to_version_2(db)
        _to_version_3(db)
        db.execute(f"PRAGMA user_version = {VERSION}")


def _note_damage(db: sqlite3.Connection, match_id: int, where: str, error: Exception) -> None:
    if isinstance(error, sqlite3.Error):
        raise error
    damage = json.dumps([where, str(error)])
    db.execute("UPDATE matches SET damage = ? WHERE id = ?", (damage, match_id))


# Version 3 stores a table's whole company, where version 2 had a part of it.


class _SetupOfVersion2(Struct):
    checkpoint: OldCheckpoint
    first_step: Count
    deal_step: Count
    deal_row: Count = 0
    round: RecordedRound | None = None


def _to_version_3(db: sqlite3.Connection) -> None:
    query = "SELECT id, status, setup FROM matches WHERE damage ISNULL ORDER BY id"
    for match_id, status, text in db.execute(query).fetchall():
        try:
            old = msgspec.json.decode(text, type=_SetupOfVersion2)
            company = upgraded(old.checkpoint, _stage(old, status), _rankings(db, match_id))
        except UNSOUND as error:
            _note_damage(db, match_id, "its set-up", error)
            continue
        setup = Setup(company, old.first_step, old.deal_step, old.deal_row, old.round)
        db.execute("UPDATE matches SET setup = ? WHERE id = ?", (as_json(setup), match_id))
        entry = evening_entry(old.checkpoint.match.id)
        db.execute(
            "REPLACE INTO tokens SELECT ?, match FROM tokens WHERE match = ? LIMIT 1",
            (entry, match_id),
        )


def _stage(old: _SetupOfVersion2, status: str) -> Stage:
    if status == "over":
        return "over"
    is_open = old.round and old.round.lineup.round > old.checkpoint.sheet.round
    return "in_round" if is_open else "between_rounds"


def _rankings(db: sqlite3.Connection, match_id: int) -> list[OldRanking]:
    """The rankings of the latest rounds. Version 2 kept an earlier host's in `meta`."""
    rankings = []
    for (text,) in db.execute("SELECT value FROM meta WHERE key = ?", (f"rankings {match_id}",)):
        rankings += msgspec.json.decode(text, type=list[OldRanking])
    query = "SELECT ranking, record FROM rounds WHERE match = ? ORDER BY number DESC LIMIT ?"
    for text, record in reversed(db.execute(query, (match_id, SHEET_ROUNDS)).fetchall()):
        rankings.append(ranking := msgspec.json.decode(text, type=OldRanking))
        ranking.record = msgspec.json.decode(record, type=RoundRecord)
    return rankings


# Version 2 added the table of rounds, and a checkpoint in each set-up.


def _to_version_2(db: sqlite3.Connection) -> None:
    for statement in _VERSION_2:
        db.execute(statement)
    matches = {row[0]: row for row in db.execute("SELECT id, status, started, setup FROM matches")}
    rows = db.execute("SELECT match, id, step, seat, cards, by_bot FROM steps ORDER BY match, id")
    for match_id, steps in groupby(rows, lambda row: row[0]):
        if match_id in matches:
            _upgrade_match(db, matches.pop(match_id), steps)
    for match in matches.values():
        _upgrade_match(db, match, ())


class _SeatOfVersion1(Struct):
    name: str
    key: str | None = None
    is_bot: bool = False


class _SetupOfVersion1(Struct):
    name: str
    settings: TableSettings
    seats: tuple[_SeatOfVersion1, ...]
    owner: int | None
    number: int
    first_step: int


def _upgrade_match(db: sqlite3.Connection, columns: Any, steps: Iterable[Any]) -> None:
    match_id, status, started, text = columns
    where = "its set-up"
    try:
        old = msgspec.json.decode(text, type=_SetupOfVersion1)
        match = Match(old.settings.rules, len(old.seats), old.settings.rounds)
        deal_step, deal_row, row = old.first_step, 0, 0
        for index, (_, row, step, seat, cards, by_bot) in enumerate(steps):
            where = f"step {index + 1}"
            if step != old.first_step + index:
                raise ValueError("it is missing")
            if seat is None:
                match.start_round(msgspec.json.decode(cards, type=Deal))
                deal_step, deal_row = step, row
            else:
                match.play(seat, cards.split(), by_bot=bool(by_bot))
        where = "its set-up"
        checkpoint, record = _upgrade_rounds(db, match_id, old, match, started)
    except UNSOUND as error:
        _note_damage(db, match_id, where, error)
        return
    setup = as_json(_SetupOfVersion2(checkpoint, old.first_step, deal_step, deal_row, record))
    last_row = None if status == "playing" else row
    db.execute(
        "UPDATE matches SET setup = ?, last_row = ? WHERE id = ?", (setup, last_row, match_id)
    )


def _upgrade_rounds(
    db: sqlite3.Connection, match_id: int, old: _SetupOfVersion1, match: Match, started: float
) -> tuple[OldCheckpoint, RecordedRound | None]:
    """Version 1 knew only each seat's last holder, who therefore has all its rounds."""
    names, sheet, record = [seat.name for seat in old.seats], Sheet(), None
    identity = msgspec.convert(
        {"id": secrets.token_hex(8), "number": old.number, "started": started}, MatchIdentity
    )
    for index, played in enumerate(match.records):
        lineup = sheet.lineup(match.rules, names)
        record = RecordedRound(played.deal, played.moves, played.by_bot, lineup=lineup)
        for result in match.results[index : index + 1]:
            ranking = OldRanking(result.order, tuple(names[seat] for seat in result.order))
            sheet = sheet.after(ranking.names, record.moves_by_name())
            ranked = as_json((ranking.seats, ranking.names))
            db.execute(ADD_ROUND, (match_id, lineup.round, ranked, as_json(record)))
    places = tuple(
        OldPlace(seat.name, OldMember(seat.name, seat.key, seat.is_bot) if seat.key else None)
        for seat in old.seats
    )
    owner = dict(enumerate(names)).get(-1 if old.owner is None else old.owner)
    checkpoint = OldCheckpoint(old.name, identity, old.settings, sheet, places, (), owner)
    return checkpoint, record and without_moves(record)
