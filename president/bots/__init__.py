"""The built-in bots. Each is a function from a seat's view to an entry of its `legal`.

The names in `__all__` are public, and so is `president.bots.expert.expert`. `normal_policy` is no
bot: it makes the moves of `normal` in a playout.
"""

from collections.abc import Callable, Sequence
from functools import partial
from random import Random, choice

from president.bots.normal import normal, normal_policy
from president.cards import Card
from president.view import View

__all__ = ["at_random", "lowest", "normal", "normal_policy"]

Bot = Callable[[View], Sequence[Card]]

# Weakest first.
LEVELS = ("random", "lowest", "normal", "expert")


def at_random(view: View, rng: Random | None = None) -> Sequence[Card]:
    """The `random` bot. Without `rng` it follows `random.seed`."""
    return (rng.choice if rng else choice)(view.legal)


def lowest(view: View) -> Sequence[Card]:
    """The first legal move: its weakest cards."""
    return view.legal[0]


def make_bot(level: str, rng: Random) -> Bot:
    """The bot of that level. The same `rng` state gives the same moves."""
    if level == "random":
        return partial(at_random, rng=rng)
    if level == "lowest":
        return lowest
    if level == "normal":
        return normal
    if level == "expert":
        from president.bots.expert import expert  # heavy, and few bots need it

        return expert
    raise ValueError(f"There is no built-in bot {level!r}: choose from {', '.join(LEVELS)}.")
