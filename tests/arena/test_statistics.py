from collections import Counter
from statistics import mean, stdev
from threading import Event

import pytest

from president.arena.deal_log import DealLog, Details
from president.arena.plan import Plan, Score
from president.arena.referee import Referee
from president.arena.report import render, summarize
from president.arena.statistics import Tally, student_quantile
from president.botkit.loading import parse_spec


def summary_of(tally):
    return summarize(tally, DealLog(tally.plan, Details()))


def tournament(bots, **settings):
    plan = Plan(tuple(map(parse_spec, bots.split())), **settings)
    tally = Tally(plan)
    with Referee(plan, None, Event()) as referee:
        referee.load()
        for deal in range(1, plan.deals + 1):
            tally.add(referee.play(deal, (0,) * len(plan.bots)).scores)
    return summary_of(tally)


@pytest.mark.parametrize(
    ("freedom", "quantile"), [(1, 12.706), (2, 4.303), (3, 3.182), (10, 2.228), (999, 1.962)]
)
def test_student_quantiles(freedom, quantile):
    assert student_quantile(0.975, freedom) == pytest.approx(quantile, abs=0.005)


def test_a_deal_is_one_sample_and_differences_are_paired():
    tally = Tally(Plan((parse_spec("random"), parse_spec("lowest"))))
    mine = [12, 5, 7, 0, 9, 9, 6, 3, 10, 8, 4]
    for points in mine:
        tally.add([Score(points), Score(24 - points)])
    for estimate, samples in (
        (tally.points(0), [points / 4 for points in mine]),
        (tally.points(1), [(24 - points) / 12 for points in mine]),
        (tally.difference(0, 1), [points / 4 - (24 - points) / 12 for points in mine]),
    ):
        assert estimate.mean == pytest.approx(mean(samples))
        assert estimate.margin == pytest.approx(2.228 * stdev(samples) / 11**0.5, rel=1e-3)


@pytest.mark.parametrize(("seats", "rounds"), [(4, 1), (3, 3), (9, 1)])
def test_rotation_takes_all_the_luck_from_copies_of_a_fixed_bot(seats, rounds):
    summary = tournament("lowest lowest lowest", seats=seats, rounds=rounds, deals=3)
    assert {bot.interval for bot in summary.bots} == {(summary.par, summary.par)}
    assert summary.par == (seats - 1) / 2
    assert [bot.roles["president"] for bot in summary.bots] == [pytest.approx(1 / seats)] * 3


def test_copies_of_a_random_bot_cover_par_as_often_as_claimed():
    summaries = [tournament("random " * 4, deals=20, seed=seed) for seed in range(30)]
    bots = [bot for summary in summaries for bot in summary.bots]
    assert 0.89 <= mean(bot.interval[0] <= 1.5 <= bot.interval[1] for bot in bots) <= 0.99
    assert mean(summary.bots[0].points for summary in summaries) == pytest.approx(1.5, abs=0.05)
    assert sum(any(pair.real for pair in summary.comparisons) for summary in summaries) <= 4


@pytest.mark.parametrize(
    ("bots", "deals", "verdict"),
    [
        ("random lowest", 20, "lowest is stronger than random, by "),
        ("random lowest", 1, "Too few deals to compare"),
        ("random random", 20, "No clear difference between random #"),
        ("lowest lowest", 20, "No difference between lowest #1 and lowest #2"),
        ("lowest", 1, "name a second one"),
    ],
)
def test_the_verdict_in_words(bots, deals, verdict):
    assert verdict in render(tournament(bots, deals=deals))


@pytest.mark.parametrize(
    "source",
    [
        "def play(view): view.legal[0]",
        "class Bot:\n    def __init__(self): 1 / 0\n    def play(self, view): return []",
    ],
)
@pytest.mark.parametrize(("rival", "deals"), [("random", 20), ("lowest", 20), ("random", 1)])
def test_a_bot_that_was_played_for_gets_no_plain_verdict(write, source, rival, deals):
    summary = tournament(f"{write(source)} {rival}", deals=deals)
    (pair,) = summary.comparisons
    assert [bot.played_for for bot in summary.bots] == [1, 0]
    assert (pair.real, pair.caveat) == (False, "bot.py had 100% of its moves played for it")
    assert pair.caveat in pair.verdict and "stronger" not in pair.verdict


@pytest.mark.parametrize(
    ("broken", "caveat"),
    [
        (Score(moves=1000, played_for=9), None),
        (Score(moves=1000, played_for=10), "normal had 1% of its moves played for it"),
        (
            Score(moves=1000, played_for=3, faults=Counter(crash=3), strikes=3),
            "normal was retired in deal 20 and had some of its moves played for it",
        ),
    ],
)
def test_a_caveat_needs_a_retirement_or_a_share_and_spares_other_pairs(broken, caveat):
    tally = Tally(Plan(tuple(map(parse_spec, ("expert", "normal", "random"))), deals=20))
    for deal in range(1, 21):
        scores = [Score(), broken if deal == 20 else Score(), Score()]
        for score, points in zip(scores, (10, 8, 6), strict=True):
            score.points, score.roles = points, Counter(president=1)
        tally.add(scores)
    assert [(pair.real, pair.caveat) for pair in summary_of(tally).comparisons] == [
        (not caveat, caveat),
        (True, None),
        (not caveat, caveat),
    ]
