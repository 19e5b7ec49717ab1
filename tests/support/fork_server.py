"""Starts `president` with most of its imports done, as they are most of what a short game costs.

Run as a script, it is the server from which each game's process is forked.
"""

import ctypes
import gc
import importlib
import json
import os
import runpy
import select
import signal
import socket
import subprocess
import sys
from contextlib import contextmanager, suppress
from pathlib import Path

PRESIDENT = (sys.executable, "-P", "-m", "president")
# The same command, but never forked: for a test of its memory, or of what it loads.
FRESH_PRESIDENT = (sys.executable, "-Pm", "president")
# Nothing of `president.cli`, which reads the command line as it is imported.
_IMPORTED = (
    "click",
    "cryptography.x509",
    "platformdirs",
    "zeroconf.asyncio",
    "president.client.bot.hosts_bots",
    "president.client.ui.screen.past.history",
    "president.evening.home",
    "president.evening.own_table",
    "president.history.archive",
)
# Python, or one of those modules, reads these as it starts: each set of values has its own server.
_READ_AT_THE_START = ("PYTHON", "LC_", "LANG", "PRESIDENT_LAUNCHER")
_TAKE_TERMINAL = "import os, sys; os.login_tty(0); os.execvp(sys.argv[1], sys.argv[1:])"

_servers = None  # by those variables, while `forking`


@contextmanager
def forking():
    """Outside this, as in a benchmark, every process starts afresh."""
    global _servers
    _servers = {} if sys.platform == "linux" else None
    try:
        yield
    finally:
        for server in (_servers or {}).values():
            server.close()
        _servers = None


def entering(pid):
    """What goes before a command, to run it in the network of that process."""
    return "nsenter", f"--target={pid}", "-U", "-n", "--preserve-credentials"


def start_on_terminal(command, env, tty):
    """Run the command, with that file descriptor as its controlling terminal."""
    command = list(map(str, command))
    if request := _request(command, env):
        return _server_for(env).start(request, tty, tty)
    taking = [sys.executable, "-IS", "-c", _TAKE_TERMINAL]
    return subprocess.Popen([*taking, *command], stdin=tty, env=env)


def start_on_pipes(command, env, cwd=None):
    """Run the command, with a pipe for its input and one for both its outputs."""
    command = list(map(str, command))
    if not (request := _request(command, env, cwd)):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        return subprocess.Popen(command, **pipes, encoding="utf-8", env=env, cwd=cwd)
    (its_input, typing), (reading, its_output) = os.pipe(), os.pipe()
    process = _server_for(env).start(request, its_input, its_output)
    os.close(its_input)
    os.close(its_output)
    process.stdin = os.fdopen(typing, "w", encoding="utf-8")
    process.stdout = os.fdopen(reading, encoding="utf-8")
    return process


def _request(command, env, cwd=None):
    """What to ask of a server, if one can run this command."""
    network = command[1].removeprefix("--target=") if command[0] == "nsenter" else None
    start = [*(entering(network) if network else ()), *PRESIDENT]
    if _servers is None or command[: len(start)] != start:
        return None
    return command[len(start) :], env, str(cwd or Path.cwd()), network


def _server_for(env):
    key = frozenset(item for item in env.items() if item[0].startswith(_READ_AT_THE_START))
    if key not in _servers:
        _servers[key] = _Server(env)
    return _servers[key]


class _Server:
    def __init__(self, env):
        self._requests, theirs = socket.socketpair(type=socket.SOCK_DGRAM)
        with theirs:
            self._process = subprocess.Popen(
                [sys.executable, "-P", __file__, str(theirs.fileno())],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                pass_fds=[theirs.fileno()],
                env=env,
            )
        assert (said := self._process.stdout.readline()) == b"ready\n", said + self._end()

    def start(self, request, input, output):
        reports, theirs = os.pipe()
        socket.send_fds(self._requests, [json.dumps(request).encode()], [input, output, theirs])
        os.close(theirs)
        return _Forked(reports)

    def _end(self):
        self._requests.close()
        return self._process.communicate()[0]

    def close(self):
        assert not (said := self._end()), said


class _Forked:
    """As much of `subprocess.Popen` as the tests need."""

    def __init__(self, reports):
        self._reports = os.fdopen(reports, "rb", buffering=0)
        self.pid, self.returncode = int(self._reports.readline()), None

    def poll(self, timeout=0):
        if self.returncode is None:
            ended = select.poll()  # `select` takes no descriptor above 1023
            ended.register(self._reports, select.POLLIN)
            if ended.poll(timeout and 1000 * timeout):
                with self._reports:
                    self.returncode = int(self._reports.readline())
        return self.returncode

    def wait(self, timeout=None):
        assert self.poll(timeout) is not None, "it is still running"
        return self.returncode

    def send_signal(self, number):
        if self.poll() is None:
            with suppress(ProcessLookupError):  # its end is about to be reported
                os.kill(self.pid, number)

    def terminate(self):
        self.send_signal(signal.SIGTERM)

    def kill(self):
        self.send_signal(signal.SIGKILL)


def _next_game(requests):
    """A request, with its input and its output. It returns only in that game's process."""
    watchers = []
    while select.select([requests, sys.stdin], [], [])[0] == [requests]:
        request, (*streams, reports), *_ = socket.recv_fds(requests, 200_000, 3)
        if watcher := os.fork():
            watchers.append(watcher)
            _close(*streams, reports)
        elif game := os.fork():
            _close(*streams, 1, 2)
            os.write(reports, b"%d\n" % game)
            os.write(reports, b"%d\n" % os.waitstatus_to_exitcode(os.waitpid(game, 0)[1]))
            os._exit(0)
        else:
            requests.close()
            os.close(reports)
            return json.loads(request), *streams
    for watcher in watchers:
        os.waitpid(watcher, os.WNOHANG)
    sys.exit()


def _close(*descriptors):
    for descriptor in descriptors:
        os.close(descriptor)


def _enter_network_of(pid):
    """As `entering` does."""
    for kind in ("user", "net"):
        namespace = os.open(f"/proc/{pid}/ns/{kind}", os.O_RDONLY)
        if ctypes.CDLL(None, use_errno=True).setns(namespace, 0):
            raise OSError(ctypes.get_errno(), f"setns {kind}")
        os.close(namespace)


def _serve():
    for name in _IMPORTED:
        importlib.import_module(name)
    gc.freeze()
    print("ready", flush=True)
    request, input, output = _next_game(socket.socket(fileno=int(sys.argv[1])))
    sys.argv[1:], env, cwd, network = request
    if os.isatty(input):
        os.login_tty(os.dup(input))
        sys.stdout.reconfigure(line_buffering=True)
    for ours, standard in ((input, 0), (output, 1), (output, 2)):
        os.dup2(ours, standard)
    _close(input, output)
    if network:
        _enter_network_of(network)
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(env)
    runpy.run_module("president", run_name="__main__", alter_sys=True)


if __name__ == "__main__":
    _serve()
