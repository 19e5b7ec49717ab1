import json
import sys
from textwrap import dedent

import pytest
from click.testing import CliRunner

from president.cli import president


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Writes a file in a new current folder."""
    monkeypatch.chdir(tmp_path)

    def write_file(source, name="bot.py"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(dedent(source).lstrip("\n"), encoding="utf-8")
        return name

    return write_file


@pytest.fixture
def load_here(monkeypatch, tmp_path):
    """Lets this process stand in for a bot's, which is quicker, and undoes what that does to it."""
    for name in ("path", "argv", "meta_path"):
        monkeypatch.setattr(sys, name, getattr(sys, name)[:])
    modules = dict(sys.modules)
    yield
    for name in set(sys.modules) - set(modules):
        if str(tmp_path) in str(getattr(sys.modules[name], "__file__", "")):
            del sys.modules[name]
    sys.modules.update(modules)


def split(line):
    return line.split() if isinstance(line, str) else line


def runner_of(name):
    """Runs the command here, with real workers. Later options win over the two given here."""

    command = president.get_command(None, name)

    def run(line, status=0):
        result = CliRunner().invoke(
            command, ["--seed", "1", "--workers", "1", *split(line)], catch_exceptions=False
        )
        assert result.exit_code == status, result.output
        return result

    return run


@pytest.fixture
def arena():
    return runner_of("arena")


@pytest.fixture
def tournament():
    return runner_of("tournament")


@pytest.fixture
def results(arena):
    return lambda line: json.loads(arena([*split(line), "--json"]).stdout)


@pytest.fixture
def leaderboard(tournament):
    return lambda line, status=0: json.loads(tournament([*split(line), "--json"], status).stdout)
