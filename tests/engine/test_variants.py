"""The rules on jokers, the top rank and the number of cards, and where they meet the others."""

import pytest

from president import Revolution, Skipped
from tests.support.notation import legal, state, table

TOP, TRUMP = "joker-is=top", "joker-is=trump"
ALLOWED, BEATS = "more-cards=allowed", "more-cards=beats"
QUEEN = "opening-card opener=queen-of-hearts"

# What: the rules, the hands, the moves, and what the next seat may then play.
CHOICES = {
    "ranked jokers lead alone": (TOP, "7XX / 4 / 5", "", "7 X XX"),
    "a ranked joker completes no pair": (TOP, "773 / 8X / 5", "77", "-"),
    "a ranked joker answers a 2": (TOP, "23 / A2X / 5", "2", "2 X -"),
    "jokers stay on top in a revolution": (
        f"{TOP} revolution", "555539 / 32X / 6", "5555 - - 3", "3 X -"
    ),
    "one top joker answers no pair": (TOP, "773 / 4X / 5", "77", "-"),
    "a trump joker answers any size": (TRUMP, "7773 / 42XX / 5", "777", "X -"),
    "an open top is answered": ("top-open", "23 / A2X / 5", "2", "2 X -"),
    "an open top binds": ("top-open equal=match joker-is=top", "23 / 24 / 2X", "2 2", "2 -"),
    "an open top may be beyond answer": ("top-open equal=forbidden", "23 / 2X / 5", "2", "-"),
    "more cards must still answer": (ALLOWED, "73 / 557788 / 5", "7", "77 7 88 8 -"),
    "more cards set the new size": (ALLOWED, "73 / 884 / 9TTT", "7 88", "TTT TT -"),
    "more cards are four at most": (ALLOWED, "7773 / 8888X / 5", "777", "8888 888 888X 88X -"),
    "more cards beat any rank": (BEATS, "K3 / 44A / 5", "K", "44 A -"),
    "what beats sets the rank too": (BEATS, "K3 / 445 / 3355", "K 44", "55 -"),
    "allowed obeys forbidden": (f"{ALLOWED} equal=forbidden", "73 / 778 / 5", "7", "8 -"),
    "beats escapes forbidden": (f"{BEATS} equal=forbidden", "73 / 778 / 5", "7", "77 8 -"),
    "ou rien allows more of its rank only": (
        f"{BEATS} equal=match", "73 / 74 / 557788", "7 7", "77 7 -"
    ),
    "more of the same rank bind": (f"{ALLOWED} equal=match", "73 / 774 / 88", "7 77", "-"),
    "ou rien allows no trump": (f"{TRUMP} equal=match", "773 / 774 / X5", "77 77", "-"),
    "ou rien allows no trump of its own rank": (
        "top-open two-trumps equal=match", "223 / 2X4 / 25", "22 2X", "-"
    ),
    "a 2 trumps lower ranks": (f"{TOP} two-trumps", "KK3 / 2X / 5", "KK", "2 X -"),
    "a 2 does not trump jokers": (
        f"{TOP} two-trumps top-open jokers=3", "XX3 / 2X / 5", "XX", "X -"
    ),
    "a trump that ends nothing sets the size": (
        f"{TOP} two-trumps", "KK3 / 24 / AAX", "KK 2", "X -"
    ),
    "the opening needs a real card of the rank": (QUEEN, "3QQX / 4 / 5", "", "QQ Q QQX QX"),
    "a joker alone opens nothing": (
        "opening-card opener=three-of-clubs", "34X / 4 / 5", "", "3 3X"
    ),
    "only the first play must open": (QUEEN, "34Q / 4 / 5", "Q - -", "3 4"),
    "without an opener's card the opening is free": ("opening-card", "3Q / 4 / 5", "", "3 Q"),
    "drawn roles leave the opening free": (f"{QUEEN} drawn-roles", "3Q / 4 / 5", "", "3 Q"),
}  # fmt: skip

# What: the rules, the hands, the moves, and where they lead.
OUTCOMES = {
    "a ranked joker ends the trick": (TOP, "73 / X4 / 5", "7 X", "1 leads"),
    "the 2 then no longer does": (TOP, "73 / 24 / 5", "7 2", "2 on 2"),
    "nor does the 3 in a revolution": (
        f"{TOP} revolution", "555539 / 4 / 6", "5555 - - 3", "1 on 3"
    ),
    "without jokers the 2 stays on top": (f"{TRUMP} jokers=0", "73 / 24 / 5", "7 2", "1 leads"),
    "an open top ends nothing": ("top-open", "23 / 4 / 5", "2", "1 on 2"),
    "an open top skips": ("top-open", "23 / X4 / 5", "2 X", "0 on X"),
    "more of the same rank skip": (ALLOWED, "73 / 774 / 5", "7 77", "0 on 77"),
    "more cards may make a carré": (
        f"{ALLOWED} square=closes", "73 / 7774 / 5", "7 777", "1 leads"
    ),
    "the top rank ends a trick that more cards could beat": (
        BEATS, "23 / 44 / 5", "2", "0 leads"
    ),
    "four jokers are a carré": (
        f"{TOP} top-open square=closes jokers=4", "XX3 / XX4 / 5", "XX XX", "1 leads"
    ),
    "ranked jokers complete theirs out of turn": (
        f"{TOP} top-open square=anytime jokers=4", "XX3 / 4 / XX5", "XX 2:XX", "2 leads"
    ),
    "lone wild jokers complete the 2s": (
        "top-open square=anytime", "223 / 4 / XX5", "22 2:XX", "2 leads"
    ),
    "a last 2 is punished below jokers": (f"{TOP} no-two-finish", "2 / 4", "2", "order 10"),
    "a last ranked joker is punished": (f"{TOP} no-two-finish", "X / 4", "X", "order 10"),
    "a last 2 is punished on an open top": ("top-open no-two-finish", "2 / 4", "2", "order 10"),
    "a last 3 is punished in a revolution": (
        f"{TOP} no-two-finish revolution", "35555 / 4", "5555 - 3", "order 10"
    ),
    "a last 2 is safe in a revolution": (
        f"{TOP} no-two-finish revolution", "55552 / 4", "5555 - 2", "order 01"
    ),
}  # fmt: skip


@pytest.mark.parametrize("case", CHOICES)
def test_what_may_be_played(case):
    rules, hands, moves, expected = CHOICES[case]
    assert legal(table(hands, moves, rules)) == expected


@pytest.mark.parametrize("case", OUTCOMES)
def test_where_a_play_leads(case):
    rules, hands, moves, expected = OUTCOMES[case]
    assert state(table(hands, moves, rules)) == expected


def test_four_ranked_jokers_make_a_revolution():
    round = table("XXXX3 / 4 / 5", "XXXX", f"{TOP} revolution jokers=4")
    assert Revolution(True) in round.history(0)
    assert state(round) == "0 leads"


def test_a_ranked_joker_completes_no_other_ranks_carre():
    hands = "773 / 4 / 7X"
    assert table(hands, "77", "square=anytime").offers() == [2]
    assert table(hands, "77", f"square=anytime {TOP}").offers() == []


def test_a_trump_of_the_piles_rank_is_an_equal_play():
    assert table("223 / 24 / 5", "22 2", f"{TOP} two-trumps").history(0)[-1] == Skipped(2)


def test_a_later_round_opens_freely():
    assert legal(table("3Q / 4 / 5", rules=QUEEN, number=2)) == "3 Q"
