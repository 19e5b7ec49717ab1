from random import Random

from president import Position
from president.bots import endings
from president.bots.counting import Outlook, size_of, unseen_by
from president.bots.endings import duel_win, forced_win
from president.cards import pack
from tests.bots.tables import moments, staged


def test_counting_agrees_with_the_view():
    for _, view in moments(seed=5, matches=4):
        assert unseen_by(view) == pack(view.unseen)
        assert size_of(unseen_by(view)) == len(view.unseen)


def test_no_seat_could_answer_a_sure_play_even_with_the_best_unseen_cards():
    sure = 0
    for round, view in moments(seed=6, matches=15):
        outlook = Outlook.of_view(view)
        for play in view.moves:
            if not play.size or not outlook.is_sure(play):
                continue
            after = round.position.copy()
            after.play(play, view.seat)
            while after.size and not after.over:
                sure += 1
                after.hands[after.turn] = outlook.unseen
                room = view.counts[after.turn]
                assert not [answer for answer in after.legal() if 0 < answer.size <= room]
                after.play(after.legal()[-1])
    assert sure > 300


def test_a_forced_win_is_found_in_the_right_order():
    view = staged("4AA2 5KK 6QQ")
    outlook = Outlook.of_view(view)
    assert repr(forced_win(outlook, view.moves)) == "<A A>"
    assert forced_win(outlook, view.moves[:1]) is None


def test_two_weak_cards_are_no_forced_win():
    view = staged("452 6KK 6QQ")
    assert forced_win(Outlook.of_view(view), view.moves) is None


def test_a_forced_win_does_not_end_on_a_forbidden_2():
    view = staged("A2 5K 6Q", no_two_finish=True)
    assert repr(forced_win(Outlook.of_view(view), view.moves)) == "<2>"


def test_a_forced_win_goes_out_before_anyone_plays_a_card():
    rng, runs = Random(7), 0
    for round, view in moments(seed=7, matches=15):
        move = forced_win(Outlook.of_view(view), view.moves)
        if not move:
            continue
        runs += move.packed != pack(view.hand)
        position = round.position.copy()
        position.play(move, view.seat)
        while position.hands[view.seat]:
            assert set(position.offers()) <= {view.seat}
            if position.turn == view.seat:
                moves = rng.sample(position.legal(), len(position.legal()))
                position.play(forced_win(Outlook.of_position(position), moves))
            else:
                [only_pass] = position.legal()
                position.play(only_pass)
        assert view.seat in position.finished
    assert runs > 50


def wins(position: Position, move, mover: int, seat: int, rival: int) -> bool:
    """Plain minimax, in which the rival wins every race to close a carré."""
    after = position.copy()
    after.play(move, mover)
    if after.over:
        return after.order.index(seat) < after.order.index(rival)
    replies = after.legal() if after.turn == rival else after.closing(rival)
    if not all(wins(after, reply, rival, seat, rival) for reply in replies):
        return False
    return after.turn == rival or any(wins(after, m, seat, seat, rival) for m in after.legal())


def test_the_duel_agrees_with_plain_minimax():
    found = []
    for round, view in moments(seed=8, matches=40, most_seats=4):
        rivals = [seat for seat, count in enumerate(view.counts) if count and seat != view.seat]
        if view.kind == "play" and len(rivals) == 1 and sum(view.counts) <= 8:
            best = (m for m in view.moves if wins(round.position, m, view.seat, view.seat, *rivals))
            found.append(duel_win(view, Outlook.of_view(view), view.moves))
            assert found[-1] is next(best, None)
    assert 50 < found.count(None) < len(found) - 50


def test_a_duel_over_budget_claims_nothing(monkeypatch):
    view = staged("2 47K 55", "2")
    assert duel_win(view, Outlook.of_view(view), view.moves)
    monkeypatch.setattr(endings, "DUEL_BUDGET", 2)
    assert duel_win(view, Outlook.of_view(view), view.moves) is None
