"""Builds selfplay.c with the system's C compiler, and holds weights in the layout it reads."""

import ctypes
import os
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from president.bots import features
from president.bots.network import FORMAT, HEADER, MAGIC, SCALE

# Neurons in each hidden layer. network.h needs multiples of 64 and of 8.
FIRST = 128
SECOND = 32


def build() -> ctypes.CDLL:
    blocks = {name: value for name, value in vars(features).items() if type(value) is int}
    defines = {f"F_{name}": value for name, value in blocks.items()}
    defines |= {"FIRST": FIRST, "SECOND": SECOND}
    flags = ["-O3", "-march=native", "-ffast-math", "-Wall", "-shared", "-fPIC"]
    flags += [f"-D{name}={value}" for name, value in defines.items()]
    source = Path(__file__).with_name("selfplay.c")
    with TemporaryDirectory() as folder:
        target = Path(folder, "selfplay.so")
        subprocess.run(
            [os.environ.get("CC", "cc"), *flags, source, "-o", target, "-lm"], check=True
        )
        library = ctypes.CDLL(str(target))
    library.measure.restype = library.probe_score.restype = ctypes.c_float
    return library


class Weights:
    """One flat array, with a view on each layer."""

    def __init__(self, inputs: int) -> None:
        sizes = [FIRST * SECOND, SECOND, SECOND, inputs * FIRST]
        # Rows that straddle cache lines are much slower to add.
        spare = np.zeros(sum(sizes) + 16, np.float32)
        self.flat = spare[-spare.ctypes.data % 64 // 4 :][: sum(sizes)]
        self.hidden, self.biases, self.output, self.inputs = np.split(
            self.flat, np.cumsum(sizes[:-1])
        )
        self.pointer = ctypes.c_void_p(self.flat.ctypes.data)

    @classmethod
    def random(cls, inputs: int, rng: np.random.Generator) -> "Weights":
        weights = cls(inputs)
        for layer, spread in (
            (weights.inputs, 0.05),
            (weights.hidden, FIRST**-0.5),
            (weights.output, 0.1),
        ):
            layer[:] = rng.normal(0, spread, layer.size)
        return weights

    def to_bytes(self) -> bytes:
        """A policy, as the file that president.bots.network reads."""
        layers = np.concatenate([self.inputs, self.hidden, self.biases, self.output])
        whole = np.round(layers * SCALE)
        if not np.abs(whole).max() < 2**15:
            raise ValueError("A weight does not fit in 16 bits: the training has diverged.")
        header = HEADER.pack(MAGIC, FORMAT, features.FEATURES, FIRST, SECOND)
        return header + whole.astype("<i2").tobytes()
