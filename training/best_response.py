"""Measures how soft a table is: what a copy of the network gains by training for it alone.

The copy plays one seat, and the unchanged network all the others. Neither searches endings.

python training/best_response.py --seats 6 --preset lycee
"""

import argparse
from ctypes import CDLL, c_uint64
from pathlib import Path

import numpy as np
from native import build
from optimizer import Optimizer
from selfplay import measure, play_batch
from tables import FROZEN, LEARNER, Settings, setting, to_array
from weights import RELEASED, SHIPPED, Weights

from president.rules import RulesError, parse_rules

BATCH = 16_384
LEARNING_RATE = 2e-3
CRITIC_RATE = 8e-3
ENTROPY_BONUS = 0.01
CRITIC_FIRST = 0.1  # the share of the batches that train the new critic only


def respond(library: CDLL, table: Settings, frozen: Weights, batches: int, seed: int) -> Weights:
    policy = Optimizer(Weights.from_bytes(frozen.to_bytes()))
    critic = Optimizer(Weights.random(library.critic_features(), np.random.default_rng(seed)))
    # An earlier network must not grow into the inputs and neurons that it is padded with.
    padding = frozen.flat == 0
    library.seed(c_uint64(2 * seed))
    for batch in range(batches):
        remaining = 1 - batch / batches
        play_batch(library, table, policy, critic, frozen, BATCH, ENTROPY_BONUS * remaining)
        critic_only = batch < CRITIC_FIRST * batches
        policy.climb(0 if critic_only else LEARNING_RATE * remaining)
        policy.weights.flat[padding] = 0
        critic.climb(CRITIC_RATE * remaining)
    return policy.weights


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure how soft a table is.")
    parser.add_argument("--seats", type=int, default=4)
    parser.add_argument("--preset", default="classic")
    parser.add_argument("--rule", action="append", default=[], metavar="NAME[=VALUE]")
    parser.add_argument("--roles", action="store_true", help="later rounds, with their exchanges")
    source = parser.add_mutually_exclusive_group()
    source.add_argument("--weights", type=Path, default=SHIPPED)
    source.add_argument("--released", action="store_true", help="the yardstick's weights")
    parser.add_argument("--batches", type=int, default=600, help=f"of {BATCH} decisions each")
    parser.add_argument("--deals", type=int, default=30_000, help="on which the gain is measured")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    try:
        rules = parse_rules(options.preset, options.rule).for_seats(options.seats)
    except RulesError as error:
        parser.error(str(error))

    file = RELEASED if options.released else options.weights
    frozen = Weights.from_bytes(file.read_bytes())
    table = to_array([setting(rules, [LEARNER, *[FROZEN] * (options.seats - 1)], options.roles)])
    library = build()
    response = respond(library, table, frozen, options.batches, options.seed)
    gain = measure(library, table, response, frozen, options.deals, 2 * options.seed + 1)
    print(f"After {options.batches * BATCH:,} decisions, the copy gains {gain} points a round.")


if __name__ == "__main__":
    main()
