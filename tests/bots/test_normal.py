import pytest

from president import Round, Rules
from president.bots import lowest, normal, normal_policy
from president.moves import spell
from tests.support.notation import table
from tests.support.seeded_tables import moments, ranks, staged

CASES = {
    "leads its weakest set whole": ("4449K 56AAA 78QQQ", "", "444"),
    "keeps a pair whole": ("5JQA 3466TK 789A", "5", "T"),
    "passes rather than split a pair": ("5JQA 3466 789A", "5", ""),
    "saves a 2 while its hand is poor": ("K789A 34562 789AA", "K", ""),
    "saves a joker while its hand is poor": ("99JQA 3456TX 789AA", "99", ""),
    "spends a 2 when the lead wins the round": ("K789A 32 789AA", "K", "2"),
    "spends a 2 on a rival about to go out": ("K7 34562 789AA", "K", "2"),
    "leads a pair at a neighbour with one card": ("4779 T 8QQKK", "", "77"),
    "cashes an ace that it has counted as best": ("4A 5K 6Q", "", "A"),
    "does not trust an ace while a 2 is out": ("4A 56K 6Q2", "", "4"),
}


@pytest.mark.parametrize("case", CASES)
def test_normal(case):
    hands, moves, expected = CASES[case]
    assert ranks(normal(staged(hands, moves))) == expected


@pytest.mark.parametrize(
    ("rules", "hands", "moves", "expected"),
    [
        ({"more_cards": "allowed"}, "5JQA 3466 789A", "5", "66"),
        ({"more_cards": "beats"}, "KJQA 3446 789A", "K", "44"),
        ({"joker_is": "top"}, "K789A 34562X 789AA", "K", ""),
        ({"joker_is": "top"}, "2789A 3X 789AA", "2", "X"),
        ({"joker_is": "top"}, "42 56K 67X", "", "4"),
        ({"joker_is": "trump"}, "KK789 3X 789AA", "KK", "X"),
        ({"top_open": True}, "42 56K 672", "", "4"),
        ({"top_open": True}, "42 56K 67A", "", "2"),
    ],
)
def test_normal_follows_the_rules_on_jokers_and_sizes(rules, hands, moves, expected):
    assert ranks(normal(staged(hands, moves, **rules))) == expected


def test_it_will_not_go_out_on_a_2_where_that_ranks_last():
    assert ranks(normal(staged("K78 2 789", "K"))) == "2"
    assert ranks(normal(staged("K78 2 789", "K", no_two_finish=True))) == ""


def test_it_does_not_leave_itself_only_a_2_where_that_ranks_last():
    assert ranks(normal(staged("478 92 78A", "4", no_two_finish=True))) == "2"


def test_it_gives_back_lone_cards_rather_than_half_a_pair():
    hands = [["3C", "4C", "4D", "5C", "KC"], ["6C", "7C", "8C"], ["9C", "AC", "2C"]]
    roles = ("president", "neutral", "pigeon")
    round = Round(Rules(free_return=True), hands, 2, roles=roles, number=2)
    assert ranks(normal(round.view(0))) == "35"


def test_the_playout_policy_is_the_same_player():
    for round, view in moments(seed=4, matches=5):
        if view.kind != "offer":
            assert spell(normal_policy(round.position), view.hand) == normal(view)


@pytest.mark.parametrize("bot", [normal, lowest, lambda view: view.hand[:1], lambda _: ["3C"]])
def test_a_playout_that_is_given_a_bot_says_what_to_pass(bot):
    with pytest.raises(TypeError, match=r"pass president\.bots\.normal_policy"):
        table("35 / 46 / 78").position.playout(bot)
