from collections import Counter
from math import inf
from random import Random

from president import Position
from president.bots import endings
from president.bots.counting import Outlook, partner_of, size_of, unseen_by
from president.bots.endings import duel_win, forced_win
from president.bots.expert import expert
from president.bots.hints import hint
from president.bots.reasons import Reason
from president.cards import TWO, pack, ranks_in
from tests.support.seeded_tables import moments, ranks, staged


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


def test_a_king_and_a_joker_go_out_together():
    for hands in ("KX 45 67", "KX AA2 67"):
        view = staged(hands)
        assert ranks(expert(view)) == "KX"
        assert hint(view) == (expert(view), Reason("goes_out", number=1))


def test_the_shortest_forced_win_is_taken_in_any_order_of_moves():
    view, rng = staged("422 5K 6Q"), Random(4)
    for _ in range(20):
        move = forced_win(Outlook.of_view(view), rng.sample(view.moves, len(view.moves)))
        assert repr(move) == "<2 2>"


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


def test_the_search_for_a_forced_win_is_skipped_only_where_it_would_fail(monkeypatch):
    views = [view for _, view in moments(seed=14, matches=15) if view.kind != "give"]
    found = [forced_win(Outlook.of_view(view), view.moves) for view in views]
    monkeypatch.setattr(endings, "_ranks_never_sure", lambda outlook: 0)
    assert found == [forced_win(Outlook.of_view(view), view.moves) for view in views]
    assert any(found)


def plays_to_win(position: Position, move, mover: int, seat: int, rival: int) -> float:
    """Plain minimax, in which the rival wins every race to close a carré."""
    after = position.copy()
    after.play(move, mover)
    spent = mover == seat and move.size > 0
    if after.over:
        return spent if after.order.index(seat) < after.order.index(rival) else inf
    replies = after.legal() if after.turn == rival else after.closing(rival)
    lines = [plays_to_win(after, reply, rival, seat, rival) for reply in replies]
    if after.turn == seat:
        lines.append(min(plays_to_win(after, m, seat, seat, rival) for m in after.legal()))
    return spent + max(lines)


def test_the_duel_takes_the_shortest_win_of_plain_minimax():
    found, shortened = [], 0
    for round, view in moments(seed=8, matches=80, most_seats=4):
        seat = view.seat
        rivals = [other for other, count in enumerate(view.counts) if count and other != seat]
        is_duel = view.kind == "play" and len(rivals) == 1 and not round.set_aside
        if is_duel and sum(view.counts) <= 7:
            plays = {m: plays_to_win(round.position, m, seat, seat, *rivals) for m in view.moves}
            wins = [move for move in view.moves if plays[move] < inf]
            found.append(duel_win(view, Outlook.of_view(view), view.moves))
            assert found[-1] is min(wins, key=plays.get, default=None)
            shortened += bool(wins) and found[-1] is not wins[0]
    assert 50 < found.count(None) < len(found) - 50
    assert shortened


def test_no_ending_is_called_won_on_a_guess_at_the_cards_set_aside():
    endings_met = 0
    for round, view in moments(seed=9, matches=20, most_seats=3):
        if round.set_aside and sum(map(bool, view.counts)) == 2:
            endings_met += 1
            assert duel_win(view, Outlook.of_view(view), view.moves) is None
    assert endings_met > 100


def test_a_duel_over_budget_claims_nothing(monkeypatch):
    view = staged("2 47K 55", "2")
    assert duel_win(view, Outlook.of_view(view), view.moves)
    monkeypatch.setattr(endings, "DUEL_BUDGET", 2)
    assert duel_win(view, Outlook.of_view(view), view.moves) is None


def test_an_exchange_tells_only_what_is_true_of_the_partners_hand():
    known = capped = 0
    for round, view in moments(seed=13, matches=20, most_seats=6):
        if partner := partner_of(view):
            hand = Counter(ranks_in(round.position.hands[partner.seat]))
            holds = Counter(ranks_in(partner.holds))
            assert holds <= hand
            assert max(hand - holds, default=0) <= partner.ceiling
            known += bool(holds)
            capped += partner.ceiling < TWO
    assert known > 100
    assert capped > 100
