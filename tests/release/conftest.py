"""HEAD against each release, from outside: commands, the wire, stored files and public names.

Of HEAD's words, only the starts of lines named in plain.py are relied on.
"""

import os
import sysconfig
from contextlib import ExitStack

import pytest

from tests.release.commands import Commands, released_or_skip
from tests.release.history import RELEASES
from tests.release.versions import HEAD


@pytest.fixture
def stack(tmp_path, monkeypatch):
    """The test runs in a folder of its own, where `data` is the player's data folder."""
    monkeypatch.chdir(tmp_path)
    for name in [name for name in os.environ if name.startswith("PRESIDENT_")]:
        monkeypatch.delenv(name)
    monkeypatch.delenv("LANGUAGE", raising=False)
    monkeypatch.setenv("PRESIDENT_DATA_DIR", str(tmp_path / "data"))
    monkeypatch.setenv("LC_ALL", "C.UTF-8")
    monkeypatch.setenv("PYTHONUTF8", "1")
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts"), prepend=os.pathsep)
    with ExitStack() as stack:
        yield stack


@pytest.fixture(params=RELEASES, ids=lambda commit: commit[:7])
def release(request, stack):
    return Commands(released_or_skip(request.param), stack)


@pytest.fixture
def head(stack):
    return Commands(HEAD, stack)
