"""Random matches under random rules, followed move by move in the naive reference."""

from itertools import combinations
from random import Random

import pytest
from msgspec import structs

from president import Dealt, Exchanged, IllegalPlay, Played, Position, RoundOver
from president.cards import deck, pack
from president.moves import spell
from tests.support.notation import last_order, moments
from tests.support.reference_rules import Reference, hand_sizes, letters

SEATS = range(2, 13)


def plainly(event):
    if isinstance(event, Played):
        return ("played", event.seat, letters(event.cards))
    return (event.__struct_config__.tag, *structs.astuple(event))


def snapshot(round):
    position = round.position.copy()
    fields = [getattr(position, name) for name in Position.__slots__]
    return fields, [hand[:] for hand in round.hands], round.log[:], round.top


def check_the_end(match, reference, scores_before):
    round = match.round
    public = [e for e in round.history(None) if not isinstance(e, Dealt | Exchanged | RoundOver)]
    assert list(map(plainly, public)) == reference.events
    assert list(round.result.order) == reference.order
    assert [round.result.scores[seat] - scores_before[seat] for seat in reference.order] == list(
        reversed(range(match.seats))
    )
    played = [card for event in public if isinstance(event, Played) for card in event.cards]
    held = [card for hand in round.hands for card in hand]
    assert sorted(round.history(None)[0].counts) == hand_sizes(match.rules, match.seats)
    assert sorted([*played, *held, *round.set_aside]) == sorted(
        deck(match.rules.decks, match.rules.jokers)
    )
    assert list(map(letters, round.hands)) == reference.hands
    assert list(map(pack, round.hands)) == round.position.hands


@pytest.mark.parametrize("seats", SEATS)
def test_legal_lists_turns_events_and_rankings(seats):
    for seed in range(60 if seats <= 5 else 30 if seats <= 8 else 12):
        for match in moments(seats, seed):
            round, record = match.round, match.records[-1]
            if record.moves:
                seat, cards = record.moves[-1]
                reference.play(seat, letters(cards))  # noqa: F821
            else:
                deal = record.deal
                reference = Reference(match.rules, deal.hands, deal.leader, last_order(match))
            assert len(record.moves) < 108 * seats, "the round does not end"
            if round.over:
                check_the_end(match, reference, round.scores)
                continue
            assert round.turn == reference.turn, (seed, match.rules)
            anyone = range(seats) if match.rules.square == "anytime" else [round.turn]
            able = {seat: plays for seat in anyone if (plays := reference.legal(seat))}
            assert able == {
                seat: ["".join([card[0] for card in cards]) for cards in round.legal(seat)]
                for seat in (round.turn, *round.offers())
            }, (seed, match.rules)


@pytest.mark.parametrize("seats", SEATS)
def test_any_cards_are_accepted_if_listed_and_else_change_nothing(seats):
    rng = Random(seats)
    for match in (match for seed in range(4) for match in moments(seats, seed)):
        if rng.random() > 0.04:
            continue
        round = match.round
        before = snapshot(round)
        for seat in {round.turn, rng.randrange(seats), *round.offers()}:
            hand, listed = round.hands[seat], set(map(letters, round.view(seat).legal))
            # Neighbours in a sorted hand, and jokers, are what could pass for a set.
            start = rng.randrange(len(hand) + 1)
            some = hand[:-2][start : start + 5] + hand[-2:]
            for cards in (cards for size in range(6) for cards in combinations(some, size)):
                if letters(cards) in listed:
                    round.copy().play(seat, cards[::-1])
                else:
                    with pytest.raises(IllegalPlay):
                        round.play(seat, cards)
        assert snapshot(round) == before


@pytest.mark.parametrize("seats", SEATS)
def test_a_playout_is_the_round_that_the_same_moves_give(seats):
    for seed in range(10):
        match = next(match for match in moments(seats, seed) if match.round.number == 2)
        round = match.round
        lowest = round.position.copy().playout()
        assert sorted(round.position.copy().playout(Random(seed)).order) == list(range(seats))
        while not round.over:
            seat = (round.offers() or [round.turn])[0]
            assert round.legal(seat)[0] == spell(round.view(seat).moves[0], round.hands[seat])
            round.play(seat, round.legal(seat)[0])
        assert round.result.order == lowest.order
