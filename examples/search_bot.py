"""A bot that guesses the hidden hands, and plays each of its moves out to the end of the round.

president arena examples/search_bot.py normal --deals 150
"""

import time

from president import Move, Position, View
from president.bots import normal, normal_policy

GUESSES = 24  # in each heat
HEAD_START = 4  # points for the move of `normal`, so that luck alone seldom overrules it


def play(view: View) -> Move:
    deadline = time.monotonic() + (view.seconds or 10.0) / 2
    points = dict.fromkeys(view.moves, 0)
    points[view.check(normal(view))] = HEAD_START
    moves = view.moves
    while len(moves) > 1:
        for _ in range(GUESSES):
            if time.monotonic() > deadline:
                break
            # Every move meets the same guess, so luck cancels out of the comparison.
            guess = view.sample()
            for move in moves:
                points[move] += outcome(view, guess.copy(), move)
        # The better half go on to the next heat, so that no time is spent on hopeless moves.
        moves = sorted(moves, key=lambda move: -points[move])[: (len(moves) + 1) // 2]
    return moves[0]


def outcome(view: View, position: Position, move: Move) -> int:
    """Our points if we make this move, and everyone then plays as `normal` does."""
    declines_offer = view.kind == "offer" and not move.size
    if not declines_offer:
        position.play(move, view.seat)
    return position.playout(normal_policy).points(view.seat)
