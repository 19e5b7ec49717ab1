"""A network's weights: in floats for learning, as network.h reads them, and as the game's file."""

import mmap
from ctypes import c_void_p
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from president.bots.features.blocks import FEATURES
from president.bots.network import FORMAT, HEADER, MAGIC, SCALE

SHIPPED = Path(__file__).parent.parent / "president" / "bots" / "expert.bin"
GLANCE = SHIPPED.with_name("glance.bin")  # the quicker network that imitates it
RELEASED = Path(__file__).with_name("released.bin")  # the yardstick's smaller network

# Neurons in each hidden layer. network.h needs multiples of 256 and of 8.
FIRST = 256
SECOND = 32
_HEAD = (FIRST + 2) * SECOND
_HUGE_PAGE = 1 << 21

Floats = NDArray[np.float32]


def _aligned(size: int) -> Floats:
    """Zeros on huge pages, where the system has them: rows are then much faster to fetch."""
    memory = mmap.mmap(-1, 4 * size + 2 * _HUGE_PAGE, flags=mmap.MAP_PRIVATE)
    if hasattr(mmap, "MADV_HUGEPAGE"):
        memory.madvise(mmap.MADV_HUGEPAGE)
    spare = np.frombuffer(memory, np.float32)
    return spare[-spare.ctypes.data % _HUGE_PAGE // 4 :][:size]


class Weights:
    """One flat array, laid out as a `Gradient`, with a view on each layer."""

    def __init__(self, inputs: int = FEATURES) -> None:
        self.flat = _aligned(_HEAD + inputs * FIRST)
        head = self.flat[:_HEAD].reshape(-1, SECOND)
        self.hidden, self.biases, self.output = head[:FIRST], head[FIRST], head[FIRST + 1]
        self.inputs = self.flat[_HEAD:].reshape(inputs, FIRST)
        self.pointer = c_void_p(self.flat.ctypes.data)

    def __getstate__(self) -> tuple[int, Floats]:
        return len(self.inputs), self.flat

    def __setstate__(self, state: tuple[int, Floats]) -> None:
        Weights.__init__(self, state[0])  # pickle alone would part the layers from `flat`
        self.flat[:] = state[1]

    @classmethod
    def random(cls, inputs: int, rng: np.random.Generator) -> "Weights":
        weights = cls(inputs)
        for layer, spread in (
            (weights.inputs, 0.04),
            (weights.hidden, FIRST**-0.5),
            (weights.output, 0.1),
        ):
            layer[:] = rng.normal(0, spread, layer.shape)
        return weights

    @classmethod
    def from_bytes(cls, data: bytes) -> "Weights":
        """A policy's file. An earlier, smaller network is padded with zeros, and plays the same."""
        if len(data) < HEADER.size or HEADER.unpack_from(data)[:2] != (MAGIC, FORMAT):
            raise ValueError("This is not a file of the expert's weights.")
        features, first, second = HEADER.unpack_from(data)[2:]
        if features > FEATURES or first > FIRST or second > SECOND:
            raise ValueError("These weights are for a larger network than this version's.")
        values = np.frombuffer(data, "<i2", offset=HEADER.size) / SCALE
        head = values[features * first :].reshape(first + 2, second)
        weights = cls()
        weights.inputs[:features, :first] = values[: features * first].reshape(features, first)
        weights.hidden[:first, :second] = head[:first]
        weights.biases[:second], weights.output[:second] = head[first:]
        return weights

    def to_bytes(self, first: int = FIRST, second: int = SECOND) -> bytes:
        """A policy, or its first neurons, as the file that president.bots.network reads."""
        head = np.vstack([self.hidden[:first], self.biases, self.output])[:, :second]
        whole = np.round(np.concatenate([self.inputs[:, :first], head], axis=None) * SCALE)
        if not np.abs(whole).max() < 2**15:
            raise ValueError("A weight does not fit in 16 bits: the training has diverged.")
        return HEADER.pack(MAGIC, FORMAT, FEATURES, first, second) + whole.astype("<i2").tobytes()

    def network(self) -> c_void_p:
        """A copy, laid out as a `Network`. The pointer keeps it alive."""
        copy = _aligned(_HEAD + self.inputs.size // 2)
        copy[:_HEAD] = self.flat[:_HEAD]
        copy[_HEAD:].view(np.int16)[:] = np.rint(self.flat[_HEAD:] * SCALE)
        return copy.ctypes.data_as(c_void_p)
