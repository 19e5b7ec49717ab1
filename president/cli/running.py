"""Runs a command at this process's terminal, so that every way out is a tidy one."""

import asyncio
import errno
import logging
import signal
import sys
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar

import click

from president.cli.bug_log import BUG_LOG, drop_unwritten_output, is_a_lost_connection, until_a_bug
from president.cli.options import (
    HELP_WORDS,
    FaceOptions,
    FolderOptions,
    MdnsOptions,
    PlayerOptions,
    Problem,
    data_folder,
    make_command,
)
from president.client.link.connection import ConnectionEnded
from president.client.ui.terminal.process_terminal import ProcessTerminal
from president.client.ui.words import Words
from president.evening.computer import Computer
from president.evening.hosting import CannotListen
from president.evening.player import CannotPlay, LocalPlayer
from president.history.archive import Archive
from president.protocol.text import clean
from president.server.host_key import NoHostKey

_Options = TypeVar("_Options", bound=FolderOptions)
STOPPERS = (CannotPlay, CannotListen, NoHostKey, ConnectionEnded)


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
        try:
            await main(options, terminal)
        except STOPPERS as error:
            raise Problem(why_it_stopped(error, words)) from None

    run(with_terminal())


def why_it_stopped(error: Exception, words: Words) -> str:
    """One sentence for one of `STOPPERS`."""
    if isinstance(error, ConnectionEnded):
        return words.why_it_ended(error)
    if isinstance(error, NoHostKey):
        return words("cli.no_host_key", why=error)
    if isinstance(error, CannotListen):
        reasons = {errno.EADDRINUSE: "port_busy", errno.EACCES: "port_forbidden"}
        reason = reasons.get(getattr(error.error, "errno", 0), "bad_bind")
        return words(f"cli.{reason}", port=error.port, host=error.host)
    return str(error)


def is_told_to_end() -> bool:
    """Whether a signal has come. A table takes it for quitting, and returns as usual."""
    task = asyncio.current_task()
    return bool(task and task.cancelling())


def local_player(options: FolderOptions, terminal: ProcessTerminal) -> LocalPlayer:
    """The person at this terminal, with those of their flags that say where their files are."""
    flags = ["--data-dir", str(options.data_dir)] if options.data_dir else []
    no_announce = isinstance(options, MdnsOptions) and options.no_announce
    if no_announce:
        flags.append("--no-announce")
    return LocalPlayer(
        terminal, Computer(use_mdns=not no_announce), terminal.data_dir, tuple(flags)
    )


def _is_more_than_a_lost_connection(record: logging.LogRecord) -> bool:
    error = record.exc_info[1] if record.exc_info else None
    return not (is_a_lost_connection(error) or "socket.send()" in record.getMessage())


def run(main: Coroutine[Any, Any, None]) -> None:
    """Ctrl-C, a closed terminal and `kill` all cancel `main`, so its clean-ups run."""

    async def until_signalled() -> None:
        task = asyncio.current_task()
        assert task is not None
        if sys.platform != "win32":
            for number in (signal.SIGTERM, signal.SIGHUP):
                if signal.getsignal(number) != signal.SIG_IGN:  # as under nohup
                    asyncio.get_running_loop().add_signal_handler(number, task.cancel)
        await until_a_bug(main)

    logging.getLogger("asyncio").addFilter(_is_more_than_a_lost_connection)
    logging.getLogger("zeroconf").setLevel(logging.CRITICAL)
    try:
        with suppress(KeyboardInterrupt, asyncio.CancelledError):
            asyncio.run(until_signalled())
    except OSError as error:
        if error.errno not in (errno.EPIPE, errno.EIO):
            raise
        drop_unwritten_output()  # our reader or our terminal has gone
