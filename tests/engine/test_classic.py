"""The fourteen classic rules, by example. See `tables` for the notation."""

from random import Random

import pytest

from president import Deal, Exchanged, IllegalPlay, Match, Rules, Skipped, UnreadableCard
from president.legality import REASONS
from president.roles import roles_for
from tests.support.notation import legal, moments, play, state, table
from tests.support.reference_rules import letters

FOUR_ROLES = ("president", "vice_president", "vice_pigeon", "pigeon")


@pytest.mark.parametrize("seats", range(3, 9))
def test_rules_1_and_2_the_leader_gets_the_first_card(seats):
    match = Match(Rules(), seats)
    deals = [match.shuffle(Random(seed)) for seed in range(60)]
    for deal in deals:
        sizes = [len(deal.hands[(deal.leader + step) % seats]) for step in range(seats)]
        assert sizes == [len(range(step, 54, seats)) for step in range(seats)]
        cards = sum(deal.hands, ())
        assert (len(set(cards)), cards.count("XX")) == (53, 2)
    assert {deal.leader for deal in deals} == set(range(seats))


def test_rule_2_the_pigeon_leads_later_rounds():
    *_, match = moments(5, 0, Rules(), rounds=4)
    for result, record in zip(match.results, match.records[1:], strict=False):
        assert record.moves[0][0] == result.order[-1]
        assert len(record.deal.hands[result.order[-1] - 1]) == 10


@pytest.mark.parametrize(
    ("hands", "moves", "expected"),
    [
        # 3: the order of ranks
        ("83 / 3456789TJQKA2 / 4", "8", "8 9 T J Q K A 2 -"),
        # 4: jokers
        ("XX / 45 / 67 / 89", "", "X XX"),
        ("X / 45 / 67", "", "X"),
        ("AA3 / 3XX / 4", "AA", "XX -"),
        ("993 / 899KX / 4", "99", "99 9X KX -"),
        ("A3 / 42X / 4", "A", "2 X -"),
        # 5: leads, in the order of `legal`
        ("7777X / 4 / 5", "", "7777 777 77 7 777X 77X 7X X"),
        ("3KKXX / 4 / 5", "", "3 KK K 3X KKX KX X 3XX KKXX KXX XX"),
        # 6: answers
        ("553 / 24 / 67 / 89", "55", "-"),
        ("553 / X4 / 67", "55", "-"),
        ("5553 / 22 / 67", "555", "-"),
        ("53 / 666 / 7", "5", "6 -"),
        # 7: a pass gives up one turn
        ("43 / K5 / 67 / 89", "4 - 6 - -", "K -"),
    ],
)
def test_what_may_be_played(hands, moves, expected):
    assert legal(table(hands, moves)) == expected


