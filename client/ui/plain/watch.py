"""`replay --watch` as lines: a saved match tells itself at a pace, and ends with its standings."""

import asyncio

from president.client.ui.past.autoplay import Autoplay
from president.client.ui.past.playback import Playback
from president.client.ui.plain.ending import ending_lines
from president.client.ui.plain.replay import write_hands
from president.client.ui.terminal.terminal import Terminal
from president.scores.ending import Ending
from president.system.tasks import spawn


async def watch_in_lines(
    playback: Playback, ending: Ending | None, pace: float, terminal: Terminal
) -> None:
    """Once there is nothing more to read, it goes on to the end, even from a pause."""
    autoplay, words = Autoplay(playback, pace), playback.words
    typed: asyncio.Queue[str | None] = asyncio.Queue(1)
    reader = spawn(_read_into(typed, terminal))
    terminal.write(words("watch.keys"))
    _write_opening(autoplay, terminal)
    try:
        while not autoplay.is_over:
            try:
                line = await asyncio.wait_for(typed.get(), autoplay.seconds_left)
            except TimeoutError:
                _write_next_move(autoplay, terminal)
                continue
            if line is None:
                autoplay.is_paused = False
            elif line.strip().lower().startswith("q"):
                return
            else:
                _obey(line.strip().lower(), autoplay, terminal)
    finally:
        reader.cancel()
    terminal.write(words("replay.end"))
    for text in ending_lines(ending, words) if ending else ():
        terminal.write(text)


async def _read_into(typed: asyncio.Queue[str | None], terminal: Terminal) -> None:
    while (line := await terminal.read_line()) is not None:
        await typed.put(line)
    await typed.put(None)


def _write_opening(autoplay: Autoplay, terminal: Terminal) -> None:
    """Write the opening of a round; or in the middle of one, the latest line and the cards."""
    moment = autoplay.moment
    for line in moment.log[-1:] if autoplay.playback.move else moment.log:
        terminal.write(line.text)
    write_hands(moment, terminal)


def _write_next_move(autoplay: Autoplay, terminal: Terminal) -> None:
    told = len(autoplay.moment.log)
    autoplay.step()
    if autoplay.playback.move == 0 and not autoplay.is_over:
        _write_opening(autoplay, terminal)
    else:
        for line in autoplay.moment.log[told:]:
            terminal.write(line.text)


def _obey(command: str, autoplay: Autoplay, terminal: Terminal) -> None:
    if autoplay.playback.go_to_typed(command):
        autoplay.show_place()
        _write_opening(autoplay, terminal)
    elif command == "h":
        write_hands(autoplay.moment, terminal)
    elif command in ("", "+", "-"):
        autoplay.is_paused = not (command or autoplay.is_paused)
        if command:
            (autoplay.faster if command == "+" else autoplay.slower)()
        terminal.write(autoplay.status)
    else:
        terminal.write(autoplay.playback.words("watch.keys"))
