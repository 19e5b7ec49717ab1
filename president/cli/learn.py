"""`president learn`: the guided first game, on a server of its own that keeps nothing."""

from president.cli.host import SoloOptions, solo
from president.cli.options import PlayerOptions, number, options_class
from president.cli.running import is_told_to_end
from president.cli.table_command import table_command
from president.client.ui.faces.question import YES_OR_NO, choose
from president.client.ui.terminal.process_terminal import ProcessTerminal
from president.evening.lesson import give_lesson
from president.protocol.checkpoint import LONGEST_PACE

# A little slower than usual, as there is more to read.
_PACE = 1.1


@options_class
class LearnOptions(PlayerOptions):
    """The flags of `learn`."""

    pace: float | None = number(0, LONGEST_PACE, "SECONDS")


async def learn(options: LearnOptions, terminal: ProcessTerminal) -> None:
    finished = await give_lesson(terminal, _PACE if options.pace is None else options.pace)
    if not (finished and terminal.interactive) or is_told_to_end():
        return
    question, *answers = (terminal.words(f"lesson.{key}") for key in ("next", "yes", "no"))
    if not await choose(terminal, question, answers, YES_OR_NO):
        level = terminal.preferences.known_level
        await solo(SoloOptions(data_dir=options.data_dir, bots=level, pace=options.pace), terminal)


command = table_command("learn", LearnOptions, learn)
