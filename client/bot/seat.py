"""Plays a seat at a LAN table with a bot.

One task reads the table and never waits for the bot. What it has for the bot goes through one
queue, so the bot hears of every event before the turn that follows it.
"""

import asyncio
from collections import Counter
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace
from functools import partial

from president.botkit.child import Printer
from president.cards import Card
from president.client.bot.supervisor import Supervisor
from president.client.client import Client
from president.client.link.reconnecting import Disconnected, Reconnected
from president.events import Event, MatchStart, Played, Tagged
from president.protocol import messages as m
from president.protocol.limits import REACTION_TIME
from president.system.tasks import all_of, guarded

_MAX_BACKLOG = 5000
# The end of a turn is kept for the answer's trip: this share of it, up to this many seconds.
_MARGIN_SHARE = 0.3
_MAX_MARGIN = 1.5
_WHY_WAITING = {
    "next_deal": "A round is being played: the bot is dealt in at the next one.",
    "door": "The bot is dealt in once the table's owner has let it in.",
    "full": "Every seat is taken: the bot is dealt in once one is free.",
}

_Job = Callable[[], Awaitable[None]]


def _margin(turn: m.Turn) -> float:
    return min(_MAX_MARGIN, _MARGIN_SHARE * (turn.seconds or 0))


