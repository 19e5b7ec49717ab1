"""What a newcomer to the library tries first."""

import pickle
from random import Random

import pytest

import president.bots
from president import IllegalPlay, Match, Round, Rules, RulesError, UnreadableCard
from president.bots.counting import unseen_by
from president.cards import pack
from president.moves import PASS, gift_of, play_of
from president.protocol.wire import UnknownRule, client_message
from president.rules import PRESETS
from tests.support.docs import page
from tests.support.notation import moments, state, table

PUZZLE = [["7C", "9C"], ["4C", "7D"], ["6C", "8C"]]


@pytest.mark.parametrize("rules", [Rules(), Rules(opener="queen-of-hearts")])
def test_a_puzzle_hides_only_the_cards_that_it_dealt(rules):
    view = Round(rules, PUZZLE, leader=0).view(1)
    assert view.unseen == ["6C", "7C", "8C", "9C"]
    assert unseen_by(view) == pack(view.unseen)
    rng = Random(1)
    deals = {tuple(view.sample(rng).hands) for _ in range(60)}
    assert len(deals) == 6
    assert {(hands[0] + hands[2], hands[1]) for hands in deals} == {
        (pack(view.unseen), pack(view.hand))
    }


@pytest.mark.parametrize(
    ("rule", "value", "choices"),
    [
        ("equal", "matchh", "'skip', 'match'"),
        ("jokers", 9, "0, 1, 2, 3, 4"),
        ("jokers", "2", "0, 1, 2, 3, 4"),
        ("pass_locks", "off", "False, True"),
        ("square", True, "'off'"),
        ("decks", [], "0, 1, 2"),
    ],
)
def test_rules_refuse_a_value_that_they_lack(rule, value, choices):
    with pytest.raises(RulesError, match=f"{rule} cannot be .* The choices are: {choices}"):
        Rules(**{rule: value})


def test_rules_take_what_python_takes_for_a_switch_or_a_number():
    loose = Rules(revolution=1, pass_locks=None, two_trumps=4, jokers=1.0)
    assert repr(loose) == repr(Rules(revolution=True, two_trumps=True, jokers=1))
    assert pickle.loads(pickle.dumps(loose)) == loose


def test_the_wire_still_names_a_value_that_it_lacks():
    with pytest.raises(UnknownRule, match=r"\$\.rules\.equal"):
        client_message({"type": "configure", "rules": {"equal": "matchh"}})


@pytest.mark.parametrize("seat", [-1, 3])
def test_a_seat_must_exist(seat):
    round = Round(Rules(), PUZZLE, leader=0)
    for call in (
        round.view,
        round.legal,
        round.history,
        round.position.points,
        lambda seat: round.play(seat, ["6C"]),
        lambda seat: round.play(seat, PASS),
        lambda seat: Round(Rules(), PUZZLE, seat),
    ):
        with pytest.raises(ValueError, match=f"There is no seat {seat}: the seats are 0 to 2"):
            call(seat)


def test_a_hand_must_hold_cards():
    with pytest.raises(UnreadableCard, match="'10H' is not a card"):
        Round(Rules(), [["10H"], *PUZZLE], 0)


def test_a_seat_has_points_once_it_is_out():
    position = table("2 / 4 / 56 / 78", "2 4", "no-two-finish").position
    early = position.points(0), position.points(1)
    with pytest.raises(ValueError, match="Seat 2 still holds cards"):
        position.points(2)
    assert early == (position.playout().points(0), position.points(1)) == (0, 3)


def test_a_match_takes_every_entry_of_legal_and_of_moves_alike():
    kinds, rng = set(), Random(1)
    by_cards, by_moves = (Match(PRESETS["lycee"], 4, rounds=3) for _ in range(2))
    while not by_cards.over:
        deal = by_cards.shuffle(rng)
        round, _ = by_cards.start_round(deal), by_moves.start_round(deal)
        while not round.over:
            view = round.view(rng.choice([round.turn, *round.offers()]))
            pick = rng.randrange(len(view.legal))
            by_cards.play(view.seat, view.legal[pick])
            by_moves.play(view.seat, view.moves[pick])
            kinds.add((view.kind, bool(view.legal[pick])))
    assert by_moves.records == by_cards.records
    assert kinds >= {("give", True), ("offer", True), ("offer", False), ("play", False)}


