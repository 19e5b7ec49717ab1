"""A process that can be killed with all that it has started, and that cannot outlive us."""

import os
import signal
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from subprocess import DEVNULL, PIPE

if sys.platform == "win32":
    import ctypes
    from ctypes.wintypes import HANDLE

    _EXTENDED_LIMITS, _FLAGS_AT, _KILL_ON_CLOSE = 9, 16, 0x2000
    _LIMITS_BYTES = 144 if ctypes.sizeof(HANDLE) == 8 else 112
    _kernel = ctypes.WinDLL("kernel32")
    _kernel.CreateJobObjectW.restype = HANDLE

    def bind_to_job(process: int = -1) -> HANDLE:
        """Closing the job, as our end does, kills that process (or ours) and its descendants."""
        job = HANDLE(_kernel.CreateJobObjectW(None, None))
        limits = ctypes.create_string_buffer(_LIMITS_BYTES)
        ctypes.c_uint32.from_buffer(limits, _FLAGS_AT).value = _KILL_ON_CLOSE
        _kernel.SetInformationJobObject(job, _EXTENDED_LIMITS, limits, _LIMITS_BYTES)
        _kernel.AssignProcessToJobObject(job, HANDLE(process))
        return job


_SUSPENDED = 0x4 if sys.platform == "win32" else 0
# It waits for the end of its input, which comes when we end, however that happens.
_GUARD = ("/bin/sh", "-c", 'read line; kill -s KILL -- "-$0"')


class ProcessTree:
    """Starts `process` with pipes for its output. OSError if it cannot."""

    def __init__(self, words: Sequence[str], folder: Path, stdin: int) -> None:
        self._killed = False
        self.process = subprocess.Popen(
            words,
            cwd=folder,
            stdin=stdin,
            stdout=PIPE,
            stderr=PIPE,
            start_new_session=True,
            creationflags=_SUSPENDED,
        )
        if sys.platform == "win32":
            handle = int(vars(self.process)["_handle"])
            self._job = bind_to_job(handle)  # before it can start anything
            ctypes.WinDLL("ntdll").NtResumeProcess(HANDLE(handle))
            return
        try:
            self._guard = subprocess.Popen(
                [*_GUARD, str(self.process.pid)],
                stdin=PIPE,
                stdout=DEVNULL,
                stderr=DEVNULL,
                start_new_session=True,
            )
        except BaseException:
            os.killpg(self.process.pid, signal.SIGKILL)
            raise

    def kill(self) -> None:
        if self._killed:
            return
        self._killed = True
        if sys.platform == "win32":
            _kernel.CloseHandle(self._job)
            self.process.kill()
        else:
            with suppress(OSError):
                os.killpg(self.process.pid, signal.SIGKILL)
            with self._guard:
                self._guard.kill()
        self.process.wait()
