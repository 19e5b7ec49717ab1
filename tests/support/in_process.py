"""Real terminals and a real server inside the test's own process."""

import asyncio
import io
import re
from contextlib import aclosing, asynccontextmanager, contextmanager
from dataclasses import dataclass, field
from functools import partial

import pyte
from msgspec.structs import replace
from prompt_toolkit.application import create_app_session
from prompt_toolkit.data_structures import Size
from prompt_toolkit.input import create_pipe_input
from prompt_toolkit.output.vt100 import Vt100_Output

from president.client.client import Client
from president.client.link.connection import ConnectionEnded
from president.client.ui.faces.table import play_at_table
from president.client.ui.narration.invitation import Invitation
from president.client.ui.session.table_session import TableSession
from president.client.ui.terminal.terminal import Terminal
from president.client.ui.words import Words
from president.evening.computer import Computer
from president.evening.hosting import FromJournal, Hosting, HostingConfig
from president.protocol.address import Address
from president.protocol.checkpoint import TableSettings
from president.server.interfaces import Access
from tests.support.raw import PATIENCE
from tests.support.texts import catalog

GUEST = Access("10.0.0.2")
TOPICS = tuple(k.split(".", 1)[1] for k in catalog("en") if k.startswith(("tip.", "rule_help.")))


class MemoryTerminal(Terminal):
    """`text` is its screen; or, if it is plain, the lines since the last one typed."""

    def __init__(self, data_dir=None, language="en", plain=False, size=(80, 24), is_new=False):
        self.lines, self._typed, self._changed = [], asyncio.Queue(), asyncio.Event()
        self.cells = pyte.Screen(*size)
        self._stream = pyte.Stream(self.cells)
        super().__init__(Words(language), data_dir, plain=plain, ascii=False)
        if not is_new:
            self.preferences.explained = TOPICS

    def send(self, line, *, aside):
        self.lines.append(line)
        self._changed.set()

    async def receive(self):
        return await self._typed.get()

    @contextmanager
    def screen(self):
        def draw(text):
            self._stream.feed(text)
            self._changed.set()

        stream, size = io.StringIO(), Size(self.cells.lines, self.cells.columns)
        stream.write = draw
        output = Vt100_Output(stream, lambda: size, "xterm", enable_cpr=False)
        with create_pipe_input() as self._keys, create_app_session(self._keys, output):
            yield

    @property
    def text(self):
        return "\n".join(self.lines if self.plain else self.cells.display)

    def type(self, keys):
        if self.plain:
            self.lines = []
            self._typed.put_nowait(keys)
        else:
            self._keys.send_text(keys)

    async def changed(self):
        self._changed.clear()
        await self._changed.wait()

    async def expect(self, pattern):
        try:
            async with asyncio.timeout(PATIENCE):
                while not (found := re.search(pattern, self.text)):
                    await self.changed()
        except TimeoutError:
            raise AssertionError(f"no {pattern!r} in:\n{self.text}") from None
        return found

    async def answers(self, typed, pattern):
        self.type(typed)
        return await self.expect(pattern)


@dataclass
class PretendServer:
    """Makes a session a host's, for tests of what a host is shown."""

    invitation: Invitation = field(default_factory=Invitation)

    def has_other_tables(self):
        return False

    def set_password(self, password):
        self.invitation = replace(self.invitation, has_password=bool(password))


def inviting_to(host):
    return PretendServer(Invitation((Address(host),)))


class Home:
    def __init__(self, hosting):
        self.hosting = hosting
        self.clients, self.faces = [], []

    async def client(self, name, access=GUEST, **hello):
        return await Client.open(partial(self.hosting.connect, access), name, **hello)

    async def _join(self, terminal, client, watch=False):
        self.clients.append(client)
        await client.join(watch=watch)
        terminal.session = TableSession(client, terminal)
        return terminal.session

    async def session(self, terminal, *who, **hello):
        return await self._join(terminal, await self.client(*who, **hello))

    async def seat(self, terminal, *who, watch=False, **hello):
        return await self.show(terminal, await self.client(*who, **hello), watch)

    async def show(self, terminal, client, watch=False):
        """The terminal, showing the table."""
        terminal.playing = asyncio.create_task(
            play_at_table(await self._join(terminal, client, watch))
        )
        self.faces.append(terminal.playing)
        await terminal.expect(r"\w")
        return terminal

    async def aclose(self):
        for face in self.faces:
            face.cancel()
        endings = await asyncio.gather(*self.faces, return_exceptions=True)
        for client in self.clients:
            await client.close()
        for ending in endings:
            if isinstance(ending, Exception) and not isinstance(ending, ConnectionEnded):
                raise ending


@asynccontextmanager
async def hosted(folder, password=None, given=None, **settings):
    settings = TableSettings(**{"bots": "lowest", "pace": 0.0, "seed": 5} | settings)
    config = HostingConfig(settings, folder, password=password, **given or {})
    async with Hosting(config, FromJournal(), Computer(use_mdns=False)) as hosting:
        await hosting.open_doors()
        async with aclosing(Home(hosting)) as home:
            yield home
