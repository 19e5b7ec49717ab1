"""Writes files so that neither a kill nor a power cut leaves half of one."""

import os
import secrets
import sys
from contextlib import suppress
from pathlib import Path

if sys.platform == "darwin":
    import fcntl


def sync(path: Path) -> None:
    """Wait until this file, or this folder's list of names, is on the disk itself."""
    is_folder = path.is_dir()
    if is_folder and sys.platform == "win32":
        return  # a folder cannot be opened there
    descriptor = os.open(path, os.O_RDONLY if is_folder else os.O_RDWR)
    try:
        os.fsync(descriptor)
        if sys.platform == "darwin":
            with suppress(OSError):  # there, fsync stops at the drive's own cache
                fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
    finally:
        os.close(descriptor)


def write_whole(path: Path, content: bytes) -> None:
    """Replace the file all at once, readable by this user alone. It may raise OSError."""
    draft = path.with_name(f".{secrets.token_hex(4)}.tmp")
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    try:
        draft.touch(mode=0o600)
        draft.write_bytes(content)
        sync(draft)
        draft.replace(path)
    finally:
        with suppress(OSError):
            draft.unlink()
    with suppress(OSError):  # some network drives cannot
        sync(path.parent)
