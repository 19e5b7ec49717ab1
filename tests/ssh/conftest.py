import sys

import pytest

from president.server.host_key import host_key
from tests.support.processes import Process, Serve
from tests.support.ssh import PASSWORD, answering, ssh

collect_ignore_glob = ["test_*.py"] if sys.platform == "win32" else []


def _serve(tmp_path_factory, flags):
    data_dir = tmp_path_factory.mktemp("data")
    fingerprint = host_key(data_dir).fingerprint
    server = Serve(data_dir, flags)
    server.data_dir, server.fingerprint = data_dir, fingerprint
    yield server
    server.kill()
    assert server.complaints == []


@pytest.fixture(scope="session")
def shared_server(tmp_path_factory):
    """A server with no password. Each test takes names and tables of its own."""
    yield from _serve(tmp_path_factory, "--seed 5")


@pytest.fixture(scope="session")
def locked_server(tmp_path_factory):
    yield from _serve(tmp_path_factory, f"--seed 5 --password {PASSWORD}")


@pytest.fixture
def started():
    """What is given to it ends with the test."""
    processes = []

    def add(process):
        processes.append(process)
        return process

    yield add
    for process in processes:
        if isinstance(process, Process):
            process.kill()
        else:
            process.close()


@pytest.fixture
def guest(started, tmp_path):
    """`ssh` with no terminal. `password` is what its user would type when asked."""

    def start(server, name, words="", *options, password="", key=None):
        command = ["env", "LANG=C.UTF-8", *ssh(tmp_path, server.port, name, *options, key=key)]
        if words:
            command += ["--", words]
        return started(Process(*answering(tmp_path, password), *command))

    return start


@pytest.fixture
def screen(started, tmp_path):
    """`ssh` in a real terminal."""
    from tests.support.terminal import Terminal

    def start(port, name, words="", inside=(), host="127.0.0.1", key=None, **options):
        command = [*inside, *ssh(tmp_path, port, name, "-t", host=host, key=key)]
        return started(Terminal(*words.split(), command=command, **options))

    return start
