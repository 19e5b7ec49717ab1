"""A player's roles in an evening. Each is a coroutine that owns its tasks and returns the next.

guest ------------link lost-------------> searching ---table found---> guest
guest, searching --the player will host--> taking_over --------------> host
guest, searching --the player goes over--> going_over ---------------> guest
host -------------the table has moved---> searching, going_over, or the end
"""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack
from dataclasses import dataclass, field
from functools import partial
from typing import NoReturn

from president.client.link.connection import ConnectionEnded
from president.client.seats.following import Follower
from president.client.seats.trail import Answer, Verdict, address_of
from president.client.ui.narration.play import Line
from president.client.ui.session.link_state import LinkState
from president.client.ui.session.other_tables import Offer, describe_answer, keep_offering
from president.client.ui.session.table_session import TableSession
from president.evening.hosting import Hosting
from president.evening.player import CannotPlay, Directions, LocalPlayer
from president.evening.takeover import take_over
from president.protocol import messages as m
from president.protocol.address import Address
from president.system.tasks import first_of

# From the moment that the link is known to be down, which takes up to 2.5 s more.
_GIVE_UP_AFTER = {LinkState.RECONNECTING: 1.5, LinkState.MOVED: 4.5}


@dataclass
class Means:
    """What the roles share. `servers` closes, in the end, any that this player has run."""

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


Role = Callable[[Means], Awaitable["Role | None"]]


async def play_roles(means: Means) -> None:
    """Take one role after another, until this player hands their table over and goes home."""
    role: Role | None = host if means.hosting else guest
    while role:
        role = await role(means)


async def guest(means: Means) -> Role:
    session = means.session

    async def link_lost() -> Role:
        await means.directions.wanted.wait()
        return searching

    async def asked_to_host() -> Role:
        def is_due() -> bool:
            plan = session.table.evening.handing_over
            is_ours = plan and (plan.heir, plan.stage) == (session.table.name, "due")
            return bool(is_ours) and session.agreed_to_host

        await session.until(is_due)
        return partial(taking_over, planned=True)

    async def goes_over() -> Role:
        where = await _other_table_chosen(means)
        address = address_of(where, means.follower.trail.home)
        return partial(going_over, address=address, fingerprint=where.fingerprint)

    return await first_of(link_lost(), asked_to_host(), goes_over())


async def _other_table_chosen(means: Means) -> m.Moved:
    """Offer any other table that ours tells of, until the player takes the offer."""
    with Offer[m.Moved](means.session) as offer:
        offering = keep_offering(offer, means.session, except_key=means.closed_own_key)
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


async def searching(means: Means) -> Role:
    session, follower, words = means.session, means.follower, means.session.words
    requests = _Requests(follower)
    seen: set[str] = set()  # the servers and the keys that the player has been told of

    async def found() -> Role:
        means.directions.give(follower.go_to(await follower.search()))
        return guest

    async def will_host() -> Role:
        await requests.will_host.wait()
        return taking_over

    async def goes_over() -> Role:
        answer = await offer.taken()
        return partial(going_over, address=answer.address, fingerprint=answer.fingerprint)

    async def give_host_up() -> NoReturn:
        await session.until(lambda: not session.link.is_up)
        await asyncio.sleep(_GIVE_UP_AFTER.get(session.link, 0))
        session.give_host_up()
        if (moved := follower.trail.moved) and not offer.is_open:
            command = means.player.command("join", address_of(moved, follower.trail.home).short)
            means.warn(words("handover.cannot_follow", command=command))
        elif not (session.can_continue or offer.is_open):
            means.warn(words("handover.ask_where", command=means.player.command("join")))
        while True:
            address = await requests.typed_addresses.get()
            if reply := await follower.look_at(address):
                reply.connection.close()
            if not (reply and follower.trail.verdict(reply.answer) in ("follow", "offer")):
                means.warn(words("handover.not_there", address=address.short))

    def tell_of(verdict: Verdict, answer: Answer) -> None:
        if verdict == "offer":
            text = describe_answer(answer, follower.trail, words)
            if answer.info.server not in seen:
                offer.make(text, answer, about=answer.info.server)
            seen.add(answer.info.server)
        elif answer.fingerprint not in seen:
            seen.add(answer.fingerprint)
            means.warn(words("ended.not_your_host", address=answer.address.short))

    session.continuing, follower.on_obstacle = requests, tell_of
    try:
        with Offer[Answer](session) as offer:
            return await first_of(found(), will_host(), goes_over(), give_host_up())
    finally:
        session.continuing = None


async def going_over(means: Means, address: Address, fingerprint: str) -> Role:
    """The player has chosen a table that is known by this key, whatever rounds it lacks."""
    session = means.session
    try:
        destination = await means.follower.go_to_key(address, fingerprint)
    except ConnectionEnded:
        means.warn(session.words("handover.out_of_reach", address=address.short))
    else:
        session.client.drop_link()
        await session.until(lambda: not session.link.is_up)
        means.directions.give(destination)
    return guest


async def taking_over(means: Means, planned: bool = False) -> Role:
    session, directions = means.session, means.directions
    session.agreed_to_host = False
    try:
        hosting = await take_over(means.player, means.follower.trail, planned=planned, at_once=True)
    except CannotPlay as problem:
        means.warn(str(problem))
        session.request(m.WillHost(False))
        return guest
    means.servers.push_async_callback(hosting.aclose)
    await hosting.open_doors()
    if planned:
        invitation, port = hosting.invitation, hosting.address.port
        session.request(m.Moved("", "", port, invitation.fingerprint, invitation.answers_ssh))
        called_off = session.until(lambda: session.table.evening.handing_over is None)
        if not await first_of(directions.wanted.wait(), called_off):
            await hosting.aclose(shelve=True)
            return guest
    means.hosting = hosting
    return host


async def host(means: Means) -> Role | None:
    session, follower, hosting = means.session, means.follower, means.hosting
    assert hosting
    chosen: list[m.Moved] = []

    async def table_moved() -> m.Moved:
        """Meanwhile, give our own seat its link: after a takeover, and if it ever breaks."""
        while True:
            await means.directions.wanted.wait()
            if follower.trail.moved:
                return follower.trail.moved
            means.directions.give(await hosting.connect_local(0))

    async def goes_over() -> m.Moved:
        chosen.append(await _other_table_chosen(means))
        await hosting.send_table_to(follower.trail.ticket.evening, chosen[0])
        return await asyncio.Future[m.Moved]()  # our own seat is told, like any other

    async def show_invitation() -> NoReturn:
        while True:
            follower.own_server = hosting.address, hosting.invitation.fingerprint
            session.on_change()
            await anext(hosting.invitations())

    session.host, follower.trail = hosting, follower.trail._replace(moved=None)
    follower.own_server = hosting.address, hosting.invitation.fingerprint
    if note := hosting.invitation.to_pass_on(session.words, hosting.invitation.stranded_guests):
        means.warn(note)
    moved = await first_of(table_moved(), goes_over(), show_invitation())
    await session.until(lambda: not session.link.is_up)
    plan = session.table.evening.handing_over
    if plan and (plan.stage, plan.heir) == ("due", moved.name):
        means.handed_over = moved
        return None
    means.closed_own_key = hosting.invitation.fingerprint
    means.hosting = session.host = follower.own_server = None
    session.on_change()
    if not hosting.has_other_tables():
        await hosting.aclose()
    if chosen:
        return partial(
            going_over, address=Address(moved.address, moved.port), fingerprint=moved.fingerprint
        )
    return searching
