"""Frames and messages to and from bytes.

Whatever a peer sends, reading it raises `BadFrame` or `BadMessage`. Anything else is our bug.
"""

from collections.abc import Iterator
from struct import Struct
from typing import Annotated, Any, get_args

import msgpack
import msgspec

from president.events import Event, Tagged
from president.protocol import limits
from president.protocol.messages import ClientMessage, Ping, Play, ServerMessage
from president.rules import HOUSE_RULES

_HEADER = 4
_LONGEST_PLAY = 64  # bytes; a longer one is unusual, and is read as any other message is
_read_size = Struct(">I").unpack_from


class BadFrame(Exception):
    """The peer does not speak the protocol, and the connection cannot go on."""


class BadMessage(Exception):
    """A sound frame that is no valid message. The connection can go on."""


class UnknownRule(BadMessage):
    """A house rule, or a value of one, that this version does not have."""


def _by_tag(union: Any) -> dict[str, Any]:
    return {kind.__struct_config__.tag: kind for kind in get_args(union)}


CLIENT_TYPES = _by_tag(ClientMessage)
SERVER_TYPES = _by_tag(ServerMessage)
_EVENT_TAGS = tuple(_by_tag(Event))
# Where a message has the rules of its table, which a client must understand to the last.
_RULES_AT = {
    "state": (("rules",), ("evening", "next_rules")),
    "record": (("lineup", "rules"),),
    "checkpoint": (("checkpoint", "settings", "rules"),),
}
# The same bytes as msgpack's own packer, in a fifth of the time for a declared message.
_pack = msgspec.msgpack.Encoder().encode


def encode(message: Tagged | dict[str, Any]) -> bytes:
    """A whole frame. Lone surrogates, which stdin can deliver, become question marks."""
    try:
        body = _pack(message)
    except UnicodeEncodeError:
        body = msgpack.packb(msgspec.to_builtins(message), unicode_errors="replace")
    return len(body).to_bytes(_HEADER) + body


class _BarePlay(Play, frozen=True, tag="play", forbid_unknown_fields=True):
    """A `play` that holds nothing else. Its array's length is checked before it is allocated."""

    cards: Annotated[tuple[str, ...], msgspec.Meta(max_length=limits.CLIENT_ITEMS)]


# Only in a union must a map have its `type`.
_unpack_play = msgspec.msgpack.Decoder(_BarePlay | Ping).decode


class FrameReader:
    """Cuts a byte stream into maps, holding at most one unfinished frame."""

    def __init__(self, max_bytes: int, max_items: int) -> None:
        self._max_bytes = max_bytes
        self._max_items = max_items
        self._rest = b""

    @classmethod
    def of_client(cls) -> "FrameReader":
        return cls(limits.CLIENT_FRAME_BYTES, limits.CLIENT_ITEMS)

    @classmethod
    def of_server(cls) -> "FrameReader":
        return cls(limits.SERVER_FRAME_BYTES, limits.SERVER_ITEMS)

    def feed(self, data: bytes | memoryview) -> Iterator[dict[str, Any]]:
        """The frames that `data` completes. Read them all, or drop the connection."""
        buffer, start = self._rest + data, 0
        length = len(buffer)
        while length - start >= _HEADER:
            (size,) = _read_size(buffer, start)
            if size > self._max_bytes:
                raise BadFrame(f"A frame is at most {self._max_bytes} bytes, not {size}.")
            end = start + _HEADER + size
            if end > length:
                break
            yield self._unpack(buffer[start + _HEADER : end])
            start = end
        self._rest = buffer[start:]

    def lone_play(self, data: bytes | memoryview) -> Play | None:
        """The message, if `data` is just one sound `play`. Much quicker than `feed`."""
        size = len(data) - _HEADER
        if self._rest or not 0 < size <= _LONGEST_PLAY or _read_size(data)[0] != size:
            return None
        try:
            message = _unpack_play(data[_HEADER:])
        except (msgspec.DecodeError, UnicodeDecodeError):
            return None
        return message if type(message) is _BarePlay else None

    def _unpack(self, body: bytes) -> dict[str, Any]:
        try:
            fields = msgpack.unpackb(
                body, max_array_len=self._max_items, max_map_len=limits.CLIENT_ITEMS
            )
        except (ValueError, TypeError, OverflowError, msgpack.UnpackException):
            raise BadFrame("A frame holds one msgpack map, within the size limits.") from None
        if type(fields) is not dict or type(fields.get("type")) is not str:
            raise BadFrame("A frame holds one msgpack map with a string `type`.")
        return fields


def _convert(fields: dict[str, Any], kind: Any) -> Any:
    try:
        return msgspec.convert(fields, kind)
    except msgspec.ValidationError as error:
        bad = UnknownRule if "rules." in str(error) else BadMessage
        raise bad(f"Bad `{fields['type']}` message: {ascii(str(error))[1:-1]:.200}") from None


def client_message(fields: dict[str, Any]) -> ClientMessage:
    kind = CLIENT_TYPES.get(fields["type"])
    if kind is None:
        raise BadMessage(f"Unknown message type {fields['type']!a:.40}.")
    message: ClientMessage = _convert(fields, kind)
    return message


def server_message(fields: dict[str, Any]) -> ServerMessage | None:
    """The message, or None for an unknown type. Unknown events leave a history too."""
    kind = SERVER_TYPES.get(fields["type"])
    if kind is None:
        return None
    if isinstance(history := fields.get("history"), list):
        known = [e for e in history if not isinstance(e, dict) or e.get("type") in _EVENT_TAGS]
        fields = fields | {"history": known}
    message: ServerMessage = _convert(fields, kind)
    for path in _RULES_AT.get(fields["type"], ()):
        _check_rules(fields, path)
    return message


def _check_rules(fields: dict[str, Any], path: tuple[str, ...]) -> None:
    """A later release's rule does no harm while it is off."""
    for key in path:
        fields = fields.get(key, {})
    for name, value in fields.items():
        if name not in HOUSE_RULES and value not in (False, "off"):
            raise UnknownRule(f"Unknown rule {name!a:.40}.")
