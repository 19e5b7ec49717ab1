"""Climbs a network's gradient by SOAP: Adam, along the axes on which the gradients vary apart.

The features come in groups that nearly always appear together. Plain Adam is slow to tell
their members apart, and needs several times as many rounds.
"""

import numpy as np
from weights import Floats, Weights

# Rows of the first layer that are turned together. Larger blocks cost more, and gained nothing.
_BLOCK = 500
_MEAN_MEMORY = 0.9
_SQUARE_MEMORY = 0.99
_STEPS_BETWEEN_TURNS = 40
_WEIGHT_DECAY = 0.06


class _Adam:
    """Adam's running means of a layer's slopes, and of their squares."""

    def __init__(self, like: Floats) -> None:
        self.mean, self.square = np.zeros_like(like), np.zeros_like(like)
        self.steps = 0

    def direction(self, slope: Floats) -> Floats:
        # Unused weights would decay into subnormal numbers, which are very slow.
        slope = slope + 1e-12
        self.steps += 1
        self.mean += (1 - _MEAN_MEMORY) * (slope - self.mean)
        self.square += (1 - _SQUARE_MEMORY) * (slope * slope - self.square)
        unbias = (1 - _SQUARE_MEMORY**self.steps) ** 0.5 / (1 - _MEAN_MEMORY**self.steps)
        return unbias * self.mean / (np.sqrt(self.square) + 1e-3)


class _Soap:
    """SOAP: Adam, along the axes in which a matrix's slopes vary independently."""

    def __init__(self, like: Floats) -> None:
        self._adam = _Adam(like)
        # For the rows and for the columns: how their slopes vary together, and the axes of that.
        self._spreads = [np.zeros((size, size), np.float32) for size in like.shape]
        self._axes = [np.eye(size, dtype=np.float32) for size in like.shape]

    def direction(self, slope: Floats) -> Floats:
        steps = self._adam.steps
        if steps % 2 == 0:
            for spread, side in zip(self._spreads, (slope, slope.T), strict=True):
                spread *= 0.98
                spread += side @ side.T
        if steps in (4, 10, 20) or steps % _STEPS_BETWEEN_TURNS == 0:
            self._turn()
        rows, columns = self._axes
        return rows @ self._adam.direction(rows.T @ slope @ columns) @ columns.T

    def _turn(self) -> None:
        axes = [np.linalg.eigh(spread)[1] for spread in self._spreads]
        rows, columns = (new.T @ old for new, old in zip(axes, self._axes, strict=True))
        self._adam.mean = rows @ self._adam.mean @ columns.T
        self._adam.square = rows**2 @ self._adam.square @ columns.T**2
        self._axes = axes


def _parts(weights: Weights) -> list[Floats]:
    blocks = np.array_split(weights.inputs, -(-len(weights.inputs) // _BLOCK))
    return [*blocks, weights.hidden, weights.biases, weights.output]


class Optimizer:
    """Holds weights, the gradient that a batch adds up, and what earlier steps taught."""

    def __init__(self, weights: Weights) -> None:
        self.weights = weights
        self.gradient = Weights(len(weights.inputs))
        self._methods = [(_Soap if part.ndim == 2 else _Adam)(part) for part in _parts(weights)]

    def climb(self, rate: float) -> None:
        """Take one step up the gradient, and clear it."""
        self.weights.flat *= 1 - rate * _WEIGHT_DECAY
        parts = zip(self._methods, _parts(self.weights), _parts(self.gradient), strict=True)
        for method, part, slope in parts:
            part += rate * method.direction(slope)
        self.gradient.flat[:] = 0
