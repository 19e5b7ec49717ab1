import json
from textwrap import dedent

import pytest
from click.testing import CliRunner

from president.botkit.imports import own_imports
from president.cli.arena import command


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


@pytest.fixture
def arena():
    """Runs the command here, with real workers. Later options win over the two given here."""

    def run(line, status=0):
        words = line.split() if isinstance(line, str) else line
        result = CliRunner().invoke(
            command, ["--seed", "1", "--workers", "1", *words], catch_exceptions=False
        )
        assert result.exit_code == status, result.output
        return result

    return run


@pytest.fixture
def results(arena):
    return lambda line: json.loads(arena(f"{line} --json").stdout)
