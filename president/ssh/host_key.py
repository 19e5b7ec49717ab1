"""The keys by which `ssh` knows this computer. They are made when the first guest calls."""

import base64
import hashlib
import os
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from filelock import FileLock

if TYPE_CHECKING:
    from asyncssh import SSHKey

ED25519 = "ssh-ed25519"
P256 = "ecdsa-sha2-nistp256"  # only for clients that have no Ed25519, such as JSch

_FILE_NAMES = {ED25519: "host_key", P256: "host_key_ecdsa"}
_MOST_BYTES = 16 * 1024


def key_path(data_dir: Path, algorithm: str = ED25519) -> Path:
    return data_dir / "ssh" / _FILE_NAMES[algorithm]


def known_fingerprint(data_dir: Path, algorithm: str = ED25519) -> str | None:
    """The key's fingerprint, read from its public half, which takes no SSH library."""
    with suppress(OSError, ValueError, IndexError):
        with key_path(data_dir, algorithm).with_suffix(".pub").open("rb") as file:
            blob = base64.b64decode(file.read(_MOST_BYTES).split()[1])
        return "SHA256:" + base64.b64encode(hashlib.sha256(blob).digest()).decode().rstrip("=")
    return None


def kept_key(data_dir: Path, algorithm: str = ED25519) -> "SSHKey":
    """The key in the data folder, made if there is none. It may raise OSError or ValueError.

    A file that cannot be read is never written over.
    """
    import asyncssh

    path = key_path(data_dir, algorithm)
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with FileLock(path.with_suffix(".lock"), timeout=5):
        if not path.exists():
            _write_private(path, asyncssh.generate_private_key(algorithm).export_private_key())
        with path.open("rb") as file:
            key = asyncssh.import_private_key(file.read(_MOST_BYTES))
        if key.get_algorithm() != algorithm:
            raise ValueError(f"{key.get_algorithm()} ≠ {algorithm}")
        if known_fingerprint(data_dir, algorithm) != key.get_fingerprint():
            path.with_suffix(".pub").write_bytes(key.export_public_key())
    return key


def _write_private(path: Path, content: bytes) -> None:
    draft = path.with_suffix(".tmp")
    draft.touch(mode=0o600)
    with draft.open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())  # or a power cut could leave an empty key in place
    draft.replace(path)
