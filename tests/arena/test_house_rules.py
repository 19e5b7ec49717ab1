"""The arena and the tournament under the house rules, and at two seats."""

import shlex
from pathlib import Path

import pytest

from president.rules import parse_rules
from president.storage.kept_files import read_kept_match
from tests.support.program_bots import cmd, program

# It leans on all that the rules change in a view, after its trip through the pipe.
CAREFUL = """
    from random import Random
    from president.bots import normal
    def play(view):
        aside = view.rules.cards_set_aside(len(view.counts))
        assert view.kind == "give" or len(view.unseen) == sum(view.counts) - len(view.hand) + aside
        view.kind == "give" or view.sample(Random(1))
        return view.moves[view.legal.index(list(normal(view)))]
"""
TABLES = [
    (2, "drawn-roles free-return joker-is=top"),
    (5, "top-open more-cards=beats even-deal drawn-roles exchange=none joker-is=trump"),
    (3, "opener=three-of-clubs opening-card exchange=one free-return square=anytime"),
]


@pytest.mark.parametrize(("seats", "changes"), TABLES)
def test_files_and_programs_play_and_the_games_are_kept(write, leaderboard, arena, seats, changes):
    bots = [write(CAREFUL, "ana/bot.py"), cmd(write(program(), "ben/bot.py")), "random"]
    flags = [f"--seats={seats}", "--rounds=2", *(f"--rule={each}" for each in changes.split())]
    flags += ["--deals=2", "--move-time=50"]
    board = leaderboard([*bots, *flags, "--final=2", "--save=games"])
    assert [(bool(bot["rank"]), bot["faults"]) for bot in board["bots"]] == [(True, {})] * 3
    assert board["par"] == (seats - 1) / 2 and len(board["final"]["bots"]) == seats
    for path in Path("games").iterdir():
        first, _ = read_kept_match(path).rounds
        assert first.lineup.rules == parse_rules("classic", changes.split()).for_seats(seats)
        assert all(first.lineup.roles) == ("drawn-roles" in changes) and first.played().over

    text = arena(["random", bots[0], *flags, "--worst=1", "--baseline=normal"]).stdout
    command = shlex.split(text.split("See it: ")[1].splitlines()[0])
    shown = arena(command[2:]).stdout
    assert "No fault" in shown and ("set aside" in shown) == (seats != 3)


def test_seat_by_rank_is_refused_with_the_reason(arena, tournament):
    for command in (arena, tournament):
        assert "the same hands in the same seats" in command("lowest --rule seat-by-rank", 2).stderr