@pytest.mark.parametrize(
    ("hands", "moves", "expected"),
    [
        # 8: an equal play skips
        ("79 / 7 / 68 / 8T", "7 7", "3 on 7"),
        ("79 / 74 / - / 8T / 56", "7 7", "4 on 7"),
        ("79 / 74 / 68 / 7T", "7 7 7", "1 on 7"),
        ("79 / 84 / 68 / 8T", "7 8 - 8", "1 on 8"),
        ("9X3 / 994 / JJ5 / QQ6", "9X 99", "3 on 99"),
        ("993 / 9X4 / JJ5 / QQ6", "99 9X", "3 on 9X"),
        ("773 / 74 / 68", "7 - - 7", "1 on 7"),
        # 9: the end of a trick
        ("79 / 74 / 68 / 8T", "7 7 -", "0 on 7"),
        ("79 / 74 / 68 / 8T", "7 7 - -", "1 leads"),
        ("79 / 74 / 68 / 8T", "7 7 8 -", "1 on 8"),
        ("79 / 74 / - / -", "7 7", "1 leads"),
        ("79 / 74 / 68", "7 - -", "0 leads"),
        # 10: 2s
        ("23 / 45 / 67", "2", "0 leads"),
        ("X3 / 45 / 67", "X", "0 leads"),
        ("553 / 2X4 / 67", "55 2X", "1 leads"),
        ("553 / XX4 / 67", "55 XX", "1 leads"),
        ("AX3 / 45 / 67", "AX", "1 on AX"),
        # 11: going out
        ("K / 45 / 67 / 89", "K - -", "3 on K"),
        ("K / 45 / 67 / 89", "K - - -", "1 leads"),
        ("K / - / 67 / 89", "K - -", "2 leads"),
        ("K / 45 / 6A / 89", "K - A - -", "2 leads"),
        ("2 / 45 / 67 / 89", "2", "1 leads"),
        ("XX / - / 67 / 89", "XX", "2 leads"),
        ("79 / 7 / 68", "7 7 -", "2 leads"),
        ("34 / 56 / K", "3 5 K - -", "0 leads"),
        # 12: the end of a round
        ("3 / 4 / 56", "3 4", "order 012"),
        ("35 / 7 / 7 / 2", "3 7 7 - 2", "order 1230"),
    ],
)
def test_who_plays_next(hands, moves, expected):
    assert state(table(hands, moves)) == expected


def test_rule_8_the_skip_is_announced_but_not_once_the_round_is_over():
    assert table("79 / 7 / 68 / 8T", "7 7").history(None)[-1] == Skipped(2)
    assert Skipped(0) not in table("79 / 7 / -", "7 7").history(None)


def test_rule_12_roles():
    assert roles_for([2, 0, 1]) == ("neutral", "pigeon", "president")
    assert roles_for([3, 2, 1, 0]) == FOUR_ROLES[::-1]
    assert roles_for(range(6)) == (*FOUR_ROLES[:2], "neutral", "neutral", *FOUR_ROLES[2:])


@pytest.mark.parametrize(
    ("dealt", "roles", "after"),
    [
        ("349K / 58Q / 67A / TJ2X", FOUR_ROLES, "9K2X 8QA 567 34TJ"),
        # The gifts come from the hands as dealt, even when those received are weaker.
        ("KA2 / 789 / 345", ("president", "neutral", "pigeon"), "452 789 3KA"),
    ],
)
def test_rule_13_the_exchange(dealt, roles, after):
    assert " ".join(map(letters, table(dealt, roles=roles).hands)) == after


def test_rule_13_only_the_two_seats_see_their_gifts():
    round = table("349 / 58 / 67 / TJ2 / QK", roles=(*FOUR_ROLES, "neutral"))
    seen = [
        [(letters(e.gave), letters(e.got)) for e in round.history(seat) if isinstance(e, Exchanged)]
        for seat in (0, 1, 2, 3, 4, None)
    ]
    assert seen == [[("34", "J2")], [("5", "7")], [("7", "5")], [("J2", "34")], [], []]


def test_rule_14_scores_add_up():
    assert table("35 / 7 / 8 / 2", "3 7 8 2", scores=[10, 0, 0, 1]).result.scores == (10, 3, 2, 2)
    *_, match = moments(4, 0, Rules(), rounds=3)
    assert (sum(match.scores), match.over) == (18, True)
    match.rounds = None
    assert not match.over


