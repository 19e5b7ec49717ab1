"""What the latest release's `history` said of every release's files, and the index that it left."""

import json
import shutil
from pathlib import Path

import pytest

from president.history.index import read_index
from tests.support.stored.commands import RELEASES, STORED, data_folders, outputs_of
from tests.support.stored.comparisons import without_additions

pytestmark = pytest.mark.usefixtures("commands")


def in_order(history):
    """Matches of one minute go by their files' times, which git does not keep."""
    return history | {"matches": sorted(history["matches"], key=lambda match: match["name"])}


@pytest.mark.parametrize("release", RELEASES)
def test_each_data_folder_has_the_same_history(release, monkeypatch):
    monkeypatch.setenv("TZ", "UTC")
    shutil.copytree(STORED / release, ".", dirs_exist_ok=True)
    said = json.loads((STORED / RELEASES[-1] / f"told/history-of-{release}.json").read_bytes())
    assert list(said) == data_folders(Path()) != []
    outputs = outputs_of([f"history --json --data-dir {folder}" for folder in said])
    for folder, output in zip(said, outputs, strict=True):
        before, now = in_order(said[folder]), in_order(json.loads(output))
        assert without_additions(now, before) == before, folder


@pytest.mark.parametrize("release", RELEASES[2:])
def test_an_index_still_gives_its_pars(release):
    folder = STORED / release / "evening/Ana"
    said = json.loads((STORED / release / f"told/history-of-{release}.json").read_bytes())
    pars = read_index(folder).pars.values()
    people = said["evening/Ana"]["people"]
    assert len(people) == 5
    for person in people:
        assert sum(par[person["name"]] for par in pars) == pytest.approx(person["par"])
