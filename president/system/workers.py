"""Starts processes that calculate for this one: they ignore its terminal, and end with it."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from multiprocessing.context import SpawnContext


@contextmanager
def starting_processes() -> Iterator[SpawnContext]:
    """Start them within this, and have each call `start_worker` first."""
    context = multiprocessing.get_context("spawn")
    with _ignoring_current_folder():
        with _holding_back_terminal_signals():
            context.Lock()  # starts multiprocessing's own helper, which lets Ctrl-C through again
        with _holding_back_terminal_signals():
            yield context


@contextmanager
def _ignoring_current_folder() -> Iterator[None]:
    """Else a Python started within this would take a user's `random.py` for the standard one."""
    before = os.environ.get("PYTHONSAFEPATH")
    os.environ["PYTHONSAFEPATH"] = before or "1"
    try:
        yield
    finally:
        if not before:
            os.environ.pop("PYTHONSAFEPATH", None)


@contextmanager
def _holding_back_terminal_signals() -> Iterator[None]:
    """Processes started within this inherit it: Ctrl-C and a closed terminal are for the parent."""
    if sys.platform == "win32":
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT, signal.SIGHUP])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os._exit(1)
