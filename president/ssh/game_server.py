"""All that SSH guests need of the game's server, which runs on another thread."""

from president.client.dialing import Streams
from president.protocol.checkpoint import Member
from president.server.interfaces import Access
from president.server.thread import ServerThread


class GameServer:
    """The server as the SSH thread may use it."""

    def __init__(self, thread: ServerThread) -> None:
        self._thread = thread

    @property
    def has_password(self) -> bool:
        return self._thread.server.passwords.locked

    async def is_password(self, address: str, typed: str) -> bool:
        return await self._thread.guess(address, typed)

    async def is_among(self, address: str, typed: str, codes: tuple[str, ...]) -> bool:
        """Whether it is one of the codes, under the same limit on guesses as the password."""
        return await self._thread.guess(address, typed, codes)

    async def held_places(self, name: str) -> list[Member]:
        """The SSH guests whose place is held under that name, or under a numbered form of it."""
        members = []
        # OpenSSH refuses a straight apostrophe in a user name, so a curly one stands for either.
        for spelling in dict.fromkeys([name, name.replace("’", "'")]):
            members += await self._thread.call(self._thread.server.lobby.ssh_members, spelling)
        return members

    async def connect(self, address: str, ssh_key: str, resumes: str | None) -> Streams:
        """A connection for a guest who has logged in. `resumes` is the key of their own place."""
        access = Access(address, needs_password=False, ssh_key=ssh_key, resumes=resumes)
        return await self._thread.connect(access)
