"""Runs a command's coroutine, so that every way out is a tidy one."""

import asyncio
import errno
import logging
import signal
import sys
from collections.abc import Coroutine
from contextlib import suppress
from typing import Any

from president.cli.bug_log import drop_unwritten_output, is_a_lost_connection, until_a_bug


def is_told_to_end() -> bool:
    """Whether a signal has come. A table takes it for quitting, and returns as usual."""
    task = asyncio.current_task()
    return bool(task and task.cancelling())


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
