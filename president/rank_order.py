"""What a rank is worth: which is on top, which ends a trick, and what answers what.

The engine, the bots and the screen all ask here. Sets of ranks are flags, as in `moves.ONLY`.
"""

from collections.abc import Callable
from functools import lru_cache

from president.cards import JOKER_RANK
from president.moves import (
    ANSWERS,
    AT_LEAST,
    JOKER_SHIFT,
    MAX_PLAY,
    ONLY,
    Move,
    Moves,
    boss_rank,
    leads,
    play_of,
    strength,
)
from president.rules import Rules

_SIZES = range(1, MAX_PLAY + 1)
_WITHOUT_JOKERS = (1 << JOKER_SHIFT) - 1


@lru_cache(maxsize=256)
def rank_order(rules: Rules, reversed: bool) -> "RankOrder":
    """The order of the ranks under these rules, during a revolution or not."""
    return RankOrder(rules, reversed)


class RankOrder:
    """The ranks under some rules, in one direction. Get one from `rank_order`."""

    def __init__(self, rules: Rules, reversed: bool) -> None:
        self.rules = rules
        self.reversed = reversed
        self.jokers_are_wild = rules.joker_is == "wild" or not rules.jokers
        self.two = boss_rank(reversed)  # the 2, or the 3 in its place
        self.top = self.two if self.jokers_are_wild else JOKER_RANK  # lone jokers have this rank
        self.ending = None if rules.top_open else self.top  # a play of it ends the trick
        self.trumps = self._trumps()  # the ranks of which one card answers any number

        ranks = range(JOKER_RANK if self.jokers_are_wild else JOKER_RANK + 1)
        self.weakest_first = sorted(ranks, key=lambda rank: strength(rank, reversed))
        flags = [ONLY[rank] for rank in self.weakest_first]
        places = [self.weakest_first.index(rank) for rank in ranks]
        self.every = sum(flags)
        # By rank: the weaker ranks, the stronger, and those that answer it with as many cards.
        self.below = [sum(flags[:place]) for place in places]
        self.above = [sum(flags[place + 1 :]) for place in places]
        self.answering = [
            self.above[rank] | (0 if rules.equal == "forbidden" else ONLY[rank]) for rank in ranks
        ]
        self.size_may_change = bool(self.trumps) or rules.more_cards != "off"
        # By rank and size: each number of cards that can answer, with the ranks that then do.
        self.ways_to_answer = [
            {size: self._ways_to_answer(rank, size) for size in _SIZES} for rank in ranks
        ]
        # By size: each number of cards that can answer, with the ranks that a rank then answers.
        self._answered = {
            size: [
                (cards, {flag: self._ranks_answered(size, cards, flag) for flag in flags})
                for cards in _SIZES
                if self.ranks_that_fit(size, cards)
            ]
            for size in _SIZES
        }

    def __reduce__(self) -> tuple[Callable[..., "RankOrder"], tuple[Rules, bool]]:
        return rank_order, (self.rules, self.reversed)

    def _trumps(self) -> int:
        if self.rules.two_trumps:
            return ONLY[self.two] | ONLY[self.top]
        return ONLY[self.top] if self.rules.joker_is == "trump" and self.rules.jokers else 0

    def _ways_to_answer(self, rank: int, size: int) -> list[tuple[int, int]]:
        ways = ((cards, self.ranks_answering(rank, size, cards)) for cards in _SIZES)
        return [(cards, ranks) for cards, ranks in ways if ranks]

    def _ranks_answered(self, size: int, cards: int, answer: int) -> int:
        ranks = self.weakest_first
        return sum(ONLY[r] for r in ranks if answer & self.ranks_answering(r, size, cards))

    def after(self, play: Move) -> "RankOrder":
        """The order once this play is made: a revolution turns it over."""
        if play.size == MAX_PLAY and self.rules.revolution:
            return rank_order(self.rules, not self.reversed)
        return self

    def is_two_or_joker(self, rank: int) -> bool:
        """Whether a play of this rank is one of 2s (3s in a revolution), or of jokers alone."""
        return rank in (self.two, JOKER_RANK)

    def bars_finish(self, rank: int) -> bool:
        """Whether going out with a play of this rank ranks its seat last."""
        return self.rules.no_two_finish and self.is_two_or_joker(rank)

    def ranks_that_fit(self, size: int, cards: int, bound: bool = False) -> int:
        """The ranks of which `cards` cards are a fit number, after a play of `size` cards."""
        if cards == size or (cards > size and self.rules.more_cards != "off"):
            return self.every
        return self.trumps if cards == 1 and not bound else 0

    def ranks_answering(self, rank: int, size: int, cards: int, bound: bool = False) -> int:
        """The ranks of which `cards` cards answer a play. `bound`: under "ou rien"."""
        fit = self.ranks_that_fit(size, cards, bound)
        if bound:
            return fit & ONLY[rank]
        if cards > size and self.rules.more_cards == "beats":
            return fit
        return fit & self.answering[rank]

    def leads(self, hand: int) -> Moves:
        """Every play that a packed hand can make."""
        if self.jokers_are_wild:
            return leads(hand, self.reversed)
        sizes = _SIZES[: hand >> JOKER_SHIFT]
        jokers = tuple(play_of(JOKER_RANK, size, size) for size in sizes)
        return leads(hand & _WITHOUT_JOKERS, self.reversed) + jokers

    def plays(self, hand: int, size: int, ranks: int) -> Moves:
        """A packed hand's plays of one size and of any of these ranks."""
        tables = ANSWERS[self.reversed][size]
        moves = tables[0][hand + AT_LEAST[size] & ranks]
        if (held_jokers := hand >> JOKER_SHIFT) and self.jokers_are_wild:
            for jokers in range(1, min(held_jokers + 1, size)):
                moves += tables[jokers][hand + AT_LEAST[size - jokers] & ranks]
            if held_jokers >= size and ranks & ONLY[self.top]:
                moves += (play_of(self.top, size, size),)
        return moves

    def answers_of_other_sizes(self, hand: int, rank: int, size: int, bound: bool) -> Moves:
        """A packed hand's answers to a play that have more cards than it, or fewer."""
        moves: Moves = ()
        for cards in _SIZES:
            if cards != size and (ranks := self.ranks_answering(rank, size, cards, bound)):
                moves += self.plays(hand, cards, ranks)
        return moves

    def ranks_playable(self, hand: int, size: int) -> int:
        """The ranks of a packed hand's plays of one size."""
        jokers = hand >> JOKER_SHIFT if self.jokers_are_wild else 0
        if jokers < size:
            return hand + AT_LEAST[size - jokers] & self.every
        return hand + AT_LEAST[1] & self.every | ONLY[self.top]

    def ranks_answered_by(self, hand: int, size: int, most: int = MAX_PLAY) -> int:
        """The ranks whose plays of one size a packed hand can answer with `most` cards or fewer."""
        ranks = 0
        for cards, answered in self._answered[size]:
            if cards <= most and (playable := self.ranks_playable(hand, cards)):
                # The strongest of them answers all that the others do.
                if self.reversed and playable < ONLY[JOKER_RANK]:
                    ranks |= answered[playable & -playable]
                else:
                    ranks |= answered[1 << playable.bit_length() - 1]
        return ranks
