import json

import pytest

from president.cli.history import HistoryOptions, history
from tests.support.in_process import MemoryTerminal


@pytest.fixture
def ask():
    """Runs `president history` on a folder, and gives its terminal."""

    async def run(folder, language="en", **flags):
        terminal = MemoryTerminal(folder, language, plain=True)
        await history(HistoryOptions(**flags), terminal)
        return terminal

    return run


@pytest.fixture
def as_json(ask):
    async def run(folder):
        return json.loads((await ask(folder, json=True)).lines[-1])

    return run
