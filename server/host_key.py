"""The one key by which this computer is known as a host, in TLS and in SSH."""

import hashlib
import json
import os
import ssl
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from president.protocol import tls
from president.server.key_files import (
    locked_key_file,
    read_key_text,
    save_key,
    warn_of_temporary_key,
)
from president.storage.whole_writes import write_whole

_MADE_WITHIN = 60
_CERTIFICATE_HEADING = "president-certificate 1 for"  # then a hash of the key's file


class NoHostKey(Exception):
    """No key can be made at all, as when the installation lacks a library."""


class HostKey(NamedTuple):
    """An Ed25519 key: as OpenSSH stores it, its public half, and with its certificate for TLS."""

    private: str
    public: str
    certificate: str

    @property
    def fingerprint(self) -> str:
        return tls.fingerprint(self.public.encode())

    def tls_context(self) -> ssl.SSLContext:
        context = tls.new_context(server_side=True)
        with _as_file(self.certificate) as certificate, _as_file(self.certificate) as key:
            context.load_cert_chain(certificate, key)
        return context


@contextmanager
def _as_file(text: str) -> Iterator[str]:
    """`ssl` reads keys only from a path. A pipe's needs no room on any disk."""
    if sys.platform == "win32":
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "key.pem")
            path.write_text(text, "ascii")
            yield str(path)
    else:
        reading, writing = os.pipe()
        try:
            with os.fdopen(writing, "w") as pipe:
                pipe.write(text)
            yield f"/dev/fd/{reading}"
        finally:
            os.close(reading)


def host_key(data_dir: Path) -> HostKey:
    """The key kept in this folder, made if need be; or else a temporary one, with a warning."""
    path = data_dir / "ssh" / "host_key"
    try:
        return _kept_key(path)
    except (OSError, ValueError) as error:
        warn_of_temporary_key(path, error, "guests will not know this computer")
    try:
        return _made_from(b"")
    except (OSError, ValueError) as error:
        raise NoHostKey(error) from None


def _kept_key(path: Path) -> HostKey:
    with locked_key_file(path, _MADE_WITHIN) as private:
        if private and (kept := _with_kept_certificate(path, private)):
            return kept
        key = _made_from(private or b"")
        private = private or key.private.encode()
        save_key(path, private, f"{key.public}\n".encode())
        with suppress(OSError):  # it is made again next time
            text = f"{_heading(private)}\n{key.public}\n{key.certificate}"
            write_whole(path.with_name("certificate.pem"), text.encode())
        return key


def _heading(private: bytes) -> str:
    return f"{_CERTIFICATE_HEADING} {hashlib.sha256(private).hexdigest()}"


def _with_kept_certificate(path: Path, private: bytes) -> HostKey | None:
    with suppress(OSError, ValueError, IndexError):
        text = read_key_text(path.with_name("certificate.pem")).decode()
        heading, public, certificate = text.split("\n", 2)
        key = HostKey(private.decode(), public, certificate)
        if heading == _heading(private) and key.fingerprint and key.tls_context():
            return key
    return None


def _made_from(private: bytes) -> HostKey:
    command = [sys.executable, "-P", str(Path(__file__).with_name("certificate.py"))]
    try:
        made = subprocess.run(command, input=private, capture_output=True, timeout=_MADE_WITHIN)
    except subprocess.TimeoutExpired:
        raise ValueError("making its certificate took too long") from None
    if made.returncode:
        raise ValueError(made.stderr.decode(errors="replace").strip().rpartition("\n")[2])
    return HostKey(*json.loads(made.stdout))
