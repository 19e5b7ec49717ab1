import sys
from contextlib import closing

import pytest

collect_ignore_glob = ["test_*.py"] if sys.platform == "win32" else []

LOOPBACK = ("--bind", "127.0.0.1", "--port", "0", "--no-announce")


@pytest.fixture(scope="session")
def fork_server():
    from tests.screen.fork_server import ForkServer
    from tests.screen.terminal import environment

    with closing(ForkServer(environment())) as server:
        yield server


@pytest.fixture
def run(tmp_path, fork_server):
    """Starts `president` in a terminal. Each `computer` has its own data folder."""
    from tests.screen.terminal import Terminal

    terminals = []

    def start(line, *more, computer="a", **options):
        arguments = [*line.split(), *more, "--data-dir", tmp_path / computer]
        if line.startswith("host"):
            arguments[1:1] = LOOPBACK
        terminals.append(Terminal(*arguments, fork_server=fork_server, **options))
        return terminals[-1]

    yield start
    for terminal in terminals:
        terminal.close()
        assert b"Traceback" not in terminal.raw
