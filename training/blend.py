"""Replaces the shipped weights by their mean with the earlier ones that they were trained from.

A short run learns new rules, but leaves noise that costs a little under the old ones. The mean
cancels much of it. Inputs that the earlier network lacks keep their whole weights.

python training/blend.py EARLIER
"""

import argparse
from pathlib import Path

from weights import SHIPPED, Weights

from president.bots.network import HEADER


def main() -> None:
    parser = argparse.ArgumentParser(description="Average the shipped weights with earlier ones.")
    parser.add_argument("earlier", type=Path, help="the weights that the training started from")
    data = parser.parse_args().earlier.read_bytes()
    earlier, weights = Weights.from_bytes(data), Weights.from_bytes(SHIPPED.read_bytes())
    _, _, known_inputs, _, _ = HEADER.unpack_from(data)
    earlier.inputs[known_inputs:] = weights.inputs[known_inputs:]
    weights.flat[:] = (weights.flat + earlier.flat) / 2
    SHIPPED.write_bytes(weights.to_bytes())


if __name__ == "__main__":
    main()
