"""Learning and measuring at given tables, on top of selfplay.c."""

from ctypes import CDLL, c_float, c_uint64, c_void_p
from typing import NamedTuple

import numpy as np
from optimizer import Optimizer
from tables import Settings
from weights import Weights

LAMBDA = 0.6  # of generalised advantage estimation


class Lead(NamedTuple):
    """Points a round above par, and half the width of their 95% interval."""

    points: float
    margin: float

    def __str__(self) -> str:
        return f"{self.points:+.3f} ± {self.margin:.3f}"


def play_batch(
    library: CDLL,
    settings: Settings,
    policy: Optimizer,
    critic: Optimizer,
    frozen: Weights,
    decisions: int,
    entropy_bonus: float,
) -> None:
    """Add to the gradients of the policy and its critic. `frozen` plays the frozen seats."""
    library.learn(
        settings,
        len(settings),
        policy.weights.network(),
        frozen.network(),
        critic.weights.network(),
        policy.gradient.pointer,
        critic.gradient.pointer,
        decisions,
        c_float(LAMBDA),
        c_float(entropy_bonus),
    )


def measure(
    library: CDLL, settings: Settings, policy: Weights, frozen: Weights, deals: int, seed: int
) -> Lead:
    """The lead of `policy`, which plays its best moves, over deals played from every seat."""
    leads = np.zeros(deals, np.float32)
    library.seed(c_uint64(seed))
    networks = policy.network(), frozen.network()
    library.measure(settings, len(settings), *networks, deals, leads.ctypes.data_as(c_void_p))
    return Lead(float(leads.mean()), 1.96 * float(leads.std(ddof=1)) / deals**0.5)
