"""A guest's way in: find the table, take a seat or get it back, or continue it without its host."""

from contextlib import AsyncExitStack, aclosing, closing
from typing import NamedTuple

from president.client.client import Client
from president.client.link.connection import ConnectionEnded
from president.client.link.discovery import tables_of
from president.client.seats.following import Follower
from president.client.seats.held_seats import FoundSeat, HeldSeats
from president.client.seats.known_keys import PasswordWithheld, Stranger
from president.client.seats.known_table import KnownTable
from president.client.seats.tickets import HeldTicket
from president.client.ui.faces.question import choose
from president.client.ui.faces.table import sit_down
from president.client.ui.home_menu import describe_table
from president.client.ui.session.other_tables import describe_answer, describe_unfinished
from president.client.ui.session.unexpected_key import describe_stranger, how_to_agree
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


async def where_a_seat_waits(player: LocalPlayer, name: str | None = None) -> FoundSeat | None:
    with closing(player.seats(name)) as seats:
        return await seats.find_any()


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
    async with AsyncExitStack() as stack:
        seats = player.seats(request.name, address_was_typed=request.address_was_typed)
        stack.push_async_callback(seats.aclose)
        was_here = seats.may_be_at(address)
        if seat := await _own_seat(player, await seats.find_at(address), request):
            follower, address = seats.reopen(seat.held, request.password), seat.answer.address
            if seat.known.ticket.is_hosts:
                shelve_evening(player.data_dir, "lan", seat.known.ticket.evening)
            if seat.known.ticket.has_left:
                player.terminal.warn(describe_answer(seat.answer, seat.known, player.words))
            elif not (agreed or seat.has_all_our_rounds or await _agrees_to_go(player, seat)):
                await _host_from(player, seats, seat.held)
                return
        else:
            follower = seats.open_new(address, player.terminal.name, request.password)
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
    player: LocalPlayer, seats: list[FoundSeat], request: JoinRequest
) -> FoundSeat | None:
    """This player's seat among those of this computer, which several people may share."""
    by_name: dict[str, FoundSeat] = {}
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


async def _agrees_to_go(player: LocalPlayer, seat: FoundSeat) -> bool:
    """Ask whether to join a table that lacks some of our finished rounds."""
    words = player.words
    question = describe_answer(seat.answer, seat.known, words)
    answers = [words("handover.go_over"), words("menu.continue")]
    return await choose(player.terminal, question, answers) == 0


async def _greet(
    player: LocalPlayer,
    visit: TableVisit,
    follower: Follower,
    seat: FoundSeat | None,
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


def to_continue(player: LocalPlayer, seats: HeldSeats) -> HeldTicket | None:
    """The latest of these that is a guest's unfinished match. A host resumes with `host`."""
    for held in seats.tickets:
        if held.has_bad_checkpoint:
            player.terminal.warn(player.words("handover.bad_file", path=held.checkpoint_path))
        is_unfinished = held.checkpoint and held.checkpoint.stage != "over"
        if is_unfinished and not KnownTable.of(held).ticket.is_hosts:
            return held
    return None


async def _offer_to_continue(player: LocalPlayer, otherwise: str) -> None:
    words = player.words
    with closing(player.seats(player.terminal.name)) as seats:
        held = to_continue(player, seats)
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
    async with aclosing(player.seats(player.terminal.name)) as seats:
        if (held := to_continue(player, seats)) is None:
            return
        if (seat := await seats.find(held)) is None:
            await _host_from(player, seats, held)
            return
    await join_at(player, seat.answer.address, JoinRequest(seat.known.ticket.name))


async def _host_from(player: LocalPlayer, seats: HeldSeats, held: HeldTicket) -> None:
    follower = seats.reopen(held, None)
    async with AsyncExitStack() as stack:
        hosting = await take_over(player, follower.known, stack)
        visit = TableVisit(player, follower, hosting)
        client = await visit.greet(await hosting.connect_local(0), stack)
        await client.join()
        await hosting.open_doors()
        await visit.play()
