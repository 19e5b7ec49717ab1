"""`president host`: the server and the host's own seat. `solo` is the same with no port open."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, aclosing, asynccontextmanager
from dataclasses import dataclass
from functools import partial

from msgspec import structs

from president.cli.options import (
    BadFlag,
    NetworkOptions,
    PlayerOptions,
    Problem,
    TableOptions,
    flag,
)
from president.cli.running import return_command, terminal_command
from president.cli.serve import open_port, table_settings
from president.client.client import Client
from president.client.connection import ConnectionEnded
from president.client.ui.faces import choose, play_at_table
from president.client.ui.keyboard import Keyboard
from president.client.ui.narration import Line
from president.client.ui.scores import date_of, totals_in_brief
from president.client.ui.session import HostRole, TableSession
from president.protocol.address import Address
from president.server.announce import reachable_at
from president.server.interfaces import Access
from president.server.thread import ServerThread

_ADDRESSES_EVERY = 5.0


@dataclass(frozen=True)
class _OwnSeatOptions(PlayerOptions, TableOptions):
    bot: tuple[str, ...] = flag("FILE", multiple=True)


@dataclass(frozen=True)
class SoloOptions(_OwnSeatOptions):
    """It never listens, but accepts an address so that one set of flags serves every command."""

    bind: str | None = flag(hidden=True)
    port: str | None = flag(hidden=True)


@dataclass(frozen=True)
class HostOptions(NetworkOptions, _OwnSeatOptions):
    """The flags of `host`."""


async def solo(options: SoloOptions, keyboard: Keyboard) -> None:
    async with _own_table(options, keyboard, "solo", 1 + len(options.bot), None) as (_, session):
        while not options.bot and not session.table.history:
            session.take(await anext(session.client))  # skip the waiting room
        await play_at_table(session)


async def host(options: HostOptions, keyboard: Keyboard, *, any_port: bool = False) -> None:
    # Only a trial: waiting guests' calls would pile up while the host is asked to resume.
    open_port(options, keyboard.words, or_any=any_port).close()
    table = _own_table(options, keyboard, "host", options.start_at, options.password)
    async with table as (thread, session):
        port = open_port(options, keyboard.words, or_any=any_port)
        address = await thread.listen(port, announced=not options.no_announce)
        async with _invitation(address) as addresses:
            session.host = HostRole(addresses, lambda: thread.server.lobby.tables_in_use > 1)
            await play_at_table(session)


@asynccontextmanager
async def _own_table(
    options: _OwnSeatOptions,
    keyboard: Keyboard,
    command: str,
    start_at: int | None,
    password: str | None,
) -> AsyncIterator[tuple[ServerThread, TableSession]]:
    """A server with its last match resumed if wanted, and the host and their bots seated."""
    words = keyboard.words
    if len(options.bot) >= (options.seats or 8):
        raise BadFlag(words("cli.too_many_bots", n=len(options.bot)))
    seat_bots = _bot_seater(options.bot, keyboard) if options.bot else None
    settings = table_settings(options, start_at, keyboard.preferences.rules, words)
    if isinstance(options, HostOptions):
        settings = structs.replace(settings, door=options.door or "next-deal")
    async with AsyncExitStack() as after_server, aclosing(ServerThread()) as thread:
        await thread.start(settings, keyboard.data_dir, command.replace("host", "lan"), password)
        server = thread.server
        notes = [words("cli.bot_loading", bot=spec) for spec in options.bot]
        if await _wants_to_resume(thread, keyboard):
            notes += [words("cli.kept_password")] * await thread.call(server.resume)
        else:
            await thread.call(server.lobby.shelve)
        dial = partial(thread.connect, Access(needs_password=False, is_host=True))
        token = await thread.call(server.lobby.local_token, 0)
        client = await Client.open(dial, keyboard.name, token=token)
        await after_server.enter_async_context(client)
        try:
            await client.join()
        except ConnectionEnded:
            await client.join(watch=True)  # a resumed table may be full without us
        if seat_bots:
            await seat_bots(thread)
        session = TableSession(client, keyboard)
        session.log.extend(Line(note, "warning") for note in notes)
        yield thread, session
    if session.keeps_seat and server.journal.saving:
        again = [command, *(word for bot in options.bot for word in ("--bot", bot))]
        keyboard.write(words("cli.saved", command=return_command(again, options)))


def _bot_seater(
    names: tuple[str, ...], keyboard: Keyboard
) -> Callable[[ServerThread], Awaitable[None]]:
    """The names are checked at once. The bots then play on the server's loop."""
    from president.botkit.loading import BotLoadError, parse_spec  # most games have no bot
    from president.client.bot_seat import seated_bot

    try:
        specs, words, loop = (
            list(map(parse_spec, names)),
            keyboard.words,
            asyncio.get_running_loop(),
        )
    except BotLoadError as error:
        raise BadFlag(str(error)) from None

    def tell(key: str, **details: object) -> None:
        loop.call_soon_threadsafe(keyboard.warn, words(key, **details))

    async def seat(thread: ServerThread) -> None:
        dial = partial(thread.connect, Access(needs_password=False))
        for slot, spec in enumerate(specs, 1):
            token = await thread.call(thread.server.lobby.local_token, slot)
            try:
                await thread.keep(seated_bot(spec, dial, token, keyboard.data_dir, slot, tell))
            except OSError as error:
                raise Problem(
                    words("warn.cannot_write", error.filename, words.os_error(error))
                ) from None

    return seat


@asynccontextmanager
async def _invitation(bound: Address) -> AsyncIterator[list[str]]:
    """The addresses to give to friends, kept up to date as this machine changes networks."""
    addresses = [address.short for address in reachable_at(bound)]

    async def refresh() -> None:
        while True:
            await asyncio.sleep(_ADDRESSES_EVERY)
            addresses[:] = [address.short for address in reachable_at(bound)]

    refreshing = asyncio.create_task(refresh())
    try:
        yield addresses
    finally:
        refreshing.cancel()


async def _wants_to_resume(thread: ServerThread, keyboard: Keyboard) -> bool:
    journal = thread.server.journal
    latest = await thread.call(journal.with_status, "playing", "abandoned")
    saved = await thread.call(journal.load, latest[0]) if latest else None
    if saved is None:
        return False
    words = keyboard.words
    checkpoint = saved.setup.checkpoint
    question = words(
        "resume.question",
        names=", ".join(member.name for member in checkpoint.members),
        date=date_of(checkpoint.match.started),
        n=saved.round.number if saved.round else checkpoint.sheet.round + 1,
        seats=len(checkpoint.seats),
        rules=words.rules_name(checkpoint.settings.rules),
    )
    if totals := totals_in_brief(checkpoint.sheet):
        question = f"{question} {words('pause.totals', totals=totals)}"
    question = f"{question} {words('resume.ask')}"
    if await choose(keyboard, question, [words("resume.yes"), words("resume.no")], yes_no=True):
        return False
    await thread.call(journal.set_status, saved.id, "playing")
    return True


solo_command = terminal_command("solo", SoloOptions, solo)
host_command = terminal_command("host", HostOptions, host)
