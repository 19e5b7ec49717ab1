"""Tables for tests: set out by hand from a short notation, or drawn at random."""

from collections import Counter
from itertools import cycle
from random import Random

from president import Match, Round, Rules, parse_rules
from president.cards import pack, sort_cards
from president.rules import HOUSE_RULES, PRESETS
from tests.support.reference_rules import letters


def with_suits(hands, each_from_clubs=False):
    """Hands of ranks as cards. Suits go round, but pass over a card that is dealt already."""
    turns, dealt = cycle(range(4)), Counter()

    def card(place, rank):
        if rank == "X":
            return "XX"
        first = place if each_from_clubs else next(turns)
        chosen = min((rank + "CDHS"[(first + n) % 4] for n in range(4)), key=dealt.__getitem__)
        dealt[chosen] += 1
        return chosen

    return [[card(place, rank) for place, rank in enumerate(hand)] for hand in hands]


def table(hands, moves="", rules="", **options):
    """A round that seat 0 leads, with hands as in "779 / 4X / -", after `moves`."""
    cards = with_suits(hand.strip(" -") for hand in hands.split("/"))
    round = Round(parse_rules(changes=rules.split()), cards, 0, **options)
    play(round, moves)
    return round


def play(round, moves):
    """Moves as in "77 - 9X 2:999": a dash passes, and "2:" names a seat that is not in turn."""
    for move in moves.split():
        seat, _, ranks = move.rpartition(":")
        seat = int(seat) if seat else round.turn
        hand, cards = round.hands[seat][:], []
        for rank in ranks.strip("-"):
            card = next((card for card in hand if card[0] == rank), None)
            cards.append(hand.pop(hand.index(card)) if card else f"{rank}S")
        round.play(seat, cards)


def legal(round, seat=None):
    choices = round.legal(round.turn if seat is None else seat)
    return " ".join(letters(cards) or "-" for cards in choices)


def state(round):
    """Whose turn it is and on what, as in "3 on 77" or "1 leads"; or the final order."""
    if round.over:
        return f"order {''.join(map(str, round.result.order))}"
    return f"{round.turn} on {letters(round.top)}" if round.top else f"{round.turn} leads"


def random_rules(rng, seats):
    if rng.random() < 0.25:
        return rng.choice(list(PRESETS.values()))
    values = {rule.field: rng.choice(rule.values) for rule in HOUSE_RULES.values()}
    return Rules(**values | {"decks": rng.choice([1, 2]) if 6 <= seats <= 8 else 0})


def random_move(round, rng):
    """Anything legal, with fewer passes than chance would give, and most carrés taken."""
    offers = round.offers()
    seat = rng.choice(offers) if offers and rng.random() < 0.5 else round.turn
    choices = round.legal(seat)
    return seat, choices[0] if rng.random() < 0.5 else rng.choice(choices)


def last_order(match):
    """This round's seats as the round before ranked them, or the draw; or nothing."""
    number = match.round.number
    if number == 1:
        return match.records[0].deal.drawn
    return range(match.seats) if match.rules.seat_by_rank else match.results[number - 2].order


def moments(seats, seed, rules=None, rounds=2):
    """A random match, yielded after each deal and each move."""
    rng = Random(f"{seats} {seed}")
    match = Match(rules or random_rules(rng, seats), seats, rounds)
    while not match.over:
        round = match.start_round(match.shuffle(rng))
        yield match
        while not round.over:
            match.play(*random_move(round, rng))
            yield match


def with_hidden_cards_moved(round, seat, rng):
    """A twin in which all that `seat` cannot see, set aside or held, is dealt again."""
    twin, hidden = round.copy(), round.view(seat).unseen
    rng.shuffle(hidden)
    for other, count in enumerate(round.counts):
        if other != seat:
            twin.hands[other] = sort_cards(hidden.pop() for _ in range(count))
            twin.position.hands[other] = pack(twin.hands[other])
    twin.set_aside, twin.position.set_aside = tuple(sort_cards(hidden)), pack(hidden)
    return twin
