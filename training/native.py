"""Builds selfplay.c with the system's C compiler."""

import ctypes
import os
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from weights import FIRST, SECOND

from president.bots.features import blocks
from president.bots.network import SCALE


def build() -> ctypes.CDLL:
    numbers = {name: value for name, value in vars(blocks).items() if type(value) is int}
    defines = {f"F_{name}": value for name, value in numbers.items()}
    defines |= {"FIRST": FIRST, "SECOND": SECOND, "SCALE": SCALE}
    flags = ["-O3", "-march=native", "-ffast-math", "-Wall", "-shared", "-fPIC"]
    flags += [f"-D{name}={value}" for name, value in defines.items()]
    source = Path(__file__).with_name("selfplay.c")
    with TemporaryDirectory() as folder:
        target = Path(folder, "selfplay.so")
        subprocess.run(
            [os.environ.get("CC", "cc"), *flags, source, "-o", target, "-lm"], check=True
        )
        library = ctypes.CDLL(str(target))
    library.probe_score.restype = ctypes.c_float
    return library
