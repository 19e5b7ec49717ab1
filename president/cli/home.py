"""`president` alone: the home screen, and whatever is chosen there."""

from typing import Any

from president.cli.host import play_at_home
from president.cli.join import join
from president.cli.options import Player, Problem
from president.cli.replay import replay
from president.cli.seated import full_screen
from president.client.ui.screen.app import show
from president.client.ui.screen.home import HomeScene
from president.protocol.text import clean


async def home(given: dict[str, Any], player: Player) -> None:
    """A game that cannot start comes back here, with the reason."""
    if not full_screen(player):
        player.write(player.words("home.not_a_terminal"))
        return
    player.typed_name = None  # it is in the settings by now, where this screen can change it
    use_mdns = not given["no_announce"]
    while True:
        problem, player.warnings = " ".join(player.warnings), []
        scene = HomeScene(player.settings, player.words, use_mdns=use_mdns, problem=problem)
        await show(scene, ascii=player.ascii)
        choice = scene.choice
        try:
            if choice is None:
                return
            if choice.command == "replay":
                await replay(player, None)
                continue
            if choice.address:
                await join(given | {"table": choice.table}, player, choice.address)
            else:
                solo = choice.command == "solo"
                await play_at_home(given | {"bots": choice.level}, player, solo=solo)
            return
        except Problem as error:
            player.warnings.append(clean(error.message, 500))
