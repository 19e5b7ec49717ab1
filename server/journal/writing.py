"""Writes to a server's open journal.

Writes are queued, and `commit` stores them together before any client hears of them. If that
fails, they stay queued and play goes on.
"""

import logging
import secrets
import sqlite3
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import msgspec
from msgspec import structs

from president.cards import Card
from president.protocol.checkpoint import Company, Ranking
from president.scores.record import RecordedRound
from president.server.journal.migrations import ADD_ROUND, as_json, bring_up_to_date, without_moves
from president.server.journal.reading import (
    UNSOUND,
    DamagedMatch,
    SavedMatch,
    Setup,
    Status,
    read_matches,
    read_setup,
)
from president.server.journal.search_entries import evening_entry, match_entry, ssh_entry

log = logging.getLogger(__name__)

_ADD_STEP = "INSERT INTO steps VALUES (?, ?, ?, ?, ?, ?)"
_ADD_ENTRY = "REPLACE INTO tokens VALUES (?, ?)"
_RETRY_SECONDS = 2.0
_MAX_QUEUED = 100_000


class _Resumption(NamedTuple):
    """The round in which a match would resume."""

    match_key: tuple[str, int]
    round: int


def _resumption(company: Company) -> _Resumption | None:
    if company.match is None or company.stage in ("over", "waiting"):
        return None
    return _Resumption(company.match.key, company.sheet.round + 1)


def warn_of_damage(journal: object, damage: Exception) -> None:
    text = "In %s, %s. It is left as it is, and not resumed."
    log.warning(text, journal, damage, extra={"code": "damaged_match"})


class Journal:
    """One server's open journal."""

    def __init__(self, db: sqlite3.Connection, label: str, *, durable: bool = True) -> None:
        self._db = db
        self.label = label
        self._durable = durable
        self._queue: list[tuple[str, tuple[Any, ...]]] = []
        self._steps: list[tuple[int, int, int, int | None, str, int]] = []
        self._unsaved_matches: set[int] = set()
        self._queued_rounds: dict[int, _Resumption | None] = {}
        self._stored_rounds: dict[int, _Resumption] = {}  # of each unfinished match, by its id
        self._retry_at: float | None = None
        self._gave_up = False
        self._has_new_round = False
        self.on_write: Callable[[], None] = lambda: None
        self.on_round_stored: Callable[[], None] = lambda: None
        bring_up_to_date(db)
        self._meta: dict[str, str] = dict(
            db.execute("SELECT key, value FROM meta WHERE typeof(value) = 'text'")
        )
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

    @property
    def stored_rounds(self) -> dict[tuple[str, int], int]:
        """The round in which each unfinished match would resume, by what is really on the disk."""
        return dict(self._stored_rounds.values()) if self._durable else {}

    def _note_stored(self, match_id: int, resumption: _Resumption | None) -> None:
        if resumption:
            self._stored_rounds[match_id] = resumption
        else:
            self._stored_rounds.pop(match_id, None)

    def secret(self, key: str, *, renew: bool = False) -> str:
        """A random value that lasts as long as this journal."""
        if renew or key not in self._meta:
            self.note(key, secrets.token_hex(16))
        return self._meta[key]

    @property
    def salt(self) -> str:
        """The salt of the password's hash: the first host's id, as only the hash is handed on."""
        return self.noted("salt") or self.secret("id")[:16]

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

    def save_match(self, match_id: int, setup: Setup, *, tokens: bool = True) -> None:
        company = setup.company
        assert company.match
        is_over = company.stage in ("over", "waiting")
        round = setup.round and without_moves(setup.round)
        self._write(
            "INSERT INTO matches VALUES (?, ?, ?, ?, ?, NULL) ON CONFLICT (id) DO UPDATE SET"
            " status = excluded.status, setup = excluded.setup,"
            " last_row = CASE status WHEN 'over' THEN last_row ELSE excluded.last_row END",
            match_id,
            "over" if is_over else "playing",
            company.match.started,
            as_json(structs.replace(setup, round=round, has_identity=True)),
            self._next_row if is_over else None,
        )
        self._queued_rounds[match_id] = _resumption(company)
        if is_over:
            self._write(_ADD_ENTRY, match_entry(*company.match.key), match_id)
        if not tokens:
            return
        entries = [evening_entry(company.match.id), *(member.key for member in company.members)]
        entries += [ssh_entry(m.name) for m in company.members if m.ssh_key is not None]
        for entry in entries:
            self._write(_ADD_ENTRY, entry, match_id)

    def forget_token(self, key: str) -> None:
        self._write("DELETE FROM tokens WHERE key = ?", key)

    def set_status(self, match_id: int, status: Status) -> None:
        statement = "UPDATE matches SET status = ?, last_row = coalesce(last_row, ?) WHERE id = ?"
        self._write(statement, status, self._next_row, match_id)
        if status != "playing":
            self._queued_rounds[match_id] = None

    def shelve_unfinished(self) -> None:
        for match_id in self.with_status("playing", "abandoned"):
            self.set_status(match_id, "shelved")

    def add_round(self, match_id: int, ranking: Ranking, record: RecordedRound) -> None:
        self._has_new_round = True
        by_seat_and_name = as_json((ranking.seats, ranking.names))
        self._write(ADD_ROUND, match_id, record.lineup.round, by_seat_and_name, as_json(record))

    def add_deal(self, match_id: int, step: int) -> int:
        """Mark the deal's place, and give its row. The cards are in the set-up."""
        self._add_step(match_id, step, None, "", False)
        return self._next_row - 1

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
        while self._queued_rounds:
            self._note_stored(*self._queued_rounds.popitem())
        if self._has_new_round:
            self._has_new_round = False
            self.on_round_stored()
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
        rows = self._read(
            "SELECT match FROM tokens WHERE key = ? AND typeof(match) = 'integer'", key
        )
        return int(rows[0][0]) if rows else None

    def match_of_evening(self, evening: str, number: int) -> tuple[int, Setup] | None:
        """The id and the set-up of that match, if it ended here."""
        if (match_id := self.match_of(match_entry(evening, number))) is not None:
            with suppress(DamagedMatch):
                return match_id, read_setup(self._db, match_id)[1]
        return None

    def finished_round(self, match_id: int, number: int) -> RecordedRound | None:
        query = "SELECT record FROM rounds WHERE match = ? AND number = ?"
        stored = self._read(query, match_id, number) if 0 < number < 2**53 else []
        queued = [v for s, v in self._queue if s is ADD_ROUND and v[:2] == (match_id, number)]
        for row in (*stored, *queued):
            with suppress(*UNSOUND):
                return msgspec.json.decode(row[-1], type=RecordedRound)
        return None

    def load(self, match_id: int) -> SavedMatch | None:
        return next(iter(self.load_all([match_id])), None)

    def load_all(self, ids: Sequence[int]) -> list[SavedMatch]:
        self.commit()
        # Playing on from an older step would fork a match.
        whole = [match_id for match_id in ids if match_id not in self._unsaved_matches]
        found: list[SavedMatch | Exception] = []
        try:
            found += read_matches(self._db, whole)
        except sqlite3.Error as error:
            found.append(error)
        for damage in (entry for entry in found if isinstance(entry, Exception)):
            warn_of_damage(self.label, damage)
        loaded = [entry for entry in found if isinstance(entry, SavedMatch)]
        for saved in loaded:
            self._note_stored(saved.id, _resumption(saved.setup.company))
        return loaded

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
