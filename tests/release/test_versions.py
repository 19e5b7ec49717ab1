"""The other tests prove nothing unless each side runs its own code, in its workers too."""

import os
import shutil
import sys
from pathlib import Path

import pytest

from tests.release.commands import PROGRAMS
from tests.release.history import ROOT
from tests.release.versions import CACHE


def our_code_by_process(folder):
    """The files of any version of the game that each process ran."""
    processes = [
        {
            path
            for path in map(Path, log.read_text("utf-8").splitlines())
            if path.is_relative_to(ROOT) and not path.is_relative_to(sys.prefix)
        }
        for log in folder.iterdir()
    ]
    return [paths for paths in processes if paths]


@pytest.mark.parametrize("side", ["release", "head"])
def test_commands_and_their_workers_run_their_own_version(
    release, head, side, tmp_path, monkeypatch
):
    commands = release if side == "release" else head
    shutil.copy(PROGRAMS / "log_modules.py", "sitecustomize.py")
    Path("mine.py").write_text("def play(view):\n    return view.legal[0]\n")
    # With the checkout on the path, as an editor may put it: that must not turn one into the other.
    monkeypatch.setenv("PYTHONPATH", f"{tmp_path}{os.pathsep}{ROOT}")

    def log_to(name):
        (tmp_path / name).mkdir()
        monkeypatch.setenv("MODULE_LOGS", str(tmp_path / name))
        return tmp_path / name

    logs = [log_to("serve")]
    server = commands.serve("--bots expert --seats 8 --rounds 1 --seed 1")
    logs.append(log_to("bot"))
    commands.run(f"bot mine.py {server.address} --start --no-announce")
    logs.append(log_to("arena"))
    commands.run("arena mine.py --deals 1 --workers 1")

    home = release.version.source.parent if side == "release" else ROOT
    for folder in logs:
        processes = our_code_by_process(folder)
        assert len(processes) >= 2, f"no worker of {folder.name} was seen"
        for path in set().union(*processes):
            assert path.is_relative_to(home) and path.is_relative_to(CACHE) == (side == "release")
