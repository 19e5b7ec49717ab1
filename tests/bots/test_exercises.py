"""Which positions are fit for practice, and that their answers come from the seat's view alone."""

from itertools import islice
from random import Random

import pytest
from msgspec import structs

from president import Round, Rules, parse_rules
from president.bots.exercises import FEW_CARDS, making, next_view, solving
from president.match import Deal
from tests.support.notation import with_suits


def solve(view):
    return next(filter(None, solving(view)), None)


def made(rules, count):
    return list(islice(filter(None, making(rules, Random(7), FEW_CARDS)), count))


def leading(hands):
    return Round(Rules(), with_suits(hands.split()), 0).view(0)


def test_the_two_comes_before_the_last_card_and_the_other_order_is_wrong():
    view = leading("32 4")
    solution = solve(view)
    assert solution.best[0][0] == "2"
    assert solution.worse == {view.check(view.hand[:1]): 1}


def test_a_position_whose_moves_are_as_good_as_each_other_is_not_used():
    assert solve(leading("KA 34")) is None


def with_other_hidden_cards(position, rng):
    """The same moves, from a deal in which the others' unplayed cards are shuffled among them."""
    round = position.played()
    others = [seat for seat in range(len(round.hands)) if seat != round.turn]
    hidden = [*(card for seat in others for card in round.hands[seat]), *round.set_aside]
    rng.shuffle(hidden)
    hands = list(position.deal.hands)
    for seat in others:
        played = [card for mover, cards in position.moves if mover == seat for card in cards]
        hands[seat] = (*played, *(hidden.pop() for _ in round.hands[seat]))
    return structs.replace(position, deal=Deal(tuple(hands), position.deal.leader))


@pytest.mark.parametrize("changes", [[], ["even-deal", "revolution", "square=anytime"]])
def test_no_position_and_no_answer_depends_on_a_hidden_card(changes):
    rng, really_changed = Random(1), 0
    for position, solution in made(parse_rules("classic", changes), 4):
        twin = with_other_hidden_cards(position, rng)
        really_changed += twin.played().position.hands != position.played().position.hands
        assert next_view(twin) == next_view(position)
        answer = solve(next_view(twin))
        assert answer == solve(next_view(position))
        assert answer.best == solution.best and answer.worse.keys() >= solution.worse.keys()
    assert really_changed


@pytest.mark.parametrize("preset", ["lycee", "english"])
def test_positions_are_made_under_other_rules_with_one_right_answer(preset):
    rules = parse_rules(preset, ["drawn-roles"])
    for position, solution in made(rules, 2):
        view = next_view(position)
        assert view.rules == rules.for_seats(4)
        assert view.check(solution.best) not in solution.worse
        assert len(solution.worse) == len(view.moves) - 1 >= 2
