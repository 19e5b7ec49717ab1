"""TLS 1.3 as bytes in and bytes out, for both ends. It costs a tenth of asyncio's in memory."""

import base64
import hashlib
import re
import ssl
from contextlib import suppress

FIRST_BYTE = 0x16  # of a handshake. A frame's is zero, and SSH's is "S".
_LARGEST_RECORD = 16 * 1024
_MARKED = re.compile("[0-9a-f]{24}-")


def new_context(*, server_side: bool) -> ssl.SSLContext:
    """A context that checks no certificate: a client compares the key's fingerprint instead."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER if server_side else ssl.PROTOCOL_TLS_CLIENT)
    context.minimum_version = ssl.TLSVersion.TLSv1_3
    context.check_hostname = False
    context.verify_mode = ssl.CERT_NONE
    if server_side:
        context.num_tickets = 0
    return context


def fingerprint(public_key: bytes) -> str:
    """The fingerprint that `ssh` shows, of a public key given as a line of an OpenSSH file."""
    digest = hashlib.sha256(base64.b64decode(public_key.split()[1])).digest()
    return "SHA256:" + base64.b64encode(digest).decode().rstrip("=")


def token_mark(host_fingerprint: str) -> str:
    """How the tokens begin that a host with this key issues."""
    return hashlib.sha256(host_fingerprint.encode()).hexdigest()[:24] + "-"


def names_a_key(token: str) -> bool:
    """A token that has come through a change of host has no mark."""
    return bool(_MARKED.match(token))


def password_with(token: str | None, password: str | None) -> str | None:
    """A token with no mark cannot tell its host from another, and its seat needs no password."""
    return None if token and not names_a_key(token) else password


def is_for_another_key(token: str, host_fingerprint: str) -> bool:
    """Whether the token's mark names some other key. A token with no mark names none."""
    return names_a_key(token) and not token.startswith(token_mark(host_fingerprint))


class TlsLayer:
    """One end of a TLS connection. Its methods raise `ssl.SSLError` if the peer sends garbage."""

    __slots__ = ("_incoming", "_outgoing", "_tls", "is_ready", "peer_is_done")

    def __init__(self, context: ssl.SSLContext, *, server_side: bool) -> None:
        self._incoming, self._outgoing = ssl.MemoryBIO(), ssl.MemoryBIO()
        self._tls = context.wrap_bio(self._incoming, self._outgoing, server_side=server_side)
        self.is_ready = self.peer_is_done = False

    def shake_hands(self, received: bytes | memoryview) -> bytes:
        """Take the handshake further, and give what must be sent."""
        self._incoming.write(received)
        with suppress(ssl.SSLWantReadError):
            self._tls.do_handshake()
            self.is_ready = True
        return self._outgoing.read()

    def decrypt(self, received: bytes | memoryview) -> bytes:
        """The text of every record that is now whole."""
        incoming, text = self._incoming, b""
        incoming.write(received)
        try:
            while incoming.pending and not self.peer_is_done:
                record = self._tls.read(_LARGEST_RECORD)
                self.peer_is_done = not record
                text += record
        except ssl.SSLWantReadError:
            pass
        except ssl.SSLZeroReturnError:
            self.peer_is_done = True
        return text

    def encrypt(self, text: bytes) -> bytes:
        self._tls.write(text)
        return self._outgoing.read()

    def farewell(self) -> bytes:
        """What tells the peer that nothing was cut off; or, after an error, what was wrong."""
        with suppress(ssl.SSLError):
            self._tls.unwrap()
        return self._outgoing.read()

    @property
    def peer_certificate(self) -> bytes:
        return self._tls.getpeercert(binary_form=True) or b""
