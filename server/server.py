"""The thin asyncio layer: the links, their pulse, and "journal first, then tell"."""

import asyncio
import ssl
from collections.abc import Callable, Coroutine
from typing import Any

from president.protocol import limits
from president.protocol.checkpoint import TableSettings
from president.protocol.messages import Notice
from president.protocol.wire import encode
from president.rules import MAX_SEATS
from president.scores.sheet import Sheet
from president.server.backlog import Backlog
from president.server.bot_pool import BotPool
from president.server.clock import LoopClock
from president.server.conversation import Conversation
from president.server.handshakes import Handshakes
from president.server.interfaces import Dealer
from president.server.journal.writing import Journal
from president.server.lobby import Lobby
from president.server.passwords import PasswordCheck
from president.server.relay import Answerer
from president.server.socket_link import SocketLink
from president.server.table.services import Services, deal_at_random
from president.system.open_files import raise_file_limit
from president.system.tasks import log_bug, spawn

_PULSE = 0.25
_SPARE_FILES = 64
_TASKS_END_WITHIN = 1.5
_PEERS_PART_WITHIN = 0.3


def _give_up(link: SocketLink, bug: Exception) -> None:
    """A bug in one connection ends that one alone, and its client dials again."""
    log_bug(bug)
    link.drop()


class Server:
    """A lobby and its clients' links, made inside a running loop. It opens no port by itself."""

    def __init__(
        self,
        settings: TableSettings,
        journal: Journal,
        dealer: Dealer = deal_at_random,
        on_result: Callable[[str, Sheet], None] = lambda table, sheet: None,
    ) -> None:
        self._loop = asyncio.get_running_loop()
        self.journal = journal
        self._saving = journal.saving
        self._pool = BotPool()
        # Shared, as each read is handled before the next begins. Its size bounds the work that
        # one client can cause before the others get their turn.
        self.read_buffer = memoryview(bytearray(4096))
        self.tls_context: ssl.SSLContext | None = None
        self.handshakes = Handshakes()
        self.backlog = Backlog()
        self.answer_ssh: Answerer | None = None
        self.to_flush: list[SocketLink] = []
        self.flush_is_due = False
        journal.on_write = self.flush_soon
        self._clock = LoopClock(self._woke)
        self.lobby = Lobby(settings, Services(self._clock, journal, self._pool, dealer, on_result))
        self.passwords = PasswordCheck(self._clock, journal)
        self.links: dict[SocketLink, None] = {}  # a set, in the order of arrival
        files = raise_file_limit(limits.MAX_CONNECTIONS + _SPARE_FILES)
        self.max_links = max(1, files - _SPARE_FILES)
        self._tasks: set[asyncio.Task[None]] = set()
        self._check_pulses()

    @property
    def is_short_of_files(self) -> bool:
        return len(self.links) > self.max_links + _SPARE_FILES // 2

    def keep_running(self, work: Coroutine[Any, Any, None]) -> None:
        """Run this beside the server, until it ends or the server closes."""
        self._tasks.add(task := spawn(work))
        task.add_done_callback(self._tasks.discard)

    def set_password(self, password: str) -> None:
        """Change the password of a server that is open. An empty one lifts it."""
        self.passwords.set(password)
        for link in list(self.links):
            link.conversation.check_privacy()
        for table in self.lobby.tables.values():
            table.save()  # its checkpoints carry the password's hash

    def flush_soon(self) -> None:
        if not self.flush_is_due:
            self.flush_is_due = True
            self._loop.call_soon(self._flush)

    def receive(self, conversation: Conversation, data: bytes | memoryview) -> None:
        """Act on what a client sent. At a lone table, the answers leave at once.

        A move there has no other to share a commit with, so it need not wait for the pass to end.
        """
        if self.flush_is_due or len(self.lobby.tables) > 1 or len(self.links) > MAX_SEATS:
            conversation.receive(data)
            return
        self.flush_is_due = True
        try:
            conversation.receive(data)
        finally:
            self._flush()

    def _flush(self) -> None:
        """One commit for all the moves of this pass of the loop, then one write for each client."""
        try:
            self.journal.commit()
        except Exception as bug:  # or nobody would ever be told anything again
            log_bug(bug)
        if self._saving != self.journal.saving:
            self._saving = self.journal.saving
            self._tell_all(Notice("saving" if self._saving else "not_saving"))
        self.flush_is_due = False
        links, self.to_flush = self.to_flush, []
        for link in links:
            try:
                link.flush()
            except Exception as bug:
                _give_up(link, bug)

    def _tell_all(self, notice: Notice) -> None:
        frame = encode(notice)
        for link in self.links:
            if link.conversation.player:
                link.send(frame)

    def _woke(self) -> None:
        for link in self.links:
            link.conversation.restart_timers()
        for table in list(self.lobby.tables.values()):
            table.woke()

    def _check_pulses(self) -> None:
        now = self._clock.time()
        self._pulse = self._clock.call_at(now + _PULSE, self._check_pulses)
        for link in self.links:
            try:
                link.conversation.check_pulse(now)
            except Exception as bug:
                _give_up(link, bug)
        if self.journal.behind:
            self.flush_soon()

    async def close(self) -> None:
        """Tell everyone and hang up. Matches stay in the journal, ready to resume."""
        self._pulse.cancel()
        self._tell_all(Notice("closing"))
        self._flush()
        self.lobby.freeze()
        for link in list(self.links):
            link.close()
        self._flush()
        for task in self._tasks:
            task.cancel()
        if self._tasks:
            await asyncio.wait(self._tasks, timeout=_TASKS_END_WITHIN)
        await self._pool.close()
        # Hanging up first could reset a connection, and lose our last words on it.
        hang_up_at = self._loop.time() + _PEERS_PART_WITHIN
        while self.links and self._loop.time() < hang_up_at:
            await asyncio.sleep(0.01)
        for link in list(self.links):
            link.drop()
        await asyncio.sleep(0)
