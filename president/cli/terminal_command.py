"""Makes a command that runs at this process's terminal."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import TypeVar

import click

from president.cli.bug_log import BUG_LOG
from president.cli.options import (
    HELP_WORDS,
    FaceOptions,
    FolderOptions,
    MdnsOptions,
    PlayerOptions,
    data_folder,
    make_command,
)
from president.cli.running import run
from president.client.ui.terminal.process_terminal import ProcessTerminal
from president.client.ui.words import Words
from president.history.archive import Archive
from president.protocol.text import clean

_Options = TypeVar("_Options", bound=FolderOptions)


def terminal_command(
    name: str, options: type[_Options], main: Callable[[_Options, ProcessTerminal], Awaitable[None]]
) -> click.Command:
    """The command that calls `main` with its options and this process's terminal."""
    return make_command(name, options, partial(run_in_terminal, main), HELP_WORDS(f"about.{name}"))


def run_in_terminal(
    main: Callable[[_Options, ProcessTerminal], Awaitable[None]], options: _Options
) -> None:
    async def with_terminal() -> None:
        face = options if isinstance(options, FaceOptions) else FaceOptions(plain=True)
        words, folder = Words(options.lang or HELP_WORDS.language), data_folder(options.data_dir)
        BUG_LOG.folder, BUG_LOG.words = folder, words
        terminal = ProcessTerminal(words, folder, plain=face.plain, ascii=face.ascii)
        BUG_LOG.warn = terminal.warn_soon
        terminal.past = Archive(folder)
        if face is options and options.lang:
            terminal.speak(options.lang)
        if isinstance(options, PlayerOptions) and (name := clean(options.name or "", 64)):
            terminal.remember(name=name)
        await main(options, terminal)

    run(with_terminal())


def flags_to_repeat(options: FolderOptions) -> list[str]:
    """Those that a suggested command needs, to find the same files and games."""
    flags = ["--data-dir", str(options.data_dir)] if options.data_dir else []
    if isinstance(options, MdnsOptions) and options.no_announce:
        flags.append("--no-announce")
    return flags
