from collections import Counter
from random import Random

import pytest

from president import Match, Round, Rules, Skipped, TrickOver, View
from president.bots import hints
from president.bots.expert import Decision, expert
from president.bots.hints import REASONS, hint
from president.cards import JOKER, pack, without
from tests.support.seeded_tables import moments, power, ranks, staged

TOP = 12
COMPARISONS = {
    "safer",
    "spares_joker",
    "spares_top",
    "sheds_more",
    "keeps_some",
    "harder",
    "thriftier",
}


def is_true(reason: str, round: Round, view: View, cards: list[str]) -> bool:
    """Checks a reason on the real round, with every hand open."""
    seat, after = view.seat, round.copy()
    if cards:
        after.play(seat, cards)
    events = after.history(seat, len(round.log))
    plays = [play for play in view.legal if play]
    left = after.hands[seat]

    def splits(play):
        return ranks(view.hand).count(play[0][0]) > ranks(play).count(play[0][0])

    def spends_best(play):
        return power(play[-1], view.reversed) >= TOP

    def spends_winner(play):
        has_ranked_jokers = view.rules.joker_is != "wild" and view.rules.jokers
        wins = play[-1] == JOKER if has_ranked_jokers else spends_best(play)
        return wins and not view.rules.top_open

    def is_strong(play):
        weaker = [card for card in view.hand if weakest([card]) < weakest(play)]
        return spends_best(play) or 2 * len(weaker) >= len(view.hand) - len(play)

    def weakest(cards):
        return min(power(card, view.reversed) for card in cards)

    def demotes(play):
        twin = round.copy()
        twin.play(seat, play)
        return seat in twin.position.demoted

    def goes_unanswered():
        while after.top:
            if set(after.offers()) - {seat} or after.legal(after.turn) != [[]]:
                return False
            after.play(after.turn, [])
        return after.turn == seat

    def finishes_next():
        rng, place = Random(0), len(round.position.finished)
        if view.kind == "play" and not cards:
            after.play(seat, [])
        while after.hands[seat] and not after.over:
            turn = after.view(after.turn)
            after.play(turn.seat, expert(turn) if turn.seat == seat else rng.choice(turn.legal))
        return after.position.finished[place] == seat

    def blocks():
        probe = after.position.copy()
        probe.bound, probe.hands[probe.turn] = False, pack(view.unseen)
        sizes = {move.size for move in probe.legal() if move.size} if probe.size else set()
        counts = [count for other, count in enumerate(view.counts) if other != seat and count]
        return min(counts) <= 2 and min(counts) < min(sizes, default=5) and not sizes & set(counts)

    pile = [card for play in view.pile for card in play.cards] + cards
    checks = {
        "only_move": lambda: view.legal == [cards],
        "goes_out": lambda: not left and seat in after.position.finished,
        "forced_win": finishes_next,
        "wins_ending": lambda: sum(map(bool, view.counts)) == 2 and finishes_next(),
        "revolution": lambda: after.position.reversed != round.position.reversed,
        "closes_square": lambda: (
            TrickOver(seat) in events
            and len(pile) >= 4
            and len({card[0] for card in pile[-4:] if card != JOKER}) <= 1
        ),
        "takes_lead": lambda: TrickOver(seat) in events,
        "unbeatable": goes_unanswered,
        "skips": lambda: any(isinstance(event, Skipped) for event in events),
        "binds": lambda: after.position.bound,
        "raises_count": lambda: len(cards) > len(view.top) > 0 and after.top == tuple(cards),
        "blocks": blocks,
        "sheds_weakest": lambda: weakest(cards) < weakest(left),
        "cheapest": lambda: weakest(cards) == min(map(weakest, plays)),
        "whole_set": lambda: not splits(cards),
        "avoids_last": lambda: not cards and all(map(demotes, plays)),
        "saves_best": lambda: not cards and all(map(spends_winner, plays)),
        "keeps_sets": lambda: not cards and all(splits(p) or spends_best(p) for p in plays),
        "saves_strong": lambda: not cards and all(splits(p) or is_strong(p) for p in plays),
        "gives_weakest": lambda: ranks(view.hand).startswith(ranks(cards)),
        "gives_loose": lambda: not set(ranks(cards)) & set(ranks(left)),
        "judgement": lambda: True,
    }
    assert checks.keys() | COMPARISONS == REASONS.keys()
    return checks[reason]()


def test_a_hint_is_the_experts_move_and_its_reason_is_true():
    seen = Counter()
    for round, view in moments(seed=10, matches=30, most_seats=6):
        cards, reason = hint(view)
        seen[reason] += 1
        assert cards == expert(view)
        assert is_true(reason, round, view, cards), (reason, cards, view)
    assert len(seen) >= len(REASONS) - len(COMPARISONS) - 3
    assert seen["judgement"] < (seen.total() - seen["only_move"]) / 4


def test_a_reason_tells_the_hint_from_the_play_in_mind():
    def strength(cards):
        is_wild = view.rules.joker_is == "wild"
        return min(TOP if is_wild else TOP + 1, *(power(card, view.reversed) for card in cards))

    def naturals(cards):
        return [card[0] for card in cards if card != JOKER]

    def is_trapped(cards):
        left = without(view.hand, cards) or cards
        return view.rules.no_two_finish and (len(cards) == 4 or strength(left) >= TOP)

    seen, rng = Counter(), Random(1)
    for round, view in moments(seed=11, matches=5, most_seats=5):
        other = rng.choice(view.legal)
        cards, reason = hint(view, other)
        if cards == other:
            continue
        seen[reason] += 1
        if reason in COMPARISONS:
            assert {
                "safer": lambda a, b: is_trapped(b),
                "spares_joker": lambda a, b: a.count(JOKER) < b.count(JOKER),
                "spares_top": lambda a, b: strength(a) < strength(b) >= TOP,
                "sheds_more": lambda a, b: len(a) > len(b),
                "keeps_some": lambda a, b: len(naturals(a)) < len(naturals(b)),
                "harder": lambda a, b: len(a) == len(b) and strength(a) > strength(b),
                "thriftier": lambda a, b: len(a) == len(b) and strength(a) < strength(b),
            }[reason](cards, other), (reason, cards, other)
        elif reason == "whole_set" and not other:
            raise AssertionError("a pass breaks up no set either")
        elif other and reason in ("whole_set", "cheapest", "sheds_weakest", "skips", "gives_loose"):
            assert not is_true(reason, round, view, other), (reason, cards, other)
    assert seen["judgement"] < seen.total() / 5 and len(seen.keys() & COMPARISONS) > 2


def test_an_8_is_not_preferred_to_a_5_for_breaking_no_pair(monkeypatch):
    view = staged("3K 58QQ 46", "3")
    five, eight = view.legal[:2]
    monkeypatch.setattr(hints, "decide", lambda view: Decision(view.check(eight), "judgement"))
    assert hint(view) == (eight, "whole_set")
    assert hint(view, five) == (eight, "harder")


def test_a_hand_of_jokers_alone_gets_its_reason():
    view = staged("XX 45 67")
    assert hint(view, ["XX"]) == (["XX", "XX"], "goes_out")


def test_a_forced_win_is_named():
    cards, reason = hint(staged("42 5K 6Q"))
    assert (ranks(cards), reason) == ("2", "forced_win")


def test_there_is_no_hint_out_of_turn():
    match = Match(Rules(), 4)
    round = match.start_round(match.shuffle(Random(0)))
    with pytest.raises(ValueError, match="nothing to decide"):
        hint(round.view((round.turn + 1) % 4))
