"""The real `president` command, as a child process whose output can be waited for."""

import os
import re
import threading

from tests.support.fork_server import PRESIDENT, start_on_pipes
from tests.support.raw import PATIENCE, RawClient


class Process:
    """Its stdout and stderr are collected together, in `lines`."""

    def __init__(self, *command):
        env = os.environ | {"PYTHONUTF8": "1", "PYTHONUNBUFFERED": "1"}
        self.popen = start_on_pipes(command, env)
        self.pid = self.popen.pid
        self.lines = []
        self._searched = 0
        self._ended = False
        self._news = threading.Condition()
        self._reader = threading.Thread(target=self._collect, daemon=True)
        self._reader.start()

    def _collect(self):
        with self.popen.stdout as output:
            for line in output:
                with self._news:
                    self.lines.append(line.rstrip("\n"))
                    self.heard(line)
                    self._news.notify_all()
        with self._news:
            self._ended = True
            self._news.notify_all()

    def heard(self, line):
        """Called on the reading thread."""

    @property
    def output(self):
        return "\n".join(self.lines)

    def expect(self, pattern):
        """The match in the next line that has one."""

        def search():
            while self._searched < len(self.lines):
                self._searched += 1
                if found := re.search(pattern, self.lines[self._searched - 1]):
                    return found
            return self._ended

        with self._news:
            found = self._news.wait_for(search, PATIENCE)
        assert isinstance(found, re.Match), f"no {pattern!r} in:\n{self.output[-3000:]}"
        return found

    def type(self, line):
        print(line, file=self.popen.stdin, flush=True)

    def wait(self):
        status = self.popen.wait(PATIENCE)
        self._reader.join(PATIENCE)
        return status

    def kill(self):
        self.popen.kill()
        self.wait()
        self.popen.stdin.close()


class Serve(Process):
    """`president serve` on loopback. A later flag overrides an earlier one."""

    def __init__(self, data_dir, flags="", *, prefix=(), command=PRESIDENT):
        usual = "--bind 127.0.0.1 --port 0 --no-announce --lang en --pace 0 --bots lowest"
        super().__init__(
            *prefix, *command, "serve", "--data-dir", data_dir, *usual.split(), *flags.split()
        )
        self.clients = []
        try:
            self.port = int(self.expect(r"^listening on \S+:(\d+)$")[1])
        except BaseException:
            self.kill()
            raise

    @property
    def complaints(self):
        """What it has printed besides its address, its invitation and its results."""
        invitation = (
            "Friends type|Or, if they|They will be|The first time|If ssh warns|If a friend is"
        )
        usual = f"listening on|{invitation}|Match over at"
        return [line for line in self.lines if not re.match(usual, line)]

    def connect(self):
        self.clients.append(RawClient(self.port))
        return self.clients[-1]

    def greet(self, name="Ana", **fields):
        client = self.connect()
        assert client.hello(name, **fields)["type"] == "welcome", client.welcome
        return client

    def seat(self, names, **join):
        """A client at the table for each of the names, which are separated by spaces."""
        clients = [self.greet(name) for name in names.split()]
        for client in clients:
            client.join(**join)
        return clients

    def kill(self):
        super().kill()
        for client in self.clients:
            client.close()
