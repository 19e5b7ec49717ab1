"""A file is replaced whole, whatever else has it open or leads to it."""

import os
import runpy
import sys
from pathlib import Path

import pytest

from president.storage import whole_writes
from tests.support.in_process import MemoryTerminal

needs_links = pytest.mark.skipif(sys.platform == "win32", reason="a link takes a privilege there")


@needs_links
@pytest.mark.parametrize("exists", [True, False])
def test_settings_that_are_a_link_stay_one_and_their_target_changes(tmp_path, exists):
    (tmp_path / "dotfiles").mkdir()
    target, link = tmp_path / "dotfiles" / "president.json", tmp_path / "settings.json"
    if exists:
        target.write_text('{"bell": false}')
    link.symlink_to("dotfiles/president.json")
    MemoryTerminal(tmp_path).remember(name="Léa")
    assert link.readlink() == Path("dotfiles/president.json")
    assert "Léa" in target.read_text("utf-8") and list(target.parent.iterdir()) == [target]
    assert MemoryTerminal(tmp_path).preferences.bell != exists


@needs_links
def test_a_link_to_a_drive_that_is_gone_is_left_alone(tmp_path):
    (link := tmp_path / "settings.json").symlink_to(tmp_path / "drive" / "president.json")
    with pytest.raises(FileNotFoundError):
        whole_writes.write_whole(link, b"{}")
    assert link.is_symlink() and list(tmp_path.iterdir()) == [link]


def refuse_to_replace(monkeypatch, times, winerror):
    """The waits that `write_whole` makes from now on."""
    waits, replace = [], Path.replace

    def refusing(draft, path):
        if len(waits) >= times:
            return replace(draft, path)
        error = PermissionError(13, "Access is denied")
        error.winerror = winerror
        raise error

    monkeypatch.setattr(Path, "replace", refusing)
    monkeypatch.setattr(whole_writes.time, "sleep", waits.append)
    return waits


@pytest.mark.parametrize("winerror", [5, 32])
def test_a_file_that_an_antivirus_has_open_is_waited_for(tmp_path, monkeypatch, winerror):
    waits = refuse_to_replace(monkeypatch, 3, winerror)
    whole_writes.write_whole(tmp_path / "file", b"new")
    assert (tmp_path / "file").read_bytes() == b"new" and len(waits) == 3


@pytest.mark.parametrize(("winerror", "waited"), [(5, 1), (None, 0)])
def test_a_refusal_that_lasts_is_told_and_loses_nothing(tmp_path, monkeypatch, winerror, waited):
    (path := tmp_path / "file").write_bytes(b"old")
    waits = refuse_to_replace(monkeypatch, 100, winerror)
    with pytest.raises(PermissionError):
        whole_writes.write_whole(path, b"new")
    assert path.read_bytes() == b"old" and list(tmp_path.iterdir()) == [path]
    assert round(sum(waits)) == waited


def test_a_file_is_synced_as_bytes_where_windows_would_cut_it_as_text(tmp_path, monkeypatch):
    (path := tmp_path / "lan-1.sqlite-wal").write_bytes(b"moves\x1a")
    flags, real_open = [], os.open
    binary = getattr(os, "O_BINARY", None) or os.O_NOCTTY  # elsewhere, a harmless stand-in
    monkeypatch.setattr(os, "O_BINARY", binary, raising=False)
    monkeypatch.setattr(os, "open", lambda path, how: flags.append(how) or real_open(path, how))
    runpy.run_path(whole_writes.__file__)["sync"](path)
    assert flags == [os.O_RDWR | binary] and path.read_bytes() == b"moves\x1a"
