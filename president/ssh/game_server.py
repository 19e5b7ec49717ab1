"""What SSH guests need of the server that they call."""

from typing import Protocol

from president.client.link.reconnecting import Destination
from president.protocol.checkpoint import Member
from president.protocol.messages import Moved
from president.server.interfaces import Access


class GameServer(Protocol):
    """The part of a running server that the SSH thread may use."""

    @property
    def has_password(self) -> bool: ...

    async def connect(self, access: Access) -> Destination: ...

    async def ssh_members(self, name: str) -> list[Member]: ...

    async def where_it_went(self, name: str) -> Moved | None: ...

    async def guess(
        self, address: str, text: str, right: tuple[str, ...] | None = None
    ) -> bool: ...


async def held_places(server: GameServer, name: str) -> list[Member]:
    """The SSH guests whose place is held under that name, or under a numbered form of it."""
    members = []
    for spelling in _spellings(name):
        members += await server.ssh_members(spelling)
    return members


async def where_it_went(server: GameServer, name: str) -> Moved | None:
    """Where the table of the SSH guest of that name has gone. The server tells it once."""
    for spelling in _spellings(name):
        if moved := await server.where_it_went(spelling):
            return moved
    return None


def _spellings(name: str) -> list[str]:
    # OpenSSH refuses a straight apostrophe in a user name, so a curly one stands for either.
    return list(dict.fromkeys([name, name.replace("’", "'")]))
