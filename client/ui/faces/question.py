"""Asks a question that has a few answers."""

import asyncio
from collections.abc import Mapping, Sequence

from president.client.ui.screen.home import QuestionScene
from president.client.ui.screen.kit.app import show
from president.client.ui.terminal.terminal import Terminal
from president.client.ui.words.languages import NO, YES
from president.rules import fold

YES_OR_NO = dict.fromkeys(YES, 0) | dict.fromkeys(NO, 1)


async def choose(
    terminal: Terminal,
    question: str,
    options: Sequence[str],
    words: Mapping[str, int] | None = None,
) -> int:
    """The index of the option chosen. With nobody there to ask, the first.

    `words` are other ways to give an answer.
    """
    if not terminal.plain:
        scene = QuestionScene(question, options, terminal.words, words or {})
        await show(scene, terminal)
        if scene.answer is None:
            raise asyncio.CancelledError
        return scene.answer
    terminal.write(question)
    for number, option in enumerate(options, 1):
        terminal.write(f"  {number}. {option}")
    answers = {str(number + 1): number for number in range(len(options))} | {"": 0}
    answers |= words or {}
    while (answer := fold(line := await terminal.read_line() or "")) not in answers:
        if not terminal.interactive:
            terminal.unread_lines.append(line)  # a script that did not expect the question
            return 0
        terminal.write(terminal.words("cli.pick_number", n=len(options)))
    return answers[answer]
