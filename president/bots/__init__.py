"""The built-in bots. Each is a function from a seat's view to cards."""

from collections.abc import Callable, Sequence
from random import Random

from president.bots.normal import normal
from president.cards import Card
from president.view import View

Bot = Callable[[View], Sequence[Card]]

# Weakest first.
LEVELS = ("random", "lowest", "normal", "expert")


def lowest(view: View) -> Sequence[Card]:
    return view.legal[0]


def make_bot(level: str, rng: Random) -> Bot:
    """The bot of that level. The same `rng` state gives the same moves."""
    if level == "random":
        return lambda view: rng.choice(view.legal)
    if level == "lowest":
        return lowest
    if level == "normal":
        return normal
    if level == "expert":
        from president.bots.expert import expert  # only its users pay for the import

        return expert
    raise ValueError(f"There is no built-in bot {level!r}: choose from {', '.join(LEVELS)}.")
