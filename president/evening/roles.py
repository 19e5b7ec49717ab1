"""A player's roles in an evening. Each is a coroutine that owns its tasks and returns the next.

guest ------------link lost-------------> searching ---table found---> guest
guest, searching --the player will host--> taking_over --------------> host
guest, searching --the player goes over--> going_over ---------------> guest
host -------------the table has moved---> searching, going_over, or the end
"""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack
from functools import partial
from typing import NoReturn

from msgspec import Struct, field

from president.client.link.connection import ConnectionEnded
from president.client.link.reconnecting import Destination
from president.client.seats.following import Follower
from president.client.seats.known_table import ProbeAnswer, Verdict, address_of
from president.client.ui.narration.play import Line
from president.client.ui.session.link_state import LinkState
from president.client.ui.session.other_tables import OfferToMove, describe_answer, keep_offering
from president.client.ui.session.table_session import TableSession
from president.evening.hosting import Hosting
from president.evening.player import CannotPlay, LocalPlayer
from president.evening.takeover import take_over
from president.protocol import messages as m
from president.protocol.address import Address
from president.system.tasks import first_of

# From the moment that the link is known to be down, which takes up to 2.5 s more.
_GIVE_UP_AFTER = {LinkState.RECONNECTING: 1.5, LinkState.MOVED: 4.5}


class Directions:
    """Hands a client the destinations that the roles find. `wanted` is set while it waits."""

    def __init__(self, first: Destination) -> None:
        self.wanted = asyncio.Event()
        self._next: asyncio.Queue[Destination] = asyncio.Queue()
        self.give(first)

    def give(self, destination: Destination) -> None:
        self.wanted.clear()
        self._next.put_nowait(destination)

    async def locate(self) -> Destination:
        if self._next.empty():
            self.wanted.set()
        return await self._next.get()


class RoleContext(Struct):
    """What the roles share. `servers` holds each server that this player has started."""

    player: LocalPlayer
    session: TableSession
    follower: Follower
    directions: Directions
    servers: AsyncExitStack = field(default_factory=AsyncExitStack)
    hosting: Hosting | None = None  # while our table is at our own server
    handed_over: m.Moved | None = None
    closed_own_key: str | None = None  # others may tell of our table for a moment after it closed

    def warn(self, text: str) -> None:
        self.session.say(Line(text, "warning"))


EveningRole = Callable[[RoleContext], Awaitable["EveningRole | None"]]


async def play_roles(context: RoleContext) -> None:
    """Take one role after another, until this player hands their table over and goes home."""
    role: EveningRole | None = host if context.hosting else guest
    while role:
        role = await role(context)


async def guest(context: RoleContext) -> EveningRole:
    session = context.session

    async def link_lost() -> EveningRole:
        await context.directions.wanted.wait()
        return searching

    async def asked_to_host() -> EveningRole:
        def is_due() -> bool:
            plan = session.table.evening.handing_over
            is_ours = plan and (plan.heir, plan.stage) == (session.table.name, "due")
            return bool(is_ours) and session.host_change.agreed_to_host

        await session.until(is_due)
        return partial(taking_over, planned=True)

    async def goes_over() -> EveningRole:
        where = await _other_table_chosen(context)
        address = address_of(where, context.follower.known.home)
        return partial(going_over, address=address, fingerprint=where.fingerprint)

    return await first_of(link_lost(), asked_to_host(), goes_over())


async def _other_table_chosen(context: RoleContext) -> m.Moved:
    """Offer any other table that ours tells of, until the player takes the offer."""
    with OfferToMove[m.Moved](context.session) as offer:
        offering = keep_offering(offer, context.session, except_key=context.closed_own_key)
        return await first_of(offer.taken(), offering)


class _Requests:
    """What a player can ask for while their host is lost: the session's `Continuing`."""

    def __init__(self, follower: Follower) -> None:
        self._follower = follower
        self.will_host = asyncio.Event()
        self.typed_addresses: asyncio.Queue[Address] = asyncio.Queue()

    def take_over(self) -> None:
        self.will_host.set()

    def look_at(self, address: Address) -> None:
        self._follower.also_try(address)
        self.typed_addresses.put_nowait(address)


