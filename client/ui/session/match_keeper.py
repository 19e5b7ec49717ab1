"""Keeps a player's finished rounds, each as it ends, in a file on their own computer.

A file only ever holds the rounds of one table. When the player comes to a table that lacks some
of them, that file stays as it is, and another begins with the rounds that the two share.
"""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from msgspec import ValidationError, convert, structs

from president.client.client import Client
from president.client.ui.session.earlier_matches import EarlierMatches
from president.client.ui.terminal.terminal import Terminal
from president.events import Tagged
from president.protocol import limits
from president.protocol import messages as m
from president.protocol.checkpoint import Company
from president.protocol.round_marks import RoundMark, round_digest
from president.scores.identity import MatchIdentity, end_of
from president.scores.record import MatchRecord, RecordedRound
from president.scores.sheet import LastPlace
from president.storage.kept_files import (
    KeptFile,
    files_of_match,
    sync_if_possible,
    with_clean_hosts,
    with_clean_names,
)
from president.storage.kept_format import date_of
from president.system.tasks import report_failure

_ASKED_AT_ONCE = 50  # the rest of a long match must not use up our allowance of messages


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


def _checked(message: m.Record) -> RecordedRound | None:
    """The round that a table has sent, unless it is unfinished or breaks the rules."""
    moves, lineup = message.record, structs.replace(message.lineup, round=message.round)
    round = RecordedRound(moves.deal, moves.moves, moves.by_bot, lineup=lineup)
    round.takeovers += message.takeovers
    with suppress(ValueError):
        if round.played().over:
            return with_clean_names(round)
    return None


def kept_rounds(data_dir: Path, company: Company, name: str) -> list[RecordedRound]:
    """The rounds of this company's match that the player of that name has in their files."""
    assert company.match
    marks = [ranking.mark for ranking in company.rankings_of_match]
    files = files_of_match(data_dir, company.match.key, name)
    return max((_shared(kept.rounds, marks) for _, kept in files), key=len, default=[])


