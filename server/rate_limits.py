"""Limits on how often a client may do a thing."""

from functools import lru_cache
from math import inf

from president.protocol import limits


class RateLimit:
    """A token bucket."""

    __slots__ = ("_burst", "_left", "_per_second", "_updated")

    def __init__(self, per_second: float, burst: float) -> None:
        self._per_second = per_second
        self._burst = self._left = burst
        self._updated = -inf

    def take(self, now: float) -> bool:
        left = self._left + (now - self._updated) * self._per_second
        if left > self._burst:
            left = self._burst
        self._updated = now
        if left < 1:
            self._left = left
            return False
        self._left = left - 1
        return True

    def refund(self, tokens: float) -> None:
        self._left += tokens


class ChatLimits:
    """Limits on chat by name and by address, so that a new connection or name gains nothing."""

    def __init__(self) -> None:
        self._limit = lru_cache(2 * limits.MAX_CONNECTIONS)(self._new_limit)

    @staticmethod
    def _new_limit(names: int, *whose: str) -> RateLimit:
        return RateLimit(names * limits.CHATS_PER_SECOND, names * limits.CHAT_BURST)

    def take(self, name: str, table: str, address: str, now: float) -> bool:
        shared = self._limit(limits.NAMES_OF_AN_ADDRESS, table, address)
        return self._limit(1, name.casefold()).take(now) and shared.take(now)
