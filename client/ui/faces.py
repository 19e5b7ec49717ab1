"""Shows a table, the home menu or a question in the face that suits the terminal."""

import asyncio
from collections.abc import Coroutine, Mapping, Sequence
from typing import Any

from president.client.client import Client
from president.client.link.connection import ConnectionEnded
from president.client.ui.home_menu import HomeChoice, HomeMenu
from president.client.ui.narration.play import Line
from president.client.ui.plain.exercise import exercise_in_lines
from president.client.ui.plain.home import HomeLines
from president.client.ui.plain.table import PlainClient
from president.client.ui.screen.home import HomeScene, QuestionScene
from president.client.ui.screen.kit.app import show
from president.client.ui.screen.past.exercise import ExerciseScene
from president.client.ui.screen.table.scene import TableScene
from president.client.ui.session.practice import practise
from president.client.ui.session.table_session import TableSession
from president.client.ui.terminal.terminal import Terminal
from president.client.ui.words.languages import NO, YES
from president.protocol import limits
from president.protocol.text import clean
from president.rules import fold
from president.system.tasks import first_of, is_stopping_at_a_bug

YES_OR_NO = dict.fromkeys(YES, 0) | dict.fromkeys(NO, 1)


async def _show_table(session: TableSession) -> None:
    terminal = session.terminal
    if terminal.plain:
        await PlainClient(session).run()
    else:
        session.log.extend(Line(text, "warning") for text in terminal.warnings)
        terminal.on_warning = lambda text: session.say(Line(text, "warning"))
        await show(TableScene(session), terminal)


async def play_at_table(session: TableSession, *beside: Coroutine[Any, Any, None]) -> None:
    """Show the table until the player quits, the work `beside` ends, or `ConnectionEnded`."""
    try:
        await first_of(_show_table(session), session.follow(), *beside)
    except asyncio.CancelledError:
        # Ctrl-C or a signal is an ordinary way to quit, with the usual last words.
        if is_stopping_at_a_bug():
            raise
    except ConnectionEnded as error:
        # Unless the seat is in use elsewhere, its token is of no more use.
        session.leaving_for_good = error.code in ("removed", "seat_lost", "unknown_token")
        raise
    finally:
        session.terminal.on_warning = None


async def give_practice(terminal: Terminal) -> None:
    if terminal.plain:
        await exercise_in_lines(practise, terminal)
    else:
        await show(ExerciseScene(terminal, practise), terminal)


async def choose_at_home(menu: HomeMenu, terminal: Terminal) -> HomeChoice:
    problem, terminal.warnings = " ".join(terminal.warnings), []
    if terminal.plain:  # where each warning was written as it came
        return await HomeLines(menu).choose()
    scene = HomeScene(menu, problem)
    await show(scene, terminal)
    return scene.choice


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


async def sit_down(
    client: Client, terminal: Terminal, name: str, table: str | None, watch: bool
) -> None:
    """A guest's first step at a server: take a seat, or a place to watch from."""
    words = terminal.words
    renamed = client.table.name != clean(name, limits.NAME_CHARS)
    if renamed and not watch and client.welcome.table is None:
        # Our name is taken, perhaps by ourselves on a laptop that died. Look before sitting.
        await client.join(table, watch=True)
        if client.table.name in client.table.claims:
            return
    try:
        await client.join(table, watch=watch)
    except ConnectionEnded as error:
        if error.code != "table_full" or watch or not terminal.interactive:
            raise
        answers = [words("list.watch"), words("menu.no")]
        if await choose(terminal, words("list.full"), answers, YES_OR_NO):
            raise ConnectionEnded("no_seat", "") from None
        await client.join(table, watch=True)
