import csv
import json
import re
import shlex
import subprocess
import sys
from collections import Counter
from itertools import combinations, permutations
from pathlib import Path
from random import Random
from threading import Event

import pytest
from click.testing import CliRunner

from president.arena.deal_log import DealLog, Details
from president.arena.leaderboard import rank, render
from president.arena.plan import Plan, Replay, Score
from president.arena.referee import Referee
from president.arena.seatings import seatings, table_names, waves
from president.arena.statistics import Tally
from president.botkit.loading import BotSpec, parse_spec
from president.cli.tournament import command
from president.storage.kept_files import read_kept_match
from tests.support.program_bots import cmd, program

LOWEST = "def play(view): return view.legal[0]\n"


def plan_of(entrants, **settings):
    return Plan(tuple(BotSpec(f"bot{n}") for n in range(entrants)), mode="tournament", **settings)


def standings(board):
    keys = ("name", "rank", "points", "interval", "places", "faults")
    return [[bot[key] for key in keys] for bot in board["bots"] if bot["rank"]]


def ranked(points_by_deal):
    tally = Tally(plan_of(len(points_by_deal[0]), deals=len(points_by_deal)))
    for points in points_by_deal:
        tally.add([Score(each, Counter(president=1)) for each in points])
    return rank(tally, DealLog(tally.plan, Details()), [])


@pytest.mark.parametrize(
    ("entrants", "seats"), [(2, 2), (5, 2), (2, 3), (3, 4), (4, 4), (8, 4), (13, 6), (30, 4)]
)
def test_everyone_holds_every_hand_and_meets_everyone_equally_often(entrants, seats):
    plan, met, followed = plan_of(entrants, seats=seats), Counter(), Counter()
    for deal in range(1, 201):
        games = seatings(plan, deal)
        for seat in range(seats):
            assert sorted(seated[seat] for seated in games) == sorted(plan.lineup)
        for seated in games:
            met.update(combinations(sorted(seated), 2))
            followed.update(zip(seated, seated[1:] + seated[:1], strict=True))
    for counts, pairs in ((met, combinations), (followed, permutations)):
        times = [counts[pair] for pair in pairs(range(entrants), 2)]
        assert max(times) - min(times) <= 8


def test_a_wave_of_games_has_no_entrant_twice_and_a_large_class_has_wide_ones():
    games = seatings(plan_of(100), 1)
    groups = waves(games)
    assert sorted(index for group in groups for index in group) == list(range(100))
    assert all(len({bot for i in group for bot in games[i]}) == 4 * len(group) for group in groups)
    assert len(groups) <= 13


def test_names_at_a_table_are_short_and_distinct(write):
    files = ["ana/bot.py", "ben/bot.py", "Lowest.py", "a very long name indeed.py", "\u200b.py"]
    bots = [*(write(LOWEST, file) for file in files), "lowest", files[3]]
    plan = Plan(tuple(map(parse_spec, bots)), seats=8)
    assert table_names(plan, plan.lineup) == (
        *("ana", "ben", "Lowest", "a very long name"),
        *("bot", "lowest 2", "a very long na 2", "a very long na 3"),
    )


def test_those_who_fail_are_unranked_and_change_nothing_for_the_others(write, leaderboard):
    for folder in ("ana", "ben"):
        write(folder, f"{folder}/mine.txt")
    write(f"{LOWEST}class Bot:\n def play(self, v): open('mine.txt'); return play(v)", "ana/bot.py")
    write(program("assert open('mine.txt').read() == 'ben'"), "ben/main.py")
    write("def play(view)", "broken.py")
    write("def play(view): pass", "idle.py")
    write(program("if asked: sys.exit(1)"), "dies.py")
    write(
        """
        import os
        class Bot:
            def on_match_start(self, event):
                self.is_trial = "lowest" in event.names
            def play(self, view):
                return view.legal[0] if self.is_trial else os._exit(1)
        """,
        "late.py",
    )
    good = ["random", "ana/bot.py:Bot", cmd("ben/main.py"), "normal", "random"]
    bad = ["broken.py", "absent.py", "idle.py", cmd("dies.py"), "late.py"]
    flags = ["--deals=5", "--move-time=50"]
    board = leaderboard([*bad[:2], *good, *bad[2:], *flags, "--save=games", "--workers=2"])
    assert standings(board) == standings(leaderboard([*good, *flags]))
    assert [bot["name"] for bot in board["bots"]][3:] == ["random", "random", *bad]
    assert [bot["rank"] is None for bot in board["bots"]] == [False] * 5 + [True] * 5
    assert not any(bot["faults"] for bot in board["bots"][:5])
    reasons = ("not valid Python", "no file", "100% of its moves", "100% of", "retired in deal 1")
    for bot, reason in zip(board["bots"][5:], reasons, strict=True):
        assert reason in bot["reason"] and bot["points"] is bot["interval"] is None
    assert len(list(Path("games").iterdir())) == board["rounds_played"] == 25


