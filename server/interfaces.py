"""What the tables need from the outside world. Tests pass in their own."""

from collections.abc import Callable, Sequence
from random import Random
from typing import NamedTuple, Protocol

from president.cards import Card
from president.match import Deal
from president.scores.sheet import Lineup
from president.view import View

THINKING_TIME = 3.0  # how long a table waits for one of its own bots


class Timer(Protocol):
    """A call that a `Clock` will make."""

    def cancel(self) -> None: ...


class Clock(Protocol):
    """Steady time in seconds, and calls at a given time."""

    @property
    def time(self) -> Callable[[], float]: ...

    def call_at(self, when: float, callback: Callable[[], object], /) -> Timer: ...


class Link(Protocol):
    """One connection. Frames leave only after the journal's next commit."""

    def send(self, frame: bytes) -> None: ...

    def close(self) -> None: ...

    def is_lively(self) -> bool:
        """Whether the peer has answered its last ping. A dead one is dropped only much later."""


# Gets the bot's cards, or None if it failed. It may be called at once, late or never.
OnBotMove = Callable[[Sequence[Card] | None], None]


class Bots(Protocol):
    """Chooses the moves of the empty seats and of the stand-ins."""

    def think(self, level: str, view: View, seed: int, answer: OnBotMove) -> None: ...


Dealer = Callable[[Lineup, Random], Deal]


class Access(NamedTuple):
    """Who is at the other end of a connection. Only the server's own process can grant a right."""

    address: str = ""
    needs_password: bool = True
    is_host: bool = False
    ssh_key: str | None = None  # an SSH guest's fingerprint, or "" if they have no key
    resumes: str | None = None  # the key of the player that they have proved to be
    is_private: bool = True  # the link is encrypted, or stays within this computer


HOST = Access(needs_password=False, is_host=True)


class Refusal(Exception):
    """A client's message cannot be granted. It is raised before anything has changed."""

    def __init__(
        self, code: str, message: str, reason: str | None = None, name: str | None = None
    ) -> None:
        super().__init__(message)
        self.code = code
        self.reason = reason
        self.name = name
