"""Spreads TLS handshakes out, so that a crowd that connects at once holds up no table."""

import asyncio
from collections import deque
from collections.abc import Callable

from president.protocol.limits import HANDSHAKES_PER_SECOND

# It answers one handshake, or returns False if its caller has hung up meanwhile.
Handshake = Callable[[], bool]


class Handshakes:
    """A queue for each address. The addresses take turns, so one flood delays only its own."""

    def __init__(self) -> None:
        self._loop = asyncio.get_running_loop()
        self._waiting: dict[str, deque[Handshake]] = {}
        self._is_resting = False

    def add(self, address: str, handshake: Handshake) -> None:
        self._waiting.setdefault(address, deque()).append(handshake)
        if not self._is_resting:
            self._answer_one()

    def _answer_one(self) -> None:
        self._is_resting, next_at = False, self._loop.time() + 1 / HANDSHAKES_PER_SECOND
        while self._waiting and not self._is_resting:
            address = next(iter(self._waiting))
            queue = self._waiting.pop(address)
            handshake = queue.popleft()
            if queue:
                self._waiting[address] = queue
            self._is_resting = handshake()
        if self._is_resting:
            self._loop.call_at(next_at, self._answer_one)
