"""A client written from the wire contract alone. It imports nothing of ours."""

import selectors
import socket
import struct
from contextlib import suppress

import msgpack

PATIENCE = 60  # only a failing test waits this long


def frame(fields):
    body = msgpack.packb(fields)
    return struct.pack(">I", len(body)) + body


def split_frames(data):
    """The whole messages at the start of `data`, and the bytes left over."""
    messages, start = [], 0
    while len(data) >= start + 4:
        end = start + 4 + struct.unpack_from(">I", data, start)[0]
        if end > len(data):
            break
        messages.append(msgpack.unpackb(data[start + 4 : end]))
        start = end
    return messages, data[start:]


class RawClient:
    def __init__(self, port, connected=None):
        self.socket = connected or socket.create_connection(("127.0.0.1", port), PATIENCE)
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.heard = []
        self.unread = []
        self.closed = False
        self._bytes = b""

    def send(self, type, **fields):
        self.socket.sendall(frame({"type": type, **fields}))

    def hello(self, name="Ana", **fields):
        self.send("hello", **{"versions": [1], "name": name} | fields)
        self.welcome = self.read()
        self.token = self.welcome.get("token")
        return self.welcome

    def join(self, **fields):
        self.send("join", **fields)
        state = self.expect("state")
        self.seat = state["seat"]
        return state

    def answer(self, prompt):
        self.send("play", id=prompt["id"], cards=prompt["legal"][0])

    def fill(self):
        try:
            data = self.socket.recv(65536)
        except ConnectionError:
            data = b""
        self.closed = not data
        messages, self._bytes = split_frames(self._bytes + data)
        for message in messages:
            if message["type"] == "ping":
                with suppress(ConnectionError):
                    self.send("pong")
            else:
                self.heard.append(message)
                self.unread.append(message)

    def read(self):
        """The next message, or None once the server has closed."""
        while not self.unread and not self.closed:
            self.fill()
        return self.unread.pop(0) if self.unread else None

    def expect(self, *types):
        """The next message of one of these types. An error on the way fails the test."""
        while (message := self.read()) and message["type"] not in types:
            assert message["type"] != "error", message
        assert message, f"closed while waiting for {types}"
        return message

    def refusal(self, type, **fields):
        self.send(type, **fields)
        return self.expect("error")["code"]

    def sync(self):
        # The pong shows that every earlier `state` has gone by.
        self.send("ping")
        self.expect("pong")
        self.send("sync")
        return self.expect("state")

    def read_to_the_end(self):
        return list(iter(self.read, None))

    def all(self, type):
        return [message for message in self.heard if message["type"] == type]

    def close(self):
        self.socket.close()


def messages_to(clients):
    """Each (client, message) as it comes, until all the connections have closed."""
    with selectors.DefaultSelector() as selector:
        for client in clients:
            selector.register(client.socket, selectors.EVENT_READ, client)
        while selector.get_map():
            for client in clients:
                while client.unread:
                    yield client, client.unread.pop(0)
            ready = selector.select(PATIENCE)
            assert ready, "the table hangs"
            for key, _ in ready:
                key.data.fill()
                if key.data.closed:
                    selector.unregister(key.fileobj)


def play_until(clients, reached):
    """Play `legal[0]` until a message satisfies `reached`. That one is left unanswered."""
    for client, message in messages_to(clients):
        if reached(message):
            return client, message
        if message["type"] == "turn":
            client.answer(message)
    raise AssertionError("the server hung up")


def play_match(clients):
    playing = list(clients)
    while playing:
        done, end = play_until(playing, lambda message: message["type"] == "match_over")
        playing.remove(done)
    return end["scores"]
