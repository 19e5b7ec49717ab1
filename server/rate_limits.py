"""Rate limits, and the password check that slows guessing."""

import hmac
import unicodedata
from collections import deque
from collections.abc import Callable
from functools import lru_cache, partial
from math import inf
from typing import NamedTuple

from president.protocol import limits
from president.server.interfaces import Clock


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
        self._updated, self._left = now, left - (left >= 1)
        return left >= 1

    def refund(self, tokens: float) -> None:
        self._left += tokens


class ChatLimits:
    """By name and by address, so that neither a new connection nor a new name starts afresh."""

    def __init__(self) -> None:
        self._limit = lru_cache(2 * limits.MAX_CONNECTIONS)(self._new_limit)

    @staticmethod
    def _new_limit(names: int, *whose: str) -> RateLimit:
        return RateLimit(names * limits.CHATS_PER_SECOND, names * limits.CHAT_BURST)

    def take(self, name: str, table: str, address: str, now: float) -> bool:
        shared = self._limit(limits.NAMES_OF_AN_ADDRESS, table, address)
        return self._limit(1, name.casefold()).take(now) and shared.take(now)


class Attempt(NamedTuple):
    """A password that waits for its check."""

    password: str
    still_waiting: Callable[[], bool]
    verdict: Callable[[bool], None]
    right_answers: tuple[str, ...] | None = None  # for a secret other than the game's password


def _digest(password: str, salt: str) -> str:
    # Equal lengths for the comparison, and "é" is the same however a keyboard composes it.
    text = unicodedata.normalize("NFC", password)
    return hmac.new(salt.encode(), text.encode(errors="replace"), "sha256").hexdigest()


class PasswordCheck:
    """Checks an address's passwords one at a time, and rests after each wrong one.

    A right password also waits its turn: otherwise silence would tell a guesser enough.
    """

    def __init__(self, password: str | None, clock: Clock, salt: str = "") -> None:
        self.digest = _digest(password, salt) if password else ""
        self._salt = salt
        self._clock = clock
        self._queues: dict[str, deque[Attempt]] = {}

    @property
    def locked(self) -> bool:
        return bool(self.digest)

    def check(self, address: str, attempt: Attempt) -> None:
        if not self.locked and attempt.right_answers is None:
            attempt.verdict(True)
        elif (queue := self._queues.get(address)) is not None:
            waiting = [earlier for earlier in queue if earlier.still_waiting()]
            self._queues[address] = deque([*waiting, attempt])
        else:
            self._queues[address] = deque([attempt])
            self._serve(address)

    def _serve(self, address: str, refused: Attempt | None = None) -> None:
        if refused and refused.still_waiting():
            refused.verdict(False)
        queue = self._queues[address]
        while queue:
            attempt = queue.popleft()
            if not attempt.still_waiting():
                continue
            guess = _digest(attempt.password, self._salt)
            answers = attempt.right_answers
            right = [self.digest] if answers is None else [_digest(a, self._salt) for a in answers]
            if not any(hmac.compare_digest(guess.encode(), digest.encode()) for digest in right):
                rested = self._clock.time() + 1 / limits.GUESSES_PER_SECOND
                self._clock.call_at(rested, partial(self._serve, address, attempt))
                return
            attempt.verdict(True)
        del self._queues[address]
