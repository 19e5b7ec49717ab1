"""A player's own table: with friends for `host`, and with no port for `solo`."""

import asyncio
from collections.abc import Sequence
from contextlib import AsyncExitStack, aclosing
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from msgspec import structs

from president.client.client import Client
from president.client.link.connection import ConnectionEnded
from president.client.seats.held_seats import FoundSeat, HeldSeats
from president.client.seats.known_table import KnownTable
from president.client.seats.tickets import HeldTicket
from president.client.ui.faces.question import YES_OR_NO, choose
from president.client.ui.faces.table import play_at_table
from president.client.ui.narration.play import Line
from president.client.ui.session.other_tables import describe_answer, describe_to_resume
from president.client.ui.session.table_session import TableSession
from president.evening.hosting import (
    Afresh,
    FromJournal,
    Hosting,
    HostingConfig,
    open_first_port,
)
from president.evening.joining import JoinRequest, join_at
from president.evening.player import CannotPlay, LocalPlayer
from president.evening.takeover import take_over
from president.evening.visit import TableVisit
from president.evening.what_is_saved import what_is_saved
from president.protocol.checkpoint import Company
from president.protocol.limits import NAME_CHARS
from president.protocol.round_marks import contains
from president.protocol.text import clean
from president.server.journal.files import shelve_evening, unfinished_match
from president.server.journal.reading import SavedMatch

if TYPE_CHECKING:
    from president.botkit.loading import BotSpec


class Opening(NamedTuple):
    """How a host's table opens. `command` is the one that would resume its match."""

    config: HostingConfig
    bots: Sequence["BotSpec"]
    command: Sequence[str]
    seats: HeldSeats
    held: HeldTicket | None = None  # the host's seat, in a match that goes on
    start: Afresh | FromJournal | KnownTable = Afresh()  # the last, if the journal lacks rounds


async def play_solo(
    player: LocalPlayer, config: HostingConfig, bots: Sequence["BotSpec"], command: Sequence[str]
) -> None:
    """Play alone against bots. `command` is the one that would resume the match."""
    saved = unfinished_match(player.data_dir, config.journal_kind)
    resumes = saved is not None and await _wants_to_resume(player, saved.setup.company)
    start = FromJournal(saved.id) if saved and resumes else Afresh()
    async with AsyncExitStack() as after_server, Hosting(config, start, player.computer) as hosting:
        terminal, locate = player.terminal, partial(hosting.connect_local, 0)
        client = await Client.open(locate, terminal.name, types_moves=terminal.types_moves)
        await after_server.enter_async_context(client)
        notes = await _sit_down(player, hosting, client, bots)
        while not bots and not client.table.history:
            await anext(client)  # the deal is on its way: skip the waiting room
        session = TableSession(client, player.terminal)
        session.log.extend(Line(note, "warning") for note in notes)
        await play_at_table(session)
    if text := what_is_saved(player, session, hosting, command):
        player.terminal.write(text)


async def play_as_host(
    player: LocalPlayer,
    config: HostingConfig,
    bots: Sequence["BotSpec"],
    command: Sequence[str],
    *,
    anew: bool = False,
) -> None:
    """Host a table. An unfinished match is offered first, unless they chose to begin `anew`."""
    assert config.listening
    # Only a trial: waiting guests' calls would pile up while the host is asked to resume.
    open_first_port(player.computer, config.listening).close()
    saved = unfinished_match(player.data_dir, config.journal_kind)
    async with aclosing(player.seats()) as seats:
        held = _hosts_ticket(seats.tickets, saved)
        seats.choose(held)
        elsewhere = await _gone_on_elsewhere(player, seats, held)
        if not (elsewhere and await _wants_seat(player, elsewhere)):
            opening = Opening(config, bots, command, seats)
            if elsewhere and elsewhere.has_all_our_rounds:
                # Our copy has nothing to add, so the ticket is from now on a guest's there.
                ticket, checkpoint, _ = elsewhere.known
                elsewhere.held.save(structs.replace(ticket, is_hosts=False), checkpoint)
            elif anew and saved:
                if held:
                    await held.discard()
            else:
                opening = await _offer_to_resume(player, opening, saved, held)
            await host(player, opening)
            return
    request = JoinRequest(elsewhere.known.ticket.name)
    await join_at(player, elsewhere.answer.address, request, agreed=True)


def _hosts_ticket(tickets: Sequence[HeldTicket], saved: SavedMatch | None) -> HeldTicket | None:
    """The host holds a ticket too: for the saved match, or for one that its journal has lost."""
    wanted = saved and saved.setup.company.match
    for held in tickets:
        ticket, checkpoint = KnownTable.of(held).ticket, held.checkpoint
        if ticket.is_hosts and checkpoint and (not wanted or ticket.evening == wanted.id):
            return held if wanted or checkpoint.stage != "over" else None
    return None


