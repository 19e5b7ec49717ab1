"""Runs today's commands on a copy of what a release stored."""

import json
import subprocess
import sys
from pathlib import Path

from tests.support.processes import PRESIDENT, Process, Serve
from tests.support.raw import PATIENCE

STORED = Path(__file__).parents[2] / "stored"
RELEASES = ("30d118e", "510ab85", "2b9cb01")
DOCS = STORED / RELEASES[-1] / "docs"
LOOPBACK = "--bind 127.0.0.1 --port 0 --no-announce"
# No bot of the server's ever stands in, however slow the machine.
NO_STAND_INS = "--turn-time 0 --grace 1000"


class Commands:
    """What it starts is killed when `stack` closes. A `line` is the words after `president`."""

    def __init__(self, stack):
        self._stack = stack

    def owned(self, process):
        self._stack.callback(process.kill)
        return process

    def start(self, line):
        return self.owned(Process(*PRESIDENT, *line.split()))

    def serve(self, flags="", data_dir="server"):
        server = Serve(data_dir, f"{NO_STAND_INS} {flags}")
        server.address = f"127.0.0.1:{server.port}"
        return self.owned(server)

    def run(self, line):
        return output_of(*PRESIDENT, *line.split())


def output_of(*command):
    done = subprocess.run(
        command, input="", capture_output=True, encoding="utf-8", timeout=PATIENCE
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def ask(program, *arguments):
    """The JSON that a program of this folder prints."""
    return json.loads(output_of(sys.executable, "-P", STORED / program, *arguments))


def outputs_of(lines):
    """What `president` prints for each line. One process runs them all, to save time."""
    results = ask("try_commands.py", *lines)
    assert not any(status for status, _ in results.values()), results
    return [results[line][1] for line in lines]


def told(name):
    """What the release showed or sent, from the copy in the current folder."""
    text = Path("told", name).read_text("utf-8")
    return json.loads(text) if name.endswith(".json") else text


def data_folders(release):
    """Those that hold a match, by their path from the release's folder."""
    holders = [*release.rglob("journals"), *release.rglob("matches")]
    return sorted({holder.parent.relative_to(release).as_posix() for holder in holders})


def port_of(host):
    """From the address that `host` shows to friends."""
    return int(host.expect(r"127\.0\.0\.1:(\d+)")[1])
