"""Keeps a player's finished rounds, each as it ends, in a file on their own computer."""

import asyncio
import errno
import hashlib
import os
import time
from collections.abc import Iterator
from itertools import count
from pathlib import Path

from msgspec import UNSET, structs

from president.client.client import Client
from president.client.stored_files import read_kept_match, with_clean_names
from president.client.ui.scores import date_of
from president.client.ui.terminal import Terminal
from president.events import Tagged
from president.kept_file import END, write_record, write_round
from president.match import RoundRecord
from president.protocol import limits
from president.protocol import messages as m
from president.protocol.checkpoint import HostChange, MatchIdentity
from president.record import MatchRecord, RecordedRound, with_fixed_company

_ASKED_AT_ONCE = 50  # the rest of a long match must not use up our allowance of messages


class MatchKeeper:
    """Version 2 sends each round as it ends. We ask for those missed, or in version 1 for all."""

    def __init__(self, client: Client, terminal: Terminal) -> None:
        self._client, self._table, self._terminal = client, client.table, terminal
        self._match: MatchIdentity | None = None
        self._request: asyncio.TimerHandle | None = None
        self._begin(time.time())

    def _begin(self, started: float) -> None:
        table = self._table
        self._record = MatchRecord(table.state.table, date_of(started), [], table.name)
        self._old_rounds: list[RoundRecord] = []
        self._old_company = table.rules, table.names
        self.path: Path | None = None
        self._written = self._asked = self._last = 0
        self._next = 1
        self._warned = False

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
            case m.State() if (match := table.evening.match) and table.is_member:
                if not self._match or (match.id, match.number) != (
                    self._match.id,
                    self._match.number,
                ):
                    self._take_up(match)
                elif match.hosts != self._match.hosts:
                    self._leave_fork(self._match.hosts, match)
                self._match = match
                self._record.kept_by, self._last = table.name, table.sheet.round
            case m.MatchOver() if table.state.evening is UNSET and table.seat is not None:
                self._begin(time.time())
                self._last = table.sheet.round
            case m.Record(round) if round >= self._next:
                self._last = max(self._last, round)
                if round == self._next:
                    self._add(message)
            case m.Error("no_record") if self.is_behind:
                self._next = self._next + 1 if self._match else self._last + 1
            case _:
                return
        if self.is_behind:
            self._asked += 1
            wait = 0 if self._asked < _ASKED_AT_ONCE else 2 / limits.MESSAGES_PER_SECOND
            if self._request:
                self._request.cancel()
            ask = m.GetRecord(self._next)
            self._request = asyncio.get_running_loop().call_later(wait, self._client.send, ask)

    def _take_up(self, match: MatchIdentity) -> None:
        """After a restart or a change of host, the same file goes on."""
        self._match = match
        self._begin(match.started)
        self._next = max(1, self._table.sheet.round - limits.SHEET_ROUNDS + 1)
        for path in self._paths():
            if not os.path.exists(path):  # noqa: PTH110 - Path.exists raises on a folder we may not read
                return
            try:
                kept = read_kept_match(path)
            except (OSError, ValueError):
                continue
            if kept.rounds[-1].lineup.round <= self._table.sheet.round:
                self._record, self.path, self._written = kept, path, len(kept.rounds)
                self._next = kept.rounds[-1].lineup.round + 1
                return

    def _leave_fork(self, hosts: tuple[HostChange, ...], match: MatchIdentity) -> None:
        """The host has changed. Any rounds that we played apart stay in the old file."""
        apart = set(hosts) ^ set(match.hosts)
        common = min(change.round if change.number == match.number else 0 for change in apart)
        rounds = [round for round in self._record.rounds if round.lineup.round <= common]
        if len(rounds) < len(self._record.rounds):
            self._record.rounds, self.path, self._written = rounds, None, 0
        self._next = min(self._next, common + 1)

    def _paths(self) -> Iterator[Path]:
        folder = self._terminal.data_dir
        stamp = self._record.date.replace(" ", "-").replace(":", "")
        if self._match:
            whose = f"{self._match.id} {self._match.number} {self._record.kept_by}".encode()
            stamp += f"-{hashlib.sha256(whose).hexdigest()[:4]}"
        for number in count(1) if folder else ():
            assert folder
            yield folder / "matches" / f"{stamp}{f'-{number}' if number > 1 else ''}.txt"

    def _add(self, message: m.Record) -> None:
        self._next += 1
        moves = message.record
        try:
            if message.lineup is UNSET:
                self._old_rounds.append(moves)
                if not self.is_behind:
                    self._record.rounds = with_fixed_company(*self._old_company, self._old_rounds)
            else:
                lineup = structs.replace(message.lineup, round=message.round)
                round = RecordedRound(moves.deal, moves.moves, moves.by_bot, lineup=lineup)
                round.takeovers += message.takeovers or ()
                if round.played().over:
                    self._record.rounds.append(with_clean_names(round))
        except ValueError:
            return  # the server's record breaks the rules
        if not self.is_behind:
            self.write()

    def write(self) -> OSError | None:
        """Add the new rounds to the file. What fails is tried again with the next round."""
        record = self.record
        if record is None or self._terminal.data_dir is None or self._written == len(record.rounds):
            return None
        try:
            if self.path:
                self._append(self.path, record.rounds[self._written :])
            else:
                (self._terminal.data_dir / "matches").mkdir(parents=True, exist_ok=True)
                path = next(path for path in self._paths() if not path.exists())
                with path.open("xb") as file:
                    file.write(write_record(record).encode())
                self.path = path
        except OSError as error:
            if not self._warned:
                self._terminal.cannot_write(self._terminal.data_dir / "matches", error)
            self._warned = True
            return error
        self._written = len(record.rounds)
        return None

    def _append(self, path: Path, rounds: list[RecordedRound]) -> None:
        end = END.encode()
        try:
            with path.open("r+b", buffering=0) as file:
                at = file.seek(-len(end), os.SEEK_END)
                if file.read() != end:
                    raise FileNotFoundError
                text = "".join(map(write_round, rounds)).encode() + end
                file.seek(at)
                try:
                    if file.write(text) != len(text):
                        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
                except OSError:
                    file.seek(at)
                    file.write(end)
                    file.truncate()
                    raise
        except FileNotFoundError:  # moved or edited meanwhile: it is no longer ours to change
            self.path, self._written = None, 0
            if error := self.write():
                raise error from None
