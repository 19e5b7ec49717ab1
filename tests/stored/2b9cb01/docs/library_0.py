from random import Random

from president import Match, parse_rules
from president.bots import at_random, lowest, normal
from president.bots.expert import expert

bots = [at_random, lowest, normal, expert]
rng = Random(1)
match = Match(parse_rules("lycee", ["jokers=2"]), seats=4, rounds=3)
while not match.over:
    round = match.start_round(match.shuffle(rng))
    while not round.over:
        for seat in [*round.offers(), round.turn]:
            bot = bots[seat]
            cards = bot(round.view(seat))
            match.play(seat, cards)
            if cards:
                break
assert sum(match.scores) == 3 * (3 + 2 + 1 + 0)
