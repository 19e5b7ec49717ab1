"""Judges each of the player's rounds as it ends, so that the review is ready with the match."""

import asyncio
from contextlib import ExitStack, suppress

from president.client.ui.past.choices import JudgedChoices
from president.client.ui.session.match_keeper import MatchKeeper
from president.client.ui.terminal.terminal import Terminal
from president.scores.record import RecordedRound
from president.system.idle_worker import WorkerGone, idle_worker
from president.system.tasks import spawn


class JudgingAhead:
    """Fills in `choices` with the computer's spare time. The review judges what is left."""

    def __init__(self, keeper: MatchKeeper, terminal: Terminal) -> None:
        self.choices = JudgedChoices()
        self._keeper, self._terminal = keeper, terminal
        self._latest_round: RecordedRound | None = None
        self._work: asyncio.Task[None] | None = None
        self._worker_in_use: ExitStack | None = None

    def follow(self) -> None:
        record = self._terminal.thinks_ahead and self._keeper.record
        if not record or record.rounds[-1] is self._latest_round:
            return
        self._latest_round = record.rounds[-1]
        if not self._worker_in_use:
            self._worker_in_use = ExitStack()
            self._worker_in_use.enter_context(idle_worker.in_use())
        if not self._work or self._work.done():
            self._work = spawn(self._judge())

    async def _judge(self) -> None:
        with suppress(WorkerGone):  # the next round's end starts another
            while (record := self._keeper.record) and record.kept_by:
                choices = self.choices.of(record, record.kept_by)
                # From the end: a review that is asked for meanwhile works from the start.
                choice = next((each for each in reversed(choices) if not each.verdict), None)
                if not choice:
                    return
                choice.verdict = await self._terminal.think_ahead(choice.judging)

    def stop(self) -> None:
        if self._work:
            self._work.cancel()
        if self._worker_in_use:
            self._worker_in_use.close()
        self._work = self._worker_in_use = self._latest_round = None
