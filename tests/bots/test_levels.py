import subprocess
import sys
from random import Random
from statistics import fmean

import pytest

from president import Match, Rules
from president.bots import LEVELS, make_bot
from president.bots.hints import hint
from president.bots.normal import normal_policy
from tests.support.notation import with_hidden_cards_moved
from tests.support.seeded_tables import moments


def test_every_level_moves_legally_under_any_rules():
    bots = [make_bot(level, Random(0)) for level in LEVELS]
    kinds, sizes = set(), set()
    for _, view in moments(seed=1, matches=12):
        kinds.add(view.kind)
        sizes.add(view.rules.decks)
        for bot in bots:
            assert list(bot(view)) in view.legal
    assert kinds == {"play", "give", "offer"}
    assert sizes == {1, 2}


def test_moving_hidden_cards_changes_neither_move_nor_hint():
    rng, moved, set_aside = Random(2), 0, 0
    for round, view in moments(seed=2, matches=10, most_seats=6):
        twin = with_hidden_cards_moved(round, view.seat, rng)
        set_aside += twin.set_aside != round.set_aside
        moved += twin.hands != round.hands
        other = twin.view(view.seat)
        assert hint(other) == hint(view)
        for level in ("normal", "expert"):
            assert make_bot(level, Random(0))(other) == make_bot(level, Random(0))(view)
        if view.kind != "offer":
            assert normal_policy(twin.position) is normal_policy(round.position)
    assert moved > 500
    assert set_aside > 200


@pytest.mark.parametrize(
    ("level", "others", "rules", "seats", "rounds", "floor"),
    [
        ("normal", "lowest", Rules(), 4, 400, 1.7),
        ("expert", "normal", Rules(), 4, 150, 1.6),
        ("expert", "normal", Rules(joker_is="trump", more_cards="beats"), 2, 100, 0.6),
    ],
)
def test_each_level_beats_the_one_below(level, others, rules, seats, rounds, floor):
    rng, points = Random(3), []
    bots = [make_bot(name, rng) for name in (level, others, others, others)]
    for _ in range(rounds):
        match = Match(rules, seats)
        round = match.start_round(match.shuffle(rng))
        while not round.over:
            round.play(round.turn, bots[round.turn](round.view(round.turn)))
        points.append(round.position.points(0))
    assert fmean(points) > floor


def test_an_unknown_level_is_told_the_choices():
    with pytest.raises(ValueError, match="random, lowest, normal, expert"):
        make_bot("master", Random(0))


def test_the_expert_is_not_imported_until_it_is_wanted():
    script = "import sys, president.bots; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "president.bots" in modules
    assert "president.bots.network" not in modules
