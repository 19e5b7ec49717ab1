"""One connection as JSON lines. Frames stay plain maps, so unknown fields pass both ways.

The script at the other end is the client, so the pipe never reconnects: it says how to.
"""

import asyncio
import errno
import json
import sys
from contextlib import suppress
from typing import Any, NamedTuple

from president.client.link.connection import Connection, ConnectionEnded, ServerClosed
from president.client.link.dialing import connect
from president.client.seats.known_table import address_of
from president.protocol import limits
from president.protocol.address import Address
from president.protocol.messages import FATAL_ERRORS, Hello, Join, Moved
from president.protocol.prompts import json_line
from president.protocol.succession import key_of, token_at
from president.protocol.text import clean
from president.protocol.wire import BadFrame, BadMessage, FrameReader, encode, server_message
from president.system.command_line import shell_command
from president.system.standard_input import InputLines
from president.system.tasks import spawn

_LONGEST_LINE = 8 * limits.CLIENT_FRAME_BYTES
_HINT_AFTER = 2.0
_LAST_WORDS_WITHIN = 1.0
_LOST = (
    "The connection was lost. To get the seat back, run again with PRESIDENT_TOKEN set to the "
    "`token` of `welcome`. If another player has taken the game over, join at their address with "
    "no token, and ask them for the seat."
)


class PipeEnded(Exception):
    """The connection ended before the input did. `admitted`: it had been of use until then."""

    def __init__(self, message: str, *, admitted: bool) -> None:
        super().__init__(clean(message, 400))
        self.admitted = admitted


class CannotPrint(Exception):
    """Standard output takes no more. That is an ordinary end if its `reader_has_gone`."""

    def __init__(self, error: OSError) -> None:
        super().__init__(f"Cannot write the output ({error.strerror}): send it somewhere else.")
        # EIO is what a terminal that has been closed gives.
        self.reader_has_gone = isinstance(error, ConnectionError) or error.errno == errno.EIO


class Outgoing(NamedTuple):
    """A line of input, ready to send."""

    type: str
    frame: bytes
    token: str | None = None


def read_line(line: bytes) -> Outgoing:
    """A line's message type and its frame, or ValueError."""
    try:
        fields = json.loads(line.decode("utf-8-sig"))
        if not isinstance(fields, dict) or not isinstance(fields.get("type"), str):
            raise ValueError("it is not an object with a string `type`")
        frame = encode(fields)
        list(FrameReader.of_client().feed(frame))  # the server would hang up on a bad frame
    except json.JSONDecodeError as error:
        raise ValueError(f"it is not JSON ({error.msg}, column {error.pos + 1})") from None
    except UnicodeError:
        raise ValueError("it is not UTF-8") from None
    except (BadFrame, OverflowError, RecursionError):
        raise ValueError("it, or a value in it, is too large") from None
    token = fields.get("token")
    return Outgoing(fields["type"], frame, token if isinstance(token, str) else None)


class _Input:
    """Standard input's messages. A line that is none is counted and told of."""

    def __init__(self) -> None:
        self.bad_lines = 0
        self._lines = InputLines(_LONGEST_LINE, for_a_person=False)
        self._number = 0

    async def next(self) -> Outgoing | None:
        """The next message, or None at the end of the input."""
        while line := await self._lines.next():
            self._number += 1
            try:
                if len(line) == _LONGEST_LINE:
                    while line and not line.endswith(b"\n"):
                        line = await self._lines.next()
                    raise ValueError("it is too large")
                if line.strip():
                    return read_line(line)
            except ValueError as error:
                self.bad_lines += 1
                await asyncio.to_thread(
                    _warn,
                    f"Line {self._number} was not sent: {error}. "
                    'Write one JSON object a line, such as {"type":"sync"}.',
                )
        return None


