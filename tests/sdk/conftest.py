import os
import socket
import ssl
import sysconfig
from contextlib import ExitStack, closing, suppress
from textwrap import dedent

import pytest
from click.testing import CliRunner

from president.cli import bot as bot_command
from president.server.host_key import host_key
from tests.sdk.harness import PATIENCE, PRESIDENT, Peer, Program, dial


@pytest.fixture(scope="session")
def tls_context(tmp_path_factory):
    context = host_key(tmp_path_factory.mktemp("key")).tls_context()
    context.options |= getattr(ssl, "OP_IGNORE_UNEXPECTED_EOF", 0)  # as the real server does
    return context


def launcher(stack, folder):
    def start(*words, **env):
        settings = {
            "PRESIDENT_DATA_DIR": str(folder / "data"),
            "PRESIDENT_TOKEN": "",
            "PRESIDENT_PASSWORD": "",
            "PYTHONUTF8": "1",
            "PATH": sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"],
        }
        program = Program(words, folder, settings | env)
        stack.callback(stop, program)
        return program

    return start


def stop(program):
    program.kill()
    with suppress(OSError):
        program.end_input()


def start_server(start, flags):
    """Later flags win over the usual ones."""
    usual = "--bind 127.0.0.1 --no-announce --port 0 --pace 0 --bots lowest --seed 1 --rounds 2"
    server = start(*PRESIDENT, "serve", *usual.split(), *flags.split())
    server.address = server.expect("listening on").split()[-1]
    return server


@pytest.fixture
def stack():
    with ExitStack() as stack:
        yield stack


@pytest.fixture
def start(stack, tmp_path):
    return launcher(stack, tmp_path)


@pytest.fixture
def president(start):
    return lambda *words, **env: start(*PRESIDENT, *words, **env)


@pytest.fixture
def run_here(tmp_path, monkeypatch):
    """The command in this process, which is quicker where nothing else has to happen."""
    monkeypatch.chdir(tmp_path)
    env = {"PRESIDENT_DATA_DIR": str(tmp_path), "PRESIDENT_TOKEN": "", "PRESIDENT_PASSWORD": ""}

    def run(*words, status=0):
        result = CliRunner().invoke(bot_command.command, words, env=env, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result.output

    return run


@pytest.fixture
def serve(start):
    return lambda flags="": start_server(start, flags)


@pytest.fixture(scope="session")
def shared_address(tmp_path_factory):
    with ExitStack() as stack:
        yield start_server(launcher(stack, tmp_path_factory.mktemp("server")), "").address


@pytest.fixture
def table(tmp_path):
    """A table of this test's own, on the shared server."""
    return tmp_path.name[-32:]


@pytest.fixture
def connect(stack):
    return lambda address: stack.enter_context(closing(dial(address)))


@pytest.fixture
def write(tmp_path):
    def write_file(source, name="bot.py"):
        (tmp_path / name).write_text(dedent(source).lstrip("\n"), encoding="utf-8")
        return name

    return write_file


@pytest.fixture
def mock_server(stack, tls_context):
    """An address, and a function that accepts its next connection for the test to speak on."""
    listener = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
    listener.settimeout(PATIENCE)

    def accept(encrypted=True):
        connection = listener.accept()[0]
        connection.settimeout(PATIENCE)
        if encrypted:
            connection = tls_context.wrap_socket(connection, server_side=True)
        return stack.enter_context(closing(Peer(connection)))

    return f"127.0.0.1:{listener.getsockname()[1]}", accept


@pytest.fixture
def dead_address(stack):
    """A port of ours on which nothing listens."""
    holder = stack.enter_context(socket.socket())
    holder.bind(("127.0.0.1", 0))
    return f"127.0.0.1:{holder.getsockname()[1]}"
