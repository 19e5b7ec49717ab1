"""The system's limit on the files and sockets that this process may have open."""

import sys
from contextlib import suppress

if sys.platform != "win32":
    import resource


def raise_file_limit(wanted: int) -> int:
    """Ask for that many open files, and return how many of them we may have."""
    if sys.platform == "win32":
        return wanted
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if soft == resource.RLIM_INFINITY or soft >= wanted:
        return wanted
    most = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
    with suppress(ValueError, OSError):  # macOS has a ceiling below its hard limit
        resource.setrlimit(resource.RLIMIT_NOFILE, (most, hard))
        return most
    return soft
