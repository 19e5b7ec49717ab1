"""The arena and the tournament, offline: the same deals, seats rotated, in worker processes."""
