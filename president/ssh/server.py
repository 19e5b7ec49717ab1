"""What SSH guests need of the server that they call."""

from typing import Protocol

from president.client.reconnect import Destination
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
