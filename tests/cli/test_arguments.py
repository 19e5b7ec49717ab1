"""Arguments as the shells of Windows give them: with nothing expanded."""

import os
import sys
from pathlib import Path
from types import SimpleNamespace

import click
import pytest

from president import cli
from president.cli import options


@pytest.fixture
def received(monkeypatch, tmp_path):
    """What a command is given, from a folder that is also the user's home."""
    for name in ("a.py", "b.py", "[b].py", "normal"):
        (tmp_path / name).touch()
    monkeypatch.chdir(tmp_path)
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    monkeypatch.setenv("h", "rewritten")
    monkeypatch.setattr(click.core, "os", SimpleNamespace(**vars(os) | {"name": "nt"}))

    def run(name, *arguments):
        given = {}
        command = cli.president.get_command(None, name)
        monkeypatch.setattr(command, "callback", lambda **values: given.update(values))
        monkeypatch.setattr(sys, "argv", ["president", name, *arguments])
        with pytest.raises(SystemExit, match=r"^0$"):
            cli.main()
        return given

    return run


@pytest.mark.parametrize("text", ["ca$$h", "ca$h", "%h%", "~", "*", "?.py", "[ab].py", "n*"])
def test_what_names_no_file_arrives_as_typed(received, text):
    given = received("join", "--password", text, "--name", text, "--table", text)
    assert given["password"] == given["name"] == given["table"] == text
    given = received("host", "--password", text, "--bots", text)
    assert given["password"] == given["bots"] == text


def test_patterns_name_bots(received):
    assert received("arena", "?.py", "lowest")["bots"] == ("a.py", "b.py", "lowest")
    assert received("arena", "[b].py", "z*.py")["bots"] == ("[b].py", "z*.py")
    assert received("solo", "--bot", "?.py")["bot"] == ("a.py", "b.py")
    assert received("bot", "a*")["bot"] == "a.py"
    assert received("bot", "*.py")["bot"] == "*.py"


def test_a_tilde_is_the_home_folder_in_every_file_name(received, tmp_path):
    bots = received("arena", "~/?.py", "~/a.py:play")["bots"]
    assert list(map(Path, bots)) == [tmp_path / name for name in ("a.py", "b.py", "a.py:play")]
    given = received("bot", "~/a.py", "--replay", "~/fault", "--data-dir", "~")
    assert Path(given["bot"]) == tmp_path / "a.py"
    assert (given["replay"], given["data_dir"]) == (tmp_path / "fault", tmp_path)
    assert Path(received("host", "--bot", "~/a.py")["bot"][0]) == tmp_path / "a.py"
    assert Path(received("replay", "~/match.txt")["match"]) == tmp_path / "match.txt"


def test_the_data_folder_is_named_where_the_stores_python_really_puts_it(monkeypatch, tmp_path):
    (real := tmp_path / "LocalCache").mkdir()
    (seen := tmp_path / "AppData").symlink_to(real)
    monkeypatch.delenv("PRESIDENT_DATA_DIR", raising=False)
    monkeypatch.setattr(options, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr(options.platformdirs, "user_data_path", lambda name, **_: seen / name)
    assert options.data_folder(None) == real / "president-lan"
    assert (real / "president-lan").is_dir()
