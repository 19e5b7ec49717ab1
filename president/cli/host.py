"""`president host`: the server and the host's own seat. `solo` is the same with no port open."""

import asyncio
from contextlib import AsyncExitStack, aclosing
from functools import partial
from typing import TYPE_CHECKING

from msgspec import structs

from president.cli.options import (
    BadFlag,
    NetworkOptions,
    PlayerOptions,
    Problem,
    TableOptions,
    flag,
    options_class,
)
from president.cli.running import return_command, terminal_command
from president.cli.serve import open_port, table_settings
from president.client.client import Client
from president.client.connection import ConnectionEnded
from president.client.ui.faces import YES_OR_NO, choose, play_at_table
from president.client.ui.keyboard import Keyboard
from president.client.ui.narration import Line
from president.client.ui.scores import date_of, totals_in_brief
from president.client.ui.session import TableSession
from president.protocol.checkpoint import TableSettings
from president.protocol.text import clean
from president.server.interfaces import HOST, Access
from president.server.saved_matches import SavedMatch
from president.server.thread import ServerThread

if TYPE_CHECKING:
    from president.botkit.loading import BotSpec


@options_class
class _OwnSeatOptions(PlayerOptions, TableOptions):
    bot: tuple[str, ...] = flag("FILE", multiple=True)


@options_class
class SoloOptions(_OwnSeatOptions):
    """It never listens, but accepts an address so that one set of flags serves every command."""

    bind: str | None = flag(hidden=True)
    port: str | None = flag(hidden=True)
    no_ssh: bool = flag(is_flag=True, hidden=True)


@options_class
class HostOptions(NetworkOptions, _OwnSeatOptions):
    """The flags of `host`."""


async def solo(options: SoloOptions, keyboard: Keyboard) -> None:
    settings = _settings(options, 1 + len(options.bot), keyboard)
    async with AsyncExitStack() as after_server, aclosing(ServerThread()) as thread:
        await thread.start(settings, keyboard.data_dir, "solo", None)
        resumes = await _wants_to_resume(thread, await _unfinished(thread), keyboard)
        client, notes = await _sit_down(thread, resumes, options, keyboard, after_server)
        while not options.bot and not client.table.history:
            await anext(client)  # the deal is on its way: skip the waiting room
        session = TableSession(client, keyboard)
        session.log.extend(notes)
        await play_at_table(session)
    if session.keeps_seat and thread.server.journal.saving:
        again = return_command(_command("solo", options), options)
        keyboard.write(keyboard.words("cli.saved", command=again))


async def host(options: HostOptions, keyboard: Keyboard, *, any_port: bool = False) -> None:
    # `solo` starts faster without these.
    from president.cli.evening import Evening
    from president.cli.held_seats import hosts_ticket
    from president.cli.join import JoinOptions, join_at, wants_seat_elsewhere
    from president.cli.own_server import OwnServer

    settings = _settings(options, options.start_at, keyboard)
    settings = structs.replace(settings, door=options.door or "next-deal")
    # Only a trial: waiting guests' calls would pile up while the host is asked to resume.
    open_port(options, keyboard.words, or_any=any_port).close()
    async with AsyncExitStack() as after_server, aclosing(ServerThread()) as thread:
        await thread.start(settings, keyboard.data_dir, "lan", options.password)
        lobby, saved = thread.server.lobby, await _unfinished(thread)
        evening = saved.setup.checkpoint.match.id if saved else None
        elsewhere, name = await wants_seat_elsewhere(evening, options, keyboard)
        resumes = not name and await _wants_to_resume(thread, saved, keyboard)
        if elsewhere:
            await thread.call(lobby.shelve)
        else:
            client, notes = await _sit_down(thread, resumes, options, keyboard, after_server)
            port = open_port(options, keyboard.words, or_any=any_port)
            own = OwnServer(thread, client.welcome.token, _command("host", options))
            await own.open(
                port, keyboard, ssh=not options.no_ssh, announced=not options.no_announce
            )
            held = hosts_ticket(client.welcome, keyboard)
            after_server.callback(held.release)
            playing = Evening(client, held, options, keyboard, own)
            playing.session.log.extend(notes)
            await playing.play()
    if elsewhere:
        guest = JoinOptions(data_dir=options.data_dir, no_announce=options.no_announce, name=name)
        await join_at(elsewhere, guest, keyboard)


