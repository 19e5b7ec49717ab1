import gc
import os
import sys

import pytest

from tests.support.fork_server import forking
from tests.support.lan import Lan, NoNamespaces
from tests.support.stray_bugs import stray_bugs  # noqa: F401 - every test uses it

pytest_plugins = [
    "tests.support.fixtures.arena",
    "tests.support.fixtures.bugs",
    "tests.support.fixtures.history",
    "tests.support.fixtures.home_server",
    "tests.support.fixtures.scripts",
    "tests.support.fixtures.terminals",
    "tests.support.fixtures.tls",
]

# The tests start many processes, and each would compile the game again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
sys.dont_write_bytecode = False


def pytest_collection_finish():
    gc.freeze()  # or each collection of garbage walks through every test and module


@pytest.fixture(scope="session", autouse=True)
def quick_starts():
    with forking():
        yield


@pytest.fixture
def lan():
    try:
        made = Lan()
    except NoNamespaces as error:
        pytest.skip(f"network namespaces cannot be made here: {error}")
    with made:
        yield made


@pytest.fixture
def idle_priority(monkeypatch):
    """One step below our own: at the lowest, the idle worker would starve beside other tests."""
    priority = 0 if sys.platform == "win32" else min(os.nice(0) + 1, 19)
    monkeypatch.setattr("president.system.idle_worker._LOWEST_PRIORITY", priority)
    return priority
