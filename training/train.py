"""Trains the expert's network from nothing, by PPO, and writes its weights.

python training/train.py
"""

import argparse
import time
from ctypes import CDLL, c_float, c_uint64
from pathlib import Path
from random import Random

import numpy as np
from check import check
from native import Weights, build

from president.bots.features import FEATURES

SHIPPED = Path(__file__).parent.parent / "president" / "bots" / "expert.bin"

BATCH = 32_768
MINIBATCH = 4096
LEARNING_RATE = 1.2e-3
WEIGHT_DECAY = 0.03
LAMBDA = 0.5  # of generalised advantage estimation
CLIP = 0.2
ENTROPY_BONUS = 0.03
REPORTS = 20
# Scripted opponents, as tables.h numbers them.
LOWEST, KEEPER = 1, 2


class Learner:
    """A network, and Adam climbing its gradient."""

    def __init__(self, inputs: int, rng: np.random.Generator) -> None:
        self.weights = Weights.random(inputs, rng)
        self.gradient = Weights(inputs)
        self._mean = np.zeros_like(self.weights.flat)
        self._square = np.zeros_like(self.weights.flat)
        self._steps = 0
        # A hidden neuron sums many positive inputs, so equal steps would swing it much further.
        self._pace = Weights(inputs)
        self._pace.flat[:] = 1
        self._pace.hidden[:] = 0.3

    def climb(self, rate: float) -> None:
        slope = self.gradient.flat
        # Rows that are seldom used would decay into subnormal numbers, which are very slow.
        slope += 1e-12
        self._steps += 1
        self._mean += 0.1 * (slope - self._mean)
        self._square += 0.001 * (slope * slope - self._square)
        self.weights.flat *= 1 - rate * WEIGHT_DECAY
        rate *= (1 - 0.999**self._steps) ** 0.5 / (1 - 0.9**self._steps)
        self.weights.flat += rate * self._pace.flat * self._mean / (np.sqrt(self._square) + 1e-3)
        slope[:] = 0


def improve(library: CDLL, policy: Learner, critic: Learner, remaining: float) -> None:
    """Play one batch and learn from it. `remaining` falls from 1 to 0 over the training."""
    count = library.collect(policy.weights.pointer, critic.weights.pointer, BATCH, c_float(LAMBDA))
    bonus = c_float(ENTROPY_BONUS * (0.1 + 0.9 * remaining))
    for start in range(0, count - MINIBATCH + 1, MINIBATCH):
        span = start, start + MINIBATCH
        library.policy_gradient(
            policy.weights.pointer, policy.gradient.pointer, *span, c_float(CLIP), bonus
        )
        policy.climb(LEARNING_RATE * remaining)
        library.critic_gradient(critic.weights.pointer, critic.gradient.pointer, *span)
        critic.climb(LEARNING_RATE * remaining)


def main() -> None:
    parser = argparse.ArgumentParser(description="Train the expert's network.")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--batches", type=int, default=8000, help=f"of {BATCH} decisions each")
    parser.add_argument("--output", type=Path, default=SHIPPED)
    options = parser.parse_args()

    library = build()
    library.seed(c_uint64(options.seed))
    rng = np.random.default_rng(options.seed)
    policy, critic = Learner(FEATURES, rng), Learner(library.critic_features(), rng)
    check(library, policy.weights, 100, Random(options.seed))
    for batch in range(1, options.batches + 1):
        improve(library, policy, critic, 1 - (batch - 1) / options.batches)
        if batch * REPORTS % options.batches < REPORTS:
            lowest, keeper = (
                library.measure(policy.weights.pointer, opponent, 20_000)
                for opponent in (LOWEST, KEEPER)
            )
            print(
                f"batch {batch}, {time.process_time():.0f} s: "
                f"{lowest:.3f} against lowest, {keeper:.3f} against set keepers",
                flush=True,
            )
            options.output.write_bytes(policy.weights.to_bytes())
    # Again, since trained weights are larger and try the whole-number arithmetic harder.
    check(library, policy.weights, 10, Random(options.seed))


if __name__ == "__main__":
    main()
