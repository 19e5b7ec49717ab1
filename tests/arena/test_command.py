import re
from pathlib import Path

import pytest


def without_times(results):
    for bot in results["bots"]:
        del bot["thinking"]["mean_ms"], bot["thinking"]["max_ms"]
    return results


def test_the_two_line_bot_is_lowest_and_the_last_bot_fills_the_table(write, results):
    write("def play(view):\n    return view.legal[0]")
    report = results("bot.py lowest --deals 5 --seats 5 --rounds 2 --rule revolution")
    assert [(bot["name"], bot["seats"], bot["points"]) for bot in report["bots"]] == [
        ("bot.py", 1, 2.0),
        ("lowest", 4, 2.0),
    ]
    assert (report["deals"], report["rounds_played"]) == (5, 50)
    assert report["rules"] == ["revolution=on"]


def test_the_table(arena):
    result = arena("lowest random --deals 20 --worst 1")
    assert "no deal to list" in result.stderr
    table = arena("random lowest --deals 20").stdout
    assert "20 deals x 4 seatings = 80 rounds, seed 1" in table
    assert re.search(r"\nlowest \(x3\) +1\.\d+ +1\.\d+-\d\.\d+( +\d+%){4}", table)
    assert max(map(len, table.splitlines())) <= 90


def test_the_seed_alone_settles_the_result(write, results):
    write("""
        import random
        def play(view):
            return list(random.choice(list({tuple(cards) for cards in view.legal})))
    """)
    line = "bot.py random lowest --deals 12 --preset lycee"
    alone = without_times(results(line))
    assert without_times(results(f"{line} --workers 3")) == alone
    assert without_times(results(f"{line} --seed 2"))["bots"] != alone["bots"]


def test_retirement_is_the_same_for_any_number_of_workers(write, results):
    write("""
        import os, random
        def play(view):
            if random.random() < 0.005:
                os._exit(7)
            return random.choice(view.legal)
    """)
    alone = without_times(results("bot.py lowest --deals 40"))
    bot = alone["bots"][0]
    assert bot["faults"] == {"crash": 3}
    assert 0.1 < bot["played_for"] < 1
    assert "bot.py was retired" in alone["comparisons"][0]["verdict"]
    assert bot["fault_reports"][0]["deal"] < bot["retired_at_deal"] < 35
    assert without_times(results("bot.py lowest --deals 40 --workers 3")) == alone


def test_a_class_lives_for_one_match_and_is_told_what_its_seat_sees(write, results):
    write("""
        class Bot:
            def __init__(self):
                self.seen, self.rounds = [], 0
            def on_event(self, event):
                self.seen.append(event)
            def on_dealt(self, event):
                self.seen = [event]
                assert event.round == self.rounds + 1
            async def on_round_over(self, event):
                self.rounds += 1
            def play(self, view):
                assert self.seen == view.history and view.seconds == 20
                open(view.kind, 'w').close()
                return view.legal[-1] if view.kind == 'offer' and view.seat else view.legal[0]
    """)
    report = results("bot.py --deals 2 --rounds 3 --preset lycee --move-time 20")
    assert report["bots"][0]["fault_reports"] == []
    assert {path.name for path in Path().iterdir()} >= {"play", "give", "offer"}


def test_a_replay_is_the_game_that_was_scored(arena, results):
    line = "random lowest --rounds 2 --preset lycee"
    points = results(f"{line} --deals 1")["bots"][0]["points"]
    games = re.split(r"(?=== Deal)", arena(f"{line} --replay 1").stdout)[1:]
    totals = [int(re.findall(r"random .* total (\d+)", game)[-1]) for game in games]
    assert sum(totals) / 8 == points
    *game, ending = arena(f"{line} --replay 1:3").stdout.splitlines(keepends=True)
    assert "".join(game) == games[2]
    assert ending.startswith("No fault") and "keeps state between games" in ending


@pytest.mark.parametrize(
    ("line", "status", "expected"),
    [
        ("lowset", 1, "Did you mean lowest?"),
        ("lowest --seats 13", 2, "A table has 2 to 12 seats"),
        ("lowest " * 4 + "--seats 3", 2, "4 bots do not fit 3 seats"),
        ("lowest " * 13, 2, "do not fit 12 seats: name fewer, or use `president tournament`"),
        ("lowest --baseline random", 2, "needs opponents"),
        ("lowest random normal --stop-early", 2, "compares two bots"),
        ("lowest --per-deal", 2, "add --json"),
        ("lowest --replay 1 --worst 1", 2, "leave out --worst"),
        ("lowest random --baseline normal --replay 1:9", 2, "one of its 8 games"),
        ("lowest --rule revoluton", 2, "Did you mean revolution?"),
        ("lowest --rule decks=2", 2, "too many cards for 4 seats"),
        ("lowest --preset lyce", 2, "Did you mean lycee?"),
        ("lowest --deals 0", 2, "--deals"),
        ("lowest --move-time nan", 2, "0 for no limit"),
        ("lowest --start-time -1", 2, "0 for no limit"),
        ("lowest --replay 0", 2, "a deal from 1 up"),
        ("lowest --replay 3:5", 2, "one of its 4 games"),
        ("lowest --replay 3 --json", 2, "no JSON form"),
        ("lowest --strikes 1", 2, "add --replay"),
        ("lowest random --replay 3 --strikes 1", 2, "as in 0:0"),
    ],
)
def test_bad_arguments(arena, line, status, expected):
    assert expected in arena(line, status).stderr


def test_a_class_hears_of_the_start_and_the_end_of_each_game(write, results):
    write("""
        from president import MatchOver, MatchStart, parse_rules
        class Bot:
            def on_match_start(self, event: MatchStart):
                assert event.rules == parse_rules("english", ["decks=1"]) and event.rounds == 2
                assert event.names[event.seat] == "bot" and len(set(event.names)) == 4
                self.seat = event.seat
            def on_event(self, event):
                self.last = event
            async def on_match_over(self, event: MatchOver):
                assert event.scores == self.last.scores
                open(f"seat {self.seat}", "x").close()
            def play(self, view):
                assert view.seat == self.seat
                return view.legal[0]
    """)
    assert results("bot.py lowest --deals 1 --rounds 2 --preset english")["bots"][0]["faults"] == {}
    assert len(list(Path().glob("seat *"))) == 4
