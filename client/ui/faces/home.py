"""Shows the home menu."""

from president.client.ui.home_menu import HomeChoice, HomeMenu
from president.client.ui.plain.home import HomeLines
from president.client.ui.screen.home import HomeScene
from president.client.ui.screen.kit.app import show
from president.client.ui.terminal.terminal import Terminal


async def choose_at_home(menu: HomeMenu, terminal: Terminal) -> HomeChoice:
    problem, terminal.warnings = " ".join(terminal.warnings), []
    if terminal.plain:  # where each warning was written as it came
        return await HomeLines(menu).choose()
    scene = HomeScene(menu, problem)
    await show(scene, terminal)
    return scene.choice
