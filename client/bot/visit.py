"""One run of `president bot`. Its ticket is on disk, so the same command gets its seat back."""

import asyncio
import json
from contextlib import AsyncExitStack
from pathlib import Path
from typing import NamedTuple

from president.botkit.child import Printer
from president.botkit.loading import BotSpec
from president.client.bot.seat import BotSeat
from president.client.bot.supervisor import Supervisor
from president.client.client import Client
from president.client.link.network import NetworkAccess
from president.client.seats.following import Follower
from president.client.seats.held_seats import HeldSeats
from president.client.seats.known_table import ProbeAnswer, Verdict
from president.client.seats.tickets import BOTS_FOLDER
from president.protocol.address import Address
from president.protocol.limits import DEFAULT_TABLE

_GIVE_UP_AFTER = 120.0


class BotPlace(NamedTuple):
    """Which bot sits where. With a `token`, it takes that seat and keeps no ticket."""

    spec: BotSpec
    name: str
    table: str | None
    password: str | None
    token: str | None
    data_dir: Path
    address_was_typed: bool = False

    @property
    def folder(self) -> Path:
        return self.data_dir / BOTS_FOLDER

    @property
    def ticket_name(self) -> str:
        spec = self.spec
        which = [str(spec.file), spec.name, spec.command.words if spec.command else None]
        return json.dumps([*which, self.name, (self.table or DEFAULT_TABLE).casefold()])


class BotVisit:
    """A bot's time at a table. Both steps may raise `ConnectionEnded`, and the ticket stays."""

    def __init__(
        self, network: NetworkAccess, place: BotPlace, say: Printer, warn: Printer
    ) -> None:
        self._network = network
        self._place = place
        self._say = say
        self._warn = warn
        self._open = AsyncExitStack()
        self._obstacles: set[str] = set()  # those that have been told

    async def sit_down(self, address: Address) -> None:
        place = self._place
        if place.token:
            follower = Follower.without_ticket(
                self._network, address, place.ticket_name, place.password, place.token
            )
            await self._join(follower, address)
        else:
            await self._join_with_ticket(address)
        name, where = self._client.table.name, self._follower.known.home.short
        again = ", in the seat that it had" if self._client.welcome.table else ""
        if held := self._follower.held:
            await held.saved()
        self._say(f"{name} sits at table {self._state.table} of {where}{again}.")

    async def _join_with_ticket(self, address: Address) -> None:
        """Go back to a killed run's seat if its match goes on, or else take a new one."""
        place = self._place
        seats = HeldSeats(
            self._network,
            place.data_dir,
            lambda ticket: ticket.name == place.ticket_name,
            self._not_utf8,
            self._cannot_write,
            of_bots=True,
            address_was_typed=place.address_was_typed,
        )
        self._open.push_async_callback(seats.aclose)
        if found := await seats.find_at(address):
            follower = seats.reopen(found[0].held, place.password)
            follower.chosen = found[0].answer
            await self._join(follower, address)
            if not (self._client.welcome.table and self._state.phase == "over"):
                return
            self._say("The match in which it had a seat has ended. It sits down for the next.")
            address = follower.known.home
            await self._leave()
        await self._join(seats.open_new(address, place.ticket_name, place.password), address)

    async def _join(self, follower: Follower, address: Address) -> None:
        place = self._place
        follower.on_obstacle = self._tell_of_obstacle
        self._follower = follower
        self._client = await Client.of_program(follower, place.name, _GIVE_UP_AFTER)
        await self._open.enter_async_context(self._client)
        if follower.stranger:
            self._warn(f"{address.short} is not the host of an earlier seat: it has another key.")
        self._state = await self._client.join(place.table)

    def _tell_of_obstacle(self, verdict: Verdict, answer: ProbeAnswer) -> None:
        """Say why the bot does not go to a server that it has found, and how to send it there."""
        where = answer.address.short
        if verdict == "stranger":
            why = f"Another computer than its host answers at {where}."
        elif answer.table:
            why = f"The match goes on at {where}, without some rounds that the bot has played."
        else:
            why = f"The host at {where} has another game now."
        if why not in self._obstacles:
            self._obstacles.add(why)
            self._say(f"{why} To play there, stop this command, and run it with that address.")

    def _not_utf8(self, path: Path) -> None:
        self._warn(f"{path} is not UTF-8 text, so it is not used: save it as UTF-8.")

    def _cannot_write(self, _path: Path, error: OSError) -> None:
        self._warn(
            f"Its seat cannot be noted in {self._place.folder} ({error.strerror}), so a new run "
            "would not get it back: set --data-dir."
        )

    async def play(self, bot: Supervisor, *, start: bool, rematches: bool) -> None:
        seat = BotSeat(self._client, bot, self._say, start)
        try:
            await seat.play(self._state, rematches=rematches)
        except asyncio.CancelledError:
            # A table that cannot be told goes on holding the seat, so its ticket must stay.
            if seat.is_connected and not self._place.token:
                await self._leave()
            raise
        await self._leave()

    async def _leave(self) -> None:
        await self._client.leave()
        if held := self._follower.held:
            await held.leave()

    async def aclose(self) -> None:
        await self._open.aclose()
