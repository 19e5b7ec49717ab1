"""Which cards of the hand are picked, and how arrows, typing and clicks change that."""

from collections.abc import Callable, Sequence

from president.cards import JOKER, RANK_OF, Card
from president.view import View


def _rank(cards: Sequence[Card]) -> int:
    """Where a play's cards sit in the hand. A pass comes after them all."""
    return min((RANK_OF[card] for card in cards), default=99)


def _ranks(cards: Sequence[Card]) -> list[int]:
    return sorted(RANK_OF[card] for card in cards)


class Selection:
    """The pick of one turn."""

    def __init__(self, view: View, pick: Callable[[View], list[Card]]) -> None:
        self._hand, self._legal, self._first = view.hand, view.legal, pick(view)
        self._jokers_are_wild = view.position.rank_order.jokers_are_wild
        self.giving = view.kind == "give"
        self.picked: list[int] = []  # places in the hand, in the order picked
        self.passing = False
        self.cursor = 0  # moves over single cards when giving
        self.reset()

    def reset(self) -> None:
        self.pick(self._first)
        self._suggested = True

    @property
    def cards(self) -> list[Card]:
        return [self._hand[place] for place in sorted(self.picked)]

    @property
    def variants(self) -> list[Sequence[Card]]:
        """The legal plays of the picked rank, from the fewest cards and jokers up."""
        if self.giving or not self.picked:
            return []
        same = [cards for cards in self._legal if _rank(cards) == _rank(self.cards)]
        return sorted(same, key=lambda cards: (len(cards), cards.count(JOKER)))

    def playable(self, card: Card) -> bool:
        return any(other[0] == card[0] for cards in self._legal for other in cards)

    def pick(self, cards: Sequence[Card]) -> None:
        self.picked, self.passing = [], not cards
        self._suggested = False
        for card in cards:
            places = (n for n, held in enumerate(self._hand) if held == card)
            self.picked += [n for n in places if n not in self.picked][:1]

    def clear(self) -> None:
        self.picked, self.passing = [], False

    def _usual_play(self, rank: int) -> Sequence[Card] | None:
        return next((cards for cards in self._legal if _rank(cards) == rank), None)

    def pick_typed(self, cards: Sequence[Card]) -> None:
        """One typed card stands for as many as the pile asks for."""
        is_legal = _ranks(cards) in map(_ranks, self._legal)
        usual = self._usual_play(_rank(cards)) if len(cards) == 1 and not self.giving else None
        self.pick(usual if usual and not is_legal else cards)

    def step(self, by: int) -> None:
        """Move to the next rank that can be played, and after the last to the pass."""
        if self.giving:
            self.cursor = (self.cursor + by) % len(self._hand)
            return
        stops = sorted({_rank(cards) for cards in self._legal})[::by]
        here = _rank(self.cards)
        self.pick(self._usual_play(next((s for s in stops if (s - here) * by > 0), stops[0])) or [])

    def vary(self, by: int) -> None:
        if self.giving:
            self.toggle(self.cursor)
        elif variants := self.variants:
            known = [_ranks(cards) for cards in variants]
            here = _ranks(self.cards)
            self.pick(variants[(known.index(here) + by) % len(known) if here in known else 0])

    def toggle(self, place: int) -> None:
        card = self._hand[place]
        is_wild = card == JOKER and self._jokers_are_wild
        self.cursor, self.passing = place, False
        suggested, self._suggested = self._suggested and not self.giving, False
        if place in self.picked:
            # A first click on the suggested play chooses it, as it would any other.
            if not suggested:
                self.picked.remove(place)
        elif self.giving:
            self.picked = [*self.picked, place][-len(self._legal[0]) :]
        elif self.picked and (is_wild or RANK_OF[card] == _rank(self.cards)):
            self.picked.append(place)
        else:
            self.pick(self._usual_play(RANK_OF[card]) or [card])
            if place not in self.picked:
                self.picked[0] = place
