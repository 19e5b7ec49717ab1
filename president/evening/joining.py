"""A guest's way in: find the table, take a seat or get it back, or continue it without its host."""

from collections.abc import Sequence
from contextlib import AsyncExitStack
from typing import NamedTuple

from president.client.client import Client
from president.client.link.connection import ConnectionEnded
from president.client.link.discovery import tables_of
from president.client.seats.following import Follower
from president.client.seats.held_seats import (
    HeldSeat,
    free_tickets,
    search_for,
    seats_at,
    trail_of,
    waiting_seat,
)
from president.client.seats.known_keys import KnownKeys, PasswordWithheld, Stranger
from president.client.seats.tickets import HeldTicket
from president.client.ui.faces import choose, sit_down
from president.client.ui.home_menu import describe_table
from president.client.ui.session.other_tables import describe_answer, describe_unfinished
from president.client.ui.session.strangers import describe_stranger, how_to_agree
from president.client.ui.words.languages import NO, YES
from president.evening.player import CannotPlay, LocalPlayer
from president.evening.takeover import take_over
from president.evening.visit import TableVisit
from president.protocol.address import Address
from president.protocol.text import clean
from president.server.journal.files import shelve_evening

_PASSWORD_TRIES = 3


class JoinRequest(NamedTuple):
    """What a guest has asked for. `name` is given only if it was typed."""

    name: str | None = None
    table: str | None = None
    watch: bool = False
    password: str | None = None
    address_was_typed: bool = False


def _of_name(tickets: Sequence[HeldTicket], name: str | None) -> list[HeldTicket]:
    folded = clean(name or "", 64).casefold()

    def fits(held: HeldTicket) -> bool:
        ticket = trail_of(held).ticket
        return folded in ("", ticket.name.casefold(), ticket.seated_as.casefold())

    return list(filter(fits, tickets))


async def where_a_seat_waits(player: LocalPlayer, name: str | None = None) -> HeldSeat | None:
    with free_tickets(player.data_dir, player.terminal.not_utf8) as free:
        return await waiting_seat(player.computer, _of_name(free, name))


async def join_any(player: LocalPlayer, request: JoinRequest) -> None:
    """Join the match that holds our seat, or else a table that is announced."""
    terminal, words = player.terminal, player.words
    if seat := await where_a_seat_waits(player, request.name):
        await join_at(player, seat.answer.address, request)
        return
    terminal.write(words("list.searching"), aside=True)
    hosts = await player.computer.find_hosts()
    found = tables_of(hosts)
    if request.table:
        found = [
            each for each in found if each[1].name.casefold() == request.table.casefold()
        ] or found
    if not found:
        old = next((host.address.short for host in hosts if host.is_too_old), None)
        why = words("ended.old_host", address=old) if old else words("list.none_found")
        await _offer_to_continue(player, otherwise=why)
        return
    lines = [describe_table(host, info, words) for host, info in found]
    pick = await choose(terminal, words("list.which"), lines) if len(found) > 1 else 0
    terminal.write(lines[pick], aside=True)
    host, table = found[pick]
    await join_at(player, host.address, request._replace(table=request.table or table.name))


async def join_at(
    player: LocalPlayer, address: Address, request: JoinRequest, *, agreed: bool = False
) -> None:
    """Join the table there. If `agreed`, the player knows how it differs from their last one."""
    with free_tickets(player.data_dir, player.terminal.not_utf8) as free:
        tickets = _of_name(free, request.name)
        seat = await _own_seat(player, await seats_at(player.computer, tickets, address), request)
        was_here = any(address in trail_of(held).addresses for held in tickets)
        if seat:
            free.remove(seat.held)
    if seat and seat.known.ticket.is_hosts:
        shelve_evening(player.data_dir, "lan", seat.known.ticket.evening)
    if seat and not (agreed or await _agrees_to_go(player, seat)):
        await _host_from(player, seat.held)
        return
    async with AsyncExitStack() as stack:
        held = player.hold(seat.held if seat else None)
        stack.push_async_callback(held.close)
        if seat:
            follower = Follower(player.computer, seat.known, request.password, held)
            address = seat.answer.address
        else:
            name, password = player.terminal.name, request.password
            follower = Follower.of_newcomer(player.computer, address, name, password, held)
        follower.known_keys = KnownKeys(player.data_dir, request.address_was_typed)
        visit = TableVisit(player, follower)
        try:
            client = await _greet(player, visit, follower, seat, stack)
        except ConnectionEnded as error:
            why = player.words.why_it_ended(error, address.short)
            if not (was_here and error.code in ("refused", "unreachable")):
                raise CannotPlay(why) from None
        else:
            if follower.stranger:
                player.terminal.warn(describe_stranger(follower.stranger, player.words))
            await _sit_and_play(player, visit, client, follower, request)
            return
    await _offer_to_continue(player, otherwise=why)


async def _own_seat(
    player: LocalPlayer, seats: list[HeldSeat], request: JoinRequest
) -> HeldSeat | None:
    """This player's seat among those of this computer, which several people may share."""
    by_name: dict[str, HeldSeat] = {}
    for seat in seats:  # the latest of each name
        by_name.setdefault(seat.known.ticket.seated_as or seat.known.ticket.name, seat)
    seats = list(by_name.values())
    # Without --name, a lone ticket is taken only by the name last used on this computer.
    if len(seats) == 1 and (request.name or seats[0].known.ticket.name == player.terminal.name):
        return seats[0]
    if not seats:
        return None
    options = [*(clean(name, 64) for name in by_name), player.words("cli.someone_else")]
    chosen = await choose(player.terminal, player.words("cli.who"), options)
    return seats[chosen] if chosen < len(seats) else None


