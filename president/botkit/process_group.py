"""Ties a new process to all that it starts, so that they end together, and at the latest with us.

`bind(process)` gives the function that kills them. The process is started with `CREATION_FLAGS`,
in a new session.
"""

import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial

if sys.platform == "win32":
    import ctypes
    from ctypes.wintypes import HANDLE

    import psutil

    _SUSPENDED = 0x4  # until it is in its job, so that nothing it starts is left out
    CREATION_FLAGS = _SUSPENDED | subprocess.CREATE_NEW_PROCESS_GROUP

    _EXTENDED_LIMITS, _FLAGS_AT, _KILL_ON_CLOSE = 9, 16, 0x2000
    _LIMITS_BYTES = 144 if ctypes.sizeof(HANDLE) == 8 else 112
    _kernel = ctypes.WinDLL("kernel32")
    _kernel.CreateJobObjectW.restype = _kernel.OpenProcess.restype = HANDLE
    _SET_QUOTA_AND_TERMINATE = 0x101  # the rights that a job needs over a process

    def bind(process: subprocess.Popen[bytes]) -> Callable[[], object]:
        """Put it in a job. Closing the job kills it, and our own end closes the job."""
        job = HANDLE(_kernel.CreateJobObjectW(None, None))
        handle = HANDLE(_kernel.OpenProcess(_SET_QUOTA_AND_TERMINATE, False, process.pid))
        limits = ctypes.create_string_buffer(_LIMITS_BYTES)
        ctypes.c_uint32.from_buffer(limits, _FLAGS_AT).value = _KILL_ON_CLOSE
        _kernel.SetInformationJobObject(job, _EXTENDED_LIMITS, limits, _LIMITS_BYTES)
        _kernel.AssignProcessToJobObject(job, handle)
        _kernel.CloseHandle(handle)
        with suppress(psutil.NoSuchProcess):  # its reader will find that it has ended
            psutil.Process(process.pid).resume()
        return partial(_kernel.CloseHandle, job)

else:
    import os
    import signal
    import threading
    from functools import cache

    CREATION_FLAGS = 0

    _GUARD_SCRIPT = "while read line; do groups=$line; done; kill -s KILL -- $groups"
    _groups: set[int] = set()
    _lock = threading.Lock()

    def bind(process: subprocess.Popen[bytes]) -> Callable[[], object]:
        """List its group with the guard. OSError if there is no room for a guard."""
        with _lock:
            _guard()
            _groups.add(process.pid)
            _tell_guard()
        return partial(_kill, process.pid)

    @cache
    def _guard() -> subprocess.Popen[bytes]:
        """A shell that kills the groups last listed once its input ends, however we ended."""
        return subprocess.Popen(
            ["/bin/sh", "-c", _GUARD_SCRIPT],
            cwd="/",
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )

    def _tell_guard() -> None:
        pipe = _guard().stdin
        assert pipe
        with suppress(BrokenPipeError):
            os.write(pipe.fileno(), b"".join(b"-%d " % group for group in _groups) + b"\n")

    def _kill(group: int) -> None:
        with suppress(OSError):
            os.killpg(group, signal.SIGKILL)
        with _lock:
            _groups.remove(group)
            _tell_guard()
