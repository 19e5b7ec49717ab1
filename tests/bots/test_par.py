"""Par is compared between computers and releases, so `normal` must keep the moves that it has."""

from hashlib import sha256
from random import Random

import pytest
from msgspec.structs import replace

from president import Match, Round, Rules
from president.bots.normal import normal, normal_policy
from president.bots.par import pars
from president.scores.record import with_fixed_company
from tests.support.notation import moments

# The house rules that release 2 has, with their values.
RULES = {
    "no_two_finish": (False, True),
    "revolution": (False, True),
    "equal": ("skip", "match", "plain", "forbidden"),
    "square": ("off", "closes", "anytime"),
    "pass_locks": (False, True),
    "two_trumps": (False, True),
    "free_return": (False, True),
    "opener": ("left", "queen-of-hearts", "three-of-clubs"),
    "president_leads": (False, True),
    "jokers": (0, 1, 2, 3, 4),
}


def digest(seed, matches):
    """Of every choice that `normal` makes in some matches, played a little wildly."""
    rng, seen = Random(seed), sha256()
    for _ in range(matches):
        rules = Rules(**{name: rng.choice(values) for name, values in RULES.items()})
        match = Match(rules, rng.choice([3, 3, 4, 4, 5, 6, 8, 9, 12]), rounds=2)
        while not match.over:
            round = match.start_round(match.shuffle(rng))
            seen.update(repr(round.position.copy().playout(normal_policy).order).encode())
            while not round.over:
                view = round.view(rng.choice([round.turn, *round.offers()]))
                cards = normal(view)
                seen.update(repr(cards).encode())
                match.play(view.seat, rng.choice(view.legal) if rng.random() < 0.1 else cards)
    return seen.hexdigest()[:16]


def test_normal_plays_the_rules_of_release_2_as_that_release_does():
    assert digest(seed=0, matches=40) == "17591eb6fca35fb9"


def test_normal_still_fears_a_trump_that_could_not_answer_its_revolution():
    rules = Rules(revolution=True, equal="forbidden", two_trumps=True)
    hands = [["3C", "3D", "3H", "3S", "5C", "6D"], ["4C", "6C", "XX"], ["7C", "8C", "9C"]]
    # It sheds the 3s as its weakest set. Counted as sure winners, they would be kept.
    assert normal(Round(rules, hands, 0).view(0)) == hands[0][:4]


def recorded(rules, seats):
    *_, match = moments(seats, 0, rules)
    return with_fixed_company(rules, "abcd"[:seats], match.records)


def test_par_applies_the_opening_card_to_round_1_alone():
    rules = Rules(opener="queen-of-hearts", opening_card=True)
    differs = []
    for round in recorded(rules, 4):
        free = replace(round.lineup, rules=replace(round.lineup.rules, opening_card=False))
        differs.append(pars(round) != pars(replace(round, lineup=free)))
    assert differs == [True, False]


def test_the_pars_of_a_table_for_two_share_its_one_point():
    for round in recorded(Rules(joker_is="trump", more_cards="beats", drawn_roles=True), 2):
        assert sum(pars(round)) == pytest.approx(1)
