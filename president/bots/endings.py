"""Two searches that prove a move best. Their budgets count positions, so they need no clock."""

from collections import deque
from collections.abc import Hashable, Sequence
from contextlib import suppress
from functools import partial
from math import inf

from president.bots.counting import Outlook, held, ranks_held, size_of
from president.moves import AT_LEAST, MAX_PLAY, ONLY, PASS, Move
from president.position import Position, next_seat
from president.view import View

RUN_BUDGET = 300
DUEL_BUDGET = 3500
# Once a win is proved, a shorter one only looks better.
SHORTENING_BUDGET = 400


def forced_win(outlook: Outlook, moves: Sequence[Move]) -> Move | None:
    """The start of the shortest run that plays the whole hand with no answer possible.

    Between runs of one length, the order of `moves` decides.
    """
    if _ranks_never_sure(outlook).bit_count() > 1:  # only the last play may be answerable
        return None
    # Breadth first: each entry is a run's first play, and a play that may continue it.
    queue = deque((move, outlook, move) for move in moves if move.size)
    seen: set[tuple[int, bool]] = set()
    while queue:
        first, now, play = queue.popleft()
        if now.goes_out(play):
            return first
        hand, order = now.hand - play.packed, now.order.after(play)
        key = hand, order.reversed
        if hand and key not in seen and len(seen) < RUN_BUDGET and now.is_sure(play):
            seen.add(key)
            then = Outlook(now.rules, hand, now.unseen, now.rivals, order, -1, 0)
            queue.extend((first, then, lead) for lead in order.leads(hand))
    return None


def _ranks_never_sure(outlook: Outlook) -> int:
    """Ranks of our hand whose every play might be answered. It may leave some out."""
    hand, order, most = outlook.hand, outlook.order, max(outlook.rivals)
    fours = order.ranks_playable(hand, MAX_PLAY)
    if fours and outlook.rules.revolution:
        return 0
    ranks = hand + AT_LEAST[1] & order.below[order.two] & ~fours
    if outlook.rank >= 0:
        ranks &= ~ONLY[outlook.rank]  # it may close a carré
    for size in range(1, MAX_PLAY):
        contested = outlook.contested_ranks(order, size, size, most)
        ranks &= contested | ~order.ranks_playable(hand, size)
    return ranks


def duel_win(view: View, outlook: Outlook, moves: Sequence[Move]) -> Move | None:
    """With two seats left, the first of `moves` that wins against any defence in the fewest plays.

    None if there is none. If a budget runs out, the shortest win proved so far, or None. Also
    None if cards are set aside: the other hand is then only some of the unseen cards.
    """
    if outlook.rivals != [size_of(outlook.unseen)] or view.kind != "play":
        return None
    seat, position = view.seat, view.position.copy()
    rival = next_seat(position.holding, seat)
    position.hands[rival] = outlook.unseen
    duel, best = _Duel(seat, rival), None
    with suppress(_OverBudget):
        for plays in range(size_of(outlook.hand), -1, -1):
            # A move that fails with more plays fails with fewer.
            moves = moves[moves.index(best) :] if best else moves
            winner = next((move for move in moves if duel.wins(position, move, seat, plays)), None)
            if not winner:
                break
            if not best:
                duel.budget = min(duel.budget, SHORTENING_BUDGET)
            best = winner
    return best


class _OverBudget(Exception):
    """The search has looked at as many positions as it may."""


class _Duel:
    """Minimax for `seat`. A race to close a carré out of turn is counted as lost."""

    def __init__(self, seat: int, rival: int) -> None:
        self._seat, self._rival = seat, rival
        self.budget = DUEL_BUDGET
        # By position, the most plays known to be too few, and the fewest known to be enough.
        self._known: dict[Hashable, tuple[int, float]] = {}
        self._replies: dict[Hashable, list[Move]] = {}

    def wins(self, before: Position, move: Move, mover: int, plays: int) -> bool:
        """Whether the seat wins after this move, with at most `plays` more plays of its own."""
        seat, rival = self._seat, self._rival
        self.budget -= 1
        if self.budget < 0:
            raise _OverBudget
        if mover == seat and move.size:
            left = before.hands[seat] - move.packed
            # Each rank takes a play, unless the rival can be made to go out on a forbidden card.
            if plays <= (0 if before.rules.no_two_finish else ranks_held(left)):
                return False
            plays = min(plays - 1, size_of(left))
        now = before.copy()
        now.play(move, mover)
        if now.over:
            return now.points(seat) > now.points(rival)
        replies = self._replies_in(now)
        if replies[0] is PASS and len(replies) == 1 and not now.closing(rival):
            now.play(PASS)  # nothing else can happen, so it is not worth a position of the budget
            replies = self._replies_in(now)
        hands, turn = now.hands, now.turn
        key = (
            hands[seat],
            hands[rival],
            turn,
            now.rank,
            now.run,
            now.size,
            now.bound,
            now.rank_order,
        )
        too_few, enough = self._known.get(key, (-1, inf))
        if not too_few < plays < enough:
            return plays >= enough
        result = self._has_good_reply(now, replies, plays) == (turn == seat)
        if result and turn == seat and (races := now.closing(rival)):
            result = all(self.wins(now, race, rival, plays) for race in races)
        self._known[key] = (too_few, plays) if result else (plays, enough)
        return result

    def _replies_in(self, now: Position) -> list[Move]:
        """The legal moves, likeliest first. Those of one hand on one pile share a list."""
        hand = now.hands[now.turn]
        situation = hand, now.rank, now.run, now.size, now.bound, now.rank_order
        replies = self._replies.get(situation)
        if not replies:
            replies = self._replies[situation] = sorted(now.legal(), key=partial(_doubt, hand))
        return replies

    def _has_good_reply(self, now: Position, replies: list[Move], plays: int) -> bool:
        """Whether the seat to act, whichever it is, has a move that gets it its way."""
        mover = now.turn
        for reply in replies[:]:
            if self.wins(now, reply, mover, plays) == (mover == self._seat):
                if reply is not replies[0]:  # what worked against one hand often works again
                    replies.remove(reply)
                    replies.insert(0, reply)
                return True
        return False


def _doubt(hand: int, move: Move) -> int:
    """How late to try a move: going out first, then whole sets, then parts of sets, then a pass."""
    if move is PASS:
        return 4
    if move.packed == hand:
        return -1
    splits_a_set = held(hand - move.packed, move.rank) > 0
    return 2 * splits_a_set + (move.jokers > 0)
