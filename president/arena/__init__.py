"""Offline tournaments: the same deals, seats rotated, in worker processes."""
