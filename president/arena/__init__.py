"""The arena and the tournament, offline: the same deals, seats rotated, in worker processes."""

from president.arena.from_python import run
from president.arena.plan import ArenaError

__all__ = ["ArenaError", "run"]
