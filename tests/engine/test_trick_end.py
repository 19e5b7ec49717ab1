import pytest

from president.view import public_position
from tests.support.notation import table


@pytest.mark.parametrize(
    ("hands", "moves", "rules", "why"),
    [
        ("79 / 45 / 68", "7 -", "", None),
        ("79 / 45 / 68", "7 - -", "", "unanswered"),
        ("79 / 74 / -", "7 7", "", "unanswered"),
        ("79 / 42 / 68", "7 2", "", "top_rank"),
        ("79 / 4X / 68", "7 X", "", "top_rank"),
        ("779 / 774 / 68", "77 77", "square=closes", "square"),
        ("79 / 45 / 7778", "7 2:777", "square=anytime", "square"),
        ("92222 / 45 / 68", "2222", "", "top_rank"),
        ("92222 / 45 / 68", "2222", "square=closes", "square"),
        ("92222 / 45 / 68", "2222", "revolution", "top_rank"),
        ("33339 / 45 / 68", "3333 - -", "revolution", "unanswered"),
    ],
)
def test_the_engine_says_why_a_trick_ended_and_a_watcher_can_ask(hands, moves, rules, why):
    round = table(hands, moves, rules)
    assert round.position.trick_end == why
    assert public_position(round.rules, round.history(None)).trick_end == why


def test_nobody_is_bound_once_the_round_is_over():
    round = table("7 / 7 / 7 / 8", "7 7", "equal=match")
    assert round.position.bound
    round.play(2, round.legal(2)[0])
    assert round.over
    assert not round.position.bound
