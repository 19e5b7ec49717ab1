"""Where a bot loses, and whether a new version is better."""

import re
import shlex
import sys
from pathlib import Path
from random import Random
from statistics import fmean

import pytest

from president.arena.sequential import ConfidenceSequence
from president.storage.kept_files import read_kept_match
from tests.support.processes import PRESIDENT, Process

CARELESS = """
    def play(view):
        assert len(view.hand) <= 11
        return view.legal[-2:][0]
"""


def test_the_worst_deals_agree_with_the_per_deal_results_and_are_saved_as_played(write, results):
    write(CARELESS, "my careless robot player.py")
    flags = "--deals 6 --rounds 2 --preset lycee --worst 2 --per-deal --save games"
    report = results(["lowest", "my careless robot player.py", "normal", *flags.split()])

    def mean(deal, keep):
        seats = (
            pair
            for game in deal["games"]
            for pair in zip(game["bots"], game["points"], strict=True)
        )
        return fmean(points for bot, points in seats if keep(bot))

    own = [mean(deal, lambda bot: bot == 1) for deal in report["per_deal"]]
    assert fmean(own) == pytest.approx(report["bots"][1]["points"])
    first, second = report["bots"][1]["worst_deals"]
    assert [first["points"], second["points"]] == sorted(own)[:2]
    deal = report["per_deal"][first["deal"] - 1]
    assert first["others"] == pytest.approx(mean(deal, lambda bot: bot != 1))
    assert report["bots"][0]["worst_deals"] == []
    assert sorted(map(str, Path("games").iterdir())) == sorted([first["file"], second["file"]])

    game, last = deal["games"][first["game"] - 1], read_kept_match(Path(first["file"])).rounds[-1]
    assert [points / 2 for points in last.played().result.scores] == game["points"]
    assert (game["bots"][first["seat"]], game["points"][first["seat"]]) == (1, first["game_points"])
    assert last.lineup.names[first["seat"]] == "my careless robo"
    assert {"normal", "normal 2"} < set(last.lineup.names)
    faults = [
        index
        for index, round, seat, _ in last.steps()
        if seat == first["seat"] and len(round.hands[seat]) > 11
    ]
    assert last.by_bot == faults != []


@pytest.mark.skipif(sys.platform == "win32", reason="splits a command as POSIX does")
def test_a_replayed_game_is_saved_and_reviewed_by_the_command_shown(write, arena):
    write("from president.bots.expert import expert as play", "Inès.py")
    shown = arena("Inès.py lowest --seats 8 --replay 3:2 --save games --move-time 50").stdout
    command = shown.split("Review it: ")[1].splitlines()[0]
    assert command == "president replay games/seed1-deal3-game2.txt --review 'Inès'"
    review = Process(*PRESIDENT, *shlex.split(command)[1:], "--lang=en", "--data-dir=data")
    assert review.wait() == 0 and "Inès" in review.output and "decisions" in review.output
    review.kill()


def test_a_saved_game_never_takes_the_place_of_a_different_one(write, results):
    def save(bot, index):
        write(f"def play(view): return view.legal[{index}:][0]", bot)
        report = results(f"{bot} normal --deals 1 --save games")
        assert not report["bots"][0]["faults"]
        return {path.name: path.read_text() for path in Path("games").glob("*game1*")}

    first = save("ana.py", -1)
    assert list(first) == ["seed1-deal1-game1.txt"]
    older = re.sub("(?m)^date .*", "date 2020-01-01 10:00", first["seed1-deal1-game1.txt"])
    Path("games/seed1-deal1-game1.txt").write_bytes(older.encode())
    assert save("ana.py", -1) == {"seed1-deal1-game1.txt": older}
    save("ben.py", -1)
    files = save("ben.py", -2)
    assert files.pop("seed1-deal1-game1.txt") == older
    assert set(files) == {"seed1-deal1-game1-ben.txt", "seed1-deal1-game1-ben-2.txt"}
    assert len(set(files.values())) == 2


def test_a_game_that_cannot_be_saved_stops_the_run_with_its_results(write, arena):
    write("""
        import shutil
        def play(view):
            shutil.rmtree("games", ignore_errors=True)
            return view.legal[-1]
    """)
    for flags, played in (("", "Interrupted after 1 of 2 deals"), ("--worst 1", "2 deals x 4")):
        result = arena(f"bot.py lowest --deals 2 --save games {flags}", status=1)
        assert result.stdout.startswith(played) and "cannot be written" in result.stderr


def test_a_baseline_gets_the_same_seats_opponents_and_draws(write, results):
    for version in ("new", "old"):
        write("from president.bots import at_random as play", f"{version}/bot.py")
    report = results("new/bot.py random lowest --baseline old/bot.py --deals 20 --per-deal")
    (pair,) = report["comparisons"]
    assert pair["verdict"].startswith("No difference between new/bot.py and old/bot.py")
    assert sum(bot["points"] * bot["seats"] for bot in report["bots"][:3]) == pytest.approx(6)
    games = report["per_deal"][0]["games"]
    assert [[bot or 3 for bot in game["bots"]] for game in games[:4]] == [
        game["bots"] for game in games[4:]
    ]


def test_it_stops_once_the_answer_is_known_and_at_the_same_deal_for_any_workers(arena, results):
    line = "random lowest --baseline lowest --stop-early"
    report = results(line)
    assert (report["stopped_early"], report["interrupted"]) == (True, False)
    (pair,) = report["comparisons"]
    assert (pair["ahead"], pair["behind"], pair["real"]) == ("lowest #2", "random", True)
    assert pair["interval"][0] > 0 and 20 <= report["deals"] < 40
    text = arena(f"{line} --workers 2").stdout
    assert text.startswith(f"Stopped early, with its answer, after {report['deals']} of 1,000")
    assert pair["verdict"] in text


def test_equal_bots_play_to_the_end(results):
    report = results("random random --stop-early --deals 25")
    assert (report["deals"], report["stopped_early"]) == (25, False)
    assert report["comparisons"][0]["verdict"].startswith("No clear difference")


def stops(samples):
    sequence = ConfidenceSequence(3, 0.05)
    for sample in samples:
        sequence.add(sample)
        if sequence.excludes_zero():
            return sequence
    return None


# The second is nearly always ahead, and would fool a test that trusts its own variance.
@pytest.mark.parametrize(("gaps", "weights"), [((-3, 3), (1, 1)), ((-3, 0.25), (1, 12))])
def test_peeking_after_every_deal_seldom_finds_a_difference_where_there_is_none(gaps, weights):
    rng = Random(1)
    assert sum(bool(stops(rng.choices(gaps, weights, k=150))) for _ in range(100)) <= 5


def test_a_real_difference_is_found_with_an_interval_that_holds_it():
    rng = Random(1)
    for sign in (1, -1) * 10:
        sequence = stops(rng.choices([-0.5 * sign, 0, sign], k=2000))
        assert abs(sequence.mean - sign / 6) < sequence.margin() < sign * sequence.mean
