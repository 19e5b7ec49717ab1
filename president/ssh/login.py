"""Who gets in over SSH, and to what: one session of the game, and nothing else."""

from collections.abc import Sequence
from urllib.parse import unquote

import asyncssh

from president.client.ui.words import Words
from president.protocol.limits import NAME_CHARS
from president.protocol.text import clean
from president.server.relay import Caller
from president.ssh import hooks, limits
from president.ssh.channel import Channel
from president.ssh.game_server import GameServer, held_places
from president.ssh.guest import Guest
from president.system.tasks import log_bug

_Question = tuple[str, str, str, list[tuple[str, bool]]]


class Login(asyncssh.SSHServer):
    """One connection's login. Anyone may come in, with the password if there is one.

    A key only says who is back. Keys are known here by their fingerprints.
    """

    _connection: asyncssh.SSHServerConnection

    def __init__(self, server: GameServer, caller: Caller, words: Words) -> None:
        self._server, self._caller, self._words = server, caller, words
        self.channel = Channel()
        self._name = ""
        self._offered_keys: list[str] = []
        self._accepted_key = ""  # it is proved once the login is complete
        self._passwords_tried = 0
        self._keyboard_loses_letters = False
        self._has_session = False

    @property
    def guest(self) -> Guest:
        first_key = self._offered_keys[0] if self._offered_keys else ""
        return Guest(self._name, self._accepted_key, first_key, self._caller)

    def hang_up(self) -> None:
        if hasattr(self, "_connection"):
            self._connection.close()

    def connection_made(self, conn: asyncssh.SSHServerConnection) -> None:
        self._connection = conn
        hooks.prefer_ed25519(conn)
        hooks.quote_typed_text(conn)
        hooks.allow_repeated_login_requests(conn)

    def connection_lost(self, exc: Exception | None) -> None:
        # asyncssh catches whatever our callbacks raise, and hangs up with it.
        if exc and not isinstance(exc, OSError | asyncssh.Error):
            log_bug(exc)
        self.channel.connection_lost(exc)

    def begin_auth(self, username: str) -> bool:
        self._name = clean(unquote(username), NAME_CHARS)
        self._accepted_key = ""
        return True

    def session_requested(self) -> Channel | bool:
        if self._has_session:
            return False
        self._has_session = True
        return self.channel

    # Keys

    def public_key_auth_supported(self) -> bool:
        return True

    async def validate_public_key(self, username: str, key: asyncssh.SSHKey) -> bool:
        # asyncssh checks the signature after this. A login that fails there and succeeds in another
        # way passes through that other method, which forgets the key.
        self._accepted_key = ""
        fingerprint = key.get_fingerprint()
        is_first_offer = fingerprint not in self._offered_keys
        if is_first_offer:
            self._offered_keys.append(fingerprint)
        seat_keys = [place.ssh_key for place in await held_places(self._server, self._name)]
        if fingerprint not in seat_keys:
            if self._server.has_password:
                return False
            if any(seat_keys) and is_first_offer and self._is_openssh:
                hooks.ask_for_another_key(self._connection)  # the seat's may be further on
                return False
        self._accepted_key = fingerprint
        return True

    @property
    def _is_openssh(self) -> bool:
        return "OpenSSH" in self._connection.get_extra_info("client_version", "")

    # The password, which SSH has two ways to ask for

    def password_auth_supported(self) -> bool:
        return True

    async def validate_password(self, username: str, password: str) -> bool:
        self._accepted_key = ""
        # Counted first: a client's next request cancels this one, which must still count.
        self._passwords_tried += 1
        tries_left = limits.WRONG_ANSWERS - self._passwords_tried
        address = self._caller.address
        if tries_left >= 0 and await self._server.guess(address, unquote(password)):
            return True
        if tries_left <= 0:
            raise asyncssh.PermissionDenied(self._words("ssh.ask_for_password"))
        return False

    def kbdint_auth_supported(self) -> bool:
        return not self._keyboard_loses_letters

    def get_kbdint_challenge(self, username: str, lang: str, submethods: str) -> bool | _Question:
        self._accepted_key = ""
        if not self._server.has_password:
            return True
        hooks.quote_answers(self._connection)
        remark = self._words("cli.wrong_password") if self._passwords_tried else ""
        prompt = self._words("cli.password").replace("\u00a0", " ")
        return "", remark, "", [(prompt, False)]

    async def validate_kbdint_response(self, username: str, responses: Sequence[str]) -> bool:
        answer = "".join(responses)
        if await self.validate_password(username, answer):
            return True
        # ConnectBot answers in Latin-1, with ? for any other letter. Its other way is in UTF-8.
        self._keyboard_loses_letters = "?" in unquote(answer) and not self._is_openssh
        return False
