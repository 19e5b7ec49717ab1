from contextlib import ExitStack

import pytest

from tests.support.processes import Serve


@pytest.fixture(autouse=True)
def clean_environment(monkeypatch):
    for name in ("PRESIDENT_PASSWORD", "PRESIDENT_TOKEN"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def kept():
    """Gives a process back, and kills it after the test."""
    with ExitStack() as stack:

        def keep(process):
            stack.callback(process.kill)
            return process

        yield keep


@pytest.fixture
def serve(tmp_path, kept):
    def start(flags="", folder="host", **options):
        return kept(Serve(tmp_path / folder, flags, **options))

    return start
