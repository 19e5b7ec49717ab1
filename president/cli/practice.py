"""`president practice`: five minutes of positions, one move each."""

from president.cli.options import FaceOptions
from president.cli.terminal_command import terminal_command
from president.client.ui.faces.practice import give_practice
from president.client.ui.terminal.process_terminal import ProcessTerminal


async def practice(options: FaceOptions, terminal: ProcessTerminal) -> None:
    await give_practice(terminal)


command = terminal_command("practice", FaceOptions, practice)
