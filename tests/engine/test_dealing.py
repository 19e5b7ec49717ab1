"""The rules on who gets which cards, roles and seats, and the table for two."""

import pickle
from collections import Counter
from random import Random

import msgspec
import pytest

from president import Deal, Exchanged, Match, Round, Rules
from president.cards import deck, pack
from president.roles import roles_for
from president.rules import HOUSE_RULES, idle_rules
from tests.support.notation import moments, random_rules, with_hidden_cards_moved

ROLES = ("president", "vice_president", "vice_pigeon", "pigeon")


def first_round(rules, seats, seed=0):
    match = Match(rules, seats)
    return match.start_round(match.shuffle(Random(seed)))


def finish(match):
    while not match.round.over:
        match.play(match.round.turn, match.round.legal(match.round.turn)[0])


@pytest.mark.parametrize(
    ("rules", "seats", "each", "set_aside"),
    [
        (Rules(), 2, 15, 24),
        (Rules(jokers=0, even_deal=True), 2, 15, 22),
        (Rules(even_deal=True), 4, 13, 2),
        (Rules(even_deal=True), 6, 9, 0),
        (Rules(even_deal=True), 11, 9, 9),
    ],
)
def test_the_rest_of_an_even_deal_is_set_aside(rules, seats, each, set_aside):
    round = first_round(rules, seats)
    assert (round.counts, len(round.set_aside)) == ([each] * seats, set_aside)
    view = round.view(0)
    assert view.deck is None
    assert sorted(view.hand + view.unseen) == sorted(deck(round.rules.decks, rules.jokers))


@pytest.mark.parametrize("seats", [2, 11])
def test_the_openers_card_is_never_set_aside_in_round_1(seats):
    rules = Rules(even_deal=True, opener="queen-of-hearts")
    for seed in range(60):
        round = first_round(rules, seats, seed)
        assert "QH" not in round.set_aside
        assert "QH" in round.hands[round.turn]


def test_nor_does_a_sample_set_the_second_decks_aside():
    queens, rng = ["QC", "QD", "QS"] * 2, Random(0)
    rest = [card for card in deck(2, 2) if card[0] != "Q"]
    cards = [*queens, *rest[:3], "QH", "QH", *rest[3:]]
    hands = [cards[9 * seat : 9 * seat + 9] for seat in range(11)]
    view = Round(Rules(even_deal=True, opener="queen-of-hearts"), hands, 1).view(0)
    assert not any(view.sample(rng).set_aside & 15 * pack(["QH"]) for _ in range(100))


def test_the_openers_card_may_be_set_aside_later():
    match = Match(Rules(opener="queen-of-hearts"), 2)
    match.start_round(match.shuffle(Random(0)))
    finish(match)
    assert any("QH" not in sum(match.shuffle(Random(seed)).hands, ()) for seed in range(20))


@pytest.mark.parametrize("seats", [2, 4, 7, 11])
def test_no_view_or_sample_depends_on_which_cards_are_set_aside(seats):
    rng, swapped = Random(seats), 0
    for seed in range(4):
        rules = msgspec.structs.replace(random_rules(rng, seats), even_deal=True, jokers=2)
        for match in moments(seats, seed, rules):
            round = match.round
            if round.over or rng.random() > 0.1:
                continue
            twin = with_hidden_cards_moved(round, round.turn, rng)
            swapped += twin.set_aside != round.set_aside
            views = round.view(round.turn), twin.view(round.turn)
            samples = [view.sample(Random(seed)) for view in views]
            assert len({(sample.key(), sample.set_aside) for sample in samples}) == 1
            assert pickle.dumps(views[0]) == pickle.dumps(views[1])
    assert swapped > 10


