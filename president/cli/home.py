"""`president` alone: the home screen, and whatever is chosen there."""

import asyncio
import os
from contextlib import suppress
from dataclasses import asdict, replace

from president.cli.history import HistoryOptions, history
from president.cli.host import HostOptions, SoloOptions, host, solo
from president.cli.learn import LearnOptions, learn
from president.cli.options import PlayerOptions, Problem
from president.cli.running import STOPPERS, is_told_to_end, local_player, why_it_stopped
from president.client.ui.home_menu import QUIT, HomeChoice, HomeMenu
from president.client.ui.plain.home import HomeLines
from president.client.ui.screen.home import HomeScene
from president.client.ui.screen.kit.app import show
from president.client.ui.terminal.keyboard import Keyboard
from president.evening.home import home_menu
from president.evening.joining import JoinRequest, continue_here, join_at


async def home(options: PlayerOptions, keyboard: Keyboard) -> None:
    """Show the home screen after every game, with the reason if one could not start."""
    options = replace(options, name=None)  # the screen sets it
    while not is_told_to_end():
        choice = await _choose(home_menu(local_player(options, keyboard)), keyboard)
        if choice == QUIT:
            return
        try:
            with suppress(asyncio.CancelledError):  # a question was closed without an answer
                await _follow(choice, options, keyboard)
        except Problem as error:
            keyboard.warn(error.message)
        except STOPPERS as error:
            keyboard.warn(why_it_stopped(error, keyboard.words))


async def _choose(menu: HomeMenu, keyboard: Keyboard) -> HomeChoice:
    problem, keyboard.warnings = " ".join(keyboard.warnings), []
    if keyboard.plain:  # where each warning was written as it came
        return await HomeLines(menu).choose()
    scene = HomeScene(menu, problem)
    await show(scene, keyboard)
    return scene.choice


async def _follow(choice: HomeChoice, options: PlayerOptions, keyboard: Keyboard) -> None:
    shared, level = asdict(options), keyboard.preferences.known_level
    password = os.environ.get("PRESIDENT_PASSWORD") or None
    if choice.address:
        request = JoinRequest(None, choice.table, choice.command == "watch", password)
        await join_at(local_player(options, keyboard), choice.address, request)
    elif choice.command == "learn":
        await learn(LearnOptions(**shared), keyboard)
    elif choice.command == "history":
        await history(HistoryOptions(), keyboard)
    elif choice.command == "continue":
        await continue_here(local_player(options, keyboard))
    elif choice.command == "solo":
        await solo(SoloOptions(**shared, bots=level), keyboard)
    else:
        await host(HostOptions(**shared, bots=level, password=password), keyboard, any_port=True)
