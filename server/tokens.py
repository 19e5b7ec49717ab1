"""A server's tokens. They are signed, so one that holds no seat is known without being kept."""

import hmac
import secrets

from president.protocol.tls import token_mark
from president.server.journal.writing import Journal

_HOSTS_TOKEN = "host's token"  # a key in the journal's `meta`


class Tokens:
    """Makes and recognises the tokens of one journal."""

    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self._signing_key = journal.secret("signing").encode()

    def _sign(self, nonce: str) -> str:
        return nonce + hmac.new(self._signing_key, nonce.encode(), "sha256").hexdigest()[:16]

    def new(self, fingerprint: str) -> str:
        """It names our key, so that a program with no seat file can keep it from any other host."""
        return self._sign(token_mark(fingerprint) + secrets.token_hex(16))

    def is_ours(self, token: str) -> bool:
        return hmac.compare_digest(self._sign(token[:-16]).encode(), token.encode())

    def local(self, slot: int) -> str:
        """The token of the host (slot 0) or one of their bot files, the same after a restart."""
        if slot == 0 and (inherited := self._journal.noted(_HOSTS_TOKEN)):
            return inherited
        return self._sign(f"{self._journal.secret('local')}{slot}")

    def is_local(self, token: str) -> bool:
        secret = self._journal.noted("local")
        return bool(secret) and self.is_ours(token) and token.startswith(secret)

    def inherit(self, hosts_token: str) -> None:
        """A host who has taken a table over keeps the token that they have in its company."""
        self._journal.note(_HOSTS_TOKEN, hosts_token)

    def renew_local(self) -> None:
        self._journal.note(_HOSTS_TOKEN, "")
        self._journal.secret("local", renew=True)
