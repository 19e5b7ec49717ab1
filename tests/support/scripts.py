"""Real servers, commands and raw connections for the SDK's tests."""

import json
import os
import queue
import socket
import threading
import time
from pathlib import Path

import msgpack

from tests.support.fork_server import start_on_pipes
from tests.support.raw import PATIENCE

ROOT = Path(__file__).parents[2]
LOWEST = "def play(view):\n    return view.legal[0]\n"


class Program:
    """A process whose two outputs are read together, line by line."""

    def __init__(self, words, cwd, env):
        self.process = start_on_pipes(words, os.environ | env, cwd)
        self.output = ""
        self._lines = queue.SimpleQueue()
        threading.Thread(target=self._read, daemon=True).start()

    def _read(self):
        with self.process.stdout as lines:
            for line in lines:
                self._lines.put(line)
        self._lines.put("")

    def _next_line(self):
        try:
            line = self._lines.get(timeout=PATIENCE)
        except queue.Empty:
            raise AssertionError(f"Nothing more came after:\n{self.output}") from None
        self.output += line
        return line

    def expect(self, text):
        while text not in (line := self._next_line()):
            assert line, f"It ended without {text!r}:\n{self.output}"
        return line

    def expect_json(self, kind):
        return json.loads(self.expect(f'{{"type":"{kind}"'))

    def type(self, *lines):
        for line in lines:
            self.process.stdin.write((line if isinstance(line, str) else json.dumps(line)) + "\n")
        self.process.stdin.flush()

    def end_input(self):
        self.process.stdin.close()

    def finish(self, status=0):
        while self._next_line():
            pass
        assert self.process.wait(PATIENCE) == status, self.output
        return self.output

    def kill(self):
        self.process.kill()
        self.process.wait()


class Peer:
    """One end of a connection, in raw frames. `sent` and `heard` keep all the traffic."""

    def __init__(self, connection):
        connection.settimeout(PATIENCE)
        self.socket = connection
        self._stream = connection.makefile("rb")
        self.sent, self.heard = [], []

    def send(self, type, **fields):
        self.sent.append({"type": type, **fields})
        body = msgpack.packb(self.sent[-1])
        self.socket.sendall(len(body).to_bytes(4) + body)

    def receive(self):
        deadline = time.monotonic() + PATIENCE  # pings alone would keep the socket from timing out
        while True:
            assert time.monotonic() < deadline, f"Only pings came after {self.heard[-1:]}"
            size = int.from_bytes(self._stream.read(4))
            assert size, "The connection was closed."
            self.heard.append(message := msgpack.unpackb(self._stream.read(size)))
            if message["type"] != "ping":
                return message
            self.send("pong")

    def expect(self, *kinds):
        while (message := self.receive())["type"] not in kinds:
            pass
        return message

    def join(self, name, **fields):
        self.send("hello", versions=[1], name=name)
        self.token = self.expect("welcome")["token"]
        self.send("join", **fields)
        return self.expect("state")

    def play_out(self):
        while (message := self.expect("turn", "match_over"))["type"] == "turn":
            self.send("play", id=message["id"], cards=message["legal"][0])
        return message

    def close(self):
        self._stream.close()
        self.socket.close()


def dial(address):
    host, port = address.split(":")
    return Peer(socket.create_connection((host, int(port))))
