"""Seeded tables for the bots' tests."""

from collections.abc import Iterator
from random import Random

from president import Match, Round, Rules, View
from president.bots import normal
from president.cards import JOKER, RANKS, deck, without
from president.rules import HOUSE_RULES, MAX_SEATS, MIN_SEATS


def any_rules(rng: Random) -> Rules:
    rules = Rules()
    for rule in HOUSE_RULES.values():
        if rule.name != "decks":
            rules = rule.set_in(rules, rng.choice(rule.values))
    return rules


def moments(seed: int, matches: int, most_seats: int = MAX_SEATS) -> Iterator[tuple[Round, View]]:
    """Every decision of some two-round matches, under random rules, played a little wildly."""
    rng = Random(seed)
    for _ in range(matches):
        match = Match(any_rules(rng), rng.randint(MIN_SEATS, most_seats), rounds=2)
        while not match.over:
            round = match.start_round(match.shuffle(rng))
            while not round.over:
                view = round.view(rng.choice([round.turn, *round.offers()]))
                yield round, view
                cards = rng.choice(view.legal) if rng.random() < 0.2 else normal(view)
                if cards or view.kind != "offer":
                    match.play(view.seat, cards)


def ranks(cards) -> str:
    return "".join(card[0] for card in cards)


def staged(hands: str, moves: str = "", **rules) -> View:
    """The view of the seat to act, after `moves` ("-" passes) from seat 0.

    `hands` are ranks, such as "33K 45 2X". The rest of the deck counts as already played.
    """
    stock = deck(1, 2)

    def draw(rank: str) -> str:
        card = next(card for card in stock if card[0] == rank)
        stock.remove(card)
        return card

    dealt = [[draw(rank) for rank in hand] for hand in hands.split()]
    # Seat 0 sheds the rest one card a trick, with everyone passing, and so keeps the lead.
    round = Round(Rules(**rules), [dealt[0] + stock, *dealt[1:]], 0)
    for card in stock:
        round.play(0, [card])
        while round.top:
            round.play(round.turn, [])
    for move in moves.split():
        hand, cards = round.hands[round.turn], []
        for rank in move.strip("-"):
            cards.append(next(card for card in without(hand, cards) if card[0] == rank))
        round.play(round.turn, cards)
    return round.view(round.turn)


def power(card: str, reversed: bool) -> int:
    """Higher is stronger."""
    return len(RANKS) if card == JOKER else (RANKS[::-1] if reversed else RANKS).index(card[0])
