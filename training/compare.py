"""Measures the shipped network against another, at many tables. Neither searches endings.

The shipped one plays one seat, and the other all the rest. Each deal is played from every seat.

python training/compare.py training/released.bin
"""

import argparse
from pathlib import Path

from native import build
from selfplay import measure
from tables import FROZEN, LEARNER, setting, to_array
from weights import SHIPPED, Weights

from president.rules import PRESETS, Rules

_JAPANESE = Rules(equal="forbidden", pass_locks=True, revolution=True, jokers=0)

# Each table's rules, its seats, and whether it is a later round, with roles and exchanges.
TABLES = {
    "Classic, 3 seats": (Rules(), 3, False),
    "Classic, 4 seats": (Rules(), 4, False),
    "Classic, 4 seats, with roles": (Rules(), 4, True),
    "Classic, 6 seats": (Rules(), 6, False),
    "Classic, 8 seats": (Rules(), 8, False),
    "Classic, 12 seats": (Rules(), 12, False),
    "english, 4 seats": (PRESETS["english"], 4, False),
    "lycee, 6 seats": (PRESETS["lycee"], 6, False),
    "The Japanese table": (_JAPANESE, 5, False),
    "Classic, 2 seats": (Rules(), 2, False),
    "joker-is=trump, 4 seats": (Rules(joker_is="trump"), 4, False),
    "top-open, 4 seats": (Rules(top_open=True), 4, False),
    "more-cards=beats, 4 seats": (Rules(more_cards="beats"), 4, False),
}


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure the network against another.")
    parser.add_argument("other", type=Path, help="the weights of the other seats")
    parser.add_argument("--weights", type=Path, default=SHIPPED)
    parser.add_argument("--deals", type=int, default=10_000)
    parser.add_argument("--seed", type=int, default=2028)
    options = parser.parse_args()

    library = build()
    ours, other = (Weights.from_bytes(f.read_bytes()) for f in (options.weights, options.other))
    for name, (rules, seats, with_roles) in TABLES.items():
        table = to_array([setting(rules, [LEARNER, *[FROZEN] * (seats - 1)], with_roles)])
        lead = measure(library, table, ours, other, options.deals, options.seed)
        print(f"{name:30}{lead}", flush=True)


if __name__ == "__main__":
    main()
