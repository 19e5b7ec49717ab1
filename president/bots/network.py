"""The expert's network: two hidden layers and one score, in whole numbers.

A row of weights is packed into one Python integer, a lane for each neuron, so that a single
addition sums a whole row. That is fast without numpy, and exact on every machine. Narrow
lanes add faster, so a neuron's sum must fit in 16 bits in the first layer and in 32 in the
second. A test checks that the shipped weights leave room to spare.

The weights file is `HEADER`, then little-endian 16-bit weights in units of 1/`SCALE`: a row
for each feature, a row for each neuron of the first layer, the second layer's biases, and the
output's weights.
"""

from collections.abc import Iterable, Sequence
from functools import cache
from itertools import compress
from operator import mul
from pkgutil import get_data
from struct import Struct, calcsize

from president.bots.features import Change
from president.bots.features.blocks import FEATURES

MAGIC = b"PRES"
FORMAT = 1
HEADER = Struct("<4s4H")  # magic, format, features, neurons in each hidden layer
SCALE = 1024


class _Lanes:
    """Packs rows of signed numbers into integers that add, and scale, lane by lane."""

    def __init__(self, count: int, code: str) -> None:
        self._layout = Struct(f"<{count}{code}")
        bits = 8 * calcsize(f"<{code}")
        self._sign_shift = bits - 1
        self._signs = sum(1 << lane * bits + self._sign_shift for lane in range(count))

    def pack(self, row: Sequence[int]) -> int:
        packed = (int.from_bytes(self._layout.pack(*row), "little") ^ self._signs) - self._signs
        # Python adds quicker without signs, and what overflows the last lane is never read.
        return packed % (1 << 8 * self._layout.size)

    def rectified(self, packed: int) -> tuple[int, ...]:
        """The lanes, with 0 for the negative ones."""
        raised = packed + self._signs  # a lane's top bit is now set unless it was negative
        tops = raised & self._signs
        kept = raised & tops - (tops >> self._sign_shift)
        return self._layout.unpack(kept.to_bytes(self._layout.size, "little"))


class Network:
    """Scores moves with the weights of one file."""

    def __init__(self, data: bytes) -> None:
        if len(data) < HEADER.size or HEADER.unpack_from(data)[:3] != (MAGIC, FORMAT, FEATURES):
            raise ValueError("The expert's weights are not for this version: reinstall the game.")
        first, second = HEADER.unpack_from(data)[3:]
        split = HEADER.size + 2 * FEATURES * first
        if len(data) != split + 2 * (first + 2) * second:
            raise ValueError("The expert's weights are damaged: reinstall the game.")
        self._first, self._second = _Lanes(first, "h"), _Lanes(second, "i")
        inputs = Struct(f"<{first}h").iter_unpack(data[HEADER.size : split])
        *hidden, biases, self._output = Struct(f"<{second}h").iter_unpack(data[split:])
        self._inputs = list(map(self._first.pack, inputs))
        self._hidden = list(map(self._second.pack, hidden))
        self._biases = self._second.pack(biases) * SCALE

    def scores(self, shared: Iterable[int], moves: Iterable[Change]) -> list[float]:
        """A score for each move. Only their differences mean anything."""
        row = self._inputs.__getitem__
        base = sum(map(row, shared))
        scores = []
        for added, removed in moves:
            first = self._first.rectified(sum(map(row, added), base) - sum(map(row, removed)))
            terms = map(mul, compress(self._hidden, first), filter(None, first))
            second = self._second.rectified(sum(terms, self._biases))
            scores.append(sum(map(mul, self._output, second)) / SCALE**3)
        return scores


@cache
def shipped() -> Network:
    return Network(get_data("president.bots", "expert.bin") or b"")


@cache
def glance() -> Network:
    """A network of half the width, which was taught to imitate the `shipped` one."""
    return Network(get_data("president.bots", "glance.bin") or b"")
