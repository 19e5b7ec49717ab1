"""One connection as JSON lines. Frames stay plain maps, so unknown fields pass both ways.

The calling thread copies frames to standard output, and a second one sends the input's lines.
"""

import json
import socket
import sys
import threading
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
from typing import Any

from president.client.dialing import CONNECT_WITHIN
from president.protocol import limits
from president.protocol.address import Address
from president.protocol.messages import FATAL_ERRORS, Hello, Join, Pong
from president.protocol.prompts import json_line
from president.protocol.text import clean
from president.protocol.wire import BadFrame, FrameReader, encode

Fields = dict[str, Any]

_LONGEST_LINE = 8 * limits.CLIENT_FRAME_BYTES
_HINT_AFTER = 2.0
_LAST_WORDS_WITHIN = 1.0


class PipeEnded(Exception):
    """The connection ended before the input did. `admitted`: it had been of use until then."""

    def __init__(self, message: str, *, admitted: bool) -> None:
        super().__init__(clean(message, 400))
        self.admitted = admitted


def read_line(line: bytes) -> tuple[str, bytes]:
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
    return fields["type"], frame


class Pipe:
    """One connection. With `join` it sits at once; without, the first line of input opens it."""

    def __init__(self, address: Address, hello: Hello, join: Join | None) -> None:
        self.bad_lines = 0
        self._address = address
        self._hello = hello
        self._join = join
        self._sending = threading.Lock()
        self._greeted = False
        self._answered = threading.Event()  # `hello` has had its answer
        self._input_ended = False

    def run(self) -> None:
        """Until the input ends and the server has answered it all, or `PipeEnded`."""
        self._socket = self._dial()
        frames = self._input()
        if self._join:
            frames = chain([("join", encode(self._join))], frames)
        else:
            # A server allows little time for `hello`: that first call only checked the address.
            self._socket.close()
            first = self._first_of(frames)
            if first is None:
                return
            frames, self._socket = chain([first], frames), self._dial()
        with self._socket:
            sender = threading.Thread(target=self._send_all, args=(frames,), daemon=True)
            sender.start()
            try:
                self._print_all()
            except OSError:
                sender.join(_LAST_WORDS_WITHIN)  # a script may write `leave`, and exit at once
                raise

    def _dial(self) -> socket.socket:
        try:
            connection = socket.create_connection(self._address, CONNECT_WITHIN)
        except OSError as error:
            raise PipeEnded(
                f"Cannot reach {self._address.short} ({error.strerror or error}): "
                "check the address and the port.",
                admitted=False,
            ) from None
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        connection.settimeout(limits.DROP_AFTER + limits.PING_AFTER)
        return connection

    def _first_of(self, frames: Iterator[tuple[str, bytes]]) -> tuple[str, bytes] | None:
        text = 'Waiting for a first line, such as {"type":"join"}. With --name, none is needed.'
        hint = threading.Timer(_HINT_AFTER, _warn, [text])
        hint.start()
        try:
            return next(frames, None)
        finally:
            hint.cancel()

    def _input(self) -> Iterator[tuple[str, bytes]]:
        # Not sys.stdin: Python aborts at exit if a thread is still waiting on that.
        with suppress(OSError), open(0, "rb", closefd=False) as stdin:
            for number, line in enumerate(iter(lambda: stdin.readline(_LONGEST_LINE), b""), 1):
                try:
                    if len(line) == _LONGEST_LINE:
                        while line and not line.endswith(b"\n"):
                            line = stdin.readline(_LONGEST_LINE)
                        raise ValueError("it is too large")
                    if line.strip():
                        yield read_line(line)
                except ValueError as error:
                    self.bad_lines += 1
                    _warn(
                        f"Line {number} was not sent: {error}. "
                        'Write one JSON object a line, such as {"type":"sync"}.'
                    )

    def _send_all(self, frames: Iterator[tuple[str, bytes]]) -> None:
        with suppress(OSError):  # the reading side tells why
            for kind, frame in frames:
                if not self._greeted and kind != "probe":
                    self._greeted = True
                    self._send(frame if kind == "hello" else encode(self._hello))
                    # A server holds few frames while it checks a password, and none after EOF.
                    self._answered.wait()
                    if kind == "hello":
                        continue
                self._send(frame)
            self._input_ended = True
            self._socket.shutdown(socket.SHUT_WR)

    def _send(self, frame: bytes) -> None:
        with self._sending:
            self._socket.sendall(frame)

    def _print_all(self) -> None:
        admitted = False
        for fields in self._receive():
            kind = fields["type"]
            if kind == "ping":
                with suppress(OSError):
                    self._send(encode(Pong()))
                continue
            try:
                line = json_line(fields)
            except (TypeError, ValueError, RecursionError):
                raise self._not_a_server() from None
            sys.stdout.buffer.write(line)
            sys.stdout.buffer.flush()
            if self._greeted and kind in ("welcome", "error"):
                self._answered.set()
            admitted |= kind == ("state" if self._join else "welcome")
            fatal = str(fields.get("code")) in FATAL_ERRORS or (self._join and not admitted)
            if kind == "error" and fatal:
                raise PipeEnded(str(fields.get("message")), admitted=admitted)
        if not self._input_ended:
            raise PipeEnded(
                "The connection was lost. To get the seat back, run again with PRESIDENT_TOKEN "
                "set to the `token` of `welcome`."
                if admitted
                else "The server hung up before any `welcome`: try again.",
                admitted=admitted,
            )

    def _receive(self) -> Iterator[Fields]:
        frames = FrameReader.of_server()
        try:
            while data := self._socket.recv(65536):
                yield from frames.feed(data)
        except BadFrame:
            raise self._not_a_server() from None
        except OSError:
            self._input_ended = False  # whatever we sent last may not have arrived

    def _not_a_server(self) -> PipeEnded:
        text = f"{self._address.short} is not a Président server: check the address and the port."
        return PipeEnded(text, admitted=False)


def _warn(text: str) -> None:
    print(text, file=sys.stderr, flush=True)
