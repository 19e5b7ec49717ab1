"""Keeps a player's finished rounds, each as it ends, in a file on their own computer.

A file only ever holds the rounds of one table. When the player comes to a table that lacks some
of them, that file stays as it is, and another begins with the rounds that the two share.
"""

import asyncio
import errno
import hashlib
import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path

from msgspec import structs

from president.client.client import Client
from president.client.ui.terminal.terminal import Terminal
from president.events import Tagged
from president.protocol import limits
from president.protocol import messages as m
from president.protocol.checkpoint import Company
from president.protocol.round_marks import MatchIdentity, RoundMark, round_digest
from president.scores.record import MatchRecord, RecordedRound
from president.storage.kept_match import END, RecordError, date_of, write_record, write_round
from president.storage.stored_files import NotUtf8, read_kept_match, with_clean_names
from president.storage.whole_writes import sync
from president.system.tasks import report_failure

_ASKED_AT_ONCE = 50  # the rest of a long match must not use up our allowance of messages


def _paths(data_dir: Path, match: MatchIdentity, name: str) -> Iterator[Path]:
    """The names that this player's files of that match take, in order."""
    whose = hashlib.sha256(f"{match.id} {match.number} {name}".encode()).hexdigest()[:4]
    stem = f"{date_of(match.started).replace(' ', '-').replace(':', '')}-{whose}"
    yield data_dir / "matches" / f"{stem}.txt"
    for number in count(2):
        yield data_dir / "matches" / f"{stem}-{number}.txt"


def _kept_files(
    data_dir: Path, match: MatchIdentity, name: str, not_utf8: NotUtf8 = lambda path: None
) -> Iterator[tuple[Path, MatchRecord]]:
    for path in _paths(data_dir, match, name):
        if not os.path.exists(path):  # noqa: PTH110 - Path.exists raises on a folder we may not read
            return
        try:
            yield path, read_kept_match(path)
        except (OSError, ValueError) as error:
            if isinstance(error, RecordError) and error.code == "not_utf8":
                not_utf8(path)


def _shared(rounds: Sequence[RecordedRound], marks: Sequence[RoundMark]) -> list[RecordedRound]:
    """These rounds, up to the last that is among those of a table's match."""
    by_number = {mark.round: mark for mark in marks}
    for index in reversed(range(len(rounds))):
        record = rounds[index]
        if (mark := by_number.get(record.lineup.round)) and (result := record.played().result):
            ranking = [record.lineup.names[seat] for seat in result.order]
            if round_digest(ranking, record).startswith(mark.digest):
                return list(rounds[: index + 1])
    return []


def kept_rounds(data_dir: Path, company: Company, name: str) -> list[RecordedRound]:
    """The rounds of this company's match that the player of that name has in their files."""
    assert company.match
    marks = [ranking.mark for ranking in company.rankings_of_match]
    files = _kept_files(data_dir, company.match, name)
    return max((_shared(kept.rounds, marks) for _, kept in files), key=len, default=[])


