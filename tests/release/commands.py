"""Runs one version's commands for a test."""

import json
import subprocess
from pathlib import Path

import pytest

from tests.release.history import RELEASES, MissingRelease
from tests.release.versions import released
from tests.support.processes import Process, Serve
from tests.support.raw import PATIENCE

PROGRAMS = Path(__file__).with_name("programs")
LOOPBACK = "--bind 127.0.0.1 --port 0 --no-announce"
# No bot of the server's ever stands in, however slow the machine.
NO_STAND_INS = "--turn-time 0 --grace 1000"


def released_or_skip(commit=RELEASES[-1]):
    try:
        return released(commit)
    except MissingRelease as missing:
        pytest.skip(str(missing))


class Commands:
    """What it starts is killed when `stack` closes. A `line` is the words after `president`."""

    def __init__(self, version, stack):
        self.version = version
        self._stack = stack

    def _owned(self, process):
        self._stack.callback(process.kill)
        return process

    def launch(self, *command):
        return self._owned(Process(*command))

    def start(self, line):
        return self.launch(*self.version.president, *line.split())

    def serve(self, flags="", data_dir="server"):
        server = Serve(data_dir, f"{NO_STAND_INS} {flags}", command=self.version.president)
        server.address = f"127.0.0.1:{server.port}"
        return self._owned(server)

    def run(self, line, status=0):
        return output_of(*self.version.president, *line.split(), status=status)

    def ask(self, program, *arguments):
        """The JSON that one of programs/ prints under this version."""
        return json.loads(output_of(self.version.python, "-P", PROGRAMS / program, *arguments))

    def page(self, name):
        return (self.version.source / name).read_text("utf-8")


def output_of(*command, status=0):
    done = subprocess.run(
        command, input="", capture_output=True, encoding="utf-8", timeout=PATIENCE
    )
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout


def port_of(host):
    """From the address that `host` shows to friends."""
    return int(host.expect(r"127\.0\.0\.1:(\d+)")[1])
