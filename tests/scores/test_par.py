from math import fsum
from pathlib import Path
from random import Random
from statistics import fmean

import pytest
from msgspec.structs import replace

from president import parse_rules
from president.bots import make_bot
from president.bots.par import pars
from president.client.ui.past.luck import luck_section, rounds_section
from president.client.ui.words import Words
from president.scores.luck import results_of
from president.scores.record import Takeover
from president.storage.kept_files import read_kept_match
from tests.support.past import FRIENDS, played

STORED = Path(__file__).parents[1] / "stored"
WORDS = Words("en")


@pytest.mark.parametrize(("preset", "seats"), [("classic", 3), ("lycee", 5), ("english", 12)])
def test_a_rounds_pars_add_up_to_its_points(preset, seats):
    names = [f"P{seat}" for seat in range(seats)]
    for round in played(names, 2, 1, rules=parse_rules(preset)):
        assert fsum(pars(round)) == pytest.approx(sum(range(seats)))
        assert all(0 <= par <= seats - 1 for par in pars(round))


def test_par_is_the_same_on_every_computer():
    """If this changes, so do past evenings' figures: raise the version of the history's index."""
    (file,) = (STORED / "510ab85/evening/Ben/matches").iterdir()
    totals = [[round(24 * par) for par in pars(each)] for each in read_kept_match(file).rounds]
    assert totals == [[58, 46, 35, 96, 5], [48, 26, 90, 67, 9]]


def test_par_ignores_the_names_and_how_the_round_was_played():
    (one,) = played(FRIENDS[:4], 1, 3)
    (other,) = played(FRIENDS[2:], 1, 3, bots={"Léa": make_bot("random", Random(1))})
    assert one.moves != other.moves and pars(one) == pars(other)


def test_a_random_player_is_below_par_and_the_expert_above():
    bots = {"Inès": make_bot("random", Random(1)), "Léa": make_bot("expert", Random(1))}
    results = [r for round in played(FRIENDS[:4], 30, 2, bots=bots) for r in results_of(round)]
    gains = {name: fmean(r.points - r.par for r in results if r.name == name) for name in bots}
    assert gains["Inès"] < -0.2 and gains["Léa"] > 0.2
    assert luck_section(results, WORDS).sentences[1].startswith("Léa")


@pytest.mark.parametrize("by", ["a stand-in", "an earlier player"])
def test_a_round_mostly_played_by_another_is_nobodys_skill(by):
    (round,) = played(FRIENDS[:4], 1, 5, bots={"Marc": make_bot("random", Random(1))})
    seat, best = max(enumerate(results_of(round)), key=lambda each: each[1].points - each[1].par)
    moves = [index for index, (mover, _) in enumerate(round.moves) if mover == seat]

    def with_others_moves(count):
        if by == "a stand-in":
            return results_of(replace(round, by_bot=moves[:count]))
        return results_of(replace(round, takeovers=[Takeover(moves[count], seat, "Zoé")]))

    assert best.name in luck_section(with_others_moves(1), WORDS).sentences[1]
    results = with_others_moves(len(moves) // 2 + 1)
    section = luck_section(results, WORDS)
    assert best.name not in section.sentences[1] and "someone else" in section.footnote
    assert rounds_section(results, best.name, WORDS).table[1][-1] == "*"


def test_an_unfinished_round_has_no_par():
    (round,) = played(FRIENDS[:4], 1, 5)
    assert results_of(replace(round, moves=round.moves[:-1])) == []
