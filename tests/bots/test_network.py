from collections import Counter
from itertools import islice
from pkgutil import get_data
from random import Random
from struct import iter_unpack, pack

import pytest

from president.bots.counting import Outlook
from president.bots.expert import best_first, is_wasteful
from president.bots.features import Situation
from president.bots.features.blocks import FEATURES
from president.bots.habits import read_habits
from president.bots.network import FORMAT, HEADER, MAGIC, SCALE, Network, shipped
from president.cards import RANKS
from president.moves import ONLY
from tests.support.seeded_tables import moments, staged

FIRST, SECOND = 6, 4


def weights_file(rows, format=FORMAT):
    flat = [weight for row in rows for weight in row]
    return HEADER.pack(MAGIC, format, FEATURES, FIRST, SECOND) + pack(f"<{len(flat)}h", *flat)


def random_rows(rng):
    widths = [FIRST] * FEATURES + [SECOND] * (FIRST + 2)
    return [[rng.randint(-1000, 1000) for _ in range(width)] for width in widths]


def test_packed_rows_compute_what_plain_arithmetic_does():
    rng = Random(9)
    rows = random_rows(rng)
    network = Network(weights_file(rows))
    *hidden, biases, output = rows[FEATURES:]
    for _ in range(50):
        features = rng.choices(range(FEATURES), k=200)
        first = [max(0, sum(rows[row][i] for row in features)) for i in range(FIRST)]
        second = [
            max(0, biases[j] * SCALE + sum(first[i] * hidden[i][j] for i in range(FIRST)))
            for j in range(SECOND)
        ]
        score = sum(second[j] * output[j] for j in range(SECOND)) / SCALE**3
        removed = rng.choices(range(FEATURES), k=5)
        assert network.scores(features[:150] + removed, [(features[150:], removed)]) == [score]


def decisions(seed, matches):
    for _, view in moments(seed, matches):
        if len(view.legal) > 1:
            outlook = Outlook.of_view(view)
            yield view, outlook, Situation(view, outlook, read_habits(view))


@pytest.mark.parametrize("file", ["expert.bin", "glance.bin"])
def test_the_shipped_weights_leave_room_in_their_lanes(file):
    data = get_data("president.bots", file)
    first, second = HEADER.unpack_from(data)[3:]
    weights = [weight for (weight,) in iter_unpack("<h", data[HEADER.size :])]
    hidden = weights[FEATURES * first :]
    largest = 0
    for view, _, situation in islice(decisions(seed=3, matches=6), 0, None, 5):
        added, removed = situation.of_move(view.moves[0])
        features = (Counter(situation.shared() + added) - Counter(removed)).elements()
        rows = [weights[row * first : (row + 1) * first] for row in features]
        largest = max(largest, *(abs(sum(lane)) for lane in zip(*rows, strict=True)))
    assert 0 < 3 * largest < 2**15
    # The second layer holds whatever the first can: a lane's weights, and then its bias.
    for lane in range(second):
        assert 2**15 * sum(map(abs, hidden[lane : (first + 1) * second : second])) < 2**31


def test_the_network_all_but_never_prefers_a_play_that_it_is_not_asked_about():
    with_a_choice = preferred = 0
    for view, outlook, situation in decisions(seed=5, matches=20):
        wasteful = [is_wasteful(view, outlook, move) for move in view.moves]
        if any(wasteful):
            scores = shipped().scores(situation.shared(), map(situation.of_move, view.moves))
            with_a_choice += 1
            preferred += wasteful[scores.index(max(scores))]
    assert with_a_choice > 100
    assert preferred <= with_a_choice // 50


def test_the_glance_all_but_never_changes_the_networks_choice():
    differences = []
    for view, outlook, situation in decisions(seed=7, matches=10):
        moves = [move for move in view.moves if not is_wasteful(view, outlook, move)]
        scores = shipped().scores(situation.shared(), map(situation.of_move, moves))
        chosen = best_first(view, outlook, read_habits(view))[0]
        differences.append(scores[moves.index(chosen)] < max(scores))
    assert len(differences) > 500
    assert sum(differences) <= len(differences) // 40


def test_weights_of_another_format_or_cut_short_are_refused():
    rows = random_rows(Random(9))
    for data in (b"", weights_file(rows, FORMAT + 1), weights_file(rows)[:-2]):
        with pytest.raises(ValueError, match="reinstall"):
            Network(data)


def test_habits_note_the_ranks_passed_over_and_the_surprises():
    def shunned(habits):
        return "".join(rank for index, rank in enumerate(RANKS) if habits.shunned[2] & ONLY[index])

    hands = "99TT3 KK4 QQ5"
    _, second, third = read_habits(staged(hands, "99 - QQ"))
    assert (shunned(second), shunned(third)) == ("9TJQKA2", "9TJ")
    _, later, _ = read_habits(staged(hands, "99 - QQ - KK"))
    assert shunned(later) == "9TJQA2"
    assert (second.surprises[2], later.surprises[2]) == (0, 1)
