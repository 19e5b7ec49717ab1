"""Trains the expert's network, mostly against itself and the yardstick, and writes its weights.

python training/train.py
"""

import argparse
import pickle
import time
from ctypes import CDLL, c_uint64
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np
from check import check
from native import build
from optimizer import Optimizer
from selfplay import measure, play_batch
from tables import KEEPER, LEARNER, LOWEST, draw_setting, setting, to_array
from weights import RELEASED, SHIPPED, Weights

from president import Rules
from president.bots.features.blocks import FEATURES
from president.storage.whole_writes import write_whole

WARM_UP = 100  # batches, in which a new critic learns enough to be listened to
TABLES = 100_000
REPORTS = 40


class Schedule(NamedTuple):
    """The rate and the bonus are those at the start, and fall over the run."""

    batch: int  # decisions
    learning_rate: float
    entropy_bonus: float


EXPLORING = Schedule(65_536, 4e-3, 0.03)
REFINING = Schedule(131_072, 3e-3, 0.02)


@dataclass
class Run:
    """All that a stopped run needs to go on."""

    seed: int
    batches: int
    schedule: Schedule
    policy: Optimizer
    critic: Optimizer
    done: int = 0
    seconds: float = 0


def start(library: CDLL, seed: int, batches: int, schedule: Schedule, earlier: Path | None) -> Run:
    rng = np.random.default_rng(seed)
    policy = Weights.from_bytes(earlier.read_bytes()) if earlier else Weights.random(FEATURES, rng)
    critic = Weights.random(library.critic_features(), rng)
    return Run(seed, batches, schedule, Optimizer(policy), Optimizer(critic))


def report(library: CDLL, run: Run) -> None:
    policy = run.policy.weights
    tables = (setting(Rules(), [LEARNER, *[kind] * 3], False) for kind in (LOWEST, KEEPER))
    lowest, keepers = (measure(library, to_array([t]), policy, policy, 3000, 0) for t in tables)
    print(
        f"batch {run.done}, {run.seconds:.0f} s: "
        f"{lowest} against lowest, {keepers} against set keepers",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description="Train the expert's network.")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument(
        "--batches", type=int, default=8000, help=f"of {EXPLORING.batch} decisions each"
    )
    parser.add_argument("--refine", action="store_true", help="batches twice as large, and gentler")
    parser.add_argument(
        "--start-from", type=Path, help="weights to improve, instead of random ones"
    )
    parser.add_argument("--output", type=Path, default=SHIPPED)
    parser.add_argument(
        "--checkpoint",
        type=Path,
        help="a file to save the run in; if it exists, that run goes on, with its seed and length",
    )
    options = parser.parse_args()

    library, checkpoint = build(), options.checkpoint
    if checkpoint and checkpoint.exists():
        run = pickle.loads(checkpoint.read_bytes())
    else:
        schedule = REFINING if options.refine else EXPLORING
        run = start(library, options.seed, options.batches, schedule, options.start_from)
    policy, critic, rng = run.policy, run.critic, Random(run.seed)
    settings = to_array(draw_setting(rng) for _ in range(TABLES))
    released = Weights.from_bytes(RELEASED.read_bytes())
    check(library, policy.weights, 30, rng)
    batch, learning_rate, entropy_bonus = run.schedule
    while run.done < run.batches:
        began, remaining = time.process_time(), 1 - run.done / run.batches
        run.done += 1
        # A seed for each batch, so that stopping a run does not change what it makes.
        library.seed(c_uint64(Random(f"{run.seed} {run.done}").getrandbits(64)))
        bonus = entropy_bonus * (0.1 + 0.9 * remaining)
        play_batch(library, settings, policy, critic, released, batch, bonus)
        policy.climb(learning_rate * remaining * min(run.done / WARM_UP, 1) ** 2)
        critic.climb(learning_rate * remaining * min(5 * run.done / WARM_UP, 1))
        run.seconds += time.process_time() - began
        if run.done * REPORTS % run.batches < REPORTS:
            report(library, run)
            options.output.write_bytes(policy.weights.to_bytes())
            if checkpoint:
                write_whole(checkpoint, pickle.dumps(run))
    # Again, since trained weights are larger and try the whole-number arithmetic harder.
    check(library, policy.weights, 30, rng)


if __name__ == "__main__":
    main()
