"""What this machine can afford, and whether it is the machine that a bot's failure comes from."""

import re
import shutil
import sys
import tempfile
import threading
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import psutil

from president.botkit.child import NoRoom
from president.system.open_files import raise_file_limit

# In all workers together, unless one needs more. It keeps Python bots under 2 GiB, and far below
# a laptop's limit on processes.
MOST_BOT_PROCESSES = 96
_SHARE_OF_FREE_MEMORY = 0.5
_SHARE_OF_FREE_DISK = 0.5
_LEAST_FREE_MEMORY = 0.02  # of all that there is
_SPARE_FILES = 40
_SPARE_THREADS = 8
# What a bot's fault says when the cause may lie outside its own process.
_FULL_DISK = re.compile(r"(?i)no space left on device|dis[ck] quota exceeded|WinError 112\b")
_NO_FILES = re.compile("ENFILE:|Too many open files in system")
_KILLED = re.compile("Killed|exit status 137")
_REFUSED = re.compile("MemoryError|allocate memory|BlockingIOError|can't start new thread")


def allow_open_files(count: int) -> bool:
    """Raise our limit to that many, and a few to spare. False if the system does not allow it."""
    wanted = count + _SPARE_FILES
    return raise_file_limit(wanted) == wanted


def memory_of(pid: int) -> int:
    """The bytes that a process holds, with all that it has started."""
    total = 0
    with suppress(psutil.Error):
        process = psutil.Process(pid)
        for member in (process, *process.children(recursive=True)):
            with suppress(psutil.Error):
                total += member.memory_info().rss
    return total


def room_for_more(pid: int) -> int:
    """How many more like this worker, whose bots are loaded, the memory can hold with ease."""
    return int(psutil.virtual_memory().available * _SHARE_OF_FREE_MEMORY / max(memory_of(pid), 1))


def room_for_copies(size: int) -> int:
    """How many more times the disk can hold, with ease, private copies of that many bytes."""
    if not size:
        return sys.maxsize
    return int(shutil.disk_usage(tempfile.gettempdir()).free * _SHARE_OF_FREE_DISK / size)


def is_short_of_memory() -> bool:
    memory = psutil.virtual_memory()
    return bool(memory.available < memory.total * _LEAST_FREE_MEMORY)


class ShortageWatch:
    """Tells a bot's own failure from one that the machine caused since this was made."""

    def __init__(self) -> None:
        self._kills = _kills_for_memory()

    def check(self, failure: str, is_grave: bool, processes: Iterable[tuple[str, int]]) -> None:
        """Raise `NoRoom` if the machine may be to blame. `processes` are bots' names and pids."""
        if _FULL_DISK.search(failure):
            raise NoRoom("the disk is full")
        if _NO_FILES.search(failure):
            raise NoRoom("the system can open no more files")
        if not is_grave and not _REFUSED.search(failure):
            return
        if _KILLED.search(failure) and _kills_for_memory() > self._kills:
            raise NoRoom("the system ran out of memory, and killed a bot")
        if is_short_of_memory():
            raise out_of_memory(processes)
        if not _can_start_threads():
            raise NoRoom("no more processes or threads can be started")


def out_of_memory(processes: Iterable[tuple[str, int]]) -> NoRoom:
    size, name = max(((memory_of(pid), name) for name, pid in processes), default=(0, ""))
    largest = f" (the largest bot, {name}, holds {size // 2**20:,} MiB)" if size else ""
    return NoRoom(f"the memory is full{largest}")


def _kills_for_memory() -> int:
    """How many processes Linux has killed for lack of memory. Other systems swap, or refuse it."""
    with suppress(OSError):
        if found := re.search(r"oom_kill (\d+)", Path("/proc/vmstat").read_text("ascii")):
            return int(found[1])
    return 0


def _can_start_threads() -> bool:
    """Whether a few more fit. On Linux, they count towards the limit on processes."""
    done, started = threading.Event(), []
    try:
        for _ in range(_SPARE_THREADS):
            thread = threading.Thread(target=done.wait)
            thread.start()
            started.append(thread)
    except RuntimeError:
        return False
    finally:
        done.set()
        for thread in started:
            thread.join()
    return True
