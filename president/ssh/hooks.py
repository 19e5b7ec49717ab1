"""Changes to what asyncssh does with one connection, where it has no option for them.

They reach past its documented interface, as no other module may. So each has a test in
tests/ssh/test_logging_in.py, and pyproject.toml allows only the minor versions that passed them.
"""

import asyncio
from collections import OrderedDict
from collections.abc import Awaitable
from urllib.parse import quote

from asyncssh import SSHServerConnection
from asyncssh.constants import (
    MSG_CHANNEL_REQUEST,
    MSG_SERVICE_ACCEPT,
    MSG_SERVICE_REQUEST,
    MSG_USERAUTH_REQUEST,
)
from asyncssh.packet import PacketDecodeError, SSHPacket, SSHPacketHandler, String

from president.ssh.encoding import decode

_MSG_USERAUTH_INFO_RESPONSE = 61
_LOGIN_SERVICE = String("ssh-userauth")
_ED25519 = b"ssh-ed25519"
_BYTES_BEFORE_THE_LISTS = 22  # two lengths, the packet's type and its cookie
_WAIT_FOR_THE_LISTS = 2.0


def quote_typed_text(handler: SSHPacketHandler) -> None:
    """Make names, passwords and commands arrive percent-encoded, for the caller to `unquote`.

    asyncssh hangs up on text that is not UTF-8. It also applies SASLprep, which refuses an emoji
    and turns ² into 2. ASCII passes both, and a signature still covers the bytes that were sent.
    """
    process_packet = handler.process_packet

    def process_quoted(pkttype: int, pktid: int, packet: SSHPacket) -> bool | Awaitable[None]:
        get_string = packet.get_string
        earlier: list[bytes] = []

        def get_quoted_string() -> bytes:
            raw = get_string()
            is_typed = _is_typed_text(pkttype, earlier)
            earlier.append(raw)
            return quote(decode(raw)).encode() if is_typed else raw

        packet.get_string = get_quoted_string  # type: ignore[method-assign]
        return process_packet(pkttype, pktid, packet)

    handler.process_packet = process_quoted  # type: ignore[method-assign]


def quote_answers(connection: SSHServerConnection) -> None:
    """Do the same for the answers of the keyboard-interactive login that is under way."""
    assert connection.auth is not None
    quote_typed_text(connection.auth)


def _is_typed_text(packet_type: int, earlier: list[bytes]) -> bool:
    """Whether a person typed the string that follows these in the packet."""
    if packet_type == MSG_USERAUTH_REQUEST:  # the name, the service, the method, then its own
        return not earlier or earlier[2:] == [b"password"]
    if packet_type == MSG_CHANNEL_REQUEST:
        return earlier == [b"exec"]
    return packet_type == _MSG_USERAUTH_INFO_RESPONSE


def allow_repeated_login_requests(connection: SSHServerConnection) -> None:
    """Accept a request to log in before each try, as paramiko sends. asyncssh takes only one."""
    process_packet = connection.process_packet
    has_asked = False

    def process_repeats(pkttype: int, pktid: int, packet: SSHPacket) -> bool | Awaitable[None]:
        nonlocal has_asked
        if pkttype == MSG_SERVICE_REQUEST and packet.get_remaining_payload() == _LOGIN_SERVICE:
            if has_asked:
                connection.send_packet(MSG_SERVICE_ACCEPT, _LOGIN_SERVICE)
                return True
            has_asked = True
        return process_packet(pkttype, pktid, packet)

    connection.process_packet = process_repeats  # type: ignore[method-assign]


def prefer_ed25519(connection: SSHServerConnection) -> None:
    """Keep the other host key from any client that can use the Ed25519 one.

    SSH lets the client choose, and OpenSSH before 8.5 would choose a key whose fingerprint is not
    on the host's screen. So our list of keys waits for the client's. A client that waits for ours
    is offered both, a moment later.
    """
    data_received = connection.data_received
    opening = bytearray()

    def release() -> None:
        timer.cancel()
        connection.data_received = data_received  # type: ignore[method-assign]
        if not connection.is_closed():
            data_received(bytes(opening))

    def hold(data: bytes, datatype: int | None = None) -> None:
        opening.extend(data)
        algorithms = _host_key_algorithms(bytes(opening))
        if algorithms is None:
            return
        if _ED25519 in algorithms:
            connection._server_host_key_algs = [_ED25519]
            keys = connection._server_host_keys
            connection._server_host_keys = OrderedDict({_ED25519: keys[_ED25519]})
        release()

    timer = asyncio.get_running_loop().call_later(_WAIT_FOR_THE_LISTS, release)
    connection.data_received = hold  # type: ignore[method-assign]


def _host_key_algorithms(opening: bytes) -> list[bytes] | None:
    """What a client lists in the packet after its version line, or None if that is yet to come."""
    packet = SSHPacket(opening.partition(b"\n")[2])
    try:
        packet.get_bytes(_BYTES_BEFORE_THE_LISTS)
        packet.get_namelist()  # of key exchanges
        return list(packet.get_namelist())
    except PacketDecodeError:
        return None


def ask_for_another_key(connection: SSHServerConnection) -> None:
    """Turn a key down for now: told of a partial success, OpenSSH comes back to it at the end."""
    connection.send_userauth_failure(partial_success=True)
