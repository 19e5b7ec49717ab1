"""Each house rule, and what happens where two meet. See `tables` for the notation."""

from random import Random

import pytest

from president import Exchanged, Match, Out, Revolution, Rules, Skipped
from tests.support.notation import legal, moments, play, state, table
from tests.support.reference_rules import letters


@pytest.mark.parametrize(
    ("rules", "hands", "moves", "expected"),
    [
        ("no-two-finish", "2 / 4 / 5 / 67", "2 4 5", "order 1230"),
        ("no-two-finish", "X / 2 / 5 / 67", "X 2 5", "order 2310"),
        ("no-two-finish", "3 / 2 / 56", "3 2", "order 021"),
        ("no-two-finish", "AX / 4 / 56", "AX - - 4", "order 012"),
        ("no-two-finish", "23 / 4 / 56", "2 3 4", "order 012"),
        ("no-two-finish revolution", "99993 / 4 / 56", "9999 - - 3 4", "order 120"),
        ("no-two-finish revolution", "99992 / 4 / 56", "9999 - - 2 4", "order 012"),
        ("no-two-finish revolution", "2222 / 4 / 56", "2222 4", "order 120"),
        ("no-two-finish revolution", "3333 / 4 / 56", "3333 - - 4", "order 012"),
        ("no-two-finish square=closes", "9999 / 4 / 56", "9999 4", "order 012"),
        ("no-two-finish two-trumps", "993 / 2 / 56", "99 2 5 - 6", "order 201"),
        ("revolution", "99993 / 45 / 67", "9999", "1 on 9999"),
        ("revolution", "22223 / 45 / 67", "2222", "0 leads"),
        ("revolution", "33334 / 45 / 67", "3333", "1 on 3333"),
        ("revolution", "222234 / 45 / 67", "2222 3", "0 leads"),
        ("revolution", "999924 / 45 / 67", "9999 - - 2", "1 on 2"),
        ("revolution", "9999X4 / 45 / 67", "9999 - - X", "0 leads"),
        ("revolution", "99994 / 33335 / 67", "9999 3333", "1 leads"),
        ("revolution square=closes", "99993 / 45 / 67", "9999", "0 leads"),
        ("equal=match", "73 / 74 / 78 / 9T", "7 7", "2 on 7"),
        ("equal=match", "73 / 74 / -", "7 7", "0 on 7"),
        ("equal=plain", "73 / 74 / 78 / 9T", "7 7 8", "3 on 8"),
        ("", "773 / 774 / 56 / 89", "77 77", "3 on 77"),
        ("square=closes", "773 / 774 / 56 / 89", "77 77", "1 leads"),
        ("square=closes", "773 / 7X4 / 56", "77 7X", "1 leads"),
        ("square=closes", "773 / 45 / 776", "77 - 77", "2 leads"),
        ("square=closes", "7773 / 7XX4 / 56", "777 7XX", "1 leads"),
        ("square=closes", "773 / 77 / 56", "77 77", "2 leads"),
        ("square=closes", "663 / 774 / 56", "66 77", "2 on 77"),
        ("square=closes equal=plain", "773 / 74 / 75", "7 7 7 7", "0 leads"),
        ("square=anytime", "73 / 45 / 7776", "7 2:777", "2 leads"),
        ("square=anytime", "73 / 45 / 777 / 89", "7 2:777", "3 leads"),
        ("square=anytime", "77773 / 45 / 68", "77 0:77", "0 leads"),
        ("square=anytime", "73 / 74 / 776 / 89", "7 7 2:77", "2 leads"),
        ("square=anytime", "73 / 7774 / 56", "7 - 1:777", "1 leads"),
        ("square=anytime equal=forbidden", "773 / 774 / 56", "77 77", "1 leads"),
        ("pass-locks", "43 / K5 / 67 / 89", "4 - 6 8 -", "2 on 8"),
        ("pass-locks", "43 / K5 / 67", "4 - 6 -", "2 leads"),
        ("pass-locks", "43 / K5 / 67", "4 - 6 - 7 -", "1 on 7"),
        ("pass-locks", "463 / K5 / 57 / 69", "4 - 5 6 6", "3 on 6"),
        ("pass-locks", "793 / 74 / K5 / 86", "7 7 8 9 -", "2 on 9"),
        ("pass-locks", "43 / 56 / 78", "4 5 - -", "1 leads"),
        ("pass-locks", "43 / K5 / 4", "4 - 4", "0 leads"),
        ("two-trumps", "9993 / 24 / 56", "999 2", "1 leads"),
        ("two-trumps", "993 / X4 / 56", "99 X", "1 leads"),
    ],
)
def test_who_plays_next(rules, hands, moves, expected):
    assert state(table(hands, moves, rules)) == expected


