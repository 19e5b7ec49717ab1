from random import Random

import pytest

from president import Rules, RulesError, parse_rules
from president.rules import PRESETS, preset_name, rule_flags
from tests.support.notation import random_rules


def test_the_presets():
    assert {name: " ".join(rule_flags(rules)) for name, rules in PRESETS.items()} == {
        "classic": "",
        "lycee": "no-two-finish=on revolution=on equal=match square=anytime free-return=on "
        "opener=queen-of-hearts jokers=0",
        "english": "equal=forbidden free-return=on opener=three-of-clubs president-leads=on "
        "jokers=0",
    }
    assert preset_name(parse_rules("Lycée").for_seats(10)) == "lycee"
    assert preset_name(parse_rules("lycee", ["revolution=off"])) is None


@pytest.mark.parametrize(
    ("typed", "rules"),
    [
        (["Révolution"], Rules(revolution=True)),
        (["pass_locks=oui", "PASS LOCKS"], Rules(pass_locks=True)),
        (["two-trumps=0"], Rules()),
        ([" opener = Queen of Hearts "], Rules(opener="queen-of-hearts")),
        (["jokers=0", "decks=auto"], Rules(jokers=0)),
    ],
)
def test_rules_as_people_type_them(typed, rules):
    assert parse_rules(changes=typed) == rules


def test_flags_give_the_same_rules_back():
    rng = Random(0)
    for rules in (random_rules(rng, 7) for _ in range(100)):
        assert parse_rules(changes=rule_flags(rules)) == rules


@pytest.mark.parametrize(
    ("preset", "typed", "code", "expected"),
    [
        ("englsh", [], "suggestion", "Unknown preset 'englsh'. Did you mean english?"),
        ("classic", ["revoltion"], "suggestion", "Did you mean revolution?"),
        ("classic", ["carré=closes"], "suggestion", "Did you mean square?"),
        ("classic", ["equal=mtch"], "suggestion", "Did you mean match?"),
        ("classic", ["{0}"], "unknown", "Unknown rule '{0}'. The choices are: no-two-finish,"),
        ("classic", [""], "unknown", "Unknown rule ''"),
        ("classic", ["jokers=5"], "unknown", "The choices are: 0, 1, 2, 3, 4."),
        ("classic", ["revolution=maybe"], "unknown", "The choices are: off, on."),
        ("classic", ["equal"], "needs_value", "one of skip, match, plain, forbidden"),
        ("classic", ["jokers="], "needs_value", "write jokers=VALUE"),
        ("lycee", ["equal=skip", "equal=plain"], "contradiction", "both skip and plain: keep one"),
    ],
)
def test_a_mistake_gets_its_remedy(preset, typed, code, expected):
    with pytest.raises(RulesError) as refusal:
        parse_rules(preset, typed)
    assert refusal.value.code == code
    assert expected in str(refusal.value)


@pytest.mark.parametrize(
    ("decks", "seats", "expected"),
    [(0, 1, "2 to 12"), (2, 13, "2 to 12"), (1, 9, "use decks=2"), (2, 5, "use decks=1")],
)
def test_seats_that_the_decks_cannot_serve(decks, seats, expected):
    with pytest.raises(RulesError, match=expected):
        Rules(decks=decks).for_seats(seats)


def test_one_change_may_be_given_without_a_list():
    assert parse_rules("lycee", "jokers=2") == parse_rules("lycee", ["jokers=2"])
