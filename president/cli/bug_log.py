"""What a command does about a bug of ours: a traceback in a log, a sentence, and an exit status.

An error that is the machine's, such as a full disk, gets only a sentence with its remedy.
"""

import asyncio
import logging
import os
import platform
import sys
import threading
import time
import traceback
from collections.abc import Callable, Coroutine, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from president.cli.options import HELP_WORDS, Problem, data_folder
from president.system.machine_faults import machine_fault
from president.system.tasks import BUG_STATUS, log_bug, stopping_at_bugs

_LOG_FILE = "bugs.log"
_LONGEST_LOG = 1024 * 1024
_MACHINE_FAULT_STATUS = 1


def is_a_lost_connection(error: BaseException | None) -> bool:
    """asyncio tells of a peer's reset in several ways, most of all on Windows. We handle it."""
    names_no_file = isinstance(error, OSError) and error.filename is None
    return names_no_file and machine_fault(error) != "disk_full"


async def until_a_bug(main: Coroutine[Any, Any, None]) -> None:
    """Run a command, and raise the first exception of its tasks, callbacks and threads."""

    def on_loop_error(loop: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
        if (error := context.get("exception")) is None:
            loop.default_exception_handler(context)
        elif not is_a_lost_connection(error):
            owner.stop(error)

    usual = threading.excepthook
    async with stopping_at_bugs() as owner:
        asyncio.get_running_loop().set_exception_handler(on_loop_error)
        threading.excepthook = lambda failure: owner.stop(failure.exc_value or failure.exc_type())
        try:
            await main
        finally:
            threading.excepthook = usual


def drop_unwritten_output() -> None:
    """Python would try to write it again as it exits, and complain."""
    for stream in filter(None, (sys.stdout, sys.stderr)):
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def _say(text: str) -> None:
    with suppress(OSError):  # the terminal has gone
        Problem(text).show()


class BugLog(logging.Handler):
    """Takes every record that has an exception. A bug that repeats is written and told once."""

    def __init__(self) -> None:
        super().__init__(logging.ERROR)
        self.folder, self.words = data_folder(None), HELP_WORDS
        self.warn: Callable[[str], None] = _say  # called on any thread
        self._seen: set[object] = set()
        self._unwritten: list[str] = []
        self._told_faults: set[str] = set()

    @property
    def _path(self) -> Path:
        return Path(os.path.realpath(self.folder / _LOG_FILE))

    def emit(self, record: logging.LogRecord) -> None:
        if not (record.exc_info and (error := record.exc_info[1])):
            return
        if text := self._machine_fault_text(error):
            if text not in self._told_faults:
                self._told_faults.add(text)
                self.warn(text)
        elif self._write(error):
            self.warn(self._sentence("bug.goes_on"))

    def _machine_fault_text(self, error: BaseException) -> str | None:
        if not (isinstance(error, OSError) and (fault := machine_fault(error))):
            return None
        why = f"{error.filename}: {error.strerror}" if error.filename else error.strerror
        return self.words(f"machine.{fault}", why=why)

    def _write(self, bug: BaseException) -> bool:
        """Keep its traceback, and say whether it is a new one."""
        frames = traceback.extract_tb(bug.__traceback__)
        place = type(bug), *((frame.filename, frame.lineno) for frame in frames)
        if place in self._seen:
            return False
        self._seen.add(place)
        when, python = time.strftime("%Y-%m-%d %H:%M:%S"), platform.python_version()
        lines = traceback.format_exception(bug)
        entry = f"{when}, Python {python} on {sys.platform}\n{''.join(lines)}\n"
        try:
            path = self._path
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            is_full = path.exists() and path.stat().st_size > _LONGEST_LOG
            with path.open("wb" if is_full else "ab") as file:
                file.write(entry.encode(errors="backslashreplace"))
        except OSError:
            self._unwritten.append(entry)
        return True

    def _sentence(self, key: str) -> str:
        where = self.words("bug.no_log" if self._unwritten else "bug.see_log", log=self._path)
        return f"{self.words(key)} {where}"

    def _exit(self, key: str) -> None:
        _say(self._sentence(key))
        with suppress(OSError):
            sys.stderr.writelines(self._unwritten)
        sys.exit(BUG_STATUS)

    @contextmanager
    def watching(self) -> Iterator[None]:
        """Around a whole command, so that its last words come once the terminal is restored."""
        logging.getLogger().addHandler(self)
        threading.excepthook = lambda failure: log_bug(failure.exc_value or failure.exc_type())
        try:
            yield
        except Exception as error:
            if text := self._machine_fault_text(error):
                _say(text)
                drop_unwritten_output()
                sys.exit(_MACHINE_FAULT_STATUS)
            self._write(error)
            self._exit("bug.failed")
        except SystemExit:
            if self._seen:
                self._exit("bug.went_on")
            raise


BUG_LOG = BugLog()