class MatchKeeper:
    """Writes each round that the table sends as it ends, and asks for those that were missed."""

    def __init__(self, client: Client, terminal: Terminal) -> None:
        self._client, self._table, self._terminal = client, client.table, terminal
        self._match: MatchIdentity | None = None
        self._record = MatchRecord()
        self._file = KeptFile()
        self._earlier = EarlierMatches(terminal)
        self._asked: m.GetRecord | None = None  # and not yet answered
        self._requests_made = 0
        self._next_round, self._last_round = 1, 0  # the rounds that we still lack
        self._may_be_at_another_table = False  # from a welcome until the state that follows
        self._is_worth_a_file = False
        self._request: asyncio.TimerHandle | None = None

    @property
    def record(self) -> MatchRecord | None:
        """The latest match, if we have finished a round of it."""
        return self._record if self._record.kept_by in self._record.names else None

    @property
    def path(self) -> Path | None:
        return self._file.path

    @property
    def is_behind(self) -> bool:
        return self._next_round <= self._last_round

    @property
    def is_saved(self) -> bool:
        """Whether a file has every round so far."""
        return bool(self.path and not self.is_behind and not self._file.lacks_some_of(self._record))

    def take(self, message: Tagged) -> None:
        table = self._table
        match message:
            case m.Welcome():
                self._may_be_at_another_table, self._asked = True, None
                self._cancel_request()
                return
            case m.State() if (match := table.evening.match) and table.is_member:
                self._follow(match)
                self._record.kept_by, self._last_round = table.name, table.sheet.round
                self._note_settings()
                if not table.in_match:
                    self._end(present=0)
            # Whoever comes back after the end is told of it again, but has not seen who was there.
            case m.MatchOver() if self._is_ours and table.is_member and not self._record.end:
                statuses = [player.status for player in table.state.players]
                self._end(present=statuses.count("present") + statuses.count("idle"))
            case m.Record() if message.match:
                self._asked = None
                self._earlier.take(message, _checked(message))
            case m.Record(round):
                if self._asked and self._asked.round == round:
                    self._asked = None
                if round >= self._next_round and self._is_ours:
                    self._last_round = max(self._last_round, round)
                    if round == self._next_round:
                        self._add(message)
            case m.Error("no_record") if asked := self._asked:
                self._asked = None
                if asked == self._earlier.request:
                    self._earlier.finish()
                elif self.is_behind and asked == m.GetRecord(self._next_round):
                    self._next_round += 1
            case _:
                return
        if not self.is_behind:
            self.write()
        self._ask_soon()

    def _ask_soon(self) -> None:
        """One round at a time, those of the table's own match first."""
        self._cancel_request()
        ask = m.GetRecord(self._next_round) if self.is_behind else self._earlier.request
        if ask and self._asked is None:
            self._requests_made += 1
            wait = 0 if self._requests_made < _ASKED_AT_ONCE else 2 / limits.MESSAGES_PER_SECOND
            self._request = asyncio.get_running_loop().call_later(wait, self._ask, ask)

    def _cancel_request(self) -> None:
        if self._request:
            self._request.cancel()

    def _ask(self, request: m.GetRecord) -> None:
        self._asked = request
        self._client.send(request)

    @property
    def _is_ours(self) -> bool:
        return self._match is not None and not self._may_be_at_another_table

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
        has_arrived = known is None or known.key != match.key or self._may_be_at_another_table
        if known is None or known.key != match.key:
            if not self.write() and known and self._record.end and not self.is_behind:
                self._earlier.note_whole(known)
            self._take_up(match, [])
        elif self._may_be_at_another_table:
            shared = _shared(rounds, self._marks(match))
            if len(shared) < len(rounds) or self._ended_elsewhere(self._record):
                self.write()
                self._take_up(match, shared)
            else:
                self._go_on_after(rounds)
        self._match, self._may_be_at_another_table = match, False
        self._record.identity = with_clean_hosts(match)
        if has_arrived:
            self._earlier.look_back(match, self._table.state.table, self._table.name)

    def _note_settings(self) -> None:
        evening = self._table.evening
        self._record.target = evening.target or 0
        with suppress(ValidationError):  # a later release's word
            self._record.last_place = convert(evening.last_place, LastPlace)

    def _ended_elsewhere(self, record: MatchRecord) -> bool:
        table = self._table
        return bool(record.end and (table.in_match or record.end.rounds != table.sheet.round))

    def _end(self, present: int) -> None:
        known = self._record.end
        self._record.end = end_of(self._table.sheet, present or (known.present if known else 0))
        self._is_worth_a_file = True

    def _take_up(self, match: MatchIdentity, rounds: list[RecordedRound]) -> None:
        """Go on in a file that has only this table's rounds; or else in a new one."""
        table, folder, marks = self._table, self._terminal.data_dir, self._marks(match)
        not_utf8 = self._terminal.not_utf8
        files = list(files_of_match(folder, match.key, table.name, not_utf8)) if folder else []
        self._file, self._requests_made = KeptFile(), 0
        for path, kept in files:
            shared = _shared(kept.rounds, marks)
            if len(shared) == len(kept.rounds) >= len(rounds) and not self._ended_elsewhere(kept):
                self._file, rounds = KeptFile(path, kept), shared
            elif len(shared) > len(rounds):
                self._file, rounds = KeptFile(), shared
        self._record = MatchRecord(table.state.table, date_of(match.started), rounds, table.name)
        # A copy of the shared rounds alone would add nothing to the file that they came from.
        self._is_worth_a_file = False
        self._go_on_after(rounds)

    def _go_on_after(self, rounds: Sequence[RecordedRound]) -> None:
        oldest = self._table.sheet.round - limits.SHEET_ROUNDS + 1
        self._next_round = max(oldest, rounds[-1].lineup.round + 1 if rounds else 1)

    def _add(self, message: m.Record) -> None:
        self._next_round += 1
        if round := _checked(message):
            self._record.rounds.append(round)
            self._is_worth_a_file = True

    def write(self) -> OSError | None:
        """Add the new rounds to the file. What fails is tried again with the next round.

        Whoever sits out keeps them too: if they come to host, the others will ask them for these.
        """
        folder, record = self._terminal.data_dir, self._record
        is_due = record.rounds and self._is_worth_a_file and self._file.lacks_some_of(record)
        if not (folder and is_due):
            return None
        try:
            path = self._file.write(folder, record)
        except OSError as error:
            self._terminal.cannot_write(folder / "matches", error)
            return error
        syncing = asyncio.get_running_loop().run_in_executor(None, sync_if_possible, path)
        syncing.add_done_callback(report_failure)
        return None
