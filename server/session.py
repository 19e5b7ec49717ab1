"""One client's side of the conversation: bytes in, calls to the lobby and its table out."""

from functools import partial
from typing import Any

from president.protocol import limits
from president.protocol import messages as m
from president.protocol.text import clean
from president.protocol.wire import BadFrame, BadMessage, FrameReader, client_message, encode
from president.server import owner
from president.server.interfaces import Access, Link, Refusal
from president.server.lobby import Lobby
from president.server.rate_limits import Attempt, PasswordCheck, RateLimit
from president.server.seats import Player
from president.server.table import Table

_PING = encode(m.Ping())
_PONG = encode(m.Pong())
# A fast player's `sync`s and lost races come with their moves, so moves pay for them.
_REFUND_PER_MOVE = 3
_HELD_FRAMES = 16


class Session:
    """Checks what one connection sends, and passes it on."""

    def __init__(self, lobby: Lobby, passwords: PasswordCheck, link: Link, access: Access) -> None:
        self._lobby = lobby
        self._passwords = passwords
        self._link = link
        self._access = access
        self._clock = lobby.services.clock
        self._reader = FrameReader.of_client()
        self._messages = RateLimit(limits.MESSAGES_PER_SECOND, limits.MESSAGE_BURST)
        self._refusals = RateLimit(limits.MESSAGES_PER_SECOND, limits.REFUSALS_BEFORE_CLOSE)
        self._probes = RateLimit(limits.PROBES_PER_SECOND, limits.PROBE_BURST)
        self._held: list[dict[str, Any]] | None = None  # what follows a hello that must wait
        self.player: Player | None = None
        self._ended = False
        self._opened = self._heard = self._pinged = self._clock.time()

    def receive(self, data: bytes | memoryview) -> None:
        try:
            for fields in self._reader.feed(data):
                if self._ended:
                    return
                self._heard = self._clock.time()
                self._take(fields)
        except BadFrame as error:
            self._refuse(Refusal("bad_frame", str(error)))

    def ended(self) -> None:
        """The connection is gone or going, whichever end closed it."""
        self._ended = True
        player, self.player = self.player, None
        if player and player.link is self._link:
            self._lobby.dropped(player)

    def check_pulse(self) -> None:
        now = self._clock.time()
        if self.player is None:
            if now - self._opened >= limits.HELLO_WITHIN:
                self._link.close()
        elif now - self._heard >= limits.DROP_AFTER:
            self._link.close()
        elif now - max(self._heard, self._pinged) >= limits.PING_AFTER:
            self._pinged = now
            self._link.send(_PING)

    def is_lively(self) -> bool:
        return self._clock.time() - self._heard < limits.PING_AFTER + 1

    def restart_timers(self) -> None:
        self._opened = self._heard = self._clock.time()

    def _take(self, fields: dict[str, Any]) -> None:
        try:
            if not self._messages.take(self._heard) and not self._answers_turn(fields):
                raise Refusal("rate_limited", "Too many messages: slow down.")
            if self._held is None:
                self._dispatch(client_message(fields))
            elif len(self._held) < _HELD_FRAMES:
                self._held.append(fields)
            else:
                raise Refusal("rate_limited", "Wait for `welcome`.")
        except BadMessage as error:
            self._refuse(Refusal("bad_message", str(error)))
        except Refusal as refusal:
            self._refuse(refusal)

    def _answers_turn(self, fields: dict[str, Any]) -> bool:
        table = self._lobby.table_of.get(self.player) if self.player else None
        if not (self.player and table and table.game and fields["type"] == "play"):
            return False
        return table.game.is_open(self.player, fields.get("id", 0))

    def _refuse(self, refusal: Refusal) -> None:
        versions = limits.VERSIONS if refusal.code == "unsupported_version" else None
        self._link.send(encode(m.Error(refusal.code, str(refusal), refusal.reason, versions)))
        if refusal.code in m.FATAL_ERRORS or not self._refusals.take(self._heard):
            self._link.close()

    def _dispatch(self, message: m.ClientMessage) -> None:
        player = self.player
        table = self._lobby.table_of.get(player) if player else None
        if player and table and isinstance(message, m.Play):
            if table.play(player, message):
                self._messages.refund(_REFUND_PER_MOVE)
                self._refusals.refund(_REFUND_PER_MOVE)
        elif isinstance(message, m.Probe):
            if not self._probes.take(self._heard):
                raise Refusal("rate_limited", "Too many probes: wait a moment.")
            self._link.send(encode(self._lobby.describe(self._passwords.locked, message)))
        elif player is None:
            if not isinstance(message, m.Hello):
                raise Refusal("bad_message", "The first message is `hello`.")
            self._hello(message)
        elif isinstance(message, m.Ping):
            self._link.send(_PONG)
        elif isinstance(message, m.Pong):
            pass
        elif isinstance(message, m.Hello):
            raise Refusal("bad_message", "You have said `hello` already.")
        elif isinstance(message, m.Join):
            self._lobby.join(player, message.table, bool(message.watch))
        elif player.version == 1 and isinstance(message, m.ONLY_IN_VERSION_2):
            raise Refusal("bad_message", "That message needs version 2 of the protocol.")
        elif table is None:
            code = "not_your_turn" if isinstance(message, m.Play) else "not_joined"
            raise Refusal(code, "You are at no table: send `join` first.")
        else:
            self._at_table(player, table, message)

    def _at_table(self, player: Player, table: Table, message: m.ClientMessage) -> None:
        match message:
            case m.Sync():
                table.sync(player)
            case m.Say(text):
                table.seating.tell_all(m.Chat(player.name, self._chat_line(text, player, table)))
            case m.Start() | m.Stop() | m.Configure() | m.Remove() | m.GiveSeat() | m.Admit():
                owner.run_owner_command(table, player, message, self._lobby.rename)
            case m.Ready():
                table.ready(player)
            case m.Pause():
                table.pause(player)
            case m.Resume():
                table.resume(player)
            case m.SitOut():
                table.sit_out(player)
            case m.HandOver():
                table.handover.ask(player, message)
                table.settle()
            case m.WillHost(agrees):
                table.handover.answer(player, agrees)
                table.settle()
            case m.Moved():
                self._lobby.move(table, player, message)
            case m.GetRecord(round):
                table.send_record(player, round)
            case m.Leave():
                table.leave(player)
                player.tell(m.Notice("left"))

    def _chat_line(self, text: str, player: Player, table: Table) -> str:
        line = clean(text, limits.CHAT_CHARS + 1)
        if not 0 < len(line) <= limits.CHAT_CHARS:
            raise Refusal("bad_message", f"A chat line has 1 to {limits.CHAT_CHARS} characters.")
        if table.door.was_removed(player):
            raise Refusal("not_owner", "You were removed: the owner must let you in.", "removed")
        if not self._lobby.chats.take(player.name, table.seating.name, player.address, self._heard):
            raise Refusal("rate_limited", "Too many chat lines: wait a moment.")
        return line

    def _hello(self, hello: m.Hello) -> None:
        version = max(set(hello.versions) & set(limits.VERSIONS), default=None)
        if version is None:
            message = (
                f"This server speaks protocols 1 to {limits.VERSIONS[-1]}: update the older side."
            )
            raise Refusal("unsupported_version", message)
        lobby, token = self._lobby, hello.token
        known = token is not None and (lobby.has_seat(token) or lobby.is_local(token))
        self._held = []
        verdict = partial(self._admit, hello, version)
        if known or not self._access.needs_password:
            verdict(True)
        else:
            attempt = Attempt(hello.password or "", lambda: not self._ended, verdict)
            self._passwords.check(self._access.address, attempt)

    def _admit(self, hello: m.Hello, version: int, password_ok: bool) -> None:
        held, self._held = self._held or [], None
        try:
            if not password_ok:
                raise Refusal("bad_password", "Wrong or missing password: ask the host for it.")
            self.player = self._lobby.admit(hello, version, self._link, self._access)
        except Refusal as refusal:
            self._refuse(refusal)
        for fields in held:
            if not self._ended:
                self._take(fields)
