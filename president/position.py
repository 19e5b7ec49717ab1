"""The rules of play, on hands without suits. The server, the bots and the arena all run these.

Invariants, until the round is over:
- `turn` holds cards, and so do at least two seats;
- on an empty pile `size` is 0; otherwise `waiting` is the set of seats that may still answer
  the last play, and holds `turn`;
- sets of seats are bit masks.
"""

from collections.abc import Callable, Hashable, Sequence
from random import Random
from typing import Literal

from president.cards import LETTERS, letters
from president.moves import (
    MAX_PLAY,
    ONLY,
    PASS,
    Move,
    Moves,
    gifts,
    in_legal_order,
)
from president.rank_order import rank_order
from president.roles import Trade
from president.rules import Rules

_PASS = (PASS,)

# Why a trick ended: nobody was left to answer, or its last play ended it on the spot.
TrickEnd = Literal["unanswered", "top_rank", "square"]


def next_seat(seats: int, after: int) -> int:
    """The first of a non-empty set of seats on the left of `after`."""
    later = seats >> after + 1
    return after + (later & -later).bit_length() if later else (seats & -seats).bit_length() - 1


def no_such_seat(seat: int, seats: int) -> ValueError:
    return ValueError(f"There is no seat {seat}: the seats are 0 to {seats - 1}.")


