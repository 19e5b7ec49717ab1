"""How a host's private keys are kept. A key's file is made once, and never written over."""

import logging
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import FileLock

from president.storage.whole_writes import decode_text, write_whole

log = logging.getLogger(__name__)

_MOST_BYTES = 16 * 1024


def read_key_text(path: Path) -> bytes:
    """It may raise OSError or ValueError."""
    with path.open("rb") as file:
        if text := decode_text(file.read(_MOST_BYTES)):
            return text.encode()
    raise ValueError("it is empty")


@contextmanager
def locked_key_file(path: Path, made_within: float) -> Iterator[bytes | None]:
    """The private key in this file, or None. Meanwhile, no other process makes one."""
    with ExitStack() as stack:
        with suppress(OSError):  # in a read-only folder, nobody else can be making one either
            stack.enter_context(FileLock(path.with_suffix(".lock"), timeout=made_within))
        yield read_key_text(path) if path.exists() else None


def save_key(path: Path, private: bytes, public: bytes) -> None:
    """Write the private key unless there is one, and its public half for people to compare."""
    if not path.exists():
        write_whole(path, private)
    with suppress(OSError):
        write_whole(path.with_suffix(".pub"), public)


def warn_of_temporary_key(path: Path, error: OSError | ValueError, consequence: str) -> None:
    effect = f"A temporary key is used, so {consequence} next time."
    if isinstance(error, UnicodeDecodeError):
        remedy = "Save it as UTF-8, or delete it to make a new one."
        text = f"Cannot use %s, which is not UTF-8 text. {effect} {remedy}"
        log.warning(text, path, extra={"code": "host_key_not_utf8"})
    else:
        remedy = "Make that folder writable, or delete the file to make a new one."
        text = f"Cannot use %s (%s). {effect} {remedy}"
        log.warning(text, path, error, extra={"code": "bad_host_key"})
