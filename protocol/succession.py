"""How players and a new host recognise each other, and which of two tables goes on.

A player and their server share one secret: the key, a hash of the player's token. From it, both can
work out the token that this player would have at the table of any other. So the server can give
each player the keys that the others would have at that player's own table, and at no other.
"""

import hashlib
import hmac
from collections.abc import Sequence

from president.protocol.checkpoint import HostChange
from president.protocol.messages import Whereabouts


def key_of(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()[:32]


def sign(key: str, purpose: str, text: str) -> str:
    return hmac.new(
        key.encode(), f"{purpose} {text}".encode(errors="replace"), "sha256"
    ).hexdigest()


def token_at(key: str, new_host: str) -> str:
    return sign(key, "token", new_host)[:48]


def token_after(token: str, changes: Sequence[HostChange]) -> str:
    for change in changes:
        token = token_at(key_of(token), change.name)
    return token


def proof(key: str, nonce: str, hosts: Sequence[HostChange]) -> str:
    """Only a server that got this player's key from the table before it can give this."""
    return sign(key, "proof", repr((nonce, [(h.name, h.number, h.round) for h in hosts])))


def descends_from(hosts: Sequence[HostChange], earlier: Sequence[HostChange]) -> bool:
    return tuple(hosts[: len(earlier)]) == tuple(earlier)


def goes_on_rather_than(one: Whereabouts, other: Whereabouts) -> bool:
    """Both hosts work this out for themselves, and get the same answer.

    Of two takeovers, the one from the later round wins, so that no finished round is lost. Then the
    table with more people wins, then the one that has played further, then the older.
    """
    pairs = zip(one.match.hosts, other.match.hosts, strict=False)
    fork = next(((ours, theirs) for ours, theirs in pairs if ours != theirs), None)

    def rank(table: Whereabouts, side: int) -> tuple[object, ...]:
        taken_at = (fork[side].number, fork[side].round) if fork else ()
        progress = table.match.number, table.round
        return taken_at, table.people, progress, -len(table.match.hosts), fork and fork[side].name

    return rank(one, 0) > rank(other, 1)
