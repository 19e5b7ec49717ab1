"""Gives a seated player the face that suits their terminal, and asks them questions."""

import asyncio
import getpass
import signal
import sys
from collections.abc import Coroutine, Sequence
from typing import Any

from president.cli.options import Player, Problem
from president.client.reconnect import ConnectionEnded
from president.client.ui.actions import NO, YES
from president.client.ui.narration import Line
from president.client.ui.session import Sitting
from president.client.ui.terminal import put_back, read_line
from president.client.ui.words import Words
from president.rules import fold


def explain(error: ConnectionEnded, words: Words, address: object = "") -> Problem:
    if words.get(f"ended.{error.code}", ""):
        return Problem(words(f"ended.{error.code}", address=address))
    return Problem(str(error))


def full_screen(player: Player) -> bool:
    """Whether to use the full screen. Some Windows shells have a terminal but no console."""
    if not player.plain:
        from president.client.ui.screen.app import can_draw

        player.plain = not can_draw()
    return not player.plain


async def sit_through(sitting: Sitting, player: Player, address: object = "") -> None:
    """Play until the player quits, or the connection ends for good."""
    face: Coroutine[Any, Any, None]
    if full_screen(player):
        from president.client.ui.screen.app import show
        from president.client.ui.screen.table import TableScene

        sitting.log.extend(Line(text, "warning") for text in player.warnings)
        player.on_warning = lambda text: sitting.say(Line(text, "warning"))
        face = show(TableScene(sitting), ascii=player.ascii)
    else:
        from president.client.ui.plain import PlainClient

        face = PlainClient(sitting, player.write).run()
    tasks = [asyncio.create_task(face), asyncio.create_task(sitting.follow())]
    try:
        done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        for task in done:
            task.result()
    except asyncio.CancelledError:
        pass  # Ctrl-C or a signal: an ordinary way to quit, with the usual last words
    except ConnectionEnded as error:
        # Unless the seat is in use elsewhere, its token is of no more use.
        sitting.leaving_for_good = error.code in ("removed", "seat_lost", "unknown_token")
        raise explain(error, player.words, address) from None
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks)
        player.on_warning = None


async def choose(
    player: Player, question: str, options: Sequence[str], *, yes_no: bool = False
) -> int:
    """The index of the option chosen. With nobody there to ask, the first."""
    if full_screen(player):
        from president.client.ui.screen.app import show
        from president.client.ui.screen.home import QuestionScene

        scene = QuestionScene(question, options, player.words, yes_no=yes_no)
        await show(scene, ascii=player.ascii)
        if scene.answer is None:
            raise asyncio.CancelledError
        return scene.answer
    player.write(question)
    for number, option in enumerate(options, 1):
        player.write(f"  {number}. {option}")
    answers = {str(number + 1): number for number in range(len(options))} | {"": 0}
    if yes_no:
        answers |= dict.fromkeys(YES, 0) | dict.fromkeys(NO, 1)
    while (answer := fold(line := await read_line() or "")) not in answers:
        if not sys.stdin.isatty():
            put_back(line)  # a script that did not expect the question
            return 0
        player.write(player.words("cli.pick_number", n=len(options)))
    return answers[answer]


def ask_password(player: Player) -> str | None:
    if not (sys.stdin and sys.stdin.isatty()):
        return None
    # asyncio's handler would only note the Ctrl-C, and leave us waiting at the prompt.
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        return getpass.getpass(player.words("cli.password"))
    except (EOFError, KeyboardInterrupt):
        return None
    finally:
        signal.signal(signal.SIGINT, previous)