@pytest.mark.parametrize(("failing", "reason"), [("calls < 50", "None"), ("True", "By deal 20,")])
def test_only_a_lasting_share_of_failed_moves_unranks(write, leaderboard, failing, reason):
    write(f"""
        calls = 0
        def play(view):
            global calls
            calls += 1
            assert not ({failing} and calls % 5 < 3)
            return view.legal[0]
    """)
    bots = {bot["name"]: bot for bot in leaderboard("bot.py lowest random --deals 25")["bots"]}
    assert reason in str(bots["bot.py"]["reason"])


def test_a_round_in_which_an_entrant_was_played_for_earns_it_nothing(write, tournament):
    weak = "def play(view):\n    {}\n    return view.legal[-1]"
    write(weak.format("pass"), "weak.py")
    write("import random\n" + weak.format("assert random.random() > 0.05"), "buggy.py")
    line = "weak.py buggy.py random random --deals 10 --rounds 2"
    result = tournament(f"{line} --json --per-deal --save games --csv out.csv")
    board = json.loads(result.stdout)
    place = [bot["name"] for bot in board["bots"]].index("buggy.py")
    earned, lost = [], []
    for path in Path("games").iterdir():
        for round in read_kept_match(path).rounds:
            seat = round.lineup.names.index("buggy")
            (lost if round.by_bot else earned).append(round.played().position.points(seat))
    buggy = board["bots"][place]
    assert sum(lost) > 0 and sum(earned) > 0
    assert (buggy["points"], buggy["forfeited"]) == (sum(earned) / 80, len(lost))
    assert sum(bot["forfeited"] for bot in board["bots"]) == len(lost)
    games = [game for deal in board["per_deal"] for game in deal["games"]]
    assert sum(game["points"][game["bots"].index(place)] for game in games) == sum(earned) / 2
    with Path("out.csv").open(encoding="utf-8-sig", newline="") as file:
        assert list(csv.DictReader(file))[place]["forfeited"] == str(len(lost))


def test_a_bug_does_not_lift_a_weak_entrant_above_its_sound_twin(write, tournament):
    write("def play(view): return view.legal[-1]", "weak.py")
    write(
        "import random\ndef play(view): assert random.random() > 0.4; return view.legal[-1]",
        "buggy.py",
    )
    text = tournament("weak.py buggy.py random random --deals 20").stdout
    assert re.search(r" 0 +[\d.]+  weak.py\n +4 .*% +(7\d|80) +[\d.]+  buggy.py\n", text), text
    assert "rounds: those earned it no points." in text


def test_strikes_grow_with_the_run_and_a_replay_allows_as_many():
    def allowed(**settings):
        return plan_of(4, **settings).strikes_to_retire

    assert [allowed(deals=1), allowed(deals=200), allowed(deals=2000)] == [3, 3, 30]
    assert (allowed(deals=200, rounds=2), Plan((), deals=1000).strikes_to_retire) == (6, 3)
    assert "--deals 2000 " in plan_of(4, deals=2000).replay_command(Replay(7, 1))
    assert "--deals" not in plan_of(4, deals=20).replay_command(Replay(7, 1))


def test_a_long_run_does_not_retire_a_bot_for_its_third_strike(write):
    bot = cmd(write(program("if asked and turns == 3: print('oops')")))
    plan = Plan((parse_spec(bot), BotSpec("lowest")), deals=3000, move_time=50)
    with Referee(plan, subprocess.DEVNULL, Event()) as referee:
        score = referee.play(1, (0, 0)).scores[0]
    assert score.faults == {"protocol": 9} and score.unasked


def test_an_interval_stays_on_the_scale():
    intervals = [bot.interval for bot in ranked([[12, 0, 6, 6], [0, 12, 6, 6]]).bots]
    assert intervals == [(0, 3), (0, 3), (1.5, 1.5), (1.5, 1.5)]


