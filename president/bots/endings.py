"""Two searches that prove a move best. Their budgets count positions, so they need no clock."""

from collections.abc import Sequence

from president.bots.counting import Outlook
from president.moves import Move, leads
from president.position import Position, next_seat
from president.view import View

RUN_BUDGET = 200
DUEL_BUDGET = 8000


class _OverBudget(Exception):
    pass


def forced_win(outlook: Outlook, moves: Sequence[Move]) -> Move | None:
    """The first of `moves` from which the whole hand goes down with no answer possible."""
    dead_ends: set[tuple[int, bool]] = set()

    def runs_out(now: Outlook, play: Move) -> bool:
        if play.packed == now.hand:
            return not now.demotes(play)
        if not now.is_sure(play):
            return False
        hand, reversed = key = now.hand - play.packed, now.reversed_after(play)
        if key in dead_ends or len(dead_ends) >= RUN_BUDGET:
            return False
        dead_ends.add(key)  # hands only shrink, so it cannot come up again before it has failed
        then = Outlook(now.rules, hand, now.unseen, now.rivals, reversed, -1, 0)
        return any(runs_out(then, lead) for lead in leads(hand, reversed))

    return next((move for move in moves if move.size and runs_out(outlook, move)), None)


def duel_win(view: View, outlook: Outlook, moves: Sequence[Move]) -> Move | None:
    """With two seats left, the first of `moves` that wins against any defence.

    None if there is none, or if the budget runs out first. A race to close a carré out of turn
    is counted as lost.
    """
    if len(outlook.rivals) > 1 or view.kind != "play":
        return None
    seat, position = view.seat, view.position.copy()
    rival = next_seat(position.holding, seat)
    position.hands[rival] = outlook.unseen
    known: dict[tuple[int, ...], bool] = {}
    budget = DUEL_BUDGET

    def wins(before: Position, move: Move, mover: int) -> bool:
        nonlocal budget
        budget -= 1
        if budget < 0:
            raise _OverBudget
        now = before.copy()
        now.play(move, mover)
        if now.over:
            return now.points(seat) > now.points(rival)
        hands, turn = now.hands, now.turn
        key = hands[seat], hands[rival], turn, now.rank, now.size, now.run, now.bound, now.reversed
        result = known.get(key)
        if result is None:
            if turn == seat:
                result = any(wins(now, reply, seat) for reply in now.legal()) and all(
                    wins(now, reply, rival) for reply in now.closing(rival)
                )
            else:
                result = all(wins(now, reply, rival) for reply in now.legal())
            known[key] = result
        return result

    try:
        return next((move for move in moves if wins(position, move, seat)), None)
    except _OverBudget:
        return None
