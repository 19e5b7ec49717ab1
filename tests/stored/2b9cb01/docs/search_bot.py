"""A bot that guesses the hidden hands, and plays each of its moves out to the end of the round.

president arena examples/search_bot.py lowest --deals 100
"""

import time

from president import Move, Position, View

GUESSES = 30


def play(view: View) -> Move:
    if len(view.moves) == 1:
        return view.moves[0]
    deadline = time.monotonic() + (view.seconds or 1.0) / 2
    points = dict.fromkeys(view.moves, 0)
    for _ in range(GUESSES):
        # Every move meets the same guess, so luck cancels out of the comparison.
        guess = view.sample()
        for move in points:
            points[move] += outcome(view, guess.copy(), move)
        if time.monotonic() > deadline:
            break
    return max(points, key=lambda move: points[move])


def outcome(view: View, position: Position, move: Move) -> int:
    """Our points if we make this move, and everyone then plays their first legal one."""
    declines_offer = view.kind == "offer" and not move.size
    if not declines_offer:
        position.play(move, view.seat)
    return position.playout().points(view.seat)