def test_samples_set_aside_any_unseen_card_alike():
    view, rng = first_round(Rules(), 2).view(0), Random(0)
    jokers = sum(view.sample(rng).set_aside // pack(["XX"]) for _ in range(1000))
    assert view.unseen.count("XX")
    assert jokers / 1000 == pytest.approx(view.unseen.count("XX") * 24 / 39, abs=0.07)


def test_a_deal_must_set_aside_just_what_the_rules_do():
    even, whole = (Match(Rules(even_deal=even), 4).shuffle(Random(0)) for even in (True, False))
    first, second, *others = even.hands
    for rules, hands in (
        (Rules(), even.hands),
        (Rules(even_deal=True), whole.hands),
        (Rules(even_deal=True), (first, first, *others)),
        (Rules(even_deal=True), (first[1:], first[:1] + second, *others)),
    ):
        with pytest.raises(ValueError, match="dealt evenly"):
            Match(rules, 4).start_round(Deal(hands, 0))


def test_two_seats_are_president_and_pigeon_and_trade_two_cards():
    *_, match = moments(2, 0, Rules())
    assert sorted(match.round.roles) == ["pigeon", "president"]
    assert len(match.round.history(0)[1].gave) == 2
    assert sum(match.scores) == 2


@pytest.mark.parametrize("free_return", [False, True])
@pytest.mark.parametrize(
    ("exchange", "sizes"), [("classic", [2, 1, 1, 2]), ("one", [1, 0, 0, 1]), ("none", [0] * 4)]
)
def test_who_swaps_how_many_cards(exchange, sizes, free_return):
    hands = Match(Rules(), 4).shuffle(Random(0)).hands
    round = Round(Rules(exchange=exchange, free_return=free_return), hands, 3, roles=ROLES)
    while round.view(round.turn).kind == "give":
        round.play(round.turn, round.legal(round.turn)[0])
    told = [[e for e in round.history(seat) if isinstance(e, Exchanged)] for seat in range(4)]
    assert [sum(len(event.got) for event in events) for events in told] == sizes
    assert [len(events) for events in told] == [min(size, 1) for size in sizes]


@pytest.mark.parametrize(("president_leads", "leading"), [(False, "pigeon"), (True, "president")])
def test_drawn_roles_bring_an_exchange_and_a_leader_but_no_points(president_leads, leading):
    rules = Rules(drawn_roles=True, opener="three-of-clubs", president_leads=president_leads)
    presidents = Counter()
    for seed in range(80):
        match = Match(rules, 4)
        deal = match.shuffle(Random(seed))
        round = match.start_round(deal)
        presidents[deal.drawn[0]] += 1
        assert round.view(0).roles == roles_for(deal.drawn)
        assert round.roles[round.turn] == leading
        assert isinstance(round.history(0)[1], Exchanged)
        assert match.scores == (0, 0, 0, 0)
    assert min(presidents[seat] for seat in range(4)) > 10
    finish(match)
    assert not match.shuffle(Random(0)).drawn


def test_a_deal_has_a_draw_just_when_the_rules_call_for_one():
    hands = Match(Rules(), 3).shuffle(Random(0)).hands
    for drawn_roles, drawn, why in (
        (True, (), "drawn-roles"),
        (False, (0, 1, 2), "drawn-roles"),
        (True, (0, 1, 1), "each seat once"),
    ):
        with pytest.raises(ValueError, match=why):
            Match(Rules(drawn_roles=drawn_roles), 3).start_round(Deal(hands, 0, drawn))


def test_a_deal_without_a_draw_is_stored_as_its_hands_and_leader_alone():
    # Finished rounds are compared between computers by a digest of this.
    assert msgspec.json.encode(Deal((("3C",),), 0)) == b'{"hands":[["3C"]],"leader":0}'


def test_players_sit_by_rank_and_keep_their_points():
    match, rng, points = Match(Rules(seat_by_rank=True), 4), Random(0), [0] * 4
    ranking, seatings = (0, 1, 2, 3), set()
    for number in range(6):
        round = match.start_round(match.shuffle(rng))
        seatings.add(match.players)
        assert match.players == ranking
        assert round.view(0).scores == tuple(points[player] for player in ranking)
        assert not number or (round.roles, round.turn) == (ROLES, 3)
        finish(match)
        ranking = tuple(match.players[seat] for seat in round.result.order)
        for behind, player in enumerate(reversed(ranking)):
            points[player] += behind
        assert match.scores == tuple(points)
    assert len(seatings) > 1


@pytest.mark.parametrize(
    ("rules", "seats", "rounds", "idle"),
    [
        (Rules(), 4, None, "decks opening-card"),
        (Rules(opener="three-of-clubs"), 7, None, ""),
        (Rules(), 6, None, "even-deal opening-card"),
        (Rules(), 2, None, "decks even-deal opening-card pass-locks seat-by-rank"),
        (Rules(jokers=0, exchange="none"), 7, 5, "free-return joker-is opening-card"),
        (Rules(opener="three-of-clubs"), 7, 1, "exchange free-return president-leads seat-by-rank"),
        (
            Rules(opener="three-of-clubs", drawn_roles=True),
            7,
            1,
            "opener opening-card seat-by-rank",
        ),
    ],
)
def test_which_rules_change_nothing(rules, seats, rounds, idle):
    assert sorted(idle_rules(rules, seats, rounds)) == idle.split()


@pytest.mark.parametrize("seats", [2, 4, 6])
def test_any_value_of_an_idle_rule_gives_the_same_match(seats):
    rng = Random(seats)
    for seed in range(6):
        rules, rounds = random_rules(rng, seats), rng.choice([1, 2])
        *_, usual = moments(seats, seed, rules, rounds)
        for rule in map(HOUSE_RULES.get, idle_rules(rules, seats, rounds) - {"decks"}):
            for value in set(rule.values) - {rule.value_in(rules)}:
                *_, match = moments(seats, seed, rule.set_in(rules, value), rounds)
                assert match.scores == usual.scores
                moves = [[cards for _, cards in m.records[-1].moves] for m in (match, usual)]
                assert moves[0] == moves[1], rule.name
