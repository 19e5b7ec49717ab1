"""`president host`: the server and the host's own seat, in one terminal. `solo` is the same
with no port open."""

import asyncio
import secrets
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from typing import Any

import click
from msgspec import structs

from president.cli import hosting
from president.cli.options import EARLY, BadFlag, Player, Problem, command_line, flag, player_flags
from president.cli.running import run
from president.cli.seated import choose, sit_through
from president.client.client import Client
from president.client.reconnect import ConnectionEnded
from president.client.ui.narration import Line
from president.client.ui.session import Sitting
from president.protocol.address import Address
from president.server.announce import reachable_at
from president.server.journal import Journal
from president.server.journal_files import open_journal

_ADDRESSES_EVERY = 5.0

bot_flag = flag("bot", "bot_files", multiple=True, metavar="FILE")


@click.command("host", help=EARLY("about.host"))
@hosting.table_flags
@bot_flag
@hosting.network_flags
@player_flags
def command(**given: Any) -> None:
    run(play_at_home(given, Player.from_flags(given), solo=False))


async def play_at_home(given: dict[str, Any], player: Player, *, solo: bool) -> None:
    bots: tuple[str, ...] = given.get("bot_files", ())
    settings = hosting.table_settings(given, player, player.settings.values.rules)
    if len(bots) >= (settings.seats or 8):
        raise BadFlag(player.words("cli.too_many_bots", n=len(bots)))
    if bots:
        from president.botkit.loading import BotLoadError, parse_spec  # most games have no bot
        from president.client.bot_seat import seated_bot

        try:
            specs = list(map(parse_spec, bots))
        except BotLoadError as error:
            raise BadFlag(str(error)) from None
    if solo:
        settings = structs.replace(settings, start_at=1 + len(bots))
    password = secrets.token_hex(16) if solo else given.get("password")
    async with AsyncExitStack() as stack:
        if not solo:
            # Only a trial: waiting guests' calls would pile up while the host is asked to resume.
            hosting.open_port(given, player).close()
        journal = stack.enter_context(open_journal(player.data_dir, "solo" if solo else "lan"))
        server = await stack.enter_async_context(hosting.serving(settings, journal, password))
        notes = [player.words("cli.bot_loading", bot=spec) for spec in bots]
        if await _wants_to_resume(journal, player):
            notes += [player.words("cli.kept_password")] * server.resume()
        else:
            server.lobby.shelve()
        token, tables = server.lobby.local_token(0), server.lobby.tables
        client = await Client.open(server.connect_locally, player.name, token=token)
        await stack.enter_async_context(client)
        try:
            await client.join()
        except ConnectionEnded:
            await client.join(watch=True)  # a resumed table may be full without us
        while solo and not bots and not client.table.history:
            await anext(client)  # the deal is on its way: skip the waiting room
        invitation = None
        if not solo:
            address = server.listen(stack.enter_context(hosting.open_port(given, player)))
            invitation = await stack.enter_async_context(_invitation(address))
            wanted = not given.get("no_announce")
            await stack.enter_async_context(hosting.announced(server, address, wanted))

        def tell(key: str, **details: object) -> None:
            player.warn(player.words(key, **details))

        for slot, spec in enumerate(specs if bots else (), 1):
            token = server.lobby.local_token(slot)
            bot = seated_bot(spec, server.connect_locally, token, player.data_dir, slot, tell)
            try:
                await stack.enter_async_context(bot)
            except OSError as error:
                why = player.words.os_error(error)
                raise Problem(player.words("warn.cannot_write", error.filename, why)) from None
        sitting = Sitting(
            client, player.words, player.settings, player.data_dir, invitation=invitation
        )
        sitting.log.extend(Line(note, "warning") for note in notes)
        sitting.hosts_other_tables = lambda: sum(not t.empty for t in tables.values()) > 1
        try:
            await sit_through(sitting, player)
        finally:
            # First, so that guests hear that the game has closed, not that the host dropped.
            await server.close()
            await client.close()
    if sitting.keeps_seat and journal.saving:
        again = ["solo" if solo else "host", *(word for bot in bots for word in ("--bot", bot))]
        player.write(player.words("cli.saved", command=command_line(again, given)))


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


async def _wants_to_resume(journal: Journal, player: Player) -> bool:
    latest = journal.with_status("playing", "abandoned")[:1]
    saved = journal.load(latest[0]) if latest else None
    if saved is None:
        return False
    words = player.words
    names = ", ".join(seat.name for seat in saved.table.seats if seat.key)
    question = words(
        "resume.question",
        n=len(saved.match.records),
        names=names,
        seats=saved.match.seats,
        rules=words.rules_name(saved.match.rules),
    )
    if await choose(player, question, [words("resume.yes"), words("resume.no")], yes_no=True):
        return False
    journal.set_status(saved.id, "playing")
    return True
