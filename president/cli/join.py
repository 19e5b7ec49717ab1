"""`president join`: find the table, take a seat or get it back, and play."""

from contextlib import AsyncExitStack
from dataclasses import replace
from functools import partial

from president.cli.evening import Evening
from president.cli.held_seats import (
    free_tickets,
    own_ticket,
    point_at,
    search,
    to_continue,
    where_a_seat_waits,
    where_it_went,
    with_checkpoints,
)
from president.cli.options import PlayerOptions, Problem, flag, options_class, typed_address
from president.cli.own_server import take_over
from president.cli.running import terminal_command
from president.client.client import Client
from president.client.connection import ConnectionEnded
from president.client.dialing import Dialer
from president.client.discovery import find_hosts, following
from president.client.tickets import HeldTicket
from president.client.ui.faces import YES_OR_NO, choose
from president.client.ui.keyboard import Keyboard
from president.client.ui.scores import describe_table, tables_of
from president.client.ui.sitting_down import sit_down
from president.client.ui.words import NO, YES
from president.protocol import limits
from president.protocol.address import Address
from president.protocol.text import clean
from president.server.interfaces import HOST

_PASSWORD_TRIES = 3


@options_class
class JoinOptions(PlayerOptions):
    """The address and the flags of `join`."""

    address: str | None = None
    watch: bool = flag(is_flag=True)
    table: str | None = flag("NAME")
    password: str | None = flag(envvar="PRESIDENT_PASSWORD")


async def join(options: JoinOptions, keyboard: Keyboard) -> None:
    words, table, use_mdns = keyboard.words, options.table, not options.no_announce
    if options.address is not None:
        address = typed_address(options.address, words)
    elif last := await where_a_seat_waits(keyboard, use_mdns):
        address = last
    else:
        keyboard.write(words("list.searching"), aside=True)
        found = tables_of(await find_hosts()) if use_mdns else []
        if table:
            found = [
                (host, t) for host, t in found if t.name.casefold() == table.casefold()
            ] or found
        if not found:
            await _offer_to_continue(options, keyboard, Problem(words("list.none_found")))
            return
        lines = [describe_table(host, info, words) for host, info in found]
        pick = await choose(keyboard, words("list.which"), lines) if len(found) > 1 else 0
        keyboard.write(lines[pick], aside=True)
        address, table = found[pick][0].address, table or found[pick][1].name
    await join_at(address, replace(options, table=table), keyboard)


async def join_at(address: Address, options: JoinOptions, keyboard: Keyboard) -> None:
    address = await where_it_went(address, keyboard, not options.no_announce)
    dialer = Dialer([address], use_mdns=not options.no_announce)
    held = await own_ticket(keyboard, options.name, address) or HeldTicket.new(keyboard.data_dir)
    name = held.ticket.name if held.ticket else keyboard.name
    evening = None
    try:
        # A host that has only just changed address takes some seconds to announce it.
        async with following(held.ticket.server if held.ticket else "", dialer):
            client = await _connect(dialer, name, held, options.password, keyboard)
        async with client:
            try:
                await sit_down(client, keyboard, name, options.table, options.watch)
            except ConnectionEnded:
                held.discard()
                raise
            evening = Evening(client, held, options, keyboard)
            await evening.play()
        return
    except ConnectionEnded as error:
        problem = Problem(keyboard.words.why_it_ended(error, address.short))
        if evening or not held.ticket or error.code not in ("refused", "unreachable"):
            raise problem from None
    finally:
        held.release()
    await _offer_to_continue(options, keyboard, problem)


async def _offer_to_continue(
    options: PlayerOptions, keyboard: Keyboard, otherwise: Problem
) -> None:
    words = keyboard.words
    with free_tickets(keyboard) as free:
        entry = to_continue(free, keyboard)
    if entry is None:
        raise otherwise
    question = f"{entry.describe(keyboard)} {words('handover.offer')}"
    answers = dict.fromkeys(NO, 0) | dict.fromkeys((*YES, "continue", "continuer"), 1)
    if not await choose(keyboard, question, [words("menu.no"), words("menu.continue")], answers):
        raise otherwise
    await continue_here(options, keyboard)


async def continue_here(options: PlayerOptions, keyboard: Keyboard) -> None:
    """Host this player's unfinished match, unless someone already does."""
    with free_tickets(keyboard) as free:
        if (entry := to_continue(free, keyboard)) is None:
            return
        if sighting := await search(entry, not options.no_announce):
            point_at(sighting, entry.held, keyboard)
        else:
            free.remove(entry.held)
    if sighting:
        joining = JoinOptions(data_dir=options.data_dir, no_announce=options.no_announce)
        await join_at(sighting.address, replace(joining, name=entry.ticket.name), keyboard)
        return
    async with AsyncExitStack() as stack:
        stack.callback(entry.held.release)
        own = await take_over(entry.copy, entry.server, options, keyboard)
        stack.push_async_callback(own.aclose)
        dial = partial(own.thread.connect, HOST)
        client = await Client.open(dial, entry.ticket.name, token=own.token, can_host=True)
        await stack.enter_async_context(client)
        await client.join()
        await Evening(client, entry.held, options, keyboard, own).play()


async def wants_seat_elsewhere(
    evening: str | None, options: PlayerOptions, keyboard: Keyboard
) -> tuple[Address | None, str]:
    """Where a host will join the evening that has gone on without them, if they want to.

    Their name comes back whenever it was found, since their own copy is then stale.
    """
    words = keyboard.words
    with free_tickets(keyboard) as free:
        for entry in with_checkpoints(free, keyboard, quiet=True):
            others = [member for member in entry.copy.checkpoint.members if member.can_host][1:]
            if not (entry.ticket.is_hosts and entry.ticket.evening == evening and others):
                continue
            keyboard.write(words("list.searching"), aside=True)
            sighting = await search(entry, not options.no_announce)
            if sighting and (hosts := sighting.table.match.hosts):
                question = words(
                    "handover.elsewhere", name=clean(hosts[-1].name, limits.NAME_CHARS)
                )
                answers = [words("handover.take_seat"), words("resume.no")]
                if await choose(keyboard, question, answers, YES_OR_NO):
                    return None, entry.ticket.name
                point_at(sighting, entry.held, keyboard)
                return sighting.address, entry.ticket.name
    return None, ""


async def _connect(
    dialer: Dialer, name: str, held: HeldTicket, password: str | None, keyboard: Keyboard
) -> Client:
    token = held.ticket.token if held.ticket else None
    asked = 0
    while True:
        try:
            return await Client.open(dialer, name, token=token, password=password, can_host=True)
        except ConnectionEnded as error:
            if error.code == "unknown_token" and token:
                token = None  # another game runs at this address now
            elif error.code == "bad_password" and asked < _PASSWORD_TRIES:
                if password:
                    keyboard.write(keyboard.words("cli.wrong_password"), aside=True)
                asked, password = asked + 1, keyboard.ask_secret(keyboard.words("cli.password"))
                if password is None:
                    raise
            else:
                raise


command = terminal_command("join", JoinOptions, join)
