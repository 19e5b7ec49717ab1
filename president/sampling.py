"""Draws hidden hands that fit what a seat knows: the cards played, the counts, the opening
card, its own exchange, and what the other exchange implies.

A pass proves nothing, since passing is always allowed. Draws are uniform in a first round;
later, the swaps that make the other exchange possible bend them a little.
"""

import random
from random import Random
from typing import TYPE_CHECKING

from president.cards import JOKER_RANK, RANK_OF, Card, pack, without
from president.events import Dealt, Exchanged, Played
from president.roles import Trade, trades

if TYPE_CHECKING:
    from president.view import View

OPENING_CARDS = {"queen-of-hearts": "QH", "three-of-clubs": "3C"}
_SWAPS_PER_DRAW = 60
_DRAWS = 200


class Sampler:
    def __init__(self, view: "View") -> None:
        seats = range(len(view.counts))
        self._seat = view.seat
        self._played: list[list[Card]] = [[] for _ in seats]
        for event in view.history:
            if isinstance(event, Played):
                self._played[event.seat] += event.cards
        self._known: list[list[Card]] = [[] for _ in seats]
        self._bounds = [range(JOKER_RANK + 1) for _ in seats]
        self._others: list[Trade] = []
        dealt = view.history[0]
        opening = OPENING_CARDS.get(view.rules.opener)
        if opening and isinstance(dealt, Dealt) and dealt.round == 1:
            self._pin(dealt.leader, [opening])
        self._unanswered = view.position.returns
        for trade in trades(view.roles):
            if view.seat in (trade.high, trade.low):
                self._learn_from_own_exchange(view, trade)
            elif not view.rules.free_return or trade in self._unanswered:
                # A gift chosen freely could be anything, so once made it rules nothing out.
                self._others.append(trade)
        self._known[view.seat] = []
        pinned = [card for cards in self._known for card in cards]
        self._pool = [RANK_OF[card] for card in without(view.unseen, pinned)]
        self._known[view.seat] = view.hand
        self._base = [pack(cards) for cards in self._known]
        self._room = [view.counts[seat] - len(self._known[seat]) for seat in seats]
        # The seat with bounds draws first, while the cards that fit are still there.
        self._draw_order = sorted(seats, key=lambda seat: len(self._bounds[seat]))
        self._shown = [
            [RANK_OF[card] for card in self._played[seat] + self._known[seat]] for seat in seats
        ]

    def _pin(self, seat: int, cards: list[Card]) -> None:
        self._known[seat] = without(cards, self._played[seat])

    def _learn_from_own_exchange(self, view: "View", trade: Trade) -> None:
        done = next((event for event in view.history if isinstance(event, Exchanged)), None)
        gave, got = (done.gave, done.got) if done else ((), view.received)
        if view.seat == trade.low and not done:
            dealt = view.history[0]
            assert isinstance(dealt, Dealt)
            gave = tuple(without(dealt.hand, view.hand))
        if view.seat == trade.high:
            self._pin(trade.low, list(gave))
            weakest = min((RANK_OF[card] for card in got), default=JOKER_RANK)
            self._bounds[trade.low] = range(weakest + 1)
        elif view.rules.free_return:
            self._pin(trade.high, without(gave, got))
        else:
            self._pin(trade.high, list(gave))
            best = max((RANK_OF[card] for card in got), default=0)
            self._bounds[trade.high] = range(best, JOKER_RANK + 1)

    def hands(self, rng: Random | None) -> list[int]:
        """One packed hand for each seat."""
        # Seeding from the module keeps a bot repeatable wherever `random.seed` was called.
        rng = rng or Random(random.getrandbits(64))
        for _ in range(_DRAWS):
            hidden = self._draw(rng)
            if self._mend(hidden, rng):
                break
        return [
            base + sum([1 << 4 * rank for rank in ranks])
            for base, ranks in zip(self._base, hidden, strict=True)
        ]

    def _draw(self, rng: Random) -> list[list[int]]:
        uniform = rng.random
        pool = sorted(self._pool, key=lambda _: uniform())
        bounds = self._bounds[self._draw_order[0]]
        if len(bounds) <= JOKER_RANK:
            pool.sort(key=lambda rank: rank not in bounds)
            room = self._room[self._draw_order[0]]
            pool[room:] = sorted(pool[room:], key=lambda _: uniform())
        hidden: list[list[int]] = [[] for _ in self._room]
        for seat in self._draw_order:
            hidden[seat], pool = pool[: self._room[seat]], pool[self._room[seat] :]
        return hidden

    def _mend(self, hidden: list[list[int]], rng: Random) -> bool:
        """Swap cards until every exchange between two other seats could have happened.

        It could just when the low seat's best card is no better than the high seat's n-th best,
        and, once cards have come back, the low seat's n-th weakest is no better than the high
        seat's weakest.
        """
        for _ in range(_SWAPS_PER_DRAW):
            for high, low, size in self._others:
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
        theirs = [
            (other, index)
            for other, ranks in enumerate(hidden)
            if other != seat and given in self._bounds[other]
            for index, rank in enumerate(ranks)
            if rank in wanted
        ]
        if theirs:
            other, index = rng.choice(theirs)
            hidden[seat][hidden[seat].index(given)] = hidden[other][index]
            hidden[other][index] = given
