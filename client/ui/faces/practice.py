"""Shows practice."""

from president.client.ui.plain.exercise import exercise_in_lines
from president.client.ui.screen.kit.app import show
from president.client.ui.screen.past.exercise import ExerciseScene
from president.client.ui.session.practice import practise
from president.client.ui.terminal.terminal import Terminal


async def give_practice(terminal: Terminal) -> None:
    if terminal.plain:
        await exercise_in_lines(practise, terminal)
    else:
        await show(ExerciseScene(terminal, practise), terminal)