REFUSALS = [
    ("round_over", "12", "", "3 / 4 / 56", "3 4", "2:5"),
    ("not_your_turn", "6", "", "34 / 56 / 78", "3", "2:7"),
    ("not_your_turn", "6", "", "34 / 56 / 78", "3", "2:-"),
    ("not_your_turn", "6", "square=anytime", "34 / 56 / 3338", "3", "2:33"),
    ("not_held", "1", "", "34 / 56 / 78", "", "K"),
    ("must_lead", "5", "", "34 / 56 / 78", "", "-"),
    ("mixed_ranks", "5", "", "34X / 56 / 78", "", "34X"),
    ("too_many", "5", "", "3333X / 56 / 78", "", "3333X"),
    ("wrong_count", "6", "", "334 / 26 / 78", "33", "2"),
    ("too_low", "6", "", "94 / 56 / 78", "9", "6"),
    ("too_low", "6", "revolution", "99994 / KKKK / 78", "9999", "KKKK"),
    ("must_beat", "equal=forbidden", "equal=forbidden", "94 / 96 / 78", "9", "9"),
    ("must_match", "equal=match", "equal=match", "94 / 96 / K8", "9 9", "K"),
    ("too_few", "more-cards", "more-cards=allowed", "773 / 89 / 5", "77", "8"),
    ("too_low", "6", "more-cards=allowed", "73 / 44 / 5", "7", "44"),
    (
        "must_beat",
        "equal=forbidden",
        "more-cards=allowed equal=forbidden",
        "73 / 77 / 5",
        "7",
        "77",
    ),
    ("must_match", "equal=match", "more-cards=beats equal=match", "73 / 74 / 88", "7 7", "88"),
    ("joker_not_wild", "joker-is", "joker-is=top", "7X / 4 / 5", "", "7X"),
    ("too_low", "6", "joker-is=top top-open two-trumps", "XX3 / 24 / 5", "XX", "2"),
    ("must_open", "opening-card", "opening-card opener=queen-of-hearts", "3QX / 4 / 5", "", "3"),
    ("must_open", "opening-card", "opening-card opener=three-of-clubs", "3QX / 4 / 5", "", "X"),
    ("gift_size", "free-return", "free-return", "345 / 678 / 9TJ", "", "3"),
]


@pytest.mark.parametrize(("reason", "rule", "rules", "hands", "moves", "attempt"), REFUSALS)
def test_an_illegal_play_names_its_rule(reason, rule, rules, hands, moves, attempt):
    roles = ("president", "neutral", "pigeon") if rules == "free-return" else None
    round = table(hands, moves, rules, roles=roles)
    before = [round.view(seat) for seat in range(3)]
    with pytest.raises(IllegalPlay) as refusal:
        play(round, attempt)
    assert refusal.value.reason == reason
    assert str(refusal.value).endswith(f"(rule {rule})")
    assert [round.view(seat) for seat in range(3)] == before


def test_every_reason_has_an_example():
    assert {reason for reason, *_ in REFUSALS} == set(REASONS)


def test_one_card_cannot_be_played_twice():
    with pytest.raises(IllegalPlay, match="do not hold"):
        table("33 / 4 / 5").play(0, ["3C", "3C"])


@pytest.mark.parametrize("cards", [["10H"], ["3c"], [""], [3], [None], [["3C"]], "3C"])
def test_what_is_no_card_is_unreadable(cards):
    with pytest.raises(UnreadableCard):
        table("33 / 4 / 5").play(0, cards)


def test_a_match_replays_from_its_records():
    *_, played = moments(6, 3, rounds=3)
    again = Match(played.rules, 6, 3)
    for record in played.records:
        again.start_round(record.deal)
        for seat, cards in record.moves:
            again.play(seat, cards)
    assert again.results == played.results


def test_a_match_refuses_what_is_out_of_order():
    match = Match(Rules(), 4)
    deal = match.shuffle(Random(0))
    first, second, *rest = deal.hands
    with pytest.raises(ValueError, match="No round"):
        match.play(0, [])
    for wrong in (
        Deal((first, first, *rest), 0),
        Deal((first + second[:3], second[3:], *rest), 0),
        Deal(deal.hands, 4),
    ):
        with pytest.raises(ValueError, match="whole deck"):
            match.start_round(wrong)
    match.start_round(deal)
    with pytest.raises(ValueError, match="only after"):
        match.start_round(deal)
    with pytest.raises(ValueError, match="no seat -1"):
        match.play(-1, [])
