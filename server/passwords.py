"""The game's password, and the check that slows guessing."""

import hmac
import unicodedata
from collections import deque
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from president.protocol import limits
from president.server.interfaces import Clock
from president.server.journal.writing import Journal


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

    def __init__(self, clock: Clock, journal: Journal) -> None:
        # Only a salted hash is kept, in the journal, where a resumed match finds it.
        self._clock, self._journal = clock, journal
        self._queues: dict[str, deque[Attempt]] = {}

    @property
    def locked(self) -> bool:
        return bool(self._journal.noted("password"))

    def set(self, password: str) -> None:
        self._journal.note("password", _digest(password, self._journal.salt) if password else "")

    def inherit(self, digest: str, salt: str) -> None:
        """Take an earlier host's password, of which we know only the hash."""
        self._journal.note("salt", salt)
        self._journal.note("password", digest)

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
            if not self._is_right(attempt):
                rested = self._clock.time() + 1 / limits.GUESSES_PER_SECOND
                self._clock.call_at(rested, partial(self._serve, address, attempt))
                return
            attempt.verdict(True)
        del self._queues[address]

    def _is_right(self, attempt: Attempt) -> bool:
        salt, right = self._journal.salt, [self._journal.noted("password")]
        if attempt.right_answers is not None:
            right = [_digest(answer, salt) for answer in attempt.right_answers]
        guess = _digest(attempt.password, salt).encode()
        return any(hmac.compare_digest(guess, digest.encode()) for digest in right)
