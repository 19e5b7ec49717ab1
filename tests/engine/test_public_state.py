from random import Random

from president import Round, Rules
from president.cards import pack
from president.events import Played
from president.position import Position
from president.view import public_state_of
from tests.support.seeded_tables import moments

HANDS = [["3C", "7C", "9C"], ["4C", "8C", "TC"], ["5C", "6C", "JC"]]


def test_a_view_is_right_in_whatever_order_views_are_read():
    seen = [(round.position.copy(), view) for round, view in moments(seed=1, matches=6)]
    Random(0).shuffle(seen)
    for position, view in seen:
        hands = [hand if seat == view.seat else 0 for seat, hand in enumerate(position.hands)]
        position.hands = hands
        assert view.position.key() == position.key()
        plays = [event for event in view.history if isinstance(event, Played)]
        for seat, played in enumerate(public_state_of(view).played):
            assert played == sum(pack(play.cards) for play in plays if play.seat == seat)


def test_one_deal_played_in_two_ways_gives_two_positions():
    for card, rank in (("3C", 0), ("7C", 4)):
        round = Round(Rules(), HANDS, 0)
        round.play(0, [card])
        assert round.view(1).position.rank == rank


def test_a_bot_that_spoils_its_view_spoils_no_other():
    round = Round(Rules(), HANDS, 0)
    round.play(0, ["3C"])
    view = round.view(1)
    view.position.play(view.moves[0])
    view.history.clear()
    assert (round.view(1).position.turn, round.view(1).position.rank) == (1, 0)


def test_a_view_replays_only_what_is_new_to_its_seat(monkeypatch):
    round = Round(Rules(), HANDS, 0)
    for seat, card in enumerate(["3C", "4C", "5C"]):
        round.play(seat, [card])
    assert round.view(0).position.turn == 0
    round.play(0, ["7C"])
    replayed = []
    monkeypatch.setattr(Position, "play", lambda _, move, seat: replayed.append(repr(move)))
    assert round.view(0).position
    assert replayed == ["<7>"]
