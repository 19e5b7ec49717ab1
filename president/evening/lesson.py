"""The lesson's table: a server of its own, with set deals, that keeps nothing."""

import asyncio
import tempfile
from functools import partial
from pathlib import Path

from president.client.client import Client
from president.client.ui.faces.table import play_at_table
from president.client.ui.session.lesson import DEALS, Lesson, deal
from president.client.ui.session.table_session import TableSession
from president.client.ui.terminal.terminal import Terminal
from president.evening.computer import Computer
from president.evening.hosting import Afresh, Hosting, HostingConfig
from president.protocol.checkpoint import TableSettings

_LAST_STANDINGS_STAY = 4  # in paces


async def give_lesson(terminal: Terminal, pace: float) -> bool:
    """Give the lesson, and say whether it was played to its end."""
    settings = TableSettings(
        seats=4, rounds=len(DEALS), start_at=1, bots="lowest", pace=pace, hints=False, fixed=True
    )
    words, reminder = terminal.words, terminal.reminder
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        config = HostingConfig(settings, Path(folder), journal_kind="lesson", dealer=deal)
        async with (
            Hosting(config, Afresh(), Computer()) as hosting,
            await Client.open(partial(hosting.connect_local, 0), terminal.name) as client,
        ):
            await client.join(words("lesson.title"))
            while not client.table.history:
                await anext(client)
            session = TableSession(client, terminal, guide=Lesson)

            async def until_the_end() -> None:
                await session.until(lambda: client.table.phase == "over")
                await asyncio.sleep(_LAST_STANDINGS_STAY * pace)

            terminal.reminder = words("lesson.leave")
            try:
                await play_at_table(session, until_the_end())
            finally:
                terminal.reminder = reminder
    return client.table.phase == "over" and not session.finished.is_set()
