"""The key by which `ssh` knows this computer. It is made when the first guest calls."""

import base64
import hashlib
import os
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from filelock import FileLock

if TYPE_CHECKING:
    from asyncssh import SSHKey

_MOST_BYTES = 16 * 1024


def key_path(data_dir: Path) -> Path:
    return data_dir / "ssh" / "host_key"


def known_fingerprint(data_dir: Path) -> str | None:
    """From the public half alone, which takes no SSH library."""
    with suppress(OSError, ValueError, IndexError):
        with key_path(data_dir).with_suffix(".pub").open("rb") as file:
            blob = base64.b64decode(file.read(_MOST_BYTES).split()[1])
        return "SHA256:" + base64.b64encode(hashlib.sha256(blob).digest()).decode().rstrip("=")
    return None


def kept_key(data_dir: Path) -> "SSHKey":
    """It may raise OSError or ValueError. A file that cannot be read is never written over."""
    import asyncssh

    path = key_path(data_dir)
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with FileLock(path.with_suffix(".lock"), timeout=5):
        if not path.exists():
            draft = path.with_suffix(f".{os.getpid()}.tmp")
            draft.touch(mode=0o600)
            draft.write_bytes(asyncssh.generate_private_key("ssh-ed25519").export_private_key())
            draft.replace(path)
        with path.open("rb") as file:
            key = asyncssh.import_private_key(file.read(_MOST_BYTES))
        if known_fingerprint(data_dir) != key.get_fingerprint():
            path.with_suffix(".pub").write_bytes(key.export_public_key())
    return key
