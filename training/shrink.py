"""Teaches a smaller network, the glance, to rate moves as the shipped one does.

Run it whenever the shipped weights change.

python training/shrink.py
"""

import argparse
from ctypes import c_uint64
from pathlib import Path
from random import Random

import numpy as np
from check import check
from native import build
from optimizer import Optimizer
from tables import draw_setting, to_array
from weights import GLANCE, SHIPPED, Weights

FIRST_KEPT, SECOND_KEPT = 128, 16  # neurons
BATCH = 65_536  # decisions
LEARNING_RATE = 4e-3  # at the start, and it falls over the run
WARM_UP = 20  # batches
TABLES = 100_000


def weightiest_first(teacher: Weights) -> Weights:
    """The same network, with each layer's neurons in the order of their effect on the score."""
    outgoing = np.linalg.norm(teacher.hidden * teacher.output, axis=1)
    first = np.argsort(-np.linalg.norm(teacher.inputs, axis=0) * outgoing)
    second = np.argsort(-np.linalg.norm(teacher.hidden, axis=0) * abs(teacher.output))
    weights = Weights()
    weights.inputs[:], weights.hidden[:] = (
        teacher.inputs[:, first],
        teacher.hidden[first][:, second],
    )
    weights.biases[:], weights.output[:] = teacher.biases[second], teacher.output[second]
    return weights


def silence_the_rest(weights: Weights) -> None:
    weights.inputs[:, FIRST_KEPT:] = weights.hidden[FIRST_KEPT:] = 0
    weights.hidden[:, SECOND_KEPT:] = weights.biases[SECOND_KEPT:] = 0


def main() -> None:
    parser = argparse.ArgumentParser(description="Train the glance from the shipped network.")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--batches", type=int, default=4000, help=f"of {BATCH} decisions each")
    parser.add_argument("--output", type=Path, default=GLANCE)
    options = parser.parse_args()

    library, rng = build(), Random(options.seed)
    library.seed(c_uint64(rng.getrandbits(64)))
    settings = to_array(draw_setting(rng) for _ in range(TABLES))
    teacher = Weights.from_bytes(SHIPPED.read_bytes())
    pupil = Optimizer(weightiest_first(teacher))
    for done in range(options.batches):
        silence_the_rest(pupil.weights)
        networks = pupil.weights.network(), teacher.network()
        library.imitate(settings, len(settings), *networks, pupil.gradient.pointer, BATCH)
        pupil.climb(LEARNING_RATE * (1 - done / options.batches) * min((done + 1) / WARM_UP, 1))
        print(f"\rbatch {done + 1} of {options.batches}", end="", flush=True)
    print()
    data = pupil.weights.to_bytes(FIRST_KEPT, SECOND_KEPT)
    options.output.write_bytes(data)
    check(library, Weights.from_bytes(data), 30, rng)


if __name__ == "__main__":
    main()