def _settings(options: _OwnSeatOptions, start_at: int | None, keyboard: Keyboard) -> TableSettings:
    if len(options.bot) >= (options.seats or 8):
        raise BadFlag(keyboard.words("cli.too_many_bots", n=len(options.bot)))
    _bot_specs(options.bot)
    return table_settings(options, start_at, keyboard.preferences.rules, keyboard.words)


def _command(name: str, options: _OwnSeatOptions) -> list[str]:
    return [name, *(word for bot in options.bot for word in ("--bot", bot))]


async def _sit_down(
    thread: ServerThread,
    resumes: bool,
    options: _OwnSeatOptions,
    keyboard: Keyboard,
    stack: AsyncExitStack,
) -> tuple[Client, list[Line]]:
    """Seat the host and their bots. It also gives what the host should be told at the table."""
    words, server = keyboard.words, thread.server
    notes = [words("cli.bot_loading", bot=spec) for spec in options.bot]
    if resumes:
        notes += [words("cli.kept_password")] * await thread.call(server.resume)
    else:
        await thread.call(server.lobby.shelve)
    token = await thread.call(server.lobby.local_token, 0)
    dial, can_host = partial(thread.connect, HOST), isinstance(options, HostOptions)
    client = await Client.open(dial, keyboard.name, token=token, can_host=can_host)
    await stack.enter_async_context(client)
    try:
        await client.join()
    except ConnectionEnded:
        await client.join(watch=True)  # a resumed table may be full without us
    for slot, spec in enumerate(_bot_specs(options.bot), 1):
        await _seat_bot(spec, slot, thread, keyboard)
    return client, [Line(note, "warning") for note in notes]


def _bot_specs(names: tuple[str, ...]) -> "list[BotSpec]":
    if not names:
        return []
    from president.botkit.loading import BotLoadError, parse_spec  # most games have no bot

    try:
        return list(map(parse_spec, names))
    except BotLoadError as error:
        raise BadFlag(str(error)) from None


async def _seat_bot(spec: "BotSpec", slot: int, thread: ServerThread, keyboard: Keyboard) -> None:
    """It plays on the server's loop."""
    from president.client.bot_seat import seated_bot

    words, loop = keyboard.words, asyncio.get_running_loop()

    def tell(key: str, **details: object) -> None:
        loop.call_soon_threadsafe(keyboard.warn, words(key, **details))

    dial = partial(thread.connect, Access(needs_password=False))
    token = await thread.call(thread.server.lobby.local_token, slot)
    try:
        await thread.keep(seated_bot(spec, dial, token, keyboard.data_dir, slot, tell))
    except OSError as error:
        raise Problem(words.cannot_write(error.filename, error)) from None


async def _unfinished(thread: ServerThread) -> SavedMatch | None:
    journal = thread.server.journal
    latest = await thread.call(journal.with_status, "playing", "abandoned")
    return await thread.call(journal.load, latest[0]) if latest else None


async def _wants_to_resume(
    thread: ServerThread, saved: SavedMatch | None, keyboard: Keyboard
) -> bool:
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
    question = f"{clean(question, 1000)} {words('resume.ask')}"
    if await choose(keyboard, question, [words("resume.yes"), words("resume.no")], YES_OR_NO):
        return False
    await thread.call(thread.server.journal.set_status, saved.id, "playing")
    return True


solo_command = terminal_command("solo", SoloOptions, solo)
host_command = terminal_command("host", HostOptions, host)
