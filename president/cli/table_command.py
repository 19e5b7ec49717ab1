"""What the commands that open or join a table share: their player, and what can stop them."""

import errno
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

import click

from president.cli.options import (
    FolderOptions,
    PlayerOptions,
    Problem,
)
from president.cli.terminal_command import flags_to_repeat, terminal_command
from president.client.link.connection import ConnectionEnded
from president.client.ui.terminal.process_terminal import ProcessTerminal
from president.client.ui.words import Words
from president.evening.computer import Computer
from president.evening.hosting import CannotListen
from president.evening.player import CannotPlay, LocalPlayer
from president.server.host_key import NoHostKey

_Options = TypeVar("_Options", bound=FolderOptions)


def table_command(
    name: str, options: type[_Options], main: Callable[[_Options, ProcessTerminal], Awaitable[None]]
) -> click.Command:
    """A `terminal_command` that says why a table could not be opened, joined or kept."""

    async def explained(given: _Options, terminal: ProcessTerminal) -> None:
        with stops_as_problems(terminal.words):
            await main(given, terminal)

    return terminal_command(name, options, explained)


@contextmanager
def stops_as_problems(words: Words) -> Iterator[None]:
    try:
        yield
    except CannotPlay as error:
        raise Problem(str(error)) from None
    except ConnectionEnded as error:
        raise Problem(words.why_it_ended(error)) from None
    except NoHostKey as error:
        raise Problem(words("cli.no_host_key", why=error)) from None
    except CannotListen as error:
        reasons = {errno.EADDRINUSE: "port_busy", errno.EACCES: "port_forbidden"}
        reason = reasons.get(getattr(error.error, "errno", 0), "bad_bind")
        raise Problem(words(f"cli.{reason}", port=error.port, host=error.host)) from None


def local_player(options: PlayerOptions, terminal: ProcessTerminal) -> LocalPlayer:
    """The person at this terminal."""
    computer = Computer(use_mdns=not options.no_announce)
    return LocalPlayer(terminal, computer, terminal.data_dir, tuple(flags_to_repeat(options)))
