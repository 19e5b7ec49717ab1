"""The host's second key, for SSH clients that have no Ed25519, such as JSch."""

import logging
from contextlib import ExitStack, suppress
from pathlib import Path

import asyncssh
from filelock import FileLock

from president.storage.whole_writes import write_whole

log = logging.getLogger(__name__)

_P256 = "ecdsa-sha2-nistp256"
_MOST_BYTES = 16 * 1024
_MADE_WITHIN = 5


def second_key(data_dir: Path) -> asyncssh.SSHKey:
    """The key kept in this folder, made if need be; or else a temporary one, with a warning."""
    path = data_dir / "ssh" / "host_key_ecdsa"
    try:
        return _kept_key(path)
    except (OSError, ValueError) as error:
        log.warning(
            "Cannot use %s (%s). A temporary key is used, so some SSH apps will warn guests next"
            " time. Make that folder writable, or delete the file to make a new one.",
            path,
            error,
            extra={"code": "bad_host_key"},
        )
        return asyncssh.generate_private_key(_P256)


def _kept_key(path: Path) -> asyncssh.SSHKey:
    """The key in this file, which is never written over."""
    with ExitStack() as stack:
        with suppress(OSError):  # in a read-only folder, nobody else can be making one either
            stack.enter_context(FileLock(path.with_suffix(".lock"), timeout=_MADE_WITHIN))
        if not path.exists():
            new = asyncssh.generate_private_key(_P256)
            write_whole(path.with_suffix(".pub"), new.export_public_key())
            write_whole(path, new.export_private_key())
        with path.open("rb") as file:
            key = asyncssh.import_private_key(file.read(_MOST_BYTES))
    if key.get_algorithm() != _P256:
        raise ValueError("it is not an ECDSA P-256 key")
    return key
