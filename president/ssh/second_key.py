"""The host's second key, for SSH clients that have no Ed25519, such as JSch."""

from pathlib import Path

import asyncssh

from president.server.key_files import locked_key_file, save_key, warn_of_temporary_key

_P256 = "ecdsa-sha2-nistp256"
_MADE_WITHIN = 5


def second_key(data_dir: Path) -> asyncssh.SSHKey:
    """The key kept in this folder, made if need be; or else a temporary one, with a warning."""
    path = data_dir / "ssh" / "host_key_ecdsa"
    try:
        return _kept_key(path)
    except (OSError, ValueError) as error:
        warn_of_temporary_key(path, error, "some SSH apps will warn guests")
        return asyncssh.generate_private_key(_P256)


def _kept_key(path: Path) -> asyncssh.SSHKey:
    with locked_key_file(path, _MADE_WITHIN) as private:
        if private:
            key = asyncssh.import_private_key(private)
        else:
            key = asyncssh.generate_private_key(_P256)
            save_key(path, key.export_private_key(), key.export_public_key())
    if key.get_algorithm() != _P256:
        raise ValueError("it is not an ECDSA P-256 key")
    return key
