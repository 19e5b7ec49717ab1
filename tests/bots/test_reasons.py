"""Each reason is checked on the real round, with its cards and its rules rather than counting."""

import re
from collections import Counter
from functools import cached_property
from itertools import combinations
from random import Random

import pytest

from president import Match, Rules, Skipped, TrickOver
from president.bots.expert import Decision, decide, expert
from president.bots.hints import hint
from president.bots.reasons import Reason, contrast, reason_for
from president.bots.review import HABITS
from president.cards import JOKER, LETTERS, pack
from president.client.ui.words import Words
from president.client.ui.words.reasons import reason_text
from tests.support.seeded_tables import moments, power, ranks, staged
from tests.support.texts import catalog

TOP = 12
CODES = {key.removeprefix("reason.") for key in catalog("en") if key.startswith("reason.")}
NAMES = ["Ana", "Bob", "Cléo", "Dan", "Eva", "Fred"]


def count(cards):
    return Counter(card[0] for card in cards)


class Tried:
    """A move, made on a copy of the round."""

    def __init__(self, round, view, cards):
        self.round, self.view, self.cards = round, view, cards
        self.spent = count(cards)
        self.left = count(view.hand) - self.spent
        self.splits = {rank for rank in self.spent if rank != "X" and self.left[rank]}

    def after(self):
        after = self.round.copy()
        if self.cards or self.view.kind != "offer":
            after.play(self.view.seat, self.cards)
        return after

    @cached_property
    def events(self):
        return self.after().history(self.view.seat, len(self.round.log))

    @property
    def wins_at_once(self):
        return TrickOver(self.view.seat) in self.events

    def power(self, letter, reversed=None):
        if letter == "X":
            return TOP if self.view.rules.joker_is == "wild" else TOP + 1
        return power(letter + "C", self.view.reversed if reversed is None else reversed)

    @property
    def strength(self):
        return min(map(self.power, self.spent))

    @property
    def outranked_by(self):
        unseen = self.view.unseen
        return round(100 * sum(self.power(c[0]) > self.strength for c in unseen) / len(unseen))

    def whole(self, letter):
        return Counter({letter: self.left[letter]})

    def left_in_order(self):
        reversed = self.after().position.reversed
        return sorted(self.left, key=lambda r: (r == "X", self.power(r, reversed)))

    def answers(self, seat, hand):
        """The plays that a seat could make on this one, if it held that hand."""
        probe = self.after().position.copy()
        if probe.over or not probe.size:
            return []
        probe.hands[seat] = pack(hand)
        out_of_turn = list(probe.closing(seat))
        while probe.size and probe.turn != seat:
            probe.play(probe.legal()[-1])
        return out_of_turn + (list(probe.legal()[:-1]) if probe.size else [])

    def lets_out(self, seat):
        size = self.view.counts[seat]
        hands = {ranks(hand): hand for hand in combinations(self.view.unseen, size)}
        return any(m.size == size for hand in hands.values() for m in self.answers(seat, hand))

    def goes_unanswered(self):
        after, seat = self.after(), self.view.seat
        while after.top:
            if set(after.offers()) - {seat} or after.legal(after.turn) != [[]]:
                return False
            after.play(after.turn, [])
        return after.turn == seat

    def finishes_next(self):
        after, seat, rng = self.after(), self.view.seat, Random(0)
        while after.hands[seat] and not after.over:
            turn = after.view(after.turn)
            after.play(turn.seat, expert(turn) if turn.seat == seat else rng.choice(turn.legal))
        return after.position.finished[len(self.round.position.finished)] == seat

    def ends_on(self, named):
        """Whether these are the last cards, and all of a kind that it is forbidden to end on."""
        reversed = self.after().position.reversed if self.left else self.view.reversed
        are_barred = all(self.power(rank, reversed) >= TOP for rank in named)
        return self.view.rules.no_two_finish and named == (self.left or self.spent) and are_barred


