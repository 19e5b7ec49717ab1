"""What a table shows of the past: the all-time standings, and whether it was the cards.

Both are worked out beside the table, while no round is in play, and shown once they are ready.
"""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial

from president.client.model import TableModel
from president.client.ui.past.careers import careers_section
from president.client.ui.past.ending import ending_sections
from president.client.ui.past.luck import match_results, now_and_then
from president.client.ui.past.section import Section
from president.client.ui.terminal.terminal import Terminal, TooMuchThinking
from president.protocol.limits import NAME_CHARS
from president.protocol.text import clean
from president.scores.careers import AllTime
from president.scores.ending import Ending
from president.scores.luck import ParResult
from president.scores.record import MatchRecord
from president.scores.sheet import is_bot
from president.storage.history import PastMatches
from president.system.tasks import spawn

# Seconds. A thread at work holds Python's lock, which would slow the drawing.
_FOR_THE_FIRST_FRAME = 0.04


class StandingsAndLuck:
    """The standings of those present, and the pars of the match that has just ended."""

    def __init__(
        self,
        table: TableModel,
        terminal: Terminal,
        finished_record: Callable[[], Awaitable[MatchRecord | None]],
        on_ready: Callable[[], None],
    ) -> None:
        self._table, self._terminal, self._words = table, terminal, terminal.words
        self._finished_record, self._on_ready = finished_record, on_ready
        self._all_time = AllTime()
        self._results: list[ParResult] = []
        self._progress: tuple[int, int] | None = None
        self._occasion: object = None
        self._work: asyncio.Task[None] | None = None

    def follow(self) -> None:
        """Begin in a waiting room and at a match's end, and stop when the cards are dealt."""
        table, past = self._table, self._terminal.past
        occasion = None if table.in_match else (table.phase, table.evening.match, table.sheet.round)
        if occasion != self._occasion:
            self.stop()
            self._occasion, self._results, self._progress = occasion, [], None
            if occasion and past:
                self._all_time = AllTime()  # they may lack the latest match
                self._work = spawn(self._work_out(past))

    def stop(self) -> None:
        if self._work:
            self._work.cancel()

    async def ready(self) -> None:
        if self._work:
            await asyncio.wait([self._work])

    async def _work_out(self, past: PastMatches) -> None:
        if not self._terminal.plain:
            await asyncio.sleep(_FOR_THE_FIRST_FRAME)
        if self._table.phase == "over" and (record := await self._finished_record()):
            progress = now_and_then(partial(self._show_progress, len(record.rounds)))
            with suppress(TooMuchThinking):
                self._results = await match_results(record, self._terminal, progress)
            self._progress = None
            self._on_ready()
        self._all_time = await past.all_time()
        self._on_ready()

    def _show_progress(self, total: int, done: int) -> None:
        self._progress = done, total
        self._on_ready()

    @property
    def _present(self) -> set[str]:
        """The people who are seated, or wait to be."""
        table = self._table
        names = {player.name for player in table.state.players if player.status != "left"}
        names |= {entry.name for entry in table.evening.waiting if entry.why != "door"}
        return {name for name in names if name and not is_bot(name)}

    @property
    def of_present(self) -> AllTime:
        return self._all_time.of(self._present)

    @property
    def _careers(self) -> AllTime:
        """The careers of those present; or for someone alone at their own computer, their games."""
        table, careers = self._table, self.of_present
        is_alone = self._present == {table.name}
        # An SSH guest is shown nothing of the games that the host has played alone.
        if is_alone and table.phase != "waiting" and self._terminal.data_dir:
            return AllTime(alone=careers.alone)
        return AllTime(together=careers.together)

    @property
    def counted_by(self) -> str | None:
        """None if the standings are our own computer's. Else the host's name, if we know it."""
        if self._terminal.data_dir:
            return None
        checkpoint = self._table.checkpoint
        return clean(checkpoint.host or "", NAME_CHARS) if checkpoint else ""

    @property
    def standings(self) -> Section | None:
        return careers_section(self._careers, self.counted_by, self._words)

    @property
    def ending(self) -> Ending:
        table, evening = self._table, self._table.evening
        first_round = evening.sheet.round - len(evening.stood_in) + 1
        return Ending(
            table.sheet,
            tuple(table.rankings),
            table.name,
            self._results,
            self._careers,
            counted_by=self.counted_by,
            stood_in=dict(enumerate(evening.stood_in, first_round)),
            luck_progress=self._progress,
        )

    @property
    def sections(self) -> tuple[Section, ...]:
        return ending_sections(self.ending, self._words)
