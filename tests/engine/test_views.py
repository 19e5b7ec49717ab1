import pickle
from operator import attrgetter
from random import Random

import pytest

from president import Dealt, Exchanged, Played, Position, Round, Rules
from president.cards import pack, sort_cards
from tests.support.notation import moments, table
from tests.support.reference_rules import letters

SEATS = range(2, 13)
# Equal orders are the same object only while a cache holds it, so compare what they are made from.
PUBLIC_FIELDS = [
    *(name for name in Position.__slots__ if name not in ("hands", "set_aside", "rank_order")),
    "rank_order.rules",
    "rank_order.reversed",
]


@pytest.mark.parametrize("seats", SEATS)
def test_a_view_gives_the_real_public_state(seats):
    rng = Random(seats)
    for match in (match for seed in range(6) for match in moments(seats, seed)):
        round, real = match.round, match.round.position
        if not (real.returns or round.over or rng.random() < 0.1):
            continue
        for seat in {round.turn, rng.randrange(seats), *round.offers()}:
            view = round.view(seat)
            for name in PUBLIC_FIELDS:
                assert attrgetter(name)(view.position) == attrgetter(name)(real), name
            assert view.position.hands == [real.hands[s] if s == seat else 0 for s in range(seats)]
            others = [card for s in range(seats) if s != seat for card in round.hands[s]]
            assert view.unseen == sort_cards([*others, *round.set_aside])
            assert view.position.set_aside == 0
            assert view.reversed == real.reversed
            assert view.moves == [view.check(cards) for cards in view.legal]
            assert view.top == (list(view.pile[-1].cards) if view.pile else [])


@pytest.mark.parametrize("seats", SEATS)
def test_a_history_holds_no_other_seats_secrets(seats):
    for seed in range(3):
        for match in moments(seats, seed):
            round = match.round
            if len(match.records[-1].moves) > 3 and not round.over:
                continue
            for seat in (None, *range(seats)):
                dealt, *events = history = round.history(seat)
                assert dealt.hand == (() if seat is None else match.records[-1].deal.hands[seat])
                assert not any(isinstance(event, Dealt) for event in events)
                trading = seat is not None and round.roles[seat] not in (None, "neutral")
                gifts = [event for event in events if isinstance(event, Exchanged)]
                assert len(gifts) <= trading
                for gift in gifts:
                    played = [c for e in events if isinstance(e, Played) and e.seat == seat
                              for c in e.cards]  # fmt: skip
                    assert sorted([*dealt.hand, *gift.got]) == sorted(
                        [*round.hands[seat], *gift.gave, *played]
                    )
                assert events == round.history(seat, since=seats + 1) == history[1:]


@pytest.mark.parametrize("free_return", [False, True])
def test_a_view_is_the_same_whatever_the_others_hide(free_return):
    roles = ["president", "pigeon", "vice_president", "vice_pigeon", "neutral"]
    views = []
    for hidden in (["4C", "5C"], ["5C", "4C"]):
        hands = [["3C", "6C", "7C"], ["8C", "9C", "TC"], [hidden[0], "JC"], ["QC", "KC"]]
        round = Round(Rules(free_return=free_return), [*hands, [hidden[1], "AC"]], 1, roles=roles)
        for _ in range(2 * free_return + 1):
            round.play(round.turn, round.legal(round.turn)[0])
        views.append(pickle.dumps([round.view(0), round.view(1), round.history(None)]))
    assert views[0] == views[1]


def test_changing_a_view_or_a_copy_leaves_the_round_alone():
    round = table("79 / 78 / 68", "7")
    before = round.view(1)
    view = round.view(1)
    for part in (view.hand, view.top, view.legal[0], view.counts, view.history):
        part.clear()
    twin = round.copy()
    twin.play(1, twin.legal(1)[0])
    assert round.view(1) == before != twin.view(1)
    assert round.position.hands[1] == pack(before.hand)


def test_the_kinds_of_view():
    round = table("93 / 45 / 9996 / 8", "9", "square=anytime")
    assert [round.view(seat).kind for seat in range(4)] == ["wait", "play", "offer", "wait"]
    assert list(map(letters, round.view(2).legal)) == ["999", ""]
    assert round.view(0).legal == []
