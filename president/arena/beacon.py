"""A few integers shared with a worker, which stay readable when it hangs or dies."""

import mmap
from pathlib import Path

# Written by the worker: how many jobs it has begun, which bot is running, the number of that
# call, and whether it is a start-up.
JOBS, BOT, CALL, STARTING = range(4)
# Written by the arena: the total of all strikes. A job that assumes another is out of date.
STRIKES = 4
SIZE = 5 * 8

NOBODY = -1


def open_beacon(path: Path) -> memoryview:
    with path.open("r+b") as file:
        return memoryview(mmap.mmap(file.fileno(), SIZE)).cast("q")
