"""Seats a person at a table, and shows it."""

import asyncio
from collections.abc import Coroutine
from typing import Any

from president.client.client import Client
from president.client.link.connection import ConnectionEnded
from president.client.ui.faces.question import YES_OR_NO, choose
from president.client.ui.narration.play import Line
from president.client.ui.plain.table import PlainClient
from president.client.ui.screen.kit.app import show
from president.client.ui.screen.table.scene import TableScene
from president.client.ui.session.table_session import TableSession
from president.client.ui.terminal.terminal import Terminal
from president.protocol import limits
from president.protocol.text import clean
from president.system.tasks import first_of, is_stopping_at_a_bug


async def _show_table(session: TableSession) -> None:
    terminal = session.terminal
    if terminal.plain:
        await PlainClient(session).run()
    else:
        session.log.extend(Line(text, "warning") for text in terminal.warnings)
        terminal.on_warning = lambda text: session.say(Line(text, "warning"))
        await show(TableScene(session), terminal)


async def play_at_table(session: TableSession, *beside: Coroutine[Any, Any, None]) -> None:
    """Show the table until the player quits, the work `beside` ends, or `ConnectionEnded`."""
    try:
        await first_of(_show_table(session), session.follow(), *beside)
    except asyncio.CancelledError:
        # Ctrl-C or a signal is an ordinary way to quit, with the usual last words.
        if is_stopping_at_a_bug():
            raise
    except ConnectionEnded as error:
        # Unless the seat is in use elsewhere, its token is of no more use.
        session.leaving_for_good = error.code in ("removed", "seat_lost", "unknown_token")
        raise
    finally:
        session.terminal.on_warning = None


async def sit_down(
    client: Client, terminal: Terminal, name: str, table: str | None, watch: bool
) -> None:
    """A guest's first step at a server: take a seat, or a place to watch from."""
    words = terminal.words
    renamed = client.table.name != clean(name, limits.NAME_CHARS)
    if renamed and not watch and client.welcome.table is None:
        # Our name is taken, perhaps by ourselves on a laptop that died. Look before sitting.
        await client.join(table, watch=True)
        if client.table.name in client.table.claims:
            return
    try:
        await client.join(table, watch=watch)
    except ConnectionEnded as error:
        if error.code != "table_full" or watch or not terminal.interactive:
            raise
        answers = [words("list.watch"), words("menu.no")]
        if await choose(terminal, words("list.full"), answers, YES_OR_NO):
            raise ConnectionEnded("no_seat", "") from None
        await client.join(table, watch=True)
