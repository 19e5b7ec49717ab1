"""The usual dealer, and the system's random source without a system call for each card."""

from collections.abc import MutableSequence
from math import factorial
from random import Random, SystemRandom
from typing import Any

from president.match import Deal, shuffle
from president.sheet import Lineup


def deal_at_random(lineup: Lineup, rng: Random) -> Deal:
    return shuffle(lineup.rules, lineup.roles, lineup.round, rng)


class SystemShuffler(SystemRandom):
    """The source of every deal that has no seed."""

    def shuffle(self, x: MutableSequence[Any]) -> None:
        """One draw picks among all the orders; its digits are the swaps of Fisher and Yates."""
        order = self.randrange(factorial(len(x)))
        for last in range(len(x) - 1, 0, -1):
            order, other = divmod(order, last + 1)
            x[last], x[other] = x[other], x[last]
