from itertools import count
from random import Random

import pytest

from president import IllegalPlay
from president.bots import review
from president.bots.expert import Decision, expert
from president.bots.review import judge
from tests.support.seeded_tables import moments, ranks, staged


def test_throwing_away_a_forced_win_is_a_mistake():
    view = staged("32 5 6 7")
    mistake = judge(view, view.legal[0], Random(0))
    assert ranks(mistake.better) == "2"
    assert mistake.loss >= 1
    assert mistake.margin < 0.2


def test_the_experts_own_move_and_a_forced_one_pass():
    view = staged("32 5 6 7")
    assert judge(view, expert(view), Random(0)) is None
    assert judge(staged("K4 5 6", "K"), [], Random(0)) is None


def test_another_way_to_win_is_no_mistake():
    view = staged("3A2 5 6 7")
    for cards in view.legal[1:]:
        assert judge(view, cards, Random(0)) is None


def test_noise_is_not_reported(monkeypatch):
    # Two moves of equal worth, whose outcomes are as scattered as they can be.
    luck, view = Random(11), staged("35 46 78 9T")
    monkeypatch.setattr(review, "decide", lambda view: Decision(view.moves[0], "judgement"))
    monkeypatch.setattr(review, "_MOST_DEALS", 200)
    monkeypatch.setattr(review, "_gains", lambda *_: iter(lambda: luck.choice((-3, 0, 0, 3)), None))
    assert not any(judge(view, view.legal[1], luck) for _ in range(100))


@pytest.mark.parametrize(
    ("gains", "is_mistake", "deals"),
    [
        ((0,), False, 30),
        ((-1, 0, 0), False, 30),
        ((1, 1, 1, 0), True, 60),
        ((3, 3, -3, -2, 1), True, 1000),
    ],
)
def test_only_a_close_case_takes_every_deal(monkeypatch, gains, is_mistake, deals):
    view, drawn = staged("35 46 78 9T"), count()
    monkeypatch.setattr(review, "decide", lambda view: Decision(view.moves[0], "judgement"))
    monkeypatch.setattr(review, "_gains", lambda *_: (gains[n % len(gains)] for n in drawn))
    assert bool(judge(view, view.legal[1], Random(0))) == is_mistake
    assert next(drawn) == deals


def test_an_illegal_move_cannot_be_judged():
    view = staged("32 5 6 7")
    with pytest.raises(IllegalPlay):
        judge(view, [], Random(0))


def test_gifts_and_offers_are_judged_too(monkeypatch):
    monkeypatch.setattr(review, "_MOST_DEALS", 60)
    rng, wanted = Random(12), {"give", "offer"}
    for _, view in moments(seed=12, matches=40, most_seats=4):
        # The last entry gives the best cards away, or declines the offer.
        if view.kind in wanted and (mistake := judge(view, view.legal[-1], rng)):
            assert mistake.better in view.legal[:-1]
            wanted.remove(view.kind)
        if not wanted:
            break
    assert not wanted
