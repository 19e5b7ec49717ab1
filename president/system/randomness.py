"""The system's random source, for deals that nobody can predict."""

import os
from collections.abc import MutableSequence
from random import SystemRandom
from typing import Any


class SystemShuffler(SystemRandom):
    """A `SystemRandom` that shuffles with one system call, and not with one for each item."""

    def shuffle(self, x: MutableSequence[Any]) -> None:
        # Each item draws a lot of 64 bits. In a deck, two are equal once in 10^15 shuffles.
        lots = memoryview(os.urandom(8 * len(x))).cast("Q").tolist()
        x[:] = [x[place] for place in sorted(range(len(x)), key=lots.__getitem__)]
