"""`president` alone: the home screen, and whatever is chosen there."""

from dataclasses import asdict, replace

from president.cli.held_seats import free_tickets, to_continue
from president.cli.host import HostOptions, SoloOptions, host, solo
from president.cli.join import JoinOptions, continue_here, join_at
from president.cli.options import PlayerOptions, Problem
from president.cli.replay import ReplayOptions, replay
from president.client.ui.keyboard import Keyboard
from president.client.ui.screen.app import show
from president.client.ui.screen.home import HomeScene


async def home(options: PlayerOptions, keyboard: Keyboard) -> None:
    """A game that cannot start comes back here, with the reason."""
    if keyboard.plain:
        keyboard.write(keyboard.words("home.not_a_terminal"))
        return
    shared = asdict(replace(options, name=None))  # this screen can change the remembered name
    while True:
        with free_tickets(keyboard) as free:
            unfinished = entry.describe(keyboard) if (entry := to_continue(free, keyboard)) else ""
        problem, keyboard.warnings = " ".join(keyboard.warnings), []
        scene = HomeScene(
            keyboard, use_mdns=not options.no_announce, problem=problem, unfinished=unfinished
        )
        await show(scene, keyboard)
        if (choice := scene.choice) is None:
            return
        try:
            if choice.command == "replay":
                await replay(ReplayOptions(), keyboard)
                continue
            if choice.command == "continue":
                await continue_here(options, keyboard)
            elif choice.address:
                await join_at(choice.address, JoinOptions(**shared, table=choice.table), keyboard)
            elif choice.command == "solo":
                await solo(SoloOptions(**shared, bots=choice.level), keyboard)
            else:
                await host(HostOptions(**shared, bots=choice.level), keyboard, any_port=True)
            return
        except Problem as error:
            keyboard.warn(error.message)
