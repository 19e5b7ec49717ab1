"""Checks the review's verdicts against the deals that were really held.

One seat is reviewed among `normal` bots. For each mistake found, the round is finished twice by
experts, who are not the players that the review imagines: from the move played, and from the
better one. A seed gives the same deals however the review draws its own, so runs can be compared.
"""

import argparse
import time
from collections.abc import Sequence
from random import Random
from statistics import fmean, stdev

from president import Match, Round, Rules
from president.bots import LEVELS, make_bot, normal
from president.bots.expert import expert
from president.bots.review import judge


def points_after(round: Round, cards: Sequence[str]) -> int:
    round = round.copy()
    round.play(0, cards)
    while not round.over:
        round.play(round.turn, expert(round.view(round.turn)))
    return round.position.points(0)


def main() -> None:
    parser = argparse.ArgumentParser(description="Check the review's verdicts.")
    parser.add_argument("player", choices=LEVELS)
    parser.add_argument("--seats", type=int, default=4)
    parser.add_argument("--rounds", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()

    rng, review_rng = Random(options.seed), Random(f"review {options.seed}")
    player = make_bot(options.player, rng)
    seconds, claimed, real = [], [], []
    for _ in range(options.rounds):
        match = Match(Rules(), options.seats)
        round = match.start_round(match.shuffle(rng))
        while round.hands[0] and not round.over:
            view = round.view(round.turn)
            cards = normal(view) if view.seat else player(view)
            if not view.seat and len(view.legal) > 1:
                start = time.process_time()
                mistake = judge(view, cards, review_rng)
                seconds.append(time.process_time() - start)
                if mistake:
                    claimed.append(mistake.loss)
                    real.append(points_after(round, mistake.better) - points_after(round, cards))
            round.play(view.seat, cards)
    print(f"{len(seconds)} choices: {fmean(seconds):.2f} s each, {max(seconds):.1f} s at worst")
    print(f"{len(real)} mistakes")
    if len(real) > 1:
        margin = 1.96 * stdev(real) / len(real) ** 0.5
        print(f"mean loss claimed {fmean(claimed):.2f}, real {fmean(real):.2f} ± {margin:.2f}")


if __name__ == "__main__":
    main()