async def _gone_on_elsewhere(
    player: LocalPlayer, seats: HeldSeats, held: HeldTicket | None
) -> FoundSeat | None:
    if held is None or held.checkpoint is None:
        return None
    company = held.checkpoint.company
    if sum(member.can_host for member in company.members) < 2 and not company.earlier_hosts:
        return None
    player.terminal.write(player.words("list.searching"), aside=True)
    seat = await seats.find(held)
    if seat and seat.is_the_running_hosts:
        address = seat.answer.address.short
        command = player.command("join", address)
        raise CannotPlay(player.words("handover.copied_folder", address=address, command=command))
    return seat


async def _wants_seat(player: LocalPlayer, seat: FoundSeat) -> bool:
    words = player.words
    question = f"{describe_answer(seat.answer, seat.known, words)} {words('handover.ask_seat')}"
    table = seat.answer.table
    if table and table.host and seat.has_all_our_rounds:
        question = words("handover.elsewhere", name=clean(table.host, NAME_CHARS))
    answers = [words("handover.take_seat"), words("menu.no")]
    return await choose(player.terminal, question, answers, YES_OR_NO) == 0


async def _wants_to_resume(player: LocalPlayer, company: Company) -> bool:
    words = player.words
    question = describe_to_resume(company, words)
    answers = [words("resume.yes"), words("resume.no")]
    return await choose(player.terminal, question, answers, YES_OR_NO) == 0


def _journal_lacks_rounds(saved: SavedMatch | None, held: HeldTicket) -> bool:
    ours = KnownTable.of(held).history
    in_journal = saved and saved.setup.company.history
    return bool(ours and not (in_journal and contains(in_journal, ours)))


async def _offer_to_resume(
    player: LocalPlayer, afresh: Opening, saved: SavedMatch | None, held: HeldTicket | None
) -> Opening:
    """The opening that resumes the fullest copy of an unfinished match, if the host wants that."""
    if held and held.checkpoint and _journal_lacks_rounds(saved, held):
        if await _wants_to_resume(player, held.checkpoint.company):
            return afresh._replace(held=held, start=KnownTable.of(held))
    elif saved is None:
        return afresh._replace(held=held)
    elif await _wants_to_resume(player, saved.setup.company):
        return afresh._replace(held=held, start=FromJournal(saved.id))
    if held:
        await held.discard()
    return afresh


async def host(player: LocalPlayer, opening: Opening) -> None:
    """Start the server, sit down at it, let the guests in, and play."""
    config, start, seats = opening.config, opening.start, opening.seats
    async with AsyncExitStack() as stack:
        if isinstance(start, KnownTable):
            shelve_evening(player.data_dir, config.journal_kind, start.ticket.evening)
            hosting = await take_over(player, start, stack, config=config)
        else:
            hosting = await stack.enter_async_context(Hosting(config, start, player.computer))
        if opening.held:
            follower = seats.reopen(opening.held, config.password)
        else:
            follower = seats.open_new(hosting.address, player.terminal.name, config.password)
        visit = TableVisit(player, follower, hosting)
        client = await visit.greet(await hosting.connect_local(0), stack)
        notes = await _sit_down(player, hosting, client, opening.bots)
        await hosting.open_doors()
        if advice := hosting.invitation.advice(player.words):
            player.terminal.warn(advice)
        await visit.play(notes, tuple(opening.command))


async def _sit_down(
    player: LocalPlayer, hosting: Hosting, client: Client, bots: Sequence["BotSpec"]
) -> list[str]:
    """Seat the host and their bots, and give what the host should be told at the table."""
    words, loop = player.words, asyncio.get_running_loop()

    def tell(key: str, **details: object) -> None:
        loop.call_soon_threadsafe(player.terminal.warn, words(key, **details))

    try:
        await client.join()
    except ConnectionEnded:
        await client.join(watch=True)  # a resumed table may be full without us
    for slot, spec in enumerate(bots, 1):
        from president.client.bot.hosts_bots import seated_bot  # heavy, and only for --bot

        locate = partial(hosting.connect_local, slot)
        try:
            await hosting.keep(seated_bot(spec, locate, player.data_dir, slot, tell))
        except OSError as error:
            raise CannotPlay(words.cannot_write(error.filename, error)) from None
    notes = [words("cli.bot_loading", bot=spec.text) for spec in bots]
    if hosting.kept_its_password:
        notes.append(words("cli.kept_password"))
    return notes
