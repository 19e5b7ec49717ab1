"""Journals that a release wrote, and was killed over."""

from pathlib import Path

import pytest

from tests.support.raw import play_match
from tests.support.stored.commands import outputs_of, told
from tests.support.stored.comparisons import assert_in_order, without_additions
from tests.support.stored.plain import moves_in, play_on_to_round_three, told_in

pytestmark = pytest.mark.usefixtures("copy")
NAMES = ("Ana", "Inès", "Cy", "Di", "Eve", "Fred", "Gus", "Hal", "Bot Léon", "Bot Zoé", "Bot Hugo")


def test_serve_resumes_each_match_where_it_was(commands):
    server = commands.serve(data_dir="serve")
    assert server.connect().hello("Zoé", password="guess")["code"] == "bad_password"
    server.greet("Zoé", password="pw")
    for table, before in told("serve.json").items():
        versions = [before[0]["welcome"]["version"]]
        clients = [
            server.greet("Whoever", token=was["welcome"]["token"], versions=versions)
            for was in before
        ]
        for was, client in zip(before, clients, strict=True):
            welcome = was["welcome"] | {"table": table}
            assert without_additions(client.welcome, welcome) == welcome
            assert without_additions(client.sync(), was["state"]) == was["state"]
            turns = [was["turn"]] if was["turn"] else []
            assert without_additions(client.all("turn"), turns) == turns
        for was, client in zip(before, clients, strict=True):
            if was["turn"]:
                client.answer(was["turn"])
        assert sum(play_match(clients)) == 3 * (3 + 2 + 1)
    assert "Resumed 2 unfinished matches." in server.lines


@pytest.mark.parametrize("is_upgraded", [False, True], ids=["as it is", "once upgraded"])
def test_replay_tells_every_move_of_finished_and_unfinished_matches(commands, is_upgraded):
    journal = Path("serve/journals/lan-1.sqlite")
    stored = journal.read_bytes()
    if is_upgraded:
        commands.serve(data_dir="serve").kill()
    matches = ("lan-1.1", "lan-1.2", "lan-1.3")
    replays = outputs_of([f"replay {match} --plain --data-dir serve" for match in matches])
    for match, replay in zip(matches, replays, strict=True):
        assert_in_order(moves_in(told(f"{match}.txt"), NAMES), told_in(replay, NAMES))
    assert is_upgraded or journal.read_bytes() == stored


def test_solo_resumes_its_match(commands):
    solo = commands.start("solo --plain --lang en --data-dir solo")
    solo.type("yes")
    assert play_on_to_round_three(solo) == told("solo.json")["hand"]
