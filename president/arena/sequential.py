"""An interval for a mean that may be looked at after every sample, and so allows an early stop.

It is a confidence sequence by betting. A gambler stakes a share of their wealth on each sample
being above a supposed mean. If that mean is the true one the game is fair, and by Ville's
inequality the chance that their wealth ever grows K times is at most 1/K. Nothing is assumed of
the samples but that they are independent, alike, and within a known bound.
"""

from collections import Counter
from math import exp, log, log1p

# The wealth is split between these stakes: bold ones soon find a wide gap, shy ones a slim one.
_STAKES = (0.95, 0.7, 0.4, 0.2, 0.1, 0.05)
_HALVINGS = 40


class ConfidenceSequence:
    """An interval for samples within `bound` of zero. Its chance of ever missing is `risk`."""

    def __init__(self, bound: float, risk: float) -> None:
        self._bound = bound
        self._needed = log(2 / risk)  # each side has half of the risk
        self._samples: Counter[float] = Counter()

    def add(self, sample: float) -> None:
        self._samples[sample] += 1

    @property
    def mean(self) -> float:
        return sum(x * times for x, times in self._samples.items()) / self._samples.total()

    def excludes_zero(self) -> bool:
        """Whether the mean is more than its margin from zero. It costs much less than `margin`."""
        return self._is_enough(abs(self.mean))

    def margin(self) -> float:
        """The longer arm of the interval."""
        size = abs(self.mean)
        short, enough = (0.0, size) if self._is_enough(size) else (size, size + self._bound)
        for _ in range(_HALVINGS):
            middle = (short + enough) / 2
            short, enough = (short, middle) if self._is_enough(middle) else (middle, enough)
        return enough

    def _is_enough(self, margin: float) -> bool:
        mean = self.mean
        return self._is_above(mean - margin, 1) and self._is_above(-mean - margin, -1)

    def _is_above(self, supposed: float, sign: int) -> bool:
        """Whether the samples, times `sign`, have shown their mean to be above `supposed`."""
        worst_loss = supposed + self._bound
        if worst_loss <= 0:
            return True
        gains = [((sign * x - supposed) / worst_loss, n) for x, n in self._samples.items()]
        wealths = [sum(n * log1p(stake * gain) for gain, n in gains) for stake in _STAKES]
        most = max(wealths)
        return most + log(sum(exp(w - most) for w in wealths) / len(wealths)) >= self._needed
