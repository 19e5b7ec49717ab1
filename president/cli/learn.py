"""`president learn`: the guided first game, on a server of its own that keeps nothing."""

import asyncio
import tempfile
from contextlib import aclosing
from functools import partial
from pathlib import Path

from president.cli.host import SoloOptions, solo
from president.cli.options import PlayerOptions, number, options_class
from president.cli.running import is_told_to_end, terminal_command
from president.client.client import Client
from president.client.ui.faces import YES_OR_NO, choose, play_at_table
from president.client.ui.keyboard import Keyboard
from president.client.ui.lesson import DEALS, Lesson, deal, lesson_text
from president.client.ui.session import TableSession
from president.client.ui.terminal import Terminal
from president.protocol.checkpoint import LONGEST_PACE, TableSettings
from president.server.interfaces import HOST
from president.server.thread import ServerThread

# A little slower than usual, as there is more to read.
_PACE = 1.1
_LAST_STANDINGS_STAY = 4  # in paces


@options_class
class LearnOptions(PlayerOptions):
    """The flags of `learn`."""

    pace: float | None = number(0, LONGEST_PACE, "SECONDS")


async def learn(options: LearnOptions, keyboard: Keyboard) -> None:
    finished = await give_lesson(keyboard, _PACE if options.pace is None else options.pace)
    if not (finished and keyboard.interactive) or is_told_to_end():
        return
    question, *answers = (lesson_text(keyboard.words, key) for key in ("next", "yes", "no"))
    if not await choose(keyboard, question, answers, YES_OR_NO):
        level = keyboard.preferences.known_level
        await solo(SoloOptions(data_dir=options.data_dir, bots=level, pace=options.pace), keyboard)


async def give_lesson(terminal: Terminal, pace: float) -> bool:
    """Whether it was played to its end."""
    settings = TableSettings(
        seats=4, rounds=len(DEALS), start_at=1, bots="lowest", pace=pace, hints=False, fixed=True
    )
    words, reminder = terminal.words, terminal.reminder
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        async with aclosing(ServerThread()) as thread:
            await thread.start(settings, Path(folder), "lesson", None, dealer=deal)
            async with await Client.open(partial(thread.connect, HOST), terminal.name) as client:
                await client.join(lesson_text(words, "title"))
                while not client.table.history:
                    await anext(client)
                session = TableSession(client, terminal, guide=Lesson)

                async def until_the_end() -> None:
                    await session.until(lambda: client.table.phase == "over")
                    await asyncio.sleep(_LAST_STANDINGS_STAY * pace)

                terminal.reminder = lesson_text(words, "leave")
                try:
                    await play_at_table(session, until_the_end())
                finally:
                    terminal.reminder = reminder
    return client.table.phase == "over" and not session.finished.is_set()


command = terminal_command("learn", LearnOptions, learn)
