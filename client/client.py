"""The client that every face is built on: one link, and one model of the table."""

import asyncio
import logging
import os
from collections.abc import Sequence
from typing import Self

from president.cards import Card
from president.client.link.connection import ConnectionEnded
from president.client.link.network import NetworkAccess
from president.client.link.reconnecting import Listener, Locate, Reconnector
from president.client.model import TableModel
from president.client.seats.following import Follower
from president.client.seats.known_table import ProbeAnswer, Verdict
from president.events import Exchanged, Played, Tagged
from president.moves import Move, spell
from president.protocol import limits
from president.protocol import messages as m
from president.protocol.address import Address, parse_address
from president.system.tasks import spawn, stopping_at_bugs
from president.view import View

log = logging.getLogger(__name__)

_MAX_UNREAD = 2000


class Client:
    """One player's link to a table. Iterate over it for the server's messages.

    `table` is as of the last one read. Pings and reconnections are handled in the background.
    """

    def __init__(self, link: Reconnector, welcome: m.Welcome, is_program: bool) -> None:
        self._link = link
        self._is_program = is_program
        self._seat_is_gone = False
        self.welcome = welcome
        self.table = TableModel()
        self.table.apply(welcome)
        self._inbox: asyncio.Queue[Tagged | Exception] = asyncio.Queue(_MAX_UNREAD)
        self._ended: Exception | None = None
        self._bug: Exception | None = None
        self._joined = False
        self._closed = False
        self._unconfirmed: m.Play | None = None
        self._answered_offer = False
        self._reader = spawn(self._read())

    @classmethod
    async def open(
        cls,
        locate: Locate,
        name: str,
        *,
        token: str | None = None,
        password: str | None = None,
        bot: bool = False,
        can_host: bool = False,
        types_moves: bool = False,
        listener: Listener | None = None,
        give_up_after: float | None = None,
    ) -> Self:
        """Say hello where `locate` says. A client with a `listener` is sent checkpoints."""
        hello = m.Hello(
            limits.VERSIONS,
            name[: 8 * limits.NAME_CHARS],
            token,
            password,
            bot,
            can_host,
            follows=listener is not None,
            sees_pauses=not bot,
            checks_rules=True,
            types_moves=types_moves,
        )
        link = Reconnector(locate, hello, give_up_after, listener)
        return cls(link, await link.open(), bot)

    @classmethod
    async def of_program(cls, follower: Follower, name: str, give_up_after: float | None) -> Self:
        """A program's client, which follows its table to any new host."""
        follower.is_program = True
        return await cls.open(
            follower.locate, name, bot=True, listener=follower.hear, give_up_after=give_up_after
        )

    @property
    def view(self) -> View:
        """All that this seat knows now, as a bot gets it."""
        return self.table.view()

    @property
    def answered(self) -> bool:
        """Whether a move is on its way, and the server has yet to confirm or refuse it."""
        return self._unconfirmed is not None

    async def join(self, table: str | None = None, *, watch: bool = False) -> m.State:
        """Sit or watch. A token that holds a seat returns to that seat instead."""
        if self._joined or self.welcome.table is None:
            self.send(m.Join(table, watch))
        async for message in self:
            if isinstance(message, m.State):
                self._joined = True
                return message
            if isinstance(message, m.Error):
                raise ConnectionEnded(message.code, message.message)
            if isinstance(message, m.Welcome) and message.table is None and not self._joined:
                self.send(m.Join(table, watch))
        raise ConnectionEnded("unreachable", "The client is closed.")

    async def play(self, cards: Sequence[Card] | Move) -> None:
        """Answer the open turn or offer; no cards is a pass. A refusal comes as an `Error`."""
        self.play_now(spell(cards, self.table.hand) if isinstance(cards, Move) else cards)

    def play_now(self, cards: Sequence[Card]) -> None:
        prompt = self.table.turn or self.table.offer
        if prompt is None:
            raise ValueError("It is not this seat's turn: play when a `Turn` comes.")
        if cards or self.table.turn:
            self._unconfirmed = m.Play(prompt.id, tuple(cards))
            self._answered_offer = self.table.turn is None
            self.send(self._unconfirmed)

    async def chat(self, text: str) -> None:
        if len(text) > limits.CHAT_CHARS:
            raise ValueError(f"A chat line is at most {limits.CHAT_CHARS} characters.")
        self.send(m.Say(text))

    async def start(self) -> None:
        """As the table's owner, start the match or a rematch."""
        self.send(m.Start())

    async def leave(self) -> None:
        """Give the seat up for good, and close."""
        self.send(m.Leave())
        await self.close()

    def send(self, message: m.ClientMessage) -> None:
        self._link.send(message)

    def drop_link(self) -> None:
        """Leave this server for the next that `locate` gives."""
        self._link.hang_up()

    async def close(self) -> None:
        """Hang up. The seat is kept for whoever holds the token."""
        if self._closed:
            return
        self._closed = True
        self._reader.cancel()
        await asyncio.wait([self._reader])
        if self._inbox.empty():
            self._inbox.put_nowait(m.Pong())  # wakes a task that is waiting for a message
        await self._link.close()
        if self._bug and self._bug is not self._ended:  # nobody has read as far as that
            raise self._bug

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> Tagged:
        while True:
            if self._ended:
                raise self._ended
            message = None if self._closed else await self._inbox.get()
            if message is None or self._closed:
                raise StopAsyncIteration
            if isinstance(message, Exception):
                self._ended = message
                continue
            if isinstance(message, m.Welcome):
                self._welcomed_back(message)
            elif isinstance(message, m.State) and self._seat_is_gone:
                self._look_for_a_seat(message)
            message = self.table.apply(message)
            if not self._follow_move(message):
                return message

    async def _read(self) -> None:
        try:
            async with stopping_at_bugs():
                async for message in self._link.messages():
                    await self._inbox.put(message)
        except ConnectionEnded as error:
            await self._inbox.put(error)
        except Exception as bug:
            self._bug = bug
            await self._inbox.put(bug)

    def _welcomed_back(self, welcome: m.Welcome) -> None:
        if welcome.server != self.welcome.server:
            self._unconfirmed = None  # our move would mean nothing there
        self.welcome, table = welcome, self.table
        if welcome.table is not None or not self._joined:
            return
        watches = table.seat is None and table.why_waiting in (None, "sitting_out")
        if (elsewhere := self._link.table_to_join) is not None:
            self.send(m.Join(elsewhere or table.state.table, watches))
            return
        if table.seat is not None and table.in_match:
            self._seat_is_gone = True
        if self._seat_is_gone and self._is_program:
            raise _seat_lost()
        self.send(m.Join(table.state.table, watches or self._seat_is_gone))

    def _look_for_a_seat(self, state: m.State) -> None:
        """Sit down in a waiting room, which means that the host has started afresh."""
        self._seat_is_gone = False
        if state.phase != "waiting":
            raise _seat_lost()
        self.send(m.Join())

    def _follow_move(self, message: Tagged) -> bool:
        """Send our move again if its turn comes back after a drop, and say so."""
        move = self._unconfirmed
        if move is None:
            return False
        if isinstance(message, m.Turn | m.Offer) and message.id == move.id:
            self.send(move)
            return True
        if isinstance(message, m.State) and self._was_settled_unseen():
            self._unconfirmed = None
        refused = isinstance(message, m.Error) and message.code == "illegal_play"
        if refused or isinstance(message, m.Turn | m.Offer | Played | Exchanged | m.MatchOver):
            self._unconfirmed = None
        return False

    def _was_settled_unseen(self) -> bool:
        """Whether a `state` shows, after a drop, that the table has gone on from our turn."""
        acting = self.table.acting
        return not self._answered_offer and (acting is None or acting.seat != self.table.seat)


def _seat_lost() -> ConnectionEnded:
    return ConnectionEnded("seat_lost", "Your seat has gone to someone else.")


async def connect(
    address: str = "localhost",
    *,
    name: str = "Script",
    password: str | None = None,
    token: str | None = None,
    give_up_after: float | None = 120.0,
) -> Client:
    """Connect to `host` or `host:port`, or raise `ConnectionEnded`.

    After a drop, the client keeps dialling for `give_up_after` seconds (None: for ever).
    With no `password`, it takes PRESIDENT_PASSWORD's; with "", it sends none.
    """
    if password is None:
        password = os.environ.get("PRESIDENT_PASSWORD")
    follower = Follower.without_ticket(
        NetworkAccess(), parse_address(address), name, password or None, token=token
    )
    strangers: set[Address] = set()

    def tell_of(verdict: Verdict, answer: ProbeAnswer) -> None:
        if verdict == "stranger" and answer.address not in strangers:
            strangers.add(answer.address)
            where = answer.address.short
            log.warning("What answers at %s is not your host: it has another key.", where)

    follower.on_obstacle = tell_of
    return await Client.of_program(follower, name, give_up_after)
