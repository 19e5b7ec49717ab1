"""Ctrl-Z and the other signals of a terminal, for the one terminal that owns the process's."""

import asyncio
import os
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from president.client.ui.terminal.terminal import Terminal


def can_suspend(terminal: Terminal) -> bool:
    return terminal.owns_signals and terminal.interactive and sys.platform != "win32"


@contextmanager
def on_signal(terminal: Terminal, name: str, handler: Callable[[], object]) -> Iterator[None]:
    """A context in which the loop calls `handler` at that signal, if this terminal gets it."""
    number = getattr(signal, name, None)
    if not (terminal.owns_signals and number) or signal.getsignal(number) == signal.SIG_IGN:
        yield
        return
    loop = asyncio.get_running_loop()
    usual = signal.signal(number, lambda *_: loop.call_soon_threadsafe(handler))
    try:
        yield
    finally:
        signal.signal(number, usual)


def suspend() -> None:
    """Hand the terminal back to the shell. It returns after `fg`."""
    if sys.platform != "win32":
        ours = signal.signal(signal.SIGTSTP, signal.SIG_DFL)
        try:
            os.killpg(0, signal.SIGTSTP)
        finally:
            signal.signal(signal.SIGTSTP, ours)
