"""Starts `president` with most of its imports done, as they are most of what a short game costs.

Run as a script, it is the server from which each game's process is forked.
"""

import gc
import importlib
import json
import os
import runpy
import select
import socket
import subprocess
import sys

# Nothing of `president.cli`, which reads the command line as it is imported.
_IMPORTED = (
    "click",
    "president.evening.home",
    "president.evening.own_table",
    "president.client.ui.screen.past.history",
    "president.history.archive",
    "president.server.certificate",
)


class ForkServer:
    def __init__(self, env):
        self._requests, theirs = socket.socketpair(type=socket.SOCK_DGRAM)
        with theirs:
            self._process = subprocess.Popen(
                [sys.executable, "-P", __file__, str(theirs.fileno())],
                stdin=subprocess.PIPE,
                pass_fds=[theirs.fileno()],
                env=env,
            )

    def start(self, arguments, tty):
        """Run the command, with that file descriptor as its controlling terminal."""
        reports, theirs = os.pipe()
        socket.send_fds(self._requests, [json.dumps(arguments).encode()], [tty, theirs])
        os.close(theirs)
        return Forked(reports)

    def close(self):
        self._requests.close()
        self._process.communicate()


class Forked:
    """As much of `subprocess.Popen` as a terminal needs."""

    def __init__(self, reports):
        self._reports = os.fdopen(reports, "rb", buffering=0)
        self.pid, self.returncode = int(self._reports.readline()), None

    def poll(self, timeout=0):
        if self.returncode is None and select.select([self._reports], [], [], timeout)[0]:
            with self._reports:
                self.returncode = int(self._reports.readline())
        return self.returncode

    def wait(self, timeout):
        assert self.poll(timeout) is not None, "it is still running"

    def send_signal(self, number):
        os.kill(self.pid, number)


def _next_game(requests):
    """The arguments and the terminal of a request. It returns only in that game's process."""
    watchers = []
    while select.select([requests, sys.stdin], [], [])[0] == [requests]:
        request, (tty, reports), *_ = socket.recv_fds(requests, 8192, 2)
        if watcher := os.fork():
            watchers.append(watcher)
        elif game := os.fork():
            os.close(tty)
            os.write(reports, b"%d\n" % game)
            os.write(reports, b"%d\n" % os.waitstatus_to_exitcode(os.waitpid(game, 0)[1]))
            os._exit(0)
        else:
            requests.close()
            os.close(reports)
            return json.loads(request), tty
        os.close(tty)
        os.close(reports)
    for watcher in watchers:
        os.waitpid(watcher, 0)
    sys.exit()


def _serve():
    for name in _IMPORTED:
        importlib.import_module(name)
    gc.freeze()
    sys.argv[1:], tty = _next_game(socket.socket(fileno=int(sys.argv[1])))
    os.login_tty(tty)
    sys.stdin = sys.__stdin__ = os.fdopen(0, closefd=False)
    sys.stdout = sys.__stdout__ = os.fdopen(1, "w", closefd=False)
    sys.stderr = sys.__stderr__ = os.fdopen(2, "w", closefd=False)
    runpy.run_module("president", run_name="__main__", alter_sys=True)


if __name__ == "__main__":
    _serve()
