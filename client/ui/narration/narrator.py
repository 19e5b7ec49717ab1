"""Turns a table's messages into lines for its log, with what has changed since the last one."""

from collections.abc import Iterator

from president.client.link.reconnecting import Disconnected
from president.client.model import TableModel
from president.client.ui.narration.company import (
    Seen,
    is_last_round,
    target_note,
    tell_changes,
    tell_missed,
    tell_new_host,
    waiting_note,
)
from president.client.ui.narration.play import Line, tell, tell_events
from president.client.ui.words import Words
from president.events import Dealt, Tagged
from president.protocol import messages as m


class Narrator:
    """What one player is told of a table."""

    def __init__(self, table: TableModel, words: Words) -> None:
        self._table, self._words = table, words
        self._seen = Seen.of(table)
        self._was_last_round = is_last_round(table)
        self._target_told = table.round, target_note(table, words)
        self._sent_a_move: bool | None = None  # when the link went down, until we have caught up

    def on_arrival(self) -> Iterator[Line]:
        table, words = self._table, self._words
        yield from tell_events(table.history, table, words)
        yield from tell_new_host(table, words, just_now=False)
        if note := target_note(table, words):
            yield Line(note, "warning")
        if not table.state.saving:
            yield Line(words("notice.not_saving"), "warning")

    def take(self, message: Tagged, *, is_moving: bool, has_answered: bool) -> list[Line]:
        """The lines for a message. While the table `is_moving`, a broken link is no news."""
        lines = list(self._changes(message))
        is_a_break = isinstance(message, Disconnected) or message == m.Notice("closing")
        if not (is_moving and is_a_break):
            lines += tell(message, self._table, self._words)
            lines += self._last_round(message)
            lines += self._near_target()
        if isinstance(message, Disconnected):
            self._sent_a_move = self._sent_a_move or has_answered
        self._seen = Seen.of(self._table)
        return lines

    def _changes(self, message: Tagged) -> Iterator[Line]:
        if isinstance(message, m.State) and self._sent_a_move is not None:
            sent_a_move, self._sent_a_move = self._sent_a_move, None
            yield from tell_missed(self._seen, self._table, self._words, sent_a_move)
        if isinstance(message, m.State | m.Watchers):
            yield from tell_changes(self._seen, self._table, self._words)

    def _last_round(self, message: Tagged) -> Iterator[Line]:
        if isinstance(message, Dealt | m.State) and self._table.history:
            was_last, self._was_last_round = self._was_last_round, is_last_round(self._table)
            is_only_round = isinstance(message, Dealt) and message.round == 1
            if self._was_last_round and not (was_last or is_only_round):
                yield Line(self._words("news.last_round", n=self._table.round), "last_round")

    def _near_target(self) -> Iterator[Line]:
        told, note = self._target_told, target_note(self._table, self._words)
        self._target_told = self._table.round, note
        if note and self._target_told != told:
            yield Line(note, "warning")

    @property
    def claim_note(self) -> str | None:
        """What to tell someone who may be back on another computer, or the table's owner."""
        table = self._table
        for watcher, name in table.claims.items():
            names = {"watcher": watcher, "name": name}
            if watcher == table.name:
                return self._words("claim.wait", **names)
            if table.is_owner:
                return self._words(f"claim.give_{self._words.face.name}", **names)
        return None

    @property
    def waiting_note(self) -> str | None:
        """Why we have no cards; or, for the owner, who is at the door."""
        table = self._table
        for entry in table.evening.waiting:
            if entry.name == table.name or (entry.why == "door" and table.is_owner):
                return waiting_note(entry, table, self._words)
        return None
