import os
import shutil
import sysconfig
from contextlib import ExitStack

import pytest

from tests.support.stored.commands import RELEASES, STORED, Commands


@pytest.fixture
def commands(tmp_path, monkeypatch):
    """The test runs in a folder of its own, where `data` is the default data folder."""
    monkeypatch.chdir(tmp_path)
    for name in [name for name in os.environ if name.startswith("PRESIDENT_")]:
        monkeypatch.delenv(name)
    monkeypatch.delenv("LANGUAGE", raising=False)
    monkeypatch.setenv("PRESIDENT_DATA_DIR", str(tmp_path / "data"))
    monkeypatch.setenv("LC_ALL", "C.UTF-8")
    monkeypatch.setenv("PYTHONUTF8", "1")
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts"), prepend=os.pathsep)
    with ExitStack() as stack:
        yield Commands(stack)


@pytest.fixture(params=RELEASES)
def copy(request, tmp_path):
    """The test's folder has a copy of one release's files."""
    shutil.copytree(STORED / request.param, tmp_path, dirs_exist_ok=True)
