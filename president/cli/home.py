"""`president` alone: the home screen, and whatever is chosen there."""

import asyncio
from contextlib import suppress
from dataclasses import asdict, replace
from functools import partial

from president.cli.held_seats import free_tickets, to_continue, where_a_seat_waits
from president.cli.host import HostOptions, SoloOptions, host, solo
from president.cli.join import JoinOptions, continue_here, join_at
from president.cli.learn import LearnOptions, learn
from president.cli.options import PlayerOptions, Problem
from president.cli.replay import ReplayOptions, replay
from president.cli.running import is_told_to_end
from president.client.connection import ConnectionEnded
from president.client.ui.keyboard import Keyboard
from president.client.ui.screen.app import show
from president.client.ui.screen.home import Choice, HomeScene
from president.server.journal_files import has_unfinished_match


async def home(options: PlayerOptions, keyboard: Keyboard) -> None:
    """Every game comes back here, and one that cannot start brings the reason."""
    if keyboard.plain:
        keyboard.write(keyboard.words("home.not_a_terminal"))
        return
    options, use_mdns = replace(options, name=None), not options.no_announce  # the screen sets it
    while not is_told_to_end():
        with free_tickets(keyboard) as free:
            unfinished = entry.describe(keyboard) if (entry := to_continue(free, keyboard)) else ""
        problem, keyboard.warnings = " ".join(keyboard.warnings), []
        find_seat = partial(where_a_seat_waits, keyboard, use_mdns)
        scene = HomeScene(
            keyboard,
            find_seat,
            use_mdns=use_mdns,
            problem=problem,
            unfinished=unfinished,
            can_resume=has_unfinished_match(keyboard.data_dir, "lan"),
        )
        await show(scene, keyboard)
        if scene.choice is None:
            return
        try:
            with suppress(asyncio.CancelledError):  # a question was closed without an answer
                await _follow(scene.choice, options, keyboard)
        except Problem as error:
            keyboard.warn(error.message)
        except ConnectionEnded as error:
            keyboard.warn(keyboard.words.why_it_ended(error))


async def _follow(choice: Choice, options: PlayerOptions, keyboard: Keyboard) -> None:
    shared, level = asdict(options), keyboard.preferences.known_level
    if choice.address:
        joining = JoinOptions(**shared, table=choice.table, watch=choice.command == "watch")
        await join_at(choice.address, joining, keyboard)
    elif choice.command == "learn":
        await learn(LearnOptions(**shared), keyboard)
    elif choice.command == "replay":
        await replay(ReplayOptions(), keyboard)
    elif choice.command == "continue":
        await continue_here(options, keyboard)
    elif choice.command == "solo":
        await solo(SoloOptions(**shared, bots=level), keyboard)
    else:
        await host(HostOptions(**shared, bots=level), keyboard, any_port=True)
