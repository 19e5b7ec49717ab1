"""The state of a player's link to their table, with every transition.

CONNECTED --the link fails--> RECONNECTING --given up--> LOST
CONNECTED --`moved`---------> MOVED ---------given up--> LOST
CONNECTED --`closing`-------> CLOSED
any state --a host answers--> CONNECTED
"""

from enum import Enum, auto

from president.client.link.reconnecting import Disconnected, Reconnected
from president.events import Tagged
from president.protocol import messages as m


class LinkState(Enum):
    """Whether the table can be reached, and if not, why."""

    CONNECTED = auto()
    RECONNECTING = auto()  # the link has failed, and the host may well answer again
    MOVED = auto()  # the host has said where the table goes on
    CLOSED = auto()  # the host has said that it is closing the game
    LOST = auto()  # nobody has answered for long enough to go on without them

    @property
    def is_up(self) -> bool:
        return self is LinkState.CONNECTED

    @property
    def host_is_gone(self) -> bool:
        """Whether it is time to offer a player to host the table themselves."""
        return self in (LinkState.CLOSED, LinkState.LOST)

    def after(self, message: Tagged) -> "LinkState":
        match message:
            case Reconnected():
                return LinkState.CONNECTED
            case m.Moved():
                return LinkState.MOVED
            case m.Notice("closing") if self.is_up:
                return LinkState.CLOSED
            case Disconnected() if self.is_up:
                return LinkState.RECONNECTING
        return self

    def given_up(self) -> "LinkState":
        """The state once the wait for a host has lasted too long."""
        return LinkState.LOST if self in (LinkState.RECONNECTING, LinkState.MOVED) else self
