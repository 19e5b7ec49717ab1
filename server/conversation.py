"""One client's side of the conversation: bytes in, calls to the lobby and its table out."""

from functools import partial
from typing import Any

from president.protocol import limits
from president.protocol import messages as m
from president.protocol.text import clean
from president.protocol.wire import BadFrame, BadMessage, FrameReader, client_message, encode
from president.server.interfaces import Access, Link, Refusal
from president.server.lobby import Lobby
from president.server.passwords import Attempt, PasswordCheck
from president.server.rate_limits import RateLimit
from president.server.table.attendance import Player
from president.server.table.table import Table

_PING = encode(m.Ping())
_PONG = encode(m.Pong())
# A fast player's `sync`s and lost races come with their moves, so moves pay for them.
_REFUND_PER_MOVE = 3
_HELD_FRAMES = 16


def _encryption_required() -> Refusal:
    text = "This server has a password, so a client on another machine must use TLS."
    return Refusal("encryption_required", text)


class Conversation:
    """Checks what one connection sends, and passes it on."""

    def __init__(self, lobby: Lobby, passwords: PasswordCheck, link: Link, access: Access) -> None:
        self._lobby = lobby
        self._passwords = passwords
        self._link = link
        self.access = access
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
        if self._took_a_lone_move(data):
            return
        try:
            for fields in self._reader.feed(data):
                if self._ended:
                    return
                self._heard = self._clock.time()
                self._take(fields)
        except BadFrame as error:
            self._refuse(Refusal("bad_frame", str(error)))

    def _took_a_lone_move(self, data: bytes | memoryview) -> bool:
        """Most reads are one move. Anything else, or a refusal, is left to the usual way."""
        player, play = self.player, self._reader.lone_play(data)
        if player is None or play is None or (table := self._lobby.table_of.get(player)) is None:
            return False
        self._heard = self._clock.time()
        try:
            return self._play(player, table, play)
        except Refusal:
            return False

    def _play(self, player: Player, table: Table, play: m.Play) -> bool:
        if moved := table.play(player, play):
            self._messages.refund(_REFUND_PER_MOVE)
            self._refusals.refund(_REFUND_PER_MOVE)
        return moved

    def ended(self) -> None:
        """The connection is gone or going, whichever end closed it."""
        self._ended = True
        player, self.player = self.player, None
        if player and player.link is self._link:
            self._lobby.dropped(player)

    def check_privacy(self) -> None:
        """The server has been given a password, which a plain link from elsewhere would betray."""
        if self.player and self._needs_encryption:
            self._refuse(_encryption_required())

    @property
    def _needs_encryption(self) -> bool:
        return self._passwords.locked and not self.access.is_private

    def check_pulse(self, now: float) -> None:
        if now - self._heard < limits.PING_AFTER and self.player:
            return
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
        if not (self.player and table and table.state.game and fields["type"] == "play"):
            return False
        return table.state.game.is_open(self.player, fields.get("id", 0))

    def _refuse(self, refusal: Refusal) -> None:
        versions = limits.VERSIONS if refusal.code == "unsupported_version" else None
        error = m.Error(refusal.code, str(refusal), refusal.reason, versions, refusal.name)
        self._link.send(encode(error))
        if refusal.code in m.FATAL_ERRORS or not self._refusals.take(self._heard):
            self._link.close()

    def _dispatch(self, message: m.ClientMessage) -> None:
        player = self.player
        table = self._lobby.table_of.get(player) if player else None
        if player and table and isinstance(message, m.Play):
            self._play(player, table, message)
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
            self._lobby.join(player, message)
        elif table is None or isinstance(message, m.Play):
            code = "not_your_turn" if isinstance(message, m.Play) else "not_joined"
            raise Refusal(code, "You are at no table: send `join` first.")
        elif isinstance(message, m.Say):
            table.handle(player, m.Say(self._chat_line(message.text, player, table)))
        else:
            table.handle(player, message)

    def _chat_line(self, text: str, player: Player, table: Table) -> str:
        line = clean(text, limits.CHAT_CHARS + 1)
        if not 0 < len(line) <= limits.CHAT_CHARS:
            raise Refusal("bad_message", f"A chat line has 1 to {limits.CHAT_CHARS} characters.")
        name, address = player.name, player.member.address
        if not self._lobby.chats.take(name, table.company.table, address, self._heard):
            raise Refusal("rate_limited", "Too many chat lines: wait a moment.")
        return line

    def _hello(self, hello: m.Hello) -> None:
        version = max(set(hello.versions) & set(limits.VERSIONS), default=None)
        if version is None:
            message = (
                f"This server speaks protocols 1 to {limits.VERSIONS[-1]}: update the older side."
            )
            raise Refusal("unsupported_version", message)
        if self._needs_encryption:
            raise _encryption_required()
        lobby, token = self._lobby, hello.token
        known = token is not None and (lobby.has_seat(token) or lobby.tokens.is_local(token))
        self._held = []
        verdict = partial(self._admit, hello, version)
        if known or not self.access.needs_password:
            verdict(True)
        else:
            attempt = Attempt(hello.password or "", lambda: not self._ended, verdict)
            self._passwords.check(self.access.address, attempt)

    def _admit(self, hello: m.Hello, version: int, password_ok: bool) -> None:
        held, self._held = self._held or [], None
        try:
            if not password_ok:
                raise Refusal("bad_password", "Wrong or missing password: ask the host for it.")
            self.player = self._lobby.admit(hello, version, self._link, self.access)
        except Refusal as refusal:
            self._refuse(refusal)
        for fields in held:
            if not self._ended:
                self._take(fields)