class BotSeat:
    """Plays the seat of a client that has joined. With `start`, it starts a match if it may."""

    def __init__(self, client: Client, bot: Supervisor, say: Printer, start: bool = False) -> None:
        self._client = client
        self._table = client.table
        self._bot = bot
        self._say = say
        self._start = start
        self._loop = asyncio.get_running_loop()
        self._jobs: asyncio.Queue[_Job | None] = asyncio.Queue(_MAX_BACKLOG)
        self._unheard: list[Event] = []  # the history in the last job, until that job begins
        # A newcomer to a finished table is told of that match too, and waits for the next.
        self._result_is_due = client.welcome.table is not None
        self._said_waiting = False
        self._last_play_at = self._loop.time()
        self._timer: asyncio.TimerHandle | None = None
        self._missed = 0  # turns of this match that we played for a busy bot
        self.is_connected = True

    async def play(self, joined: m.State, *, rematches: bool = False) -> None:
        """Play until `ConnectionEnded`, or without `rematches` until the match ends."""
        try:
            await all_of(self._follow(joined, rematches), self._work())
        finally:
            self._set_timer(None)

    async def _queue(self, job: _Job | None) -> None:
        self._unheard = []
        await self._jobs.put(job)

    async def _work(self) -> None:
        while job := await self._jobs.get():
            await job()

    async def _follow(self, joined: m.State, rematches: bool) -> None:
        await self._take(joined)
        async for message in self._client:
            if isinstance(message, m.MatchOver) and self._result_is_due:
                self._result_is_due = False
                self._said_waiting = False
                while self._table.state.phase != "over":  # it has the match's whole sheet
                    await anext(self._client)
                await self._queue(partial(self._bot.end_match, message))
                await self._queue(partial(self._report, self._standings(), self._stood_in()))
                if not rematches:
                    break
                await self._queue(self._bot.prepare_match)
                await self._take(self._table.state)
            else:
                await self._take(message)
        await self._queue(None)

    async def _take(self, message: Tagged) -> None:
        match message:
            case m.State():
                if message.phase == "waiting":  # perhaps as a match was stopped
                    self._result_is_due = False
                    await self._queue(self._bot.prepare_match)
                self._look_around(message)
                await self._queue_new_events()
            case m.Turn():
                self._watch_clock(message)
                await self._queue(partial(self._answer, message))
            case m.Offer():
                await self._queue(partial(self._answer, message))
            case m.Notice("late" | "idle"):
                self._say("The turn's time ran out, so the table's own bot played it.")
            case m.Moved(name):
                self.is_connected = False
                self._say(f"The table goes on at {name or 'another player'}'s computer.")
            case Disconnected() if self.is_connected:
                self.is_connected = False
                self._say("The connection is lost. Trying to get it back...")
            case Reconnected():
                self.is_connected = True
                self._say("The connection is back.")
            case _ if isinstance(message, Event):
                if isinstance(message, Played) and message.cards:
                    self._last_play_at = self._loop.time()
                await self._queue_new_events()

    def _look_around(self, state: m.State) -> None:
        if self._table.in_match:
            why = self._table.why_waiting
            if not self._result_is_due and why in _WHY_WAITING:
                self._say(_WHY_WAITING[why])
            self._result_is_due = True
            if state.seat is not None and state.players[state.seat].status == "idle":
                self._client.send(m.Sync())
            return
        if self._result_is_due:
            return
        if self._start and self._table.is_owner:
            self._client.send(m.Start())
        elif not self._said_waiting:
            self._said_waiting = True
            # A table does not say whether it will start by itself, or wait for its owner.
            remedy = " With --start, the bot starts it at once." if self._table.is_owner else ""
            self._say(f"Waiting for the match to start.{remedy}")

    async def _queue_new_events(self) -> None:
        table = self._table
        if not (self._result_is_due and table.seat is not None and table.history):
            return
        if self._unheard[:1] == table.history[:1]:  # they can share a trip to the bot's process
            self._unheard[:] = table.history
            return
        match = MatchStart(table.seat, table.rules, tuple(table.names), table.state.rounds)
        self._unheard = table.history[:]
        await self._jobs.put(partial(self._hear, match, self._unheard))

    async def _hear(self, match: MatchStart, history: list[Event]) -> None:
        if history is self._unheard:
            self._unheard = []
        await self._bot.hear(match, history)

    def _is_open(self, prompt: m.Turn | m.Offer) -> bool:
        current = self._table.turn or self._table.offer
        return current is not None and current.id == prompt.id and not self._client.answered

    async def _answer(self, prompt: m.Turn | m.Offer) -> None:
        await self._bot.ready()
        if not self._is_open(prompt):
            return
        view = self._client.view
        if isinstance(prompt, m.Turn) and view.seconds is not None:
            view = replace(view, seconds=max(0.0, view.seconds - _margin(prompt)))
        cards = await self._bot.decide(view)
        if isinstance(prompt, m.Turn) or not self._table.state.pace:
            self._send(prompt, cards)
        elif self._is_open(prompt):
            when = self._last_play_at + REACTION_TIME
            self._set_timer(self._loop.call_at(when, guarded(partial(self._send, prompt, cards))))

    def _send(self, prompt: m.Turn | m.Offer, cards: Sequence[Card]) -> None:
        if self._is_open(prompt):
            self._client.play_now(cards)

    def _watch_clock(self, turn: m.Turn) -> None:
        """Play for a bot that is stuck, loading or behind with its hooks as the time runs out."""

        def step_in() -> None:
            if self._is_open(turn):
                self._missed += 1
                self._say("The bot is still busy, so the first legal move was played for it.")
                self._client.play_now(turn.legal[0])

        if turn.seconds is not None:
            self._set_timer(
                self._loop.call_later(turn.seconds - _margin(turn) / 2, guarded(step_in))
            )

    def _set_timer(self, timer: asyncio.TimerHandle | None) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = timer

    def _standings(self) -> str:
        table = self._table
        ranked = sorted(range(len(table.scores)), key=lambda seat: -table.scores[seat])
        scores = ", ".join(f"{table.names[seat]} {table.scores[seat]}" for seat in ranked)
        return f"Match over: {scores}."

    def _stood_in(self) -> int:
        """How many of the bot's moves the table's own bot made, while it was late or away."""
        return self._table.sheet.row(self._table.name).stand_in_moves

    async def _report(self, standings: str, stood_in: int) -> None:
        counts = self._bot.faults + Counter(missed=self._missed + stood_in)
        self._missed = 0
        kinds = ", ".join(f"{count} {kind}" for kind, count in counts.most_common())
        self._say(f"{standings} Faults: {kinds or 'none'}.")
