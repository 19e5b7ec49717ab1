"""Counts the turns of one match that were played in a bot's place, by us or by the table."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from itertools import dropwhile

from president.client.model import TableModel
from president.events import Dealt, Played
from president.protocol import messages as m
from president.protocol.limits import MESSAGE_BURST

RECORDS_WITHIN = 2.0
_MOST_RECORDS = MESSAGE_BURST // 2
_GIFT = -1

# A round, and how many plays and passes the seat had made in it before. A gift is `_GIFT`.
_Move = tuple[int, int]


class MissedTurns:
    """The table tells only of late turns. Those of an idle or absent seat are in its records."""

    def __init__(self, table: TableModel, returning: bool) -> None:
        """`returning`: an earlier run of the bot had this seat."""
        self._table = table
        self._missed: set[_Move] = set()
        self._returning = returning and table.phase != "waiting"
        # Up to here, the seat's moves were someone else's, or the earlier run's.
        self._arrival = (0, _GIFT)
        if table.in_match or self._returning:
            self._arrival = self._next_move() if is_dealt_in(table) else (table.round + 1, _GIFT)
        self._unseen_since: int | None = 1 if self._returning else None
        self._unseen: set[int] = set()  # rounds
        self._records: dict[int, list[tuple[_Move, bool]]] = {}
        self._awaited = 0
        self._all_here = asyncio.Event()
        self._seat = table.seat
        self._gifts = 0

    def _next_move(self) -> _Move:
        table = self._table
        made = sum(type(event) is Played and event.seat == table.seat for event in table.history)
        return table.round, made

    def stepped_in(self, turn: m.Turn) -> None:
        self._missed.add((self._table.round, _GIFT) if turn.kind == "give" else self._next_move())

    def dropped(self) -> None:
        self._unseen_since = self._unseen_since or max(self._table.round, 1)

    def follow(self, message: object) -> None:
        """Call with each message, once the table has taken it."""
        table = self._table
        match message:
            case m.Notice("late" | "idle"):
                round, made = self._next_move()
                self._missed.add((round, made - 1))
            case m.State():
                status = None if table.seat is None else message.players[table.seat].status
                if self._unseen_since:
                    self._unseen.update(range(self._unseen_since, table.round + 1))
                # An idle seat is still sent its turns, but the stand-in does not wait for us.
                self._unseen_since = table.round if status == "idle" else None

    def ask_for_records(self, send: Callable[[m.GetRecord], None]) -> None:
        """At the match's end."""
        table = self._table
        if self._unseen_since:
            self._unseen.update(range(self._unseen_since, table.round + 1))
        self._seat, self._gifts = table.seat, table.rules.free_return * min(len(table.names) - 2, 2)
        for round in sorted(self._unseen)[-_MOST_RECORDS:]:
            send(m.GetRecord(round))
            self._awaited += 1

    @property
    def awaits_records(self) -> bool:
        return self._awaited > 0

    def take_record(self, message: object) -> None:
        match message:
            case m.Record(round, record=record):
                own = [index for index, (seat, _) in enumerate(record.moves) if seat == self._seat]
                first = _GIFT if round > 1 and own and own[0] < self._gifts else 0
                self._records[round] = [
                    ((round, made), index in record.by_bot) for made, index in enumerate(own, first)
                ]
            case m.Error("no_record"):  # the match was stopped in that round
                self._unseen.discard(max(self._unseen, default=0))
            case _:
                return
        self._awaited -= 1
        if not self._awaited:
            self._all_here.set()

    async def count(self) -> tuple[int, bool]:
        """How many, and whether that is all of them."""
        with suppress(TimeoutError):
            async with asyncio.timeout(RECORDS_WITHIN):
                while self.awaits_records:
                    await self._all_here.wait()
        moves = [move for round in sorted(self._records) for move in self._records[round]]
        earlier = [(move, by_bot) for move, by_bot in moves if move < self._arrival]
        later = moves[len(earlier) :]
        if self._returning:
            # Until the earlier run's first move, the seat may have been one of the table's bots.
            later += list(dropwhile(lambda move: move[1], earlier)) or earlier
        missed = self._missed | {move for move, by_bot in later if by_bot}
        return len(missed), self._unseen <= self._records.keys()


def is_dealt_in(table: TableModel) -> bool:
    """Someone who waits for the next deal has a seat, but sees this round as a watcher."""
    return bool(table.history and isinstance(deal := table.history[0], Dealt) and deal.hand)
