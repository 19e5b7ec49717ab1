"""Fetches what a player missed of the evening's earlier matches: their last rounds, and their ends.

It asks for a match's rounds from the last one back, until it comes to one that it has.
"""

from collections.abc import Sequence
from pathlib import Path

from president.client.ui.terminal.terminal import Terminal
from president.protocol import limits
from president.protocol import messages as m
from president.scores.identity import MatchIdentity
from president.scores.record import MatchRecord, RecordedRound
from president.storage.kept_files import (
    KeptFile,
    files_of_match,
    with_clean_hosts,
    with_clean_totals,
)

_MATCHES_LOOKED_BACK = 10
_LAST_ROUND = 0


class EarlierMatches:
    """One player's missing matches. `request` is what to ask the table next, if anything."""

    def __init__(self, terminal: Terminal) -> None:
        self._terminal = terminal
        self._evening = self._table = self._name = ""
        self._whole: set[tuple[str, int]] = set()
        self._wanted: list[int] = []  # by number; the last is on its way
        self._files: list[tuple[Path, MatchRecord]] = []
        self._fetched: MatchRecord | None = None

    @property
    def request(self) -> m.GetRecord | None:
        if not self._wanted:
            return None
        round = self._fetched.rounds[0].lineup.round - 1 if self._fetched else _LAST_ROUND
        return m.GetRecord(round, self._wanted[-1])

    def note_whole(self, match: MatchIdentity) -> None:
        self._whole.add(match.key)

    def look_back(self, current: MatchIdentity, table: str, name: str) -> None:
        """Start afresh, at a table that has come to this match."""
        self._evening, self._table, self._name = current.id, table, name
        earlier = range(max(1, current.number - _MATCHES_LOOKED_BACK), current.number)
        self._wanted = [number for number in earlier if (current.id, number) not in self._whole]
        self._begin()

    def _begin(self) -> None:
        """Go on to the latest match of which no file has the end."""
        self._fetched, folder = None, self._terminal.data_dir
        while folder and self._wanted:
            key = self._evening, self._wanted[-1]
            self._files = list(files_of_match(folder, key, self._name))
            if not any(_is_whole(kept) for _, kept in self._files):
                return
            self._whole.add(key)
            self._wanted.pop()
        self._wanted.clear()

    def take(self, message: m.Record, round: RecordedRound | None) -> None:
        """Take an answer, with its round unless that breaks the rules."""
        asked, match, end = self.request, message.match, message.end
        if not (asked and match and match.key == (self._evening, asked.match)):
            return
        if asked.round not in (_LAST_ROUND, message.round):
            return
        if round is None or end is None or end.rounds < message.round:
            self.finish()
            return
        self._fetched = record = self._fetched or MatchRecord(
            self._table, "", [], self._name, with_clean_hosts(match), with_clean_totals(end)
        )
        own = max((_up_to(round, kept.rounds) for _, kept in self._files), key=len, default=[])
        record.rounds[:0] = own or [round]
        if own or message.round == 1 or len(record.rounds) >= limits.SHEET_ROUNDS:
            self.finish()

    def finish(self) -> None:
        """Keep what has come of this match, as the table has no more of it."""
        folder, record = self._terminal.data_dir, self._fetched
        if folder and record and record.identity:
            for _, kept in self._files:  # the table tells of its own match's settings only
                record.target, record.last_place = kept.target, kept.last_place
            files = (KeptFile(*each) for each in self._files if _leads_to(each[1], record))
            try:
                next(files, KeptFile()).write(folder, record)
            except OSError as error:
                self._terminal.cannot_write(folder / "matches", error)
            else:
                self.note_whole(record.identity)
        del self._wanted[-1:]
        self._begin()


def _is_whole(kept: MatchRecord) -> bool:
    return kept.end is not None and kept.end.rounds == kept.rounds[-1].lineup.round


def _up_to(last: RecordedRound, rounds: Sequence[RecordedRound]) -> list[RecordedRound]:
    """These rounds as far as that one, or none if it is not among them."""
    for index, round in enumerate(rounds):
        if (round.deal, round.moves) == (last.deal, last.moves):
            return list(rounds[: index + 1])
    return []


def _leads_to(kept: MatchRecord, record: MatchRecord) -> bool:
    """Whether the file holds the record's first rounds, and nothing of another table."""
    if kept.end and record.end and kept.end.rounds != record.end.rounds:
        return False
    return kept.rounds == record.rounds[: len(kept.rounds)]
