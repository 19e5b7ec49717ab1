"""A sample is right if some deal leads to it through all that the seat has seen."""

import random
from collections import Counter
from itertools import combinations
from random import Random
from statistics import fmean

import pytest

from president import Exchanged, Match, Played, Round, Rules
from president.cards import deck, ranks_in, without
from tests.support.notation import last_order, moments
from tests.support.reference_rules import ORDER, Reference, exchanges, letters, minus


def hands_of(position):
    return ["".join(ORDER[rank] for rank in ranks_in(hand)) for hand in position.hands]


def picks(hand, size):
    return dict.fromkeys(map("".join, combinations(hand, size)))


def undo_exchange(high, low, size, free, known, pending):
    """(high's hand as dealt, low's, the gift back), or None if no deal leads to these hands."""
    for back in [known[1]] if known else [""] if pending else picks(low, size):
        for best in [known[0]] if known else picks(letters(high + back)[::-1], size):
            if Counter(back) - Counter(low) or Counter(best) - Counter(high + back):
                continue
            dealt_high = letters(minus(high + back, best))
            dealt_low = letters(minus(low, back) + best)
            if dealt_low[-size:] == letters(best) and (free or dealt_high[:size] == back):
                return dealt_high, dealt_low, back
    return None


def replay(match, view, sample):
    rules, round, dealt = match.rules, match.round, view.history[0]
    plays = [(e.seat, letters(e.cards)) for e in view.history if isinstance(e, Played)]
    hands = [
        letters(hand + "".join(cards for by, cards in plays if by == seat))
        for seat, hand in enumerate(hands_of(sample))
    ]
    order = last_order(match)
    gifts = []
    for high, low, size in exchanges(order, rules):
        pending = any(trade.high == high for trade in round.position.returns)
        known = None
        if view.seat in (high, low):
            told = [event for event in round.history(high) if isinstance(event, Exchanged)]
            best, back = (told[0].got, told[0].gave) if told else (round.received(high), ())
            known = letters(best), letters(back)
        undone = undo_exchange(hands[high], hands[low], size, rules.free_return, known, pending)
        assert undone, f"seats {high} and {low} cannot have traded: {hands}"
        hands[high], hands[low], back = undone
        gifts += [(high, back)] * (rules.free_return and not pending)
    assert hands[view.seat] == letters(dealt.hand)
    assert tuple(map(len, hands)) == dealt.counts
    set_aside = "".join(ORDER[rank] for rank in ranks_in(sample.set_aside))
    assert letters("".join(hands) + set_aside) == letters(deck(rules.decks, rules.jokers))
    if not order and rules.opener != "left":
        assert {"queen-of-hearts": "Q", "three-of-clubs": "3"}[rules.opener] in hands[dealt.leader]
    reference = Reference(rules, hands, dealt.leader, order)
    for seat, cards in gifts + plays:
        reference.play(seat, cards)
    assert (reference.hands, reference.turn) == (hands_of(sample), sample.turn)


@pytest.mark.parametrize("seats", range(2, 13))
def test_a_sampled_deal_replays_from_the_start(seats):
    rng = Random(seats)
    for seed in range(6):
        for match in moments(seats, seed, Rules() if seed < 2 else None):
            round = match.round
            if round.position.returns:
                viewers = range(seats)
            else:
                chance = 0.01 if round.number == 1 else 0.06
                viewers = [rng.randrange(seats)] * (not round.over and rng.random() < chance)
            for view in map(round.view, viewers):
                sample = view.sample(rng)
                replay(match, view, sample)
                assert sorted(sample.playout().order) == list(range(seats))


def test_a_card_given_stays_with_its_taker_until_it_is_played():
    checked = 0
    for match in (match for seed in range(3) for match in moments(4, seed, Rules())):
        round = match.round
        if round.number == 2 and not round.over:
            pigeon, president = round.roles.index("pigeon"), round.roles.index("president")
            view = round.view(pigeon)
            gave = view.history[1].gave
            played = [card for e in view.history if isinstance(e, Played) for card in e.cards]
            kept = letters(without(gave, played))
            assert not Counter(kept) - Counter(hands_of(view.sample(Random(0)))[president])
            checked += bool(kept)
    assert checked


def test_first_round_samples_are_even():
    view = next(moments(4, 0, Rules())).round.view(0)
    rng = Random(0)
    seen = Counter("".join(hands_of(view.sample(rng))[1] for _ in range(1000)))
    share = view.counts[1] / len(view.unseen)
    for rank, count in Counter(letters(view.unseen)).items():
        assert seen[rank] / 1000 == pytest.approx(count * share, abs=0.1)


@pytest.mark.parametrize("role", ["president", "vice_pigeon", "neutral"])
def test_samples_are_as_strong_as_the_exchange_makes_real_hands(role):
    rng = Random(0)
    roles = ["president", "vice_president", "neutral", "vice_pigeon", "pigeon"]
    excess = [0] * 5
    for _ in range(300):
        round = Round(Rules(), Match(Rules(), 5).shuffle(rng).hands, 4, roles=roles, number=2)
        sample = round.view(roles.index(role)).sample(rng)
        for seat, (drawn, real) in enumerate(zip(sample.hands, round.position.hands, strict=True)):
            excess[seat] += fmean(ranks_in(drawn)) - fmean(ranks_in(real))
    assert max(map(abs, excess)) / 300 < 0.25


def test_without_a_generator_samples_follow_random_seed():
    view = next(moments(4, 0, Rules())).round.view(0)
    draws = []
    for seed in (1, 1, 2):
        random.seed(seed)
        draws.append(view.sample().hands)
    assert draws[0] == draws[1] != draws[2]
