"""The programs in a release's docs and examples/, run against HEAD."""

import re
import shutil
import sys
from pathlib import Path
from textwrap import dedent

import pytest

from tests.release.commands import output_of

PAGES = ("README.md", "docs/bots.md", "docs/arena.md", "docs/library.md")
CLIENTS = {
    "raw_client.py": (sys.executable,),
    "client.mjs": ("node",),
    "shell_client.sh": ("sh", "jq", "mkfifo"),
}


def python_programs(release):
    """Each is saved as a file here, under "bots", "scripts" that take an address, or "others"."""
    sources = {
        f"{Path(page).stem.lower()}_{number}.py": dedent(block)
        for page in PAGES
        for number, block in enumerate(re.findall(r"(?s)```python\n(.*?)```", release.page(page)))
    }
    for example in sorted(release.version.source.glob("examples/*_bot.py")):
        sources[example.name] = example.read_text("utf-8")
    programs = {}
    for name, source in sources.items():
        Path(name).write_text(source, "utf-8")
        kind = "bots" if "def play(" in source else "scripts" if "connect(" in source else "others"
        programs.setdefault(kind, []).append(name)
    return programs


def assert_plays_a_match(head, *command, apart=False):
    """Given an address, or its host and port `apart`, it starts a match and prints the scores."""
    server = head.serve("--preset lycee --rounds 2 --seed 1", data_dir=Path(command[-1]).stem)
    watcher = server.greet("Watcher")
    watcher.join(watch=True)
    client = head.launch(*command, *(server.address.split(":") if apart else [server.address]))
    scores = watcher.expect("match_over")["scores"]
    assert sum(scores) == 2 * (3 + 2 + 1)
    assert client.wait() == 0, client.output
    assert list(map(int, re.findall(r"\d+", client.output)[-4:])) == scores


def test_its_bots_play_without_a_fault(release, head):
    bots = python_programs(release)["bots"]
    # One game with a seat for each: a whole deal would have those that search think for seconds.
    flags = "--preset lycee --rounds 2 --seed 1 --move-time 0 --replay 1:1"
    game = head.run(f"arena {' '.join(bots)} {flags}")
    assert all(bot in game for bot in bots)
    assert "!!" not in game  # the mark of a fault


def test_its_library_examples_pass_their_own_assertions(release):
    for program in python_programs(release)["others"]:
        output_of(sys.executable, program)


def test_its_scripts_play_a_match(release, head):
    for script in python_programs(release)["scripts"]:
        assert_plays_a_match(head, sys.executable, script)


@pytest.mark.parametrize("example", CLIENTS)
def test_its_example_clients_play_a_match(release, head, example):
    if missing := [name for name in CLIENTS[example] if not shutil.which(name)]:
        pytest.skip(f"{' and '.join(missing)} not installed")
    path = release.version.source / "examples" / example
    assert_plays_a_match(head, CLIENTS[example][0], path, apart=path.suffix != ".sh")