def is_true(reason, it, other):
    """Whether the reason holds of the move `it`, set against the `other`."""
    round, view, seat, number = it.round, it.view, reason.seat, reason.number
    named = Counter(LETTERS[rank] for rank in reason.ranks)
    first = next(iter(named), None)
    kept, spent = other.spent - it.spent, it.spent - other.spent
    if seat is not None and reason.holds != len(round.hands[seat]):
        return False

    def leads_next():
        return named == it.whole(it.left_in_order()[0])

    def is_a_set():
        return len(named) == 1 and named[first] == count(view.hand)[first] > 1

    def receives():
        return len(it.after().hands[seat]) == len(round.hands[seat]) + len(it.cards)

    def closes_square():
        pile = [card for play in view.pile for card in play.cards] + it.cards
        return len(pile) >= 4 and len({card[0] for card in pile[-4:] if card != JOKER}) <= 1

    def fewest_to_answer():
        return min((move.size for move in it.answers(seat, view.unseen)), default=5)

    def binds():
        return it.after().turn == seat and it.after().position.bound

    checks = {
        "goes_out": lambda: not it.left and it.after().position.finished[number - 1] == view.seat,
        "no_answer": lambda: view.legal == [[]] and view.pile[-1].seat == seat,
        "only_move": lambda: view.legal == [it.cards],
        "forced_win": lambda: named == it.left and it.finishes_next(),
        "wins_ending": lambda: named == count(round.hands[seat]) and it.finishes_next(),
        "revolution": lambda: (
            it.after().position.reversed != view.reversed
            and named == it.whole([rank for rank in it.left_in_order() if rank != "X"][-1])
        ),
        "closes_square": lambda: it.wins_at_once and closes_square() and leads_next(),
        "takes_lead": lambda: it.wins_at_once and leads_next(),
        "unbeatable": lambda: it.goes_unanswered() and leads_next(),
        "skips": lambda: Skipped(seat) in it.events,
        "binds": lambda: binds() and it.power(first) == it.strength,
        "blocks": lambda: reason.holds <= 2 and reason.holds < fewest_to_answer(),
        "raises_count": lambda: len(view.top) < number == len(it.cards) <= fewest_to_answer(),
        "avoids_last": lambda: other.ends_on(named),
        "denies": lambda: other.lets_out(seat) and not it.lets_out(seat),
        "spares_joker": lambda: named == Counter(X=kept["X"]),
        "spares_top": lambda: named == kept and other.strength >= TOP and not view.rules.top_open,
        "sheds_set": lambda: is_a_set() and first in other.splits and not it.left[first],
        "keeps_set": lambda: is_a_set() and first in other.splits and not it.spent[first],
        "keeps_from": lambda: named == kept and receives(),
        "keeps_strong": lambda: named == kept and number == other.outranked_by <= 50,
        "sheds_weakest": lambda: (
            it.strength < min(map(it.power, it.left))
            and named == it.whole(first)
            and it.power(first) == max(map(it.power, it.left))
        ),
        "keeps_some": lambda: named == kept,
        "harder": lambda: number == it.outranked_by < other.outranked_by,
        "sheds_more": lambda: number == it.left.total() < other.left.total(),
        "thriftier": lambda: named == kept and it.strength < other.strength,
        "higher": lambda: named == it.whole(first) and kept[first] and it.strength > other.strength,
        "saves_set": lambda: is_a_set() and named == kept,
        "judgement": lambda: named == kept,
        "lets_run": lambda: not it.cards and view.pile[-1].seat == seat and 0 < reason.holds <= 2,
        "declines_lead": lambda: not it.cards and named == kept and other.goes_unanswered(),
        "passes": lambda: not it.cards and named == kept,
        "demotes": lambda: it.ends_on(named) and view.seat in it.after().position.demoted,
        "strands": lambda: it.left and it.ends_on(named),
        "gives": lambda: named == spent and receives(),
        "lets_out": lambda: it.lets_out(seat) and not other.lets_out(seat),
        "spends_joker": lambda: named == Counter(X=spent["X"]) and number == it.left.total() > 0,
        "spends_top": lambda: named == it.spent and it.wins_at_once and number == it.left.total(),
        "splits": lambda: is_a_set() and first in it.splits and not other.splits,
        "spends": lambda: named == it.spent and not other.cards and number == it.left.total() > 0,
        "overspends": lambda: named == spent,
        "too_high": lambda: named == kept and it.strength > other.strength,
        "too_low": lambda: number == it.outranked_by > other.outranked_by,
        "too_few": lambda: named == kept and number == len(it.cards) < len(other.cards),
        "leaves": lambda: named == kept,
    }
    assert checks.keys() == CODES
    return checks[reason.code]()


