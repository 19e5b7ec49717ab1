import ast
import json
import runpy
import sys

import pytest

from president.bots import normal
from president.rules import PRESETS
from tests.support.docs import examples
from tests.support.notation import table
from tests.support.program_bots import EXAMPLES, needs

RAW_CLIENTS = [
    pytest.param((sys.executable, EXAMPLES / "raw_client.py"), id="python"),
    pytest.param(("node", EXAMPLES / "client.mjs"), id="javascript", marks=needs("node")),
]


def watch_match(watcher):
    """The final scores, once the client has played the whole match by itself, and left."""
    scores = watcher.expect("match_over")["scores"]
    assert sum(message["type"] == "round_over" for message in watcher.heard) == 2
    assert any(m["type"] == "played" and m["seat"] == 0 and m["cards"] for m in watcher.heard)
    while (status := watcher.expect("state")["players"][0]["status"]) == "present":
        pass
    assert status == "left"
    return scores


@pytest.fixture
def watched(serve, connect):
    def open_table(flags=""):
        # With no turn time and no end to the grace, no bot of the server's ever stands in.
        address = serve(f"--turn-time 0 --grace 1000 {flags}").address
        watcher = connect(address)
        watcher.join("Watcher", watch=True)
        return address, watcher

    return open_table


@pytest.mark.parametrize("preset", PRESETS)
@pytest.mark.parametrize("words", RAW_CLIENTS)
def test_a_raw_client_plays_a_match(start, watched, words, preset):
    address, watcher = watched(f"--preset {preset}")
    client = start(*words, *address.split(":"))
    assert f"Final scores: {watch_match(watcher)}" in client.finish()


@pytest.mark.parametrize("words", RAW_CLIENTS)
def test_a_raw_client_says_when_no_game_is_there(start, dead_address, words):
    assert start(*words, *dead_address.split(":")).finish(1).startswith("No game at")


def test_the_raw_python_client_imports_nothing_of_ours():
    tree = ast.parse((EXAMPLES / "raw_client.py").read_text(encoding="utf-8"))
    modules = {node.module for node in ast.walk(tree) if isinstance(node, ast.ImportFrom)}
    modules |= {node.names[0].name for node in ast.walk(tree) if isinstance(node, ast.Import)}
    assert {name.partition(".")[0] for name in modules} - sys.stdlib_module_names == {"msgpack"}


@needs("sh", "mkfifo", "jq")
def test_the_shell_client_plays_a_match(start, watched):
    address, watcher = watched("--preset lycee")
    client = start("sh", EXAMPLES / "shell_client.sh", address)
    assert json.dumps(watch_match(watcher), separators=(",", ":")) in client.finish()


@pytest.mark.parametrize("file", ["thrifty_bot.py", "search_bot.py"])
def test_an_sdk_bot_plays_a_match(president, watched, file):
    address, watcher = watched("--preset lycee")
    bot = president("bot", EXAMPLES / file, address, "--start")
    watch_match(watcher)
    assert "Faults: none." in bot.finish()


def test_the_search_bot_wins_an_ending_that_normal_loses():
    search = runpy.run_path(str(EXAMPLES / "search_bot.py"))["play"]
    for bot, winner in ((normal, 1), (search, 0)):
        round = table("369J / 36A")
        while not round.over:
            round.play(round.turn, (bot, normal)[round.turn](round.view(round.turn)))
        assert round.result.order[0] == winner


def test_the_library_page_shows_the_search_bot_that_was_measured():
    source = (EXAMPLES / "search_bot.py").read_text(encoding="utf-8")
    assert source.partition('"""\n\n')[2] in examples("bots/library.md")
