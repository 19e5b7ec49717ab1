"""Draws hidden hands that fit what a seat knows: the cards played, the counts, the opening
card, its own exchange, and what the other exchange implies.

A pass proves nothing, since passing is always allowed. Hands are as likely as the deal and the
exchange make them: exactly so until cards are played, and nearly so afterwards. Another seat's
free gift is supposed to be its weakest cards. The cards set aside are drawn as one more hand.
"""

import random
from bisect import bisect_left
from collections.abc import Sequence
from functools import partial
from random import Random

from president.cards import JOKER_RANK, RANK_OF, Card, pack, sort_cards, without
from president.events import Dealt, Event, Exchanged, Played
from president.roles import Role, Trade, trades
from president.rules import Rules

_SWAPS_PER_DRAW = 60
_DRAWS = 200
_CARDS = list(RANK_OF)  # in the order by which an exchange picks the best and the weakest
_PACKED = [1 << 4 * rank for rank in range(JOKER_RANK + 1)]  # one card, by rank


class Sampler:
    """Draws for the seat `own`, from its view's fields. `unanswered` trades await their gift."""

    def __init__(
        self,
        rules: Rules,
        unanswered: Sequence[Trade],
        own: int,
        hand: list[Card],
        received: Sequence[Card],
        unseen: list[Card],
        counts: list[int],
        roles: Sequence[Role | None],
        history: Sequence[Event],
    ) -> None:
        seats = range(len(counts))
        dealt = history[0]
        assert isinstance(dealt, Dealt)
        self._dealt = dealt
        self._unanswered = unanswered
        self._played: list[list[Card]] = [[] for _ in seats]
        for event in history:
            if isinstance(event, Played):
                self._played[event.seat] += event.cards
        self._known: list[list[Card]] = [[] for _ in seats]
        # The seat that this one traded with, and the cards that it may hold besides the gift.
        self._partner, self._fitting = own, _CARDS
        opening = rules.opener_card(dealt.round)
        if opening and opening in unseen and counts[dealt.leader]:  # a puzzle may lack it
            self._pin(dealt.leader, [opening])
        every = trades(roles, rules.exchange)
        self._others = [trade for trade in every if own not in (trade.high, trade.low)]
        for trade in set(every).difference(self._others):
            done = next((event for event in history if isinstance(event, Exchanged)), None)
            gave, got = (done.gave, done.got) if done else (without(dealt.hand, hand), received)
            self._learn_from_own_exchange(own, trade, gave, sort_cards(got), rules.free_return)
        # A gift chosen freely could be anything, so once made it rules nothing out.
        self._binding = [t for t in self._others if not rules.free_return or t in unanswered]
        self._known[own] = []
        pool = without(unseen, [card for cards in self._known for card in cards])
        self._set_aside = len(unseen) + counts[own] - sum(counts)
        # A second deck's opening card is in some hand too, since it is never set aside.
        in_play = [card for card in pool if card == opening and self._set_aside]
        self._in_play = [RANK_OF[card] for card in in_play]
        pool = without(pool, in_play)
        fitting = set(self._fitting)
        self._fit = [RANK_OF[card] for card in pool if card in fitting]
        self._unfit = [RANK_OF[card] for card in pool if card not in fitting]
        self._known[own] = hand
        self._base = [pack(cards) for cards in self._known]
        self._room = [counts[seat] - len(self._known[seat]) for seat in seats]
        self._shown = [
            [RANK_OF[card] for card in self._played[seat] + self._known[seat]] for seat in seats
        ]

    def _pin(self, seat: int, cards: Sequence[Card]) -> None:
        self._known[seat] = without(cards, self._played[seat])

    def _learn_from_own_exchange(
        self, own: int, trade: Trade, gave: Sequence[Card], got: list[Card], free_return: bool
    ) -> None:
        if own == trade.high:
            self._pin(trade.low, gave)
            if got:
                self._partner, self._fitting = trade.low, _CARDS[: _CARDS.index(got[0]) + 1]
        elif free_return or not got:
            self._pin(trade.high, without(gave, got))
        else:
            self._pin(trade.high, gave)
            self._partner, self._fitting = trade.high, _CARDS[_CARDS.index(got[-1]) :]

    def hands(self, rng: Random | None) -> list[int]:
        """One packed hand for each seat, and then the cards set aside."""
        # Seeding from the module keeps a bot repeatable wherever `random.seed` was called.
        rng = rng or Random(random.getrandbits(64))
        for _ in range(_DRAWS):
            hidden = self._draw(rng)
            for trade in self._others:
                self._trade_again(hidden, trade, rng)
            if self._mend(hidden, rng):
                break
        return [
            sum(map(_PACKED.__getitem__, ranks), base)
            for base, ranks in zip([*self._base, 0], hidden, strict=True)
        ]

    def _draw(self, rng: Random) -> list[list[int]]:
        hidden: list[list[int]] = [[] for _ in self._room]
        pool = _shuffled(self._fit, rng)
        room = self._room[self._partner]
        hidden[self._partner], pool = pool[:room], pool[room:]
        if self._unfit:
            pool = _shuffled(pool + self._unfit, rng)
        set_aside, pool = pool[: self._set_aside], pool[self._set_aside :]
        if self._in_play:
            pool = _shuffled(pool + self._in_play, rng)
        for seat, room in enumerate(self._room):
            if seat != self._partner:
                hidden[seat], pool = pool[:room], pool[room:]
        return [*hidden, set_aside]

    def _trade_again(self, hidden: list[list[int]], trade: Trade, rng: Random) -> None:
        """Share two seats' hidden cards between them as their exchange would have.

        All their cards are dealt and traded afresh. The high seat then takes the hidden cards
        nearest to that hand, less the nearest to those it has played.
        """
        high, low, size = trade
        shared = sorted(hidden[high] + hidden[low])
        cards = _shuffled(shared + self._shown[high] + self._shown[low], rng)
        count = self._dealt.counts[high]
        kept = sorted(cards[:count])[0 if trade in self._unanswered else size :]
        hand = sorted(kept + sorted(cards[count:])[-size:])
        for rank in self._shown[high]:
            _take_nearest(hand, rank)
        hidden[high] = [_take_nearest(shared, rank) for rank in _shuffled(hand, rng)]
        hidden[low] = shared

    def _mend(self, hidden: list[list[int]], rng: Random) -> bool:
        """Swap cards until every exchange between two other seats could have happened.

        It could just when the low seat's best card is no better than the high seat's n-th best,
        and, once cards have come back, the low seat's n-th weakest is no better than the high
        seat's weakest.
        """
        for _ in range(_SWAPS_PER_DRAW):
            for high, low, size in self._binding:
                highs = sorted(self._shown[high] + hidden[high])
                lows = sorted(self._shown[low] + hidden[low])
                if lows[-1] > highs[-size]:
                    ceiling, floor = highs[-size], lows[-1]
                elif lows[size - 1] > highs[0] and not self._unanswered:
                    ceiling, floor = highs[0], lows[size - 1]
                else:
                    continue
                if rng.random() < 0.5:
                    self._swap(hidden, low, range(floor, JOKER_RANK + 1), range(floor), rng)
                else:
                    self._swap(
                        hidden, high, range(ceiling + 1), range(ceiling + 1, JOKER_RANK + 1), rng
                    )
                break
            else:
                return True
        return False

    def _swap(
        self, hidden: list[list[int]], seat: int, shed: range, wanted: range, rng: Random
    ) -> None:
        """Trade the card of `shed` nearest to `wanted` for a random one of `wanted`."""
        mine = [rank for rank in hidden[seat] if rank in shed]
        if not mine:
            return
        given = min(mine) if wanted.start < shed.start else max(mine)
        fits = RANK_OF[self._fitting[0]] <= given <= RANK_OF[self._fitting[-1]]
        theirs = [
            (other, index)
            for other, ranks in enumerate(hidden)
            if other != seat and (fits or other != self._partner)
            for index, rank in enumerate(ranks)
            if rank in wanted
        ]
        if theirs:
            other, index = rng.choice(theirs)
            hidden[seat][hidden[seat].index(given)] = hidden[other][index]
            hidden[other][index] = given


def _shuffled(ranks: list[int], rng: Random) -> list[int]:
    # Sorting by random keys is quicker than `shuffle`. The draws never run out, so `next` ignores
    # the rank that it is given as a default.
    return sorted(ranks, key=partial(next, iter(rng.random, None)))


def _take_nearest(ranks: list[int], rank: int) -> int:
    """Remove and return the nearest to `rank` of a sorted list."""
    index = bisect_left(ranks, rank)
    if index == len(ranks) or (index and rank - ranks[index - 1] < ranks[index] - rank):
        index -= 1
    return ranks.pop(index)