def test_a_run_says_when_it_never_asks_for_cards_to_give(tournament, results):
    assert "no bot was asked to give" in tournament("lowest --deals 1 --preset lycee").stdout
    assert "add --rounds 2" in results("lowest --deals 1 --preset lycee")["notes"][0]
    assert results("lowest --deals 1 --preset lycee --rounds 2")["notes"] == []
    for flags in ("", "--preset lycee --rule drawn-roles"):
        assert results(f"lowest --deals 1 {flags}")["notes"] == []


def test_a_results_file_is_not_taken_for_an_entrant(tournament):
    assert "--json > FILE.json" in tournament("lowest normal --json out.json", 2).stderr


def test_an_entrant_that_loads_only_once_is_left_out_too(write, leaderboard, tmp_path):
    write(f"open({str(tmp_path / 'loaded')!r}, 'x').close()\n{LOWEST}")
    *others, bot = leaderboard("lowest bot.py random --deals 1")["bots"]
    assert [other["rank"] for other in others] == [1, 2]
    assert bot["rank"] is None and "FileExistsError" in bot["reason"]


@pytest.mark.skipif(sys.platform == "win32", reason="splits a command as POSIX does")
def test_the_text_names_faults_that_replay_in_the_bots_own_folder(write, tournament):
    write("", "ana/mine.txt")
    write(
        "def play(view): open('mine.txt'); return view.legal[0] if view.top else []", "ana/bot.py"
    )
    result = tournament("*/bot.py lowest lowest lowest lowest --deals 2")
    assert "no sandbox" in result.stderr and "Deals: 2 of 2" in result.stderr
    assert "5 entrants at tables of 4: 2 deals x 5 seatings = 10 rounds, seed 1" in result.stdout
    assert "Too few deals" in result.stdout
    command = result.stdout.split("See it again: ")[1].splitlines()[0]
    ending = tournament(shlex.split(command)[2:]).stdout.splitlines()[-1]
    assert "ana/bot.py in deal 1" in ending and "cannot pass" in ending


def test_names_stay_text_in_the_csv_and_on_the_screen(write, tournament):
    names = ["=1+1", "+a", " @b", "007", 'a",b;\n=c', "\x1b[2Jé"]
    result = tournament([*names, "--csv", "out.csv"], status=1)
    assert "\x1b" not in result.output
    with Path("out.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [row["name"] for row in rows] == [
        *("'=1+1", "'+a", "' @b", "'007", 'a",b;\n=c', "\\x1b[2Jé")
    ]
    assert {(row["rank"], row["version"]) for row in rows} == {("", "1")}


@pytest.mark.parametrize(
    ("line", "status", "expected"),
    [
        ("--csv ana.py lowest", 2, "ends in .csv"),
        ("lowest --csv nowhere/out.csv", 1, "cannot be written"),
        ("lowest --save ana.py", 1, "cannot be written"),
        ("lowest --replay 1 --csv out.csv", 2, "no CSV form"),
        ("lowest --seats 13", 2, "2 to 12 seats"),
    ],
)
def test_bad_arguments(write, tournament, line, status, expected):
    write(LOWEST, "ana.py")
    assert expected in tournament(line, status).stderr
    assert Path("ana.py").read_text() == LOWEST


def test_places_that_the_data_cannot_separate_are_named():
    board = ranked([[12, 6 + deal % 2, 7 - deal % 2, 6 + deal % 3 // 2, 0] for deal in range(30)])
    assert [bot.rank for bot in board.bots] == [1, 2, 2, 4, 5]
    assert [bot.places for bot in board.bots] == [(1, 1), (2, 4), (2, 4), (2, 4), (5, 5)]
    assert "cannot separate places 2 to 4." in render(board)
    assert "the order is real" in render(ranked([[9, 7, 5, 3]] * 20))
    assert ranked([[9, 7, 5, 3]] * 19).too_close == [(1, 4)]


def test_equal_entrants_are_seldom_separated():
    rng = Random(1)
    # 5% is 7.5 of these, give or take 2.7. Pairs that did not share the risk would give over 50.
    boards = [ranked([rng.choices(range(13), k=6) for _ in range(20)]) for _ in range(150)]
    assert sum(any(bot.places != (1, 6) for bot in board.bots) for board in boards) <= 12


def test_a_drawn_seed_is_too_long_to_be_found_by_trying():
    result = CliRunner().invoke(command, ["lowest", "random", "--deals=1", "--json"])
    assert 10**7 < json.loads(result.stdout)["seed"] < 2**53
