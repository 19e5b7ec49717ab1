"""Keeps one player's evening going, whoever hosts it: this process may begin or cease to."""

import asyncio
from collections.abc import Callable, Coroutine
from contextlib import aclosing
from functools import partial
from typing import Any

from msgspec import structs

from president.cli.options import PlayerOptions, Problem
from president.cli.own_server import OwnServer, take_over
from president.cli.running import return_command
from president.client.client import Client
from president.client.dialing import Dialer, is_loopback
from president.client.sightings import (
    Sighting,
    as_seen_from_here,
    likely_addresses,
    look_at,
    sightings,
)
from president.client.tickets import Claim, HeldTicket, Ticket
from president.client.ui.faces import play_at_table
from president.client.ui.keyboard import Keyboard
from president.client.ui.link_state import LinkState
from president.client.ui.narration import Line
from president.client.ui.questions import Question
from president.client.ui.session import TableSession
from president.protocol import messages as m
from president.protocol.address import Address
from president.protocol.checkpoint import HostChange
from president.protocol.limits import NAME_CHARS
from president.protocol.succession import descends_from, goes_on_rather_than
from president.protocol.text import clean
from president.server.interfaces import HOST

# From the moment that the link is known to be down, which takes up to 2.5 s more.
_LOST_AFTER = 1.5
_FOLLOWERS_LOOK_EVERY = 0.25
_HOSTS_LOOK_EVERY = 1.0
_OLD_HOST_ANSWERS_WITHIN = 0.6


