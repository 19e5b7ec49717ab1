from random import Random
from struct import pack

import pytest

from president.bots.features import FEATURES
from president.bots.habits import read_habits
from president.bots.network import FORMAT, HEADER, MAGIC, SCALE, Network
from president.cards import RANKS
from president.moves import ONLY
from tests.support.seeded_tables import staged

FIRST, SECOND = 6, 4


def weights_file(rows, format=FORMAT):
    flat = [weight for row in rows for weight in row]
    return HEADER.pack(MAGIC, format, FEATURES, FIRST, SECOND) + pack(f"<{len(flat)}h", *flat)


def random_rows(rng):
    widths = [FIRST] * FEATURES + [SECOND] * (FIRST + 2)
    return [[rng.randint(-(2**15), 2**15 - 1) for _ in range(width)] for width in widths]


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
        assert network.scores(features[:150], [features[150:]]) == [score]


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