class MatchKeeper:
    """Writes each round that the table sends as it ends, and asks for those that were missed."""

    def __init__(self, client: Client, terminal: Terminal) -> None:
        self._client, self._table, self._terminal = client, client.table, terminal
        self._match: MatchIdentity | None = None
        self._record = MatchRecord()
        self.path: Path | None = None
        self._size: int | None = None  # of that file as we left it, once we have written to it
        self._written = self._asked = self._last = 0
        self._next = 1
        self._may_be_elsewhere = self._is_worth_a_file = False
        self._request: asyncio.TimerHandle | None = None

    @property
    def record(self) -> MatchRecord | None:
        """The latest match, if we have finished a round of it."""
        return self._record if self._record.kept_by in self._record.names else None

    @property
    def is_behind(self) -> bool:
        return self._next <= self._last

    def take(self, message: Tagged) -> None:
        table = self._table
        match message:
            case m.Welcome():
                self._may_be_elsewhere = True
                return
            case m.State() if (match := table.evening.match) and table.is_member:
                self._follow(match)
                self._record.kept_by, self._last = table.name, table.sheet.round
            case m.Record(round) if round >= self._next and self._is_ours:
                self._last = max(self._last, round)
                if round == self._next:
                    self._add(message)
            case m.Error("no_record") if self.is_behind:
                self._next += 1
            case _:
                return
        if self._request:
            self._request.cancel()
        if self.is_behind:
            self._asked += 1
            wait = 0 if self._asked < _ASKED_AT_ONCE else 2 / limits.MESSAGES_PER_SECOND
            ask = m.GetRecord(self._next)
            self._request = asyncio.get_running_loop().call_later(wait, self._client.send, ask)
        else:
            self.write()

    @property
    def _is_ours(self) -> bool:
        return self._match is not None and not self._may_be_elsewhere

    def _marks(self, match: MatchIdentity) -> list[RoundMark]:
        """The table's latest rounds: by their content, or with no checkpoint by their ranking."""
        table = self._table
        if table.checkpoint and table.checkpoint.company.match == match:
            return [ranking.mark for ranking in table.checkpoint.company.rankings_of_match]
        first = table.sheet.round - len(table.rankings) + 1
        numbered = enumerate(table.rankings, first)
        return [RoundMark(match.number, n, round_digest(names, None)) for n, names in numbered]

    def _follow(self, match: MatchIdentity) -> None:
        known, rounds = self._match, self._record.rounds
        is_same = known is not None and (known.id, known.number) == (match.id, match.number)
        if not is_same:
            self._take_up(match, [])
        elif self._may_be_elsewhere:
            shared = _shared(rounds, self._marks(match))
            if len(shared) < len(rounds):
                self.write()
                self._take_up(match, shared)
            else:
                self._go_on_after(rounds)
        self._match, self._may_be_elsewhere = match, False

    def _take_up(self, match: MatchIdentity, rounds: list[RecordedRound]) -> None:
        """Go on in a file that has only this table's rounds; or else in a new one."""
        table, folder, marks = self._table, self._terminal.data_dir, self._marks(match)
        not_utf8 = self._terminal.not_utf8
        files = list(_kept_files(folder, match, table.name, not_utf8)) if folder else []
        self.path, self._size, self._written, self._asked = None, None, 0, 0
        for path, kept in files:
            shared = _shared(kept.rounds, marks)
            if len(shared) == len(kept.rounds) >= len(rounds):
                self.path, self._written, rounds = path, len(shared), shared
            elif len(shared) > len(rounds):
                self.path, self._written, rounds = None, 0, shared
        self._record = MatchRecord(table.state.table, date_of(match.started), rounds, table.name)
        # A copy of the shared rounds alone would add nothing to the file that they came from.
        self._is_worth_a_file = False
        self._go_on_after(rounds)

    def _go_on_after(self, rounds: Sequence[RecordedRound]) -> None:
        oldest = self._table.sheet.round - limits.SHEET_ROUNDS + 1
        self._next = max(oldest, rounds[-1].lineup.round + 1 if rounds else 1)

    def _add(self, message: m.Record) -> None:
        self._next += 1
        moves, lineup = message.record, structs.replace(message.lineup, round=message.round)
        round = RecordedRound(moves.deal, moves.moves, moves.by_bot, lineup=lineup)
        round.takeovers += message.takeovers
        with suppress(ValueError):  # the server's record breaks the rules
            if round.played().over:
                self._record.rounds.append(with_clean_names(round))
                self._is_worth_a_file = True

    def write(self) -> OSError | None:
        """Add the new rounds to the file. What fails is tried again with the next round."""
        folder, rounds = self._terminal.data_dir, self._record.rounds
        if folder is None or self._written == len(rounds) or not self._is_worth_a_file:
            return None
        if (record := self.record) is None or self._match is None:
            return None
        try:
            if not (self.path and _append(self.path, self._size, rounds[self._written :])):
                self.path = _create(_paths(folder, self._match, record.kept_by or ""), record)
            self._size = self.path.stat().st_size
        except OSError as error:
            self._terminal.cannot_write(folder / "matches", error)
            return error
        self._written = len(rounds)
        syncing = asyncio.get_running_loop().run_in_executor(None, _sync_if_possible, self.path)
        syncing.add_done_callback(report_failure)
        return None


def _sync_if_possible(path: Path) -> None:
    with suppress(OSError):
        sync(path)
        sync(path.parent)


def _create(paths: Iterator[Path], record: MatchRecord) -> Path:
    path = next(path for path in paths if not path.exists())
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with path.open("xb") as file:
            file.write(write_record(record).encode())
    except FileExistsError:
        raise
    except OSError:
        path.unlink(missing_ok=True)
        raise
    return path


def _append(path: Path, size: int | None, rounds: list[RecordedRound]) -> bool:
    """Add rounds to the file. False if it was moved or edited, and so is not ours to change."""
    end = END.encode()
    text = "".join(map(write_round, rounds)).encode() + end
    with suppress(FileNotFoundError), path.open("r+b", buffering=0) as file:
        at = file.seek(max(0, os.fstat(file.fileno()).st_size - len(end)))
        if file.read() != end or size not in (None, file.tell()):
            return False
        file.seek(at)
        try:
            if file.write(text) != len(text):
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        except OSError:
            file.seek(at)
            file.write(end)
            file.truncate()
            raise
        return True
    return False
