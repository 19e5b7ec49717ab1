"""Checks the answers of `president practice` by finishing sampled deals with experts.

Other deals are drawn than those that practice judged by, and by other code. An answer is confirmed
if the best move earns more, on average, than every move that practice calls wrong, and no move that
it calls right is clearly worse or clearly better than the best.
"""

import argparse
import time
from itertools import islice
from math import sqrt
from random import Random
from statistics import fmean, stdev

from president import Round, Rules, parse_rules
from president.bots.exercises import Solution, making
from president.bots.expert import expert
from president.cards import RANK_OF, ranks_in
from president.moves import Move
from president.view import View

BATCH = 12
CLEAR = 3  # standard errors


def sampled(round: Round, view: View, rng: Random) -> Round:
    """The round, with other hands that fit what the seat knows."""
    twin, unseen = round.copy(), list(view.unseen)
    twin.position = view.sample(rng)
    for seat, packed in enumerate(twin.position.hands):
        if seat != view.seat:
            twin.hands[seat] = []
            for rank in ranks_in(packed):
                card = next(card for card in unseen if RANK_OF[card] == rank)
                unseen.remove(card)
                twin.hands[seat].append(card)
    return twin


def points_after(round: Round, move: Move) -> int:
    round, me = round.copy(), round.turn
    round.play(me, round.cards_of(me, move))
    while round.hands[me] and not round.over:
        for seat in (*round.offers(), round.turn):
            if (cards := expert(round.view(seat))) or seat == round.turn:
                round.play(seat, cards)
                break
    return round.position.points(me)


def is_clear(gains: list[int]) -> bool:
    return abs(fmean(gains)) > CLEAR * stdev(gains) / sqrt(len(gains))


def is_confirmed(round: Round, solution: Solution, most_deals: int, rng: Random) -> bool:
    view = round.view(round.turn)
    best = view.check(solution.best)
    gains: dict[Move, list[int]] = {move: [] for move in view.moves if move != best}
    unclear = list(gains)
    while unclear and len(gains[unclear[0]]) < most_deals:
        for _ in range(BATCH):
            deal = sampled(round, view, rng)
            points = points_after(deal, best)
            for move in unclear:
                gains[move].append(points - points_after(deal, move))
        unclear = [move for move in unclear if not is_clear(gains[move])]
    return all(
        fmean(each) > 0 if move in solution.worse else not is_clear(each)
        for move, each in gains.items()
    )


def main() -> None:
    parser = argparse.ArgumentParser(description="Check the answers of president practice.")
    parser.add_argument("--positions", type=int, default=200)
    parser.add_argument("--deals", type=int, default=60, help="at most, for each move")
    parser.add_argument("--rules", type=parse_rules, default=Rules())
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()

    made = filter(None, making(options.rules, Random(options.seed)))
    rng, confirmed, waits = Random(f"audit {options.seed}"), 0, []
    start = time.process_time()
    for done, (position, solution) in enumerate(islice(made, options.positions), 1):
        waits.append(time.process_time() - start)
        confirmed += is_confirmed(position.played(), solution, options.deals, rng)
        print(f"{confirmed} of {done} confirmed", flush=True)
        start = time.process_time()
    print(f"a position takes {fmean(waits):.2f} s to make, and {max(waits):.2f} s at worst")


if __name__ == "__main__":
    main()
