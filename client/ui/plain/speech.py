"""Writes a table's news for someone who listens: a rule once, and passes in a row together."""

import asyncio
from collections.abc import Callable

from president.client.model import TableModel
from president.client.ui.narration.play import Line
from president.client.ui.words import Words
from president.system.tasks import guarded

_LONGEST_HOLD = 3.0  # seconds for which a pass waits for the next ones


class Speech:
    """Only passes are held back, and any other line sends them first, so the order is kept."""

    def __init__(self, write: Callable[[str], None], table: TableModel, words: Words) -> None:
        self._write, self._table, self._words = write, table, words
        self._has_told_rule = False  # of "ou rien"; at our own turn, the prompt says what is due
        self._passers: list[str] = []
        self._timer: asyncio.TimerHandle | None = None

    def tell(self, line: Line) -> None:
        if passer := self._passer(line):
            self._hold_pass(passer)
        elif line.text != self._words("news.bound"):
            self.write(line.text)
        elif not self._has_told_rule:
            self._has_told_rule = True
            self.write(line.text)

    def write(self, text: str) -> None:
        self.flush()
        self._write(text)

    def _passer(self, line: Line) -> str | None:
        """The other player whose pass this line tells, if it tells one."""
        names = self._table.names if line.kind == "quiet" else ()
        return next((n for n in names if line.text == self._words("they.pass", name=n)), None)

    def _hold_pass(self, name: str) -> None:
        self._passers.append(name)
        if self._timer is None:
            self._timer = asyncio.get_running_loop().call_later(_LONGEST_HOLD, guarded(self.flush))

    def flush(self) -> None:
        if self._timer:
            self._timer.cancel()
        names, self._passers, self._timer = self._passers, [], None
        if len(names) > 1:
            self._write(self._words("plain.passes", names=self._words.listed(names)))
        elif names:
            self._write(self._words("they.pass", name=names[0]))