class Position:
    """A round in progress with every hand known. `play` trusts its move to be legal."""

    __slots__ = (
        "bound",
        "demoted",
        "finished",
        "hands",
        "holding",
        "last",
        "locked",
        "opening",
        "over",
        "rank",
        "rank_order",
        "returns",
        "rules",
        "run",
        "set_aside",
        "size",
        "skipped",
        "trick_end",
        "turn",
        "waiting",
    )

    def __init__(
        self,
        rules: Rules,
        hands: Sequence[int],
        leader: int,
        returns: tuple[Trade, ...] = (),
        opening: int | None = None,
        set_aside: int = 0,
    ) -> None:
        self.rules = rules
        self.hands = list(hands)  # packed: see cards.pack
        self.set_aside = set_aside  # packed: out of play, so only there to be counted as unseen
        self.opening = opening  # the rank that this trick must be led with, under opening-card
        self.returns = returns  # gifts still to be chosen, under free-return
        self.turn = returns[0].high if returns else leader
        self.last = leader  # who made the last play
        self.rank = -1
        self.size = 0
        self.run = 0  # cards of `rank` in a row on the pile
        self.bound = False  # equal=match binds the seat to play
        self.rank_order = rank_order(rules, False)
        self.holding = sum(1 << seat for seat, hand in enumerate(hands) if hand)
        self.waiting = 0
        self.locked = 0
        self.skipped = -1  # the seat that the last play skipped
        self.trick_end: TrickEnd | None = None  # of the latest trick to have ended
        self.finished = tuple(seat for seat, hand in enumerate(hands) if not hand)
        self.demoted: tuple[int, ...] = ()  # in ranking order: the first offender is last
        self.over = False

    @property
    def reversed(self) -> bool:
        """Whether a revolution has turned the ranks over."""
        return self.rank_order.reversed

    def copy(self) -> "Position":
        twin = Position.__new__(Position)
        twin.rules = self.rules
        twin.hands = self.hands[:]
        twin.set_aside = self.set_aside
        twin.opening = self.opening
        twin.returns = self.returns
        twin.turn = self.turn
        twin.last = self.last
        twin.rank = self.rank
        twin.size = self.size
        twin.run = self.run
        twin.bound = self.bound
        twin.rank_order = self.rank_order
        twin.holding = self.holding
        twin.waiting = self.waiting
        twin.locked = self.locked
        twin.skipped = self.skipped
        twin.trick_end = self.trick_end
        twin.finished = self.finished
        twin.demoted = self.demoted
        twin.over = self.over
        return twin

    def key(self) -> Hashable:
        """A value shared by positions that go on alike under the same rules, however they arose."""
        return (
            *self.hands,
            self.turn,
            self.last if self.size or self.returns else -1,
            self.rank,
            self.size,
            self.run if self.rules.square != "off" else 0,
            self.bound,
            self.rank_order.reversed,
            None if self.size else self.opening,
            self.waiting,
            self.locked,
            self.finished,
            self.demoted,
            self.returns,
        )

    def __repr__(self) -> str:
        # A view's position has 0 for the hands that it cannot see.
        hands = " / ".join(
            letters(hand) or ("?" if self.holding >> seat & 1 else "-")
            for seat, hand in enumerate(self.hands)
        )
        if self.over:
            now = f"over, order {' '.join(map(str, self.order))}"
        elif self.size:
            now = f"seat {self.turn} to play on {LETTERS[self.rank] * self.size}"
        else:
            now = f"seat {self.turn} to {'give' if self.returns else 'lead'}"
        if self.reversed:
            now += ", reversed"
        return f"<Position {hands}, {now}>"

    def legal(self) -> Moves:
        """The moves of the seat to act, in the order of `view.legal`."""
        hand = self.hands[self.turn]
        size = self.size
        order = self.rank_order
        if not size:
            if self.returns:
                return gifts(hand, self.returns[0].size)
            return order.leads(hand) if self.opening is None else self._openings(hand)
        rank = self.rank
        moves = order.plays(hand, size, ONLY[rank] if self.bound else order.answering[rank])
        if order.size_may_change or self.rules.square == "anytime":
            extra = self.closing(self.turn)
            if order.size_may_change:
                extra += order.answers_of_other_sizes(hand, rank, size, self.bound)
            if extra:
                moves = in_legal_order({*moves, *extra}, order.reversed)
        return moves + _PASS

    def _openings(self, hand: int) -> Moves:
        leads = self.rank_order.leads(hand)
        # A puzzle's leader may lack the rank, and is then free.
        return tuple(lead for lead in leads if lead.rank == self.opening) or leads

    def closing(self, seat: int) -> Moves:
        """The plays with which `seat` may complete a carré now, in or out of turn."""
        if not self.size or self.rules.square != "anytime" or self.locked >> seat & 1:
            return ()
        return self.rank_order.plays(self.hands[seat], MAX_PLAY - self.run, ONLY[self.rank])

    def offers(self) -> list[int]:
        """The seats that may play out of turn now, from the left of the last play."""
        if not self.size or self.over or self.rules.square != "anytime":
            return []
        count = len(self.hands)
        around = [(self.last + step) % count for step in range(1, count + 1)]
        return [seat for seat in around if seat != self.turn and self.closing(seat)]

    def play(self, move: Move, seat: int | None = None) -> None:
        """Make a move for the seat to act, or one of `closing(seat)` for another seat."""
        if seat is None:
            seat = self.turn
        size = move.size
        if not size:
            if self.returns:
                self._give_back(move)
                return
            self.bound = False
            if self.rules.pass_locks:
                self.locked |= 1 << seat
            waiting = self.waiting = self.waiting ^ 1 << seat
            if waiting:
                self.turn = next_seat(waiting, seat)
            else:
                self._end_trick("unanswered")
            return

        rules = self.rules
        rank = move.rank
        equal = rank == self.rank
        self.run = self.run + size if equal else size
        self.rank = rank
        self.size = size
        self.last = seat
        self.skipped = -1
        order = self.rank_order  # a play is judged by the order before it
        if size == MAX_PLAY:
            self.rank_order = order.after(move)
        hand = self.hands[seat] = self.hands[seat] - move.packed
        if not hand:
            self._go_out(seat, order.bars_finish(rank))
            if self.over:
                return
        if self.run >= MAX_PLAY and rules.square != "off":
            self._end_trick("square")
            return
        if rank == order.ending:
            self._end_trick("top_rank")
            return
        waiting = self.holding & ~(self.locked | 1 << seat)
        self.bound = equal and rules.equal == "match"
        if equal and waiting and rules.equal == "skip":
            self.skipped = next_seat(waiting, seat)
            waiting ^= 1 << self.skipped
        if waiting:
            self.waiting = waiting
            self.turn = next_seat(waiting, seat)
        else:
            self._end_trick("unanswered")

    def _give_back(self, gift: Move) -> None:
        trade, self.returns = self.returns[0], self.returns[1:]
        self.hands[trade.high] -= gift.packed
        self.hands[trade.low] += gift.packed
        self.turn = self.returns[0].high if self.returns else self.last

    def _go_out(self, seat: int, demoted: bool) -> None:
        self.holding ^= 1 << seat
        if demoted:
            self.demoted = (seat, *self.demoted)
        else:
            self.finished += (seat,)
        if not self.holding & self.holding - 1:
            self.finished += (self.holding.bit_length() - 1,)
            self.bound = False
            self.over = True

    def _end_trick(self, why: TrickEnd) -> None:
        self.trick_end = why
        self.opening = None
        last = self.last
        self.turn = last if self.hands[last] else next_seat(self.holding, last)
        self.rank = -1
        self.size = self.run = self.waiting = self.locked = 0
        self.bound = False

    @property
    def order(self) -> tuple[int, ...]:
        """The final ranking, Président first, once the round is over."""
        return self.finished + self.demoted

    def points(self, seat: int) -> int:
        """How many seats finish behind `seat`, once it is out or the round is over."""
        if seat in self.finished:
            return len(self.hands) - 1 - self.finished.index(seat)
        if seat in self.demoted:
            return len(self.demoted) - 1 - self.demoted.index(seat)
        if seat not in range(len(self.hands)):
            raise no_such_seat(seat, len(self.hands))
        raise ValueError(f"Seat {seat} still holds cards, so it has no points yet: call playout().")

    def playout(self, policy: "Callable[[Position], Move] | Random | None" = None) -> "Position":
        """Play to the end and return this position.

        `policy` picks each move: a function of the position, a `Random` for random moves, or
        nothing for the first legal one. A carré that can be closed out of turn always is.
        """
        if policy is None:
            policy = _first_legal
        elif isinstance(policy, Random):
            policy = _random_policy(policy)
        self._play_while(self.holding, policy)
        return self

    def points_after_playout(self, seat: int, policy: "Callable[[Position], Move]") -> int:
        """`playout(policy).points(seat)`, without the moves that come after that seat is out."""
        self._play_while(1 << seat, policy)
        return self.points(seat)

    def _play_while(self, seats: int, policy: "Callable[[Position], Move]") -> None:
        """Play for as long as the round goes on and any of these seats holds cards."""
        anytime = self.rules.square == "anytime"
        try:
            while self.holding & seats and not self.over:
                if anytime and (closers := self.offers()):
                    self.play(self.closing(closers[0])[0], closers[0])
                else:
                    self.play(policy(self))
        except (AttributeError, TypeError) as error:
            raise TypeError(
                f"The playout's policy failed ({error}). A policy takes a Position and returns a "
                "Move, so a bot, which takes a View, will not do. To play as `normal` does, pass "
                "president.bots.normal_policy."
            ) from error


def _first_legal(position: Position) -> Move:
    return position.legal()[0]


def _random_policy(rng: Random) -> Callable[[Position], Move]:
    random = rng.random

    def choose(position: Position) -> Move:
        moves = position.legal()
        return moves[int(random() * len(moves))]

    return choose