def assert_true(reason, it, other):
    assert is_true(reason, it, other), (reason, it.cards, other.cards, it.view)
    for language in ("en", "fr"):
        blanks = catalog(language)[f"reason.{reason.code}"]
        assert bool(reason.ranks) == ("{cards}" in blanks or "{rank}" in blanks), reason
        assert (reason.seat is not None) == ("{name}" in blanks), reason
        assert reason.seat is None or NAMES[reason.seat] in reason_text(
            reason, NAMES, Words(language)
        )


def test_each_reason_and_each_flaw_is_true_of_its_position():
    seen, rng = Counter(), Random(1)
    for round, view in moments(seed=10, matches=12, most_seats=6):
        decision = decide(view)
        best = Tried(round, view, view.legal[view.moves.index(decision.move)])
        others = [Tried(round, view, cards) for cards in view.legal if cards != best.cards]
        reason = reason_for(view, decision)
        assert_true(reason, best, others[0] if others else best)
        seen[reason.code] += 1
        for other in rng.sample(others, min(2, len(others))):
            reason, flaw = contrast(view, decision, view.check(other.cards))
            assert_true(reason, best, other)
            assert_true(flaw, other, best)
            assert any(flaw.code in signs for signs in HABITS.values())
            seen.update([reason.code, flaw.code])
    assert len(CODES - seen.keys()) <= 3, CODES - seen.keys()
    assert seen["judgement"] < seen.total() / 50


@pytest.mark.parametrize(("language", "word"), [("en", "or"), ("fr", "ou")])
def test_no_reason_has_an_or(language, word):
    texts = [catalog(language)[key] for key in catalog(language) if key.startswith("reason")]
    assert [text for text in texts if re.search(rf"\b{word}\b", text)] == []


def said(view, move, other):
    decision = Decision(view.check(move), "judgement")
    reasons = contrast(view, decision, view.check(other))
    return [reason_text(reason, NAMES, Words("en")) for reason in reasons]


def test_a_pass_with_no_set_in_hand_names_the_card_that_it_saves():
    view = staged("Q345 7TJK 468A", "Q")
    assert said(view, [], view.legal[0]) == [
        "It saves a king, outranked by 14% of the unseen cards.",
        "It spent a king early, with 3 cards still to shed.",
    ]


def test_a_card_that_nothing_outranks_gets_no_percentage():
    view = staged("Q345 7TJK 468", "Q")
    assert said(view, [], view.legal[0])[0] == "It saves a king, which no unseen card outranks."


def test_the_player_who_is_about_to_go_out_is_named():
    view = staged("466 K 789")
    assert said(view, view.legal[1], view.legal[0]) == [
        "Nobody can answer it, so you can lead a 4 next.",
        "Bob, down to 1 card, might have gone out on it.",
    ]


def test_a_hint_is_the_experts_move():
    view = staged("42 5K 6Q")
    assert hint(view) == (expert(view), Reason("forced_win", (LETTERS.index("4"),)))


def test_a_hand_of_jokers_alone_gets_its_reason():
    assert hint(staged("XX 45 67"), ["XX"]) == (["XX", "XX"], Reason("goes_out", number=1))


def test_there_is_no_hint_out_of_turn():
    match = Match(Rules(), 4)
    round = match.start_round(match.shuffle(Random(0)))
    with pytest.raises(ValueError, match="nothing to decide"):
        hint(round.view((round.turn + 1) % 4))