async def _agrees_to_go(player: LocalPlayer, seat: HeldSeat) -> bool:
    """A table that lacks some of our finished rounds is joined only by choice."""
    if not seat.known.difference(seat.answer).only_ours:
        return True
    words = player.words
    question = describe_answer(seat.answer, seat.known, words)
    answers = [words("handover.go_over"), words("menu.continue")]
    return await choose(player.terminal, question, answers) == 0


async def _greet(
    player: LocalPlayer,
    visit: TableVisit,
    follower: Follower,
    seat: HeldSeat | None,
    stack: AsyncExitStack,
) -> Client:
    """Say hello, and ask for the password if it takes one."""
    terminal, words, asked = player.terminal, player.words, 0
    while True:
        follower.chosen = seat.answer if seat else None
        try:
            return await visit.greet(await follower.locate(), stack)
        except OSError as error:
            raise ConnectionEnded.of(error) from None
        except PasswordWithheld as error:
            follower.agreed_key = await _agreed_key(player, error.stranger)
        except ConnectionEnded as error:
            if error.code != "bad_password" or asked == _PASSWORD_TRIES:
                raise
            if follower.stranger:
                follower.agreed_key = await _agreed_key(player, follower.stranger)
            if follower.password:
                terminal.write(words("cli.wrong_password"), aside=True)
            asked, follower.password = asked + 1, terminal.ask_secret(words("cli.password"))
            if follower.password is None:
                raise


async def _agreed_key(player: LocalPlayer, stranger: Stranger) -> str:
    """The stranger's key, once the player lets it have the password; or else `CannotPlay`."""
    words = player.words
    if not player.terminal.interactive:  # a script's next move must not pass for a yes
        raise CannotPlay(how_to_agree(stranger, words))
    question = f"{describe_stranger(stranger, words)} {words('stranger.ask')}"
    answers = dict.fromkeys(NO, 0) | dict.fromkeys(YES, 1)
    options = [words("menu.no"), words("stranger.give")]
    if not await choose(player.terminal, question, options, answers):
        raise CannotPlay(words("stranger.withheld", address=stranger.address.short))
    return stranger.fingerprint


async def _sit_and_play(
    player: LocalPlayer, visit: TableVisit, client: Client, follower: Follower, request: JoinRequest
) -> None:
    name, held = follower.known.ticket.name, follower.held
    assert held
    try:
        try:
            await sit_down(client, player.terminal, name, request.table, request.watch)
        except ConnectionEnded:
            if client.welcome.table is None and held.checkpoint is None:
                await held.discard()  # it never held a seat
            raise
        await visit.play()
    except ConnectionEnded as error:
        raise CannotPlay(player.words.why_it_ended(error, follower.known.home.short)) from None


# Without the host


def to_continue(player: LocalPlayer, tickets: Sequence[HeldTicket]) -> HeldTicket | None:
    """This player's latest unfinished match as a guest. A host resumes with `host` instead."""
    for held in _of_name(tickets, player.terminal.name):
        if held.has_bad_checkpoint:
            player.terminal.warn(player.words("handover.bad_file", path=held.checkpoint_path))
        is_unfinished = held.checkpoint and held.checkpoint.stage != "over"
        if is_unfinished and not trail_of(held).ticket.is_hosts:
            return held
    return None


async def _offer_to_continue(player: LocalPlayer, otherwise: str) -> None:
    words = player.words
    with free_tickets(player.data_dir, player.terminal.not_utf8) as free:
        held = to_continue(player, free)
    if held is None or held.checkpoint is None:
        raise CannotPlay(otherwise)
    question = f"{describe_unfinished(held.checkpoint.company, words)} {words('handover.offer')}"
    answers = dict.fromkeys(NO, 0) | dict.fromkeys((*YES, "continue", "continuer"), 1)
    options = [words("menu.no"), words("menu.continue")]
    if not await choose(player.terminal, question, options, answers):
        raise CannotPlay(otherwise)
    await continue_here(player)


async def continue_here(player: LocalPlayer) -> None:
    """Host this player's unfinished match, unless someone already does."""
    with free_tickets(player.data_dir, player.terminal.not_utf8) as free:
        if (held := to_continue(player, free)) is None:
            return
        seat = await search_for(player.computer, held)
        if seat is None:
            free.remove(held)
    if seat:
        await join_at(player, seat.answer.address, JoinRequest(seat.known.ticket.name))
    else:
        await _host_from(player, held)


async def _host_from(player: LocalPlayer, held: HeldTicket) -> None:
    async with AsyncExitStack() as stack:
        stack.push_async_callback(player.hold(held).close)
        hosting = await take_over(player, trail_of(held))
        stack.push_async_callback(hosting.aclose)
        visit = TableVisit(player, Follower(player.computer, trail_of(held), None, held), hosting)
        await (await visit.greet(await hosting.connect_local(0), stack)).join()
        await hosting.open_doors()
        await visit.play()
