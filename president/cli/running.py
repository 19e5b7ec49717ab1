"""Runs a command's coroutine so that every way out is a tidy one."""

import asyncio
import errno
import os
import signal
import sys
from collections.abc import Coroutine
from contextlib import suppress
from typing import Any


def run(main: Coroutine[Any, Any, None]) -> None:
    """Ctrl-C, a closed terminal and `kill` all cancel `main`, so its clean-ups run."""

    async def until_signalled() -> None:
        task = asyncio.current_task()
        assert task is not None
        if sys.platform != "win32":
            for number in (signal.SIGTERM, signal.SIGHUP):
                if signal.getsignal(number) != signal.SIG_IGN:  # as under nohup
                    asyncio.get_running_loop().add_signal_handler(number, task.cancel)
        await main

    try:
        with suppress(KeyboardInterrupt, asyncio.CancelledError):
            asyncio.run(until_signalled())
    except OSError as error:
        if error.errno not in (errno.EPIPE, errno.EIO):
            raise
        # Our reader or our terminal has gone; Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
