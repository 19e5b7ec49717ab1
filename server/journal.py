"""The journal: every deal and move of every match, in SQLite.

Writes are queued, and `commit` stores them together before any client hears of them. If that
fails, they stay queued and play goes on.
"""

import logging
import secrets
import sqlite3
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import msgspec
from msgspec import Struct

from president.cards import Card
from president.match import Deal, Match
from president.server.settings import TableSettings

log = logging.getLogger(__name__)

VERSION = 1
SCHEMA = f"""
BEGIN;
CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE matches (
    id INTEGER PRIMARY KEY, status TEXT NOT NULL, started REAL NOT NULL, setup TEXT NOT NULL
);
-- A deal has no seat, and its cards are JSON. A move's cards are separated by spaces.
-- There is no index by match: the moves of many tables then share the page at the end.
CREATE TABLE steps (
    id INTEGER PRIMARY KEY, match INTEGER NOT NULL, step INTEGER NOT NULL, seat INTEGER,
    cards TEXT NOT NULL, by_bot INTEGER NOT NULL
);
CREATE TABLE tokens (key TEXT PRIMARY KEY, match INTEGER NOT NULL) WITHOUT ROWID;
PRAGMA user_version = {VERSION};
COMMIT;
"""
_ADD_STEP = "INSERT INTO steps VALUES (?, ?, ?, ?, ?, ?)"
_RETRY_SECONDS = 2.0
_MAX_QUEUED = 100_000

# `playing` is resumed at start-up. `abandoned` left memory. `shelved`: the host declined it.
Status = Literal["playing", "abandoned", "shelved", "over"]


class SavedSeat(Struct, frozen=True):
    """`key` is the hash of its token, if a client holds it."""

    name: str
    key: str | None = None
    is_bot: bool = False


class SavedTable(Struct, frozen=True):
    """A match's `setup` column."""

    name: str
    settings: TableSettings
    seats: tuple[SavedSeat, ...]
    owner: int | None
    number: int
    first_step: int


@dataclass
class SavedMatch:
    """A match as it was read back."""

    id: int
    status: Status
    started: float
    table: SavedTable
    match: Match


class DamagedMatch(Exception):
    """A match in a journal cannot be played back."""


def read_match(db: sqlite3.Connection, match_id: int) -> SavedMatch:
    """Play a saved match back through the engine, which checks every step."""
    where = "its set-up"
    try:
        status, started, setup = db.execute(
            "SELECT status, started, setup FROM matches WHERE id = ?", (match_id,)
        ).fetchone()
        table = msgspec.json.decode(setup, type=SavedTable)
        match = Match(table.settings.rules, len(table.seats), table.settings.rounds)
        steps = db.execute(
            "SELECT step, seat, cards, by_bot FROM steps WHERE id >= ? AND match = ? ORDER BY id",
            (table.first_step, match_id),
        )
        for index, (step, seat, cards, by_bot) in enumerate(steps):
            where = f"step {index + 1}"
            if step != table.first_step + index:
                raise ValueError("it is missing")
            if seat is None:
                match.start_round(msgspec.json.decode(cards, type=Deal))
            else:
                match.play(seat, cards.split(), by_bot=bool(by_bot))
        return SavedMatch(match_id, status, float(started), table, match)
    except (sqlite3.Error, msgspec.MsgspecError, ValueError, TypeError, AttributeError) as error:
        raise DamagedMatch(f"match {match_id} is damaged at {where}: {error}") from None


