"""The journal's tables, and the upgrade from version 1, which had no checkpoints."""

import json
import secrets
import sqlite3
from collections.abc import Iterable
from itertools import groupby
from typing import Any

import msgspec
from msgspec import Struct, structs

from president.match import Deal, Match
from president.protocol.checkpoint import (
    Checkpoint,
    MatchIdentity,
    Member,
    Place,
    Ranking,
    TableSettings,
)
from president.record import RecordedRound
from president.server.saved_matches import UNSOUND, Setup
from president.sheet import Sheet

VERSION = 2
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
    """All or nothing. A match that cannot be played back stays as it is, with a note of why."""
    version = db.execute("PRAGMA user_version").fetchone()[0]
    if version == VERSION:
        return
    with db:
        db.execute("BEGIN")
        for statement in _VERSION_2 if version else (*_VERSION_1, *_VERSION_2):
            db.execute(statement)
        matches = {
            row[0]: row for row in db.execute("SELECT id, status, started, setup FROM matches")
        }
        rows = db.execute(
            "SELECT match, id, step, seat, cards, by_bot FROM steps ORDER BY match, id"
        )
        for match_id, steps in groupby(rows, lambda row: row[0]):
            if match_id in matches:
                _upgrade_match(db, matches.pop(match_id), steps)
        for match in matches.values():
            _upgrade_match(db, match, ())
        db.execute(f"PRAGMA user_version = {VERSION}")


class _OldSeat(Struct):
    name: str
    key: str | None = None
    is_bot: bool = False


class _OldSetup(Struct):
    name: str
    settings: TableSettings
    seats: tuple[_OldSeat, ...]
    owner: int | None
    number: int
    first_step: int


def _upgrade_match(db: sqlite3.Connection, columns: Any, steps: Iterable[Any]) -> None:
    match_id, status, started, text = columns
    where = "its set-up"
    try:
        old = msgspec.json.decode(text, type=_OldSetup)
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
        if isinstance(error, sqlite3.Error):
            raise
        damage = json.dumps([where, str(error)])
        db.execute("UPDATE matches SET damage = ? WHERE id = ?", (damage, match_id))
        return
    setup = as_json(Setup(checkpoint, old.first_step, deal_step, deal_row, record))
    last_row = None if status == "playing" else row
    db.execute(
        "UPDATE matches SET setup = ?, last_row = ? WHERE id = ?", (setup, last_row, match_id)
    )


def _upgrade_rounds(
    db: sqlite3.Connection, match_id: int, old: _OldSetup, match: Match, started: float
) -> tuple[Checkpoint, RecordedRound | None]:
    """Version 1 knew only each seat's last holder, who therefore has all its rounds."""
    names, sheet, record = [seat.name for seat in old.seats], Sheet(), None
    identity = msgspec.convert(
        {"id": secrets.token_hex(8), "number": old.number, "started": started}, MatchIdentity
    )
    for index, played in enumerate(match.records):
        lineup = sheet.lineup(match.rules, names)
        record = RecordedRound(played.deal, played.moves, played.by_bot, lineup=lineup)
        for result in match.results[index : index + 1]:
            ranking = Ranking(result.order, tuple(names[seat] for seat in result.order))
            sheet = sheet.after(ranking.names, record.moves_by_name())
            db.execute(ADD_ROUND, (match_id, lineup.round, as_json(ranking), as_json(record)))
    places = tuple(
        Place(seat.name, Member(seat.name, seat.key, seat.is_bot) if seat.key else None)
        for seat in old.seats
    )
    owner = dict(enumerate(names)).get(-1 if old.owner is None else old.owner)
    checkpoint = Checkpoint(old.name, identity, old.settings, sheet, places, (), owner)
    return checkpoint, record and without_moves(record)