def test_declining_an_offer_changes_nothing_and_needs_an_offer():
    round = table("93 / 45 / 9996 / 8", "9", "square=anytime")
    before = round.history(2), round.position.key()
    round.play(2, [])
    round.play(2, PASS)
    assert (round.history(2), round.position.key()) == before
    with pytest.raises(IllegalPlay, match="not your turn"):
        round.play(3, [])


@pytest.mark.parametrize("move", [play_of(5, 1, 0), play_of(4, 2, 1), gift_of(pack(["2C", "2D"]))])
def test_a_move_must_be_held(move):
    round = table("79 / 47 / 68")
    with pytest.raises(IllegalPlay, match="do not hold"):
        round.play(0, move)
    assert state(round) == "0 leads"


def test_a_key_forgets_the_way_to_a_position():
    one, other = (table("459 / 7 / 8", moves).position for moves in ("4 - - 5 - -", "5 - - 4 - -"))
    assert {one.key(): "seen"}[other.key()] == "seen"
    assert one.key() != table("459 / 7 / 8", "4 - - 9 - -").position.key()


@pytest.mark.parametrize("seed", range(8))
def test_positions_with_one_key_go_on_alike(seed):
    ending = next(m for m in moments(4, seed) if sum(m.round.counts) <= 8).round.position
    futures, stack = {}, [ending]
    while stack:
        position = stack.pop()
        seats = [] if position.over else [position.turn, *position.offers()]
        nexts = []
        for seat in seats:
            for move in position.legal() if seat == position.turn else position.closing(seat):
                nexts.append(position.copy())
                nexts[-1].play(move, seat)
        stack += [] if position.key() in futures else nexts
        future = position.order, [after.key() for after in nexts]
        assert futures.setdefault(position.key(), future) == future


def test_a_position_prints_as_its_hands():
    round = table("779 / 4X / -", "77")
    assert repr(round.position) == "<Position 9 / 4X / -, seat 1 to play on 77>"
    assert repr(round.view(1).position) == "<Position ? / 4X / -, seat 1 to play on 77>"
    assert repr(round.position.playout()) == "<Position - / 4X / -, over, order 2 0 1>"


def test_the_built_in_bots_are_documented():
    for name in president.bots.__all__:
        assert f"`president.bots.{name}(" in page("bots/library.md")


@pytest.mark.parametrize(
    ("hands", "options", "complaint"),
    [
        ("7C 7C / 4C / 5C", {}, "2 of 7C, and the deck 1"),
        ("7C / 7C / 5C", {}, "2 of 7C, and the deck 1"),
        ("7C / 7C / 7C / 3C / 4C / 5C / 6C / 8C / 9C", {}, "3 of 7C, and the deck 2"),
        ("XX XX / XX / 5C", {}, "allow more `jokers`"),
        (" / 4C / 5C", {}, "Seat 0 has no cards"),
        ("4C / / ", {}, "two seats must hold cards"),
        ("3C / 4C / 5C", {"roles": ["president", "pigeon"]}, "each of the 3 seats"),
        ("3C 6C / 4C / ", {"roles": ["president", "neutral", "pigeon"]}, "too few cards"),
    ],
)
def test_a_round_refuses_a_start_that_no_game_could_have(hands, options, complaint):
    with pytest.raises(ValueError, match=complaint):
        Round(Rules(), [hand.split() for hand in hands.split("/")], 0, **options)


def test_two_decks_hold_a_card_twice():
    round = Round(Rules(decks=2), [["7C", "7C"], *([f"{rank}C"] for rank in "34568")], 0)
    assert ["7C", "7C"] in round.legal(0)