class Evening:
    """It keeps the ticket and the checkpoint on disk, and follows or becomes a new host."""

    def __init__(
        self,
        client: Client,
        held: HeldTicket,
        options: PlayerOptions,
        keyboard: Keyboard,
        own: OwnServer | None = None,
    ) -> None:
        self._client, self._table, self._held = client, client.table, held
        self._options, self._keyboard, self._own = options, keyboard, own
        self.session = TableSession(client, keyboard, own.role if own else None)
        self.session.continuing = self
        if own:
            own.role.on_change = lambda: self.session.on_change()
        self._saved: m.CheckpointCopy | None = None
        self._server = self._address  # where the host of our checkpoint was
        self._known: set[Address] = set()  # where a player of this evening might host
        self._declined: set[tuple[HostChange, ...]] = set()
        self._work: dict[str, asyncio.Task[None]] = {}
        self._failed: asyncio.Future[None] = asyncio.Future()
        self._heir: m.Moved | None = None
        self._rejoin: Question | None = None

    @property
    def _address(self) -> Address:
        address = self._own.address if self._own else self._client.address
        return address or self._server

    async def play(self) -> None:
        """Until the player quits, or `ConnectionEnded`. Then say how to come back."""
        session = self.session
        try:
            await play_at_table(session, self._follow_the_table(), self._until_work_fails())
        finally:
            for task in self._work.values():
                task.cancel()
            was_saving = self._own and self._own.thread.server.journal.saving
            if self._own:
                await self._own.aclose()
            if session.keeps_seat or self._heir:
                self._save_ticket()
            else:
                self._held.discard()
                await self._client.leave()
        words, options = self._keyboard.words, self._options
        if heir := self._heir:
            address = Address(as_seen_from_here(heir.address, self._server), heir.port)
            command = return_command(["join", address.short], options, listens=False)
            self._keyboard.write(words("handover.done", name=heir.name, command=command))
        elif session.keeps_seat and not self._own:
            command = return_command(["join", self._address.short], options, listens=False)
            self._keyboard.write(words("cli.seat_kept", command=command))
        elif session.keeps_seat and self._own and was_saving:
            self._keyboard.write(
                words("cli.saved", command=return_command(self._own.command, options))
            )
        elif session.leaving_for_good and not self._own:
            self._keyboard.write(words("cli.left"))

    async def _until_work_fails(self) -> None:
        await self._failed

    def _keep_doing(
        self, name: str, wanted: object, work: Callable[[], Coroutine[Any, Any, None]]
    ) -> None:
        """Start that work once, each time that it comes to be wanted."""
        if wanted and name not in self._work:
            self._work[name] = task = asyncio.create_task(work())
            task.add_done_callback(self._check)
        elif not wanted and name in self._work:
            self._work.pop(name).cancel()

    def _do(self, name: str, work: Callable[[], Coroutine[Any, Any, None]]) -> None:
        """Start that work, unless it is under way."""
        if name in self._work and self._work[name].done():
            del self._work[name]
        self._keep_doing(name, True, work)

    def _check(self, task: asyncio.Task[None]) -> None:
        if not (task.cancelled() or self._failed.done()) and (error := task.exception()):
            self._failed.set_exception(error)

    async def _follow_the_table(self) -> None:
        """It ends when we have handed the table over."""
        session, table = self.session, self._table
        self._save_ticket()
        while True:
            is_cut_off = session.link in (LinkState.RECONNECTING, LinkState.LOST)
            if table.copy and table.copy != self._saved and not is_cut_off:
                self._save_checkpoint(table.copy)
            plan = table.evening.handing_over
            if session.destination and plan and plan.host == table.name and self._own:
                self._heir = session.destination
                return
            is_due = plan and (plan.heir, plan.stage) == (table.name, "due")
            if is_due and session.agreed_to_host:
                self.take_over(planned=True)
            is_lost = not session.link.is_up and not self._own
            self._keep_doing(
                "follow", is_lost and (table.copy or session.destination), self._follow_new_host
            )
            self._keep_doing("offer", is_lost, self._offer_to_continue)
            others = table.copy.checkpoint.members if table.copy and self._own else ()
            self._keep_doing(
                "rivals", any(p.can_host and not p.is_here for p in others), self._look_for_rivals
            )
            if self._own and "rivals" not in self._work:
                session.withdraw(self._rejoin)  # they have all come back to us
            await session.next_news()

    # On disk

    def _save_ticket(self) -> None:
        client, before, copy = self._client, self._held.ticket, self._table.copy
        ticket = Ticket(
            server=client.welcome.server,
            address=str(self._address),
            name=before.name if before else self._keyboard.name,
            token=client.welcome.token,
            seated_as=self._table.name,
            is_hosts=self._own is not None,
        )
        if not self.session.link.is_up and before:
            return  # what we know may be half of the old host and half of a new one
        if copy:
            match = copy.checkpoint.match
            claims = before.claims if before and before.evening == match.id else ()
            claims = (
                *(c for c in claims if c.hosts != match.hosts),
                Claim(match.hosts, ticket.token),
            )
            ticket = structs.replace(
                ticket, evening=match.id, claims=tuple(sorted(claims, key=lambda c: len(c.hosts)))
            )
        if ticket != before:
            self._held.save(ticket, self._keyboard.cannot_write)

    def _save_checkpoint(self, copy: m.CheckpointCopy) -> None:
        self._saved, self._server = copy, self._address
        self._known |= {self._server, *likely_addresses(copy, self._server)}
        self._save_ticket()
        self._held.save_checkpoint(copy, self._server, self._keyboard.cannot_write)

    # Without a host

    @property
    def _use_mdns(self) -> bool:
        return not (self._options.no_announce or all(is_loopback(a.host) for a in self._known))

    async def _offer_to_continue(self) -> None:
        session = self.session
        await asyncio.sleep(3 * _LOST_AFTER if session.link is LinkState.MOVED else _LOST_AFTER)
        session.give_host_up()

    async def _follow_new_host(self) -> None:
        session, ticket, copy = self.session, self._held.ticket, self._table.copy
        if moved := session.destination:
            address = Address(as_seen_from_here(moved.address, self._server), moved.port)
            self._known.add(address)
            if not (copy and self._table.is_member):  # a watcher has only the old host's word
                self._client.redirect(Dialer([address], use_mdns=self._use_mdns), None)
                return
        if not (ticket and copy):
            return
        search = sightings(
            ticket, lambda: self._known, use_mdns=self._use_mdns, every=_FOLLOWERS_LOOK_EVERY
        )
        async with aclosing(search) as found:
            async for sighting in found:
                if await self._is_the_new_host(sighting, ticket, copy):
                    self._go_to(sighting)
                    await asyncio.sleep(2 * _LOST_AFTER)  # it may die before we are in

    async def _is_the_new_host(
        self, sighting: Sighting, ticket: Ticket, copy: m.CheckpointCopy
    ) -> bool:
        hosts, session = copy.checkpoint.match.hosts, self.session
        if sighting.table.match.hosts == hosts:
            # Our own host, whom we may have been led away from.
            return sighting.address != self._client.address and not session.destination
        if session.destination:
            return True
        if not sighting.is_no_older_than(copy):
            return False
        # If it was our own network that failed, our host is still there.
        ours = await look_at(self._server, ticket, _OLD_HOST_ANSWERS_WITHIN)
        return not (ours and ours.table.match.hosts == hosts)

    def _go_to(self, sighting: Sighting) -> None:
        self._client.redirect(Dialer([sighting.address], use_mdns=self._use_mdns), sighting.token)

    def look_at(self, address: Address) -> None:
        async def look() -> None:
            if self._held.ticket and not await look_at(address, self._held.ticket):
                self.session.say(
                    Line(
                        self._keyboard.words("handover.not_there", address=address.short), "warning"
                    )
                )

        self._known.add(address)
        self._do("look", look)

    # As the host

    def take_over(self, planned: bool = False) -> None:
        self._do("take over", partial(self._take_over, planned))

    async def _take_over(self, planned: bool) -> None:
        session, copy = self.session, self._table.copy
        if copy is None or self._own:
            return
        session.agreed_to_host = False
        try:
            own = await take_over(
                copy, self._server, self._options, self._keyboard, planned=planned, at_once=True
            )
        except Problem as problem:
            session.say(Line(problem.message, "warning"))
            session.request(m.WillHost(False))
            return
        if planned:
            session.request(m.Moved(copy.holder, "", own.address.port))
            await session.until(
                lambda: not session.link.is_up or not self._table.evening.handing_over
            )
        if session.link.is_up:  # the host has come back meanwhile, or thought better
            await own.aclose(shelve=True)
            return
        self._own, session.host = own, own.role
        own.role.on_change = session.on_change
        self._keep_doing("follow", False, self._follow_new_host)
        self._client.redirect(partial(own.thread.connect, HOST), own.token)

    async def _look_for_rivals(self) -> None:
        """While players are missing, they may be at another table of the same evening."""
        await asyncio.sleep(_HOSTS_LOOK_EVERY / 2)
        own, ticket = self._own, self._held.ticket
        verdicts: dict[Address, object] = {}
        if not (own and ticket):
            return
        search = sightings(
            ticket, lambda: self._known, use_mdns=self._use_mdns, every=_HOSTS_LOOK_EVERY
        )
        async with aclosing(search) as found:
            async for rival in found:
                ours = await own.thread.call(own.thread.server.lobby.whereabouts, ticket.evening)
                hosts = rival.table.match.hosts
                if ours is None or hosts == ours.match.hosts or hosts in self._declined:
                    continue
                # People are still arriving at both, so only a verdict that stands twice counts.
                verdict = goes_on_rather_than(rival.table, ours) and (
                    rival.table.people,
                    ours.people,
                )
                before, verdicts[rival.address] = verdicts.get(rival.address), verdict
                if not verdict or verdict != before:
                    continue
                join = partial(self._do, "yield", partial(self._yield_to, rival))
                if descends_from(hosts, ours.match.hosts):
                    self._declined.add(hosts)
                    text = self._keyboard.words(
                        "handover.rejoin", name=clean(hosts[-1].name, NAME_CHARS)
                    )
                    self.session.withdraw(self._rejoin)
                    self._rejoin = Question(text, join)
                    self.session.ask(self._rejoin)
                else:
                    join()

    async def _yield_to(self, rival: Sighting) -> None:
        session, own, hosts = self.session, self._own, rival.table.match.hosts
        if own:
            session.request(m.Moved(hosts[-1].name if hosts else "", *rival.address))
            await session.until(lambda: not session.link.is_up)
            self._own = session.host = None
            self._go_to(rival)
            await own.aclose()