async def searching(context: RoleContext) -> EveningRole:
    session, follower, words = context.session, context.follower, context.session.words
    requests = _Requests(follower)
    seen: set[str] = set()  # the servers and the keys that the player has been told of

    async def found() -> EveningRole:
        context.directions.give(follower.go_to(await follower.search()))
        return guest

    async def will_host() -> EveningRole:
        await requests.will_host.wait()
        return taking_over

    async def goes_over() -> EveningRole:
        answer = await offer.taken()
        return partial(going_over, address=answer.address, fingerprint=answer.fingerprint)

    async def give_host_up() -> NoReturn:
        await session.until(lambda: not session.link.is_up)
        await asyncio.sleep(_GIVE_UP_AFTER.get(session.link, 0))
        session.host_change.give_host_up()
        if (moved := follower.known.moved) and not offer.is_open:
            command = context.player.command("join", address_of(moved, follower.known.home).short)
            context.warn(words("handover.cannot_follow", command=command))
        elif not (session.host_change.can_continue or offer.is_open):
            context.warn(words("handover.ask_where", command=context.player.command("join")))
        while True:
            address = await requests.typed_addresses.get()
            if reply := await follower.look_at(address):
                reply.connection.close()
            if not (reply and follower.known.verdict(reply.answer) in ("follow", "offer")):
                context.warn(words("handover.not_there", address=address.short))

    def tell_of(verdict: Verdict, answer: ProbeAnswer) -> None:
        if verdict == "offer":
            text = describe_answer(answer, follower.known, words)
            if answer.info.server not in seen:
                offer.make(text, answer, about=answer.info.server)
            seen.add(answer.info.server)
        elif answer.fingerprint not in seen:
            seen.add(answer.fingerprint)
            context.warn(words("ended.not_your_host", address=answer.address.short))

    session.host_change.continuing, follower.on_obstacle = requests, tell_of
    try:
        with OfferToMove[ProbeAnswer](session) as offer:
            return await first_of(found(), will_host(), goes_over(), give_host_up())
    finally:
        session.host_change.continuing = None


async def going_over(context: RoleContext, address: Address, fingerprint: str) -> EveningRole:
    """The player has chosen a table that is known by this key, whatever rounds it lacks."""
    session = context.session
    try:
        destination = await context.follower.go_to_key(address, fingerprint)
    except ConnectionEnded:
        context.warn(session.words("handover.out_of_reach", address=address.short))
    else:
        session.client.drop_link()
        await session.until(lambda: not session.link.is_up)
        context.directions.give(destination)
    return guest


async def taking_over(context: RoleContext, planned: bool = False) -> EveningRole:
    session, directions = context.session, context.directions
    session.host_change.agreed_to_host = False
    try:
        hosting = await take_over(
            context.player, context.follower.known, context.servers, planned=planned, at_once=True
        )
    except CannotPlay as problem:
        context.warn(str(problem))
        session.request(m.WillHost(False))
        return guest
    await hosting.open_doors()
    if planned:
        invitation, port = hosting.invitation, hosting.address.port
        session.request(m.Moved("", "", port, invitation.fingerprint, invitation.answers_ssh))
        called_off = session.until(lambda: session.table.evening.handing_over is None)
        if not await first_of(directions.wanted.wait(), called_off):
            await hosting.aclose(shelve=True)
            return guest
    context.hosting = hosting
    return host


async def host(context: RoleContext) -> EveningRole | None:
    session, follower, hosting = context.session, context.follower, context.hosting
    assert hosting
    chosen: list[m.Moved] = []

    async def table_moved() -> m.Moved:
        """Meanwhile, give our own seat its link: after a takeover, and if it ever breaks."""
        while True:
            await context.directions.wanted.wait()
            if follower.known.moved:
                return follower.known.moved
            context.directions.give(await hosting.connect_local(0))

    async def goes_over() -> m.Moved:
        chosen.append(await _other_table_chosen(context))
        await hosting.send_table_to(follower.known.ticket.evening, chosen[0])
        return await asyncio.Future[m.Moved]()  # our own seat is told, like any other

    async def show_invitation() -> NoReturn:
        while True:
            follower.own_server = hosting.address, hosting.invitation.fingerprint
            session.on_change()
            await anext(hosting.invitations())

    session.host = hosting
    follower.known = follower.known._replace(moved=None)
    follower.own_server = hosting.address, hosting.invitation.fingerprint
    if note := hosting.invitation.to_pass_on(session.words, hosting.invitation.stranded_guests):
        context.warn(note)
    moved = await first_of(table_moved(), goes_over(), show_invitation())
    await session.until(lambda: not session.link.is_up)
    plan = session.table.evening.handing_over
    if plan and (plan.stage, plan.heir) == ("due", moved.name):
        context.handed_over = moved
        return None
    context.closed_own_key = hosting.invitation.fingerprint
    context.hosting = session.host = follower.own_server = None
    session.on_change()
    if not hosting.has_other_tables():
        await hosting.aclose()
    if chosen:
        return partial(
            going_over, address=Address(moved.address, moved.port), fingerprint=moved.fingerprint
        )
    return searching
