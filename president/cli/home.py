"""`president` alone: the home screen, and whatever is chosen there."""

import asyncio
import os
from contextlib import suppress
from dataclasses import asdict, replace

from president.cli.history import HistoryOptions, history
from president.cli.host import HostOptions, SoloOptions, host, solo
from president.cli.learn import LearnOptions, learn
from president.cli.options import PlayerOptions, Problem
from president.cli.running import is_told_to_end
from president.cli.table_command import local_player, stops_as_problems
from president.client.ui.faces.home import choose_at_home
from president.client.ui.faces.practice import give_practice
from president.client.ui.home_menu import QUIT, HomeChoice
from president.client.ui.terminal.process_terminal import ProcessTerminal
from president.evening.home import home_menu
from president.evening.joining import JoinRequest, continue_here, join_at


async def home(options: PlayerOptions, terminal: ProcessTerminal) -> None:
    """Show the home screen after every game, with the reason if one could not start."""
    options = replace(options, name=None)  # the screen sets it
    while not is_told_to_end():
        choice = await choose_at_home(home_menu(local_player(options, terminal)), terminal)
        if choice == QUIT:
            return
        try:
            # It is cancelled when a question is closed without an answer.
            with suppress(asyncio.CancelledError), stops_as_problems(terminal.words):
                await _follow(choice, options, terminal)
        except Problem as error:
            terminal.warn(error.message)


async def _follow(choice: HomeChoice, options: PlayerOptions, terminal: ProcessTerminal) -> None:
    shared, level = asdict(options), terminal.preferences.known_level
    password = os.environ.get("PRESIDENT_PASSWORD") or None
    if choice.address:
        request = JoinRequest(None, choice.table, choice.command == "watch", password)
        await join_at(local_player(options, terminal), choice.address, request)
    elif choice.command == "learn":
        await learn(LearnOptions(**shared), terminal)
    elif choice.command == "practice":
        await give_practice(terminal)
    elif choice.command == "history":
        await history(HistoryOptions(), terminal)
    elif choice.command == "continue":
        await continue_here(local_player(options, terminal))
    elif choice.command == "solo":
        await solo(SoloOptions(**shared, bots=level), terminal)
    else:
        own = HostOptions(**shared, bots=level, password=password)
        await host(own, terminal, any_port=True, anew=choice.command == "host_anew")
