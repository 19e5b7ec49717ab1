"""How players and a new host recognise each other, and which of two tables goes on.

A player and their server share one secret: the key, a hash of the player's token. From it, both can
work out the token that this player would have at the table of any other. So the server can give
each player the keys that the others would have at that player's own table, and at no other.
"""

import hashlib
import hmac
from collections.abc import Sequence

from president.protocol.messages import Whereabouts
from president.protocol.round_marks import difference
from president.scores.identity import HostChange


def key_of(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()[:32]


def sign(key: str, purpose: str, text: str) -> str:
    signed = f"{purpose} {text}".encode(errors="replace")
    return hmac.new(key.encode(errors="replace"), signed, "sha256").hexdigest()


def token_at(key: str, new_host: str) -> str:
    return sign(key, "token", new_host)[:48]


def token_after(token: str, changes: Sequence[HostChange]) -> str:
    for change in changes:
        token = token_at(key_of(token), change.name)
    return token


def key_after(key: str, new_hosts: Sequence[str]) -> str:
    for name in new_hosts:
        key = key_of(token_at(key, name))
    return key


def proof(key: str, nonce: str, fingerprint: str) -> str:
    """What shows that the server with this TLS key knows `key`. It is no use to any other."""
    return sign(key, "proof", f"{fingerprint} {nonce}")


def is_proof(given: str, key: str, nonce: str, fingerprint: str) -> bool:
    return hmac.compare_digest(given.encode(), proof(key, nonce, fingerprint).encode())


def yields_to(ours: Whereabouts, theirs: Whereabouts) -> bool:
    """Whether our table goes over to theirs by itself. It never holds both ways round.

    An end keeps its table where it is, but draws no other: one person could end it for all.
    """
    apart = difference(ours.history, theirs.history)
    if apart.leaves_something:
        return False
    return bool(apart.only_theirs) or _standing(theirs) > _standing(ours)


def _standing(table: Whereabouts) -> tuple[object, ...]:
    """Between equal histories: more people, then a rematch begun, then the older table."""
    hosts = [(change.number, change.round, change.name) for change in table.match.hosts]
    return table.people, table.match.number, -len(hosts), hosts