class Pipe:
    """One connection. With `join` it sits at once; without, the first line of input opens it."""

    def __init__(self, address: Address, hello: Hello, join: Join | None) -> None:
        self._address, self._hello, self._join = address, hello, join
        self._input: _Input | None = None
        self._has_greeted = self._input_has_ended = False
        self._hello_was_answered = asyncio.Event()
        self._wrong_host: ConnectionEnded | None = None

    @property
    def bad_lines(self) -> int:
        return self._input.bad_lines if self._input else 0

    async def run(self) -> None:
        """Relay until the input ends and the server has answered it all, or raise `PipeEnded`."""
        connection = await self._dial()
        source = self._input = _Input()
        first = Outgoing("join", encode(self._join)) if self._join else None
        if first is None:
            # A server allows little time for `hello`: that first call only checked the address.
            connection.close()
            if (first := await _first_line(source)) is None:
                return
            checked, connection = connection.fingerprint, await self._dial()
            if connection.fingerprint != checked:
                text = f"Another host has taken {self._address.short}: run again to trust it."
                raise PipeEnded(text, admitted=False)
        sending = spawn(self._send_all(connection, first, source))
        try:
            await self._print_all(connection)
        except CannotPrint:
            # A script may write `leave`, and exit at once.
            await asyncio.wait([sending], timeout=_LAST_WORDS_WITHIN)
            raise
        finally:
            sending.cancel()
            await connection.part()

    async def _dial(self) -> Connection:
        try:
            return await connect([self._address])
        except ConnectionEnded as error:
            raise self._ended_by(error) from None
        except OSError as error:
            text = f"Cannot reach {self._address.short}. {ConnectionEnded.of(error)}"
            raise PipeEnded(text, admitted=False) from None

    def _ended_by(self, error: ConnectionEnded) -> PipeEnded:
        if error.code == "bad_server":
            return self._not_a_server()
        return PipeEnded(str(error), admitted=False)

    async def _send_all(
        self, connection: Connection, message: Outgoing | None, source: _Input
    ) -> None:
        with suppress(OSError):  # the reading side tells why
            while message:
                is_own_hello = message.type == "hello" and not self._has_greeted
                if not self._has_greeted and message.type != "probe":
                    self._has_greeted = True
                    try:
                        connection.check_token(message.token if is_own_hello else self._hello.token)
                    except ConnectionEnded as error:
                        self._wrong_host = error
                        return
                    connection.send_frame(message.frame if is_own_hello else encode(self._hello))
                    # A server holds few frames while it checks a password, and none after EOF.
                    await self._hello_was_answered.wait()
                if not is_own_hello:
                    connection.send_frame(message.frame)
                    await connection.drain()
                message = await source.next()
            self._input_has_ended = True
            connection.stop_sending()

    async def _print_all(self, connection: Connection) -> None:
        admitted, token = False, ""
        while fields := await self._receive(connection):
            try:
                line = json_line(fields)
            except (TypeError, ValueError, RecursionError):
                raise self._not_a_server() from None
            # On a thread, so that a script that writes much before it reads does not block us.
            await asyncio.to_thread(_print, line)
            kind = fields["type"]
            if self._has_greeted and kind in ("welcome", "error"):
                self._hello_was_answered.set()
            if kind == "welcome":
                token = str(fields.get("token"))
            if kind == ("state" if self._join else "welcome"):
                admitted = True
            if kind == "moved":
                raise self._moved(fields, token, admitted)
            is_fatal = str(fields.get("code")) in FATAL_ERRORS or (self._join and not admitted)
            if kind == "error" and is_fatal:
                raise PipeEnded(str(fields.get("message")), admitted=admitted)
        if refusal := self._wrong_host:
            # The script hears what any other server of ours would answer to that token.
            _print(json_line({"type": "error", "code": refusal.code, "message": str(refusal)}))
            raise self._ended_by(refusal)
        if self._input_has_ended:
            return
        if not admitted:
            raise PipeEnded("The server hung up before any `welcome`: try again.", admitted=False)
        raise PipeEnded(_LOST, admitted=True)

    def _moved(self, fields: dict[str, Any], token: str, admitted: bool) -> PipeEnded:
        """The end of a pipe whose table has a new host, with the command that sits there."""
        try:
            moved = server_message(fields)
        except BadMessage:
            return self._not_a_server()
        assert isinstance(moved, Moved)
        words = ["pipe", address_of(moved, self._address).short]
        if self._join:
            words += ["--name", self._hello.name]
            if self._join.table:
                words += ["--table", self._join.table]
        goes_on = f"The game goes on at {moved.name or 'another player'}'s computer."
        if self._join and self._join.watch:
            remedy = f"To watch it there, run: {shell_command([*words, '--watch'])}"
        else:
            new_token = token_at(key_of(token), moved.name)
            remedy = (
                f"To get the seat back, set PRESIDENT_TOKEN to {new_token}, or unset it to join "
                f"anew, and run: {shell_command(words)}"
            )
        return PipeEnded(f"{goes_on} {remedy}", admitted=admitted)

    async def _receive(self, connection: Connection) -> dict[str, Any] | None:
        try:
            return await connection.receive_fields(limits.DROP_AFTER + limits.PING_AFTER)
        except ConnectionEnded as error:
            raise self._ended_by(error) from None
        except ServerClosed:
            return None
        except OSError:
            self._input_has_ended = False  # whatever we sent last may not have arrived
            return None

    def _not_a_server(self) -> PipeEnded:
        text = f"{self._address.short} is not a Président server: check the address and the port."
        return PipeEnded(text, admitted=False)


async def _first_line(source: _Input) -> Outgoing | None:
    text = 'Waiting for a first line, such as {"type":"join"}. With --name, none is needed.'
    hint = asyncio.get_running_loop().call_later(_HINT_AFTER, _warn, text)
    try:
        return await source.next()
    finally:
        hint.cancel()


def _print(line: bytes) -> None:
    try:
        sys.stdout.buffer.write(line)
        sys.stdout.buffer.flush()
    except OSError as error:
        raise CannotPrint(error) from None


def _warn(text: str) -> None:
    with suppress(OSError):  # with nowhere to warn, the exit status still tells of a bad line
        print(text, file=sys.stderr, flush=True)
