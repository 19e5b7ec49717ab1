"""The one key by which this computer is known as a host, in TLS and in SSH."""

import hashlib
import json
import logging
import os
import ssl
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock

from president.protocol import tls
from president.storage.whole_writes import decode_text, write_whole

log = logging.getLogger(__name__)

_MOST_BYTES = 16 * 1024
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
    except UnicodeDecodeError:
        log.warning(
            "Cannot use %s, which is not UTF-8 text. A temporary key is used, so guests will not"
            " know this computer next time. Save it as UTF-8, or delete it to make a new one.",
            path,
            extra={"code": "host_key_not_utf8"},
        )
    except (OSError, ValueError) as error:
        log.warning(
            "Cannot use %s (%s). A temporary key is used, so guests will not know this computer"
            " next time. Make that folder writable, or delete the file to make a new one.",
            path,
            error,
            extra={"code": "bad_host_key"},
        )
    try:
        return _made_from(b"")
    except (OSError, ValueError) as error:
        raise NoHostKey(error) from None


def _kept_key(path: Path) -> HostKey:
    """A key's file that cannot be read is never written over."""
    with ExitStack() as stack:
        with suppress(OSError):  # in a read-only folder, nobody else can be making one either
            stack.enter_context(FileLock(path.with_suffix(".lock"), timeout=_MADE_WITHIN))
        if not path.exists():
            key = _made_from(b"")
            write_whole(path, private := key.private.encode())
        elif not (private := _start_of(path)):
            raise ValueError("it is empty")
        elif kept := _with_kept_certificate(path, private):
            return kept
        else:
            key = _made_from(private)
        with suppress(OSError):  # they are made again next time
            write_whole(path.with_suffix(".pub"), f"{key.public}\n".encode())
            text = f"{_heading(private)}\n{key.public}\n{key.certificate}"
            write_whole(path.with_name("certificate.pem"), text.encode())
        return key


def _start_of(path: Path) -> bytes:
    with path.open("rb") as file:
        return decode_text(file.read(_MOST_BYTES)).encode()


def _heading(private: bytes) -> str:
    return f"{_CERTIFICATE_HEADING} {hashlib.sha256(private).hexdigest()}"


def _with_kept_certificate(path: Path, private: bytes) -> HostKey | None:
    with suppress(OSError, ValueError, IndexError):
        text = _start_of(path.with_name("certificate.pem")).decode()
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
