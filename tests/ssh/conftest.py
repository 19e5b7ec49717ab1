import sys

import pytest

from tests.support.processes import Process, Serve
from tests.support.ssh import ssh

collect_ignore_glob = ["test_*.py"] if sys.platform == "win32" else []


@pytest.fixture(scope="module")
def shared_server(tmp_path_factory):
    server = Serve(tmp_path_factory.mktemp("data"), "--seed 5")
    yield server
    server.kill()
    assert server.complaints == []


@pytest.fixture
def started():
    """What is given to it ends with the test."""
    all = []
    yield lambda process: all.append(process) or process
    for process in all:
        process.kill() if isinstance(process, Process) else process.close()


@pytest.fixture
def guest(started, tmp_path):
    """`ssh` with no terminal. `password` is what its user would type when asked."""

    def start(server, name, words="", *options, password=None, key=None):
        environment = ["env", "LANG=C.UTF-8"]
        if password is not None:
            (askpass := tmp_path / "askpass").write_text('#!/bin/sh\necho "$TYPED"\n')
            askpass.chmod(0o700)
            environment += [
                f"SSH_ASKPASS={askpass}",
                "SSH_ASKPASS_REQUIRE=force",
                f"TYPED={password}",
            ]
        command = ssh(tmp_path, server.port, name, *options, key=key)
        return started(Process(*environment, *command, *["--", words] * bool(words)))

    return start


@pytest.fixture
def screen(started, tmp_path):
    """`ssh` in a real terminal."""
    from tests.screen.terminal import Terminal

    def start(port, name, words="", inside=(), host="127.0.0.1", key=None, **options):
        command = [*inside, *ssh(tmp_path, port, name, "-t", host=host, key=key)]
        return started(Terminal(*words.split(), command=command, **options))

    return start
