"""Our files' text is UTF-8, and neither a kill nor a power cut leaves half of one."""

import os
import secrets
import sys
import time
from contextlib import suppress
from pathlib import Path

if sys.platform == "darwin":
    import fcntl

# Without it, merely opening a file for writing makes Windows cut off a last byte of 0x1A.
_BINARY = getattr(os, "O_BINARY", 0)
_WINDOWS_ERRORS_OF_A_FILE_IN_USE = (5, 32)  # access denied, and sharing violation
_WAITS_FOR_A_FILE_IN_USE = (0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.3)


def decode_text(raw: bytes) -> str:
    """The text of one of our files, less any mark that an editor put first, or UnicodeError."""
    return raw.decode("utf-8-sig")


def sync(path: Path) -> None:
    """Wait until this file, or this folder's list of names, is on the disk itself."""
    is_folder = path.is_dir()
    if is_folder and sys.platform == "win32":
        return  # a folder cannot be opened there
    descriptor = os.open(path, os.O_RDONLY if is_folder else os.O_RDWR | _BINARY)
    try:
        os.fsync(descriptor)
        if sys.platform == "darwin":
            with suppress(OSError):  # there, fsync stops at the drive's own cache
                fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
    finally:
        os.close(descriptor)


def write_whole(path: Path, content: bytes, rights: int | None = None) -> None:
    """Replace the file all at once, or raise OSError. With no `rights`, only this user reads it.

    A link stays as it is, and the file that it leads to is replaced.
    """
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    path = Path(os.path.realpath(path))
    draft = path.with_name(f".{secrets.token_hex(4)}.tmp")
    try:
        draft.touch(mode=0o600)
        draft.write_bytes(content)
        sync(draft)
        if rights is not None:
            with suppress(OSError):  # some drives keep no rights
                draft.chmod(rights)
        _replace(draft, path)
    finally:
        with suppress(OSError):
            draft.unlink()
    with suppress(OSError):  # some network drives cannot
        sync(path.parent)


def _replace(draft: Path, path: Path) -> None:
    """Windows refuses while another program has either file open, as an antivirus briefly does."""
    for wait in _WAITS_FOR_A_FILE_IN_USE:
        try:
            draft.replace(path)
        except OSError as error:
            if getattr(error, "winerror", None) not in _WINDOWS_ERRORS_OF_A_FILE_IN_USE:
                raise
            time.sleep(wait)
        else:
            return
    draft.replace(path)