class Journal:
    """One server's open journal."""

    def __init__(self, db: sqlite3.Connection, label: str, *, durable: bool = True) -> None:
        self._db = db
        self.label = label
        self._durable = durable
        self._queue: list[tuple[str, tuple[Any, ...]]] = []
        self._steps: list[tuple[int, int, int, int | None, str, int]] = []
        self._unsaved_matches: set[int] = set()
        self._retry_at: float | None = None
        self._gave_up = False
        self.on_write: Callable[[], None] = lambda: None
        if not db.execute("PRAGMA user_version").fetchone()[0]:
            db.executescript(SCHEMA)
        self._meta: dict[str, str] = dict(db.execute("SELECT key, value FROM meta"))
        self._last_match: int = db.execute("SELECT max(id) FROM matches").fetchone()[0] or 0
        # A match numbers its steps from the id of its first row, so no step is above its row's id.
        self._next_row: int = (db.execute("SELECT max(id) FROM steps").fetchone()[0] or 0) + 1

    @property
    def saving(self) -> bool:
        return self._durable and self._retry_at is None

    @property
    def behind(self) -> bool:
        """Whether some moves are in memory only, and may yet be stored."""
        return self._retry_at is not None and not self._gave_up

    def secret(self, key: str, *, renew: bool = False) -> str:
        """A random value that lasts as long as this journal."""
        if renew or key not in self._meta:
            self.note(key, secrets.token_hex(16))
        return self._meta[key]

    def noted(self, key: str) -> str:
        return self._meta.get(key, "")

    def note(self, key: str, value: str) -> None:
        if value != self.noted(key):
            self._meta[key] = value
            self._write("REPLACE INTO meta VALUES (?, ?)", key, value)

    def new_match(self) -> tuple[int, int]:
        """The id of a new match, and the number of its first step."""
        self._last_match += 1
        self._next_row += 1  # past the step of any open turn, so that no turn's id comes twice
        return self._last_match, self._next_row

    def save_table(self, match_id: int, table: SavedTable, *, over: bool) -> None:
        # A finished match keeps the names that played it, whoever comes and goes afterwards.
        self._write(
            "INSERT INTO matches VALUES (?, ?, ?, ?) ON CONFLICT (id) DO UPDATE"
            " SET status = excluded.status, setup = excluded.setup WHERE status != 'over'",
            match_id,
            "over" if over else "playing",
            time.time(),
            msgspec.json.encode(table).decode(),
        )
        for seat in table.seats:
            if seat.key:
                self._write("REPLACE INTO tokens VALUES (?, ?)", seat.key, match_id)

    def forget_token(self, key: str) -> None:
        self._write("DELETE FROM tokens WHERE key = ?", key)

    def set_status(self, match_id: int, status: Status) -> None:
        self._write("UPDATE matches SET status = ? WHERE id = ?", status, match_id)

    def add_deal(self, match_id: int, step: int, deal: Deal) -> None:
        self._add_step(match_id, step, None, msgspec.json.encode(deal).decode(), False)

    def add_move(
        self, match_id: int, step: int, seat: int, cards: Sequence[Card], by_bot: bool
    ) -> None:
        self._add_step(match_id, step, seat, " ".join(cards), by_bot)

    def _add_step(
        self, match_id: int, step: int, seat: int | None, cards: str, by_bot: bool
    ) -> None:
        self._unsaved_matches.add(match_id)
        if not self._gave_up:
            if not self._steps:
                self.on_write()
            self._steps.append((self._next_row, match_id, step, seat, cards, int(by_bot)))
        self._next_row += 1

    def _write(self, statement: str, *values: Any) -> None:
        if not self._gave_up:
            self._queue.append((statement, values))
            self.on_write()

    def commit(self) -> None:
        if not (self._steps or self._queue):
            return
        if self._retry_at is not None and time.monotonic() < self._retry_at:
            return
        db = self._db
        try:
            if len(self._steps) == 1 and not self._queue:
                db.execute(_ADD_STEP, self._steps[0])
            else:
                with db:
                    db.execute("BEGIN")
                    for statement, values in self._queue:
                        db.execute(statement, values)
                    db.executemany(_ADD_STEP, self._steps)
        except sqlite3.Error as error:
            self._failed(error)
            return
        self._queue.clear()
        self._steps.clear()
        self._unsaved_matches.clear()
        if self._retry_at is not None:
            self._retry_at = None
            log.warning(
                "Saving works again, and %s has caught up.", self.label, extra={"code": "saving"}
            )

    def _failed(self, error: sqlite3.Error) -> None:
        if self._retry_at is None:
            log.warning(
                "Cannot save to %s (%s). Play goes on, but a crash would lose the moves from now"
                " on. Free some disk space, and saving will catch up.",
                self.label,
                error,
                extra={"code": "not_saving"},
            )
        self._retry_at = time.monotonic() + _RETRY_SECONDS
        if len(self._queue) + len(self._steps) > _MAX_QUEUED:
            self._gave_up = True
            self._queue.clear()
            self._steps.clear()
            log.warning(
                "Too many moves are unsaved: saving is off until the server restarts.",
                extra={"code": "gave_up"},
            )

    def with_status(self, *statuses: Status) -> list[int]:
        """The ids of those matches, newest first."""
        rows = self._read("SELECT id, status FROM matches ORDER BY id DESC")
        return [match_id for match_id, status in rows if status in statuses]

    def match_of(self, key: str) -> int | None:
        rows = self._read("SELECT match FROM tokens WHERE key = ?", key)
        return int(rows[0][0]) if rows else None

    def load(self, match_id: int) -> SavedMatch | None:
        self.commit()
        if match_id in self._unsaved_matches:
            return None  # playing on from an older step would fork the match
        try:
            return read_match(self._db, match_id)
        except DamagedMatch as error:
            log.warning(
                "In %s, %s. It is left as it is, and not resumed.",
                self.label,
                error,
                extra={"code": "damaged_match"},
            )
            return None

    def _read(self, statement: str, *values: Any) -> list[Any]:
        self.commit()
        try:
            return self._db.execute(statement, values).fetchall()
        except sqlite3.Error as error:
            log.warning(
                "Cannot read %s (%s). New matches can still be played.",
                self.label,
                error,
                extra={"code": "cannot_read"},
            )
            return []

    def close(self) -> None:
        if self._retry_at is not None:
            self._retry_at = 0.0
        self.commit()
        self._db.close()
