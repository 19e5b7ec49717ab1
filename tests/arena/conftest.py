import json
from textwrap import dedent

import pytest
from click.testing import CliRunner

from president.botkit.imports import own_imports
from president.cli import arena as arena_command
from president.cli import tournament as tournament_command


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Writes a file in a new current folder, and undoes what loading bots from there does."""
    monkeypatch.chdir(tmp_path)

    def write_file(source, name="bot.py"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(dedent(source).lstrip("\n"), encoding="utf-8")
        return name

    with own_imports():
        yield write_file


def split(line):
    return line.split() if isinstance(line, str) else line


def runner_of(command):
    """Runs the command here, with real workers. Later options win over the two given here."""

    def run(line, status=0):
        result = CliRunner().invoke(
            command, ["--seed", "1", "--workers", "1", *split(line)], catch_exceptions=False
        )
        assert result.exit_code == status, result.output
        return result

    return run


@pytest.fixture
def arena():
    return runner_of(arena_command.command)


@pytest.fixture
def tournament():
    return runner_of(tournament_command.command)


@pytest.fixture
def results(arena):
    return lambda line: json.loads(arena([*split(line), "--json"]).stdout)


@pytest.fixture
def leaderboard(tournament):
    return lambda line, status=0: json.loads(tournament([*split(line), "--json"], status).stdout)