@pytest.mark.parametrize(
    ("rules", "hands", "moves", "seat", "expected"),
    [
        ("revolution", "999935K2X / 4 / 6", "9999 - -", 0, "2 K 5 3 2X KX 5X 3X X"),
        ("revolution", "99993 / 4444KKKK / 6", "9999", 1, "4444 -"),
        ("revolution", "999X3K / 4 / 6", "999X - -", 0, "K 3"),
        ("revolution", "99993K / 44445 / 6", "9999 4444 - - 5 -", 0, "K -"),
        ("", "99993K / 4 / 6", "9999 - -", 0, "3 K"),
        ("revolution square=closes", "993 / 994K / 6", "99 99", 1, "4 K"),
        ("revolution square=anytime", "93 / 5 / 9994K", "9 2:999", 2, "4 K"),
        ("revolution two-trumps", "99994 / 32X / 6", "9999", 1, "3 X -"),
        ("equal=match", "73 / 74 / 7K2X / 9", "7 7", 2, "7 -"),
        ("equal=match", "773 / 7X4 / 7KX / 9", "77 7X", 2, "7X -"),
        ("equal=match", "73 / 74 / 8 / 7K", "7 7 -", 3, "7 K -"),
        ("equal=match", "73 / 74 / 75 / 7K", "7 7 7", 3, "7 -"),
        ("equal=match", "73 / 7K / 8", "7", 1, "7 K -"),
        ("equal=match two-trumps", "73 / 74 / 2X", "7 7", 2, "-"),
        ("equal=match pass-locks", "47K / 5 / 783", "4 - 7 7", 2, "-"),
        ("equal=forbidden", "73 / 78X / 4", "7", 1, "8 X -"),
        ("square=closes", "73 / 45 / 777", "7", 2, ""),
        ("square=anytime", "73 / 45 / 777X", "7", 2, "777 77X"),
        ("square=anytime", "73 / 45 / 77", "7", 2, ""),
        ("square=anytime", "73 / 777K / 4", "7", 1, "777 7 K -"),
        ("square=anytime", "7773 / 45 / X6", "777", 2, ""),
        ("square=anytime", "73 / 85 / 777", "7 8", 2, "-"),
        ("square=anytime", "73 / 777 / 4", "7 - -", 1, ""),
        ("square=anytime equal=forbidden", "73 / 777K / 4", "7", 1, "777 K -"),
        ("square=anytime equal=match", "73 / 74 / 5 / 77", "7 7", 3, "77"),
        ("square=anytime pass-locks", "73 / 777 / 45", "7 -", 1, ""),
        ("two-trumps", "993 / 22KKX / 4", "99", 1, "KK 22 2 KX 2X X -"),
    ],
)
def test_what_may_be_played(rules, hands, moves, seat, expected):
    assert legal(table(hands, moves, rules), seat) == expected


def test_demotions_and_revolutions_are_announced():
    events = table("2222 / 45 / 67", "2222", "no-two-finish revolution").history(None)
    assert events[2:4] == [Revolution(True), Out(0, demoted=True)]


def test_a_square_skips_nobody():
    events = table("773 / 774 / 56", "77 77", "square=closes").history(None)
    assert not any(isinstance(event, Skipped) for event in events)


def test_free_return():
    roles = ("pigeon", "vice_president", "president", "vice_pigeon")
    round = table("3AX / 59 / 44K / 6Q", rules="free-return", roles=roles)
    view = round.view(2)
    assert (round.turn, view.kind, letters(view.received)) == (2, "give", "AX")
    assert legal(round) == "44 4K 4A KA 4X KX AX"
    assert round.view(1).kind == round.view(0).kind == "wait"
    play(round, "AX")
    assert (round.turn, legal(round)) == (1, "5 9 Q")
    play(round, "9")
    assert (state(round), list(map(letters, round.hands))) == (
        "0 leads",
        ["3AX", "5Q", "44K", "69"],
    )
    gifts = [sum(isinstance(event, Exchanged) for event in round.history(s)) for s in range(4)]
    assert gifts == [1, 1, 1, 1]


@pytest.mark.parametrize(("opener", "card"), [("queen-of-hearts", "QH"), ("three-of-clubs", "3C")])
@pytest.mark.parametrize("seats", [5, 11])
def test_the_opener_is_the_first_holder_from_the_dealers_left(opener, card, seats):
    for seed in range(20):
        usual = Match(Rules(), seats).shuffle(Random(seed))
        deal = Match(Rules(opener=opener), seats).shuffle(Random(seed))
        around = [(usual.leader + step) % seats for step in range(seats)]
        assert deal.hands == usual.hands
        assert deal.leader == next(seat for seat in around if card in deal.hands[seat])


@pytest.mark.parametrize(("president_leads", "place"), [(True, 0), (False, -1)])
def test_later_rounds_are_led_by_role_and_start_the_right_way_up(president_leads, place):
    rules = Rules(president_leads=president_leads, opener="three-of-clubs", revolution=True)
    for match in moments(5, 0, rules, rounds=5):
        if match.results and not match.records[-1].moves:
            assert match.round.turn == match.results[-1].order[place]
            assert not match.round.position.reversed


@pytest.mark.parametrize(
    ("rules", "seats", "cards", "jokers"),
    [
        (Rules(jokers=0), 4, 52, 0),
        (Rules(jokers=4), 8, 56, 4),
        (Rules(decks=2, jokers=4), 6, 112, 8),
        (Rules(), 9, 108, 4),
    ],
)
def test_decks_and_jokers(rules, seats, cards, jokers):
    dealt = sum(Match(rules, seats).shuffle(Random(0)).hands, ())
    assert (len(dealt), dealt.count("XX")) == (cards, jokers)


def test_the_largest_sets_still_play_four_at_most():
    round = table("22222222XXXXXXXX / 3 / 4 / 5 / 6 / 7", rules="decks=2 jokers=4")
    assert legal(round) == "2222 222 22 2 222X 22X 2X X 22XX 2XX XX 2XXX XXX XXXX"
