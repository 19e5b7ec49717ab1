"""Judges one decision by what the seat could know when it made it.

The expert names one alternative before any deal is drawn, so no move wins by being the
luckiest of many. Both moves are then played out on the same sampled deals.
"""

from collections.abc import Iterator, Sequence
from itertools import islice
from math import sqrt
from random import Random
from typing import NamedTuple

from president.bots.expert import Decision, decide
from president.bots.normal import normal, normal_policy
from president.bots.reasons import Reason, contrast
from president.cards import Card
from president.moves import Move
from president.position import Position
from president.view import View

# A difference below this many points is not worth a player's attention.
SMALLEST_LOSS = 0.1
# Standard errors that a loss must clear. Chance does so once in 9,000 tries, which keeps a
# match of a hundred decisions clear of false alarms.
_PROOF = 3.7
_Z95 = 1.96
# The deals are drawn a batch at a time, and a clear case stops early: when the loss is this many
# standard errors short of what could be reported,
_BATCH = 30
_HOPELESS = 1.5
# or this many above the smallest loss, and its error is small: in points, or beside the loss.
_CERTAIN = 4
_SMALL_ERROR = 0.05
_SMALL_SHARE = 0.1
# A playout costs in proportion to the cards left, so fewer cards allow more deals.
_CARDS_TO_PLAY = 24_000
_MOST_DEALS = 1000

# The kinds of mistake, each with the reasons and flaws that show it. The first that fits counts.
HABITS = {
    "last_cards": {"demotes", "strands"},
    "endings": {"goes_out", "forced_win", "wins_ending"},
    "threats": {"lets_out", "lets_run"},
    "passing": {"passes", "declines_lead"},
    "sets": {"splits"},
    "gifts": {"gives"},
    "spending": {"spends_joker", "spends_top", "spends", "overspends", "too_high"},
    "shedding": {"too_few"},
    "holding_back": {"too_low", "leaves"},
}


class Mistake(NamedTuple):
    """A better move than the one played, and by how much."""

    better: list[Card]
    loss: float  # in points
    margin: float  # half the width of the loss's 95% interval
    reason: Reason  # for the better move
    flaw: Reason  # of the move played

    @property
    def habit(self) -> str:
        """The kind of mistake that this is: a key of HABITS."""
        codes = {self.reason.code, self.flaw.code}
        return next(habit for habit, signs in HABITS.items() if codes & signs)


class MoveVerdict(NamedTuple):
    """The `mistake` that a move was, or the one of `normal` that it `avoided`, or neither."""

    mistake: Mistake | None = None
    avoided: Mistake | None = None


def judge(view: View, played_cards: Sequence[Card], rng: Random) -> Mistake | None:
    """What playing these cards cost, or None if no better move stands out from the noise."""
    if len(view.legal) < 2:
        return None
    return _mistake(view, decide(view), view.check(played_cards), rng)


def assess(view: View, played_cards: Sequence[Card], rng: Random) -> MoveVerdict:
    """As `judge`; and if these cards are the expert's, whether `normal` would have gone wrong."""
    decision, played = decide(view), view.check(played_cards)
    if played is not decision.move:
        return MoveVerdict(mistake=_mistake(view, decision, played, rng))
    return MoveVerdict(avoided=_mistake(view, decision, view.check(normal(view)), rng))


def _mistake(view: View, decision: Decision, played: Move, rng: Random) -> Mistake | None:
    better = decision.move
    if played is better:
        return None
    loss, error = _compare(view, better, played, rng)
    if loss < max(SMALLEST_LOSS, _PROOF * error):
        return None
    cards = view.legal[view.moves.index(better)]
    return Mistake(cards, loss, _Z95 * error, *contrast(view, decision, played))


def _compare(view: View, better: Move, played: Move, rng: Random) -> tuple[float, float]:
    """The mean gain of `better` over `played`, and its standard error."""
    most = min(_CARDS_TO_PLAY // sum(view.counts), _MOST_DEALS)
    gains = _gains(view, better, played, rng)
    deals = total = squares = 0
    while True:
        for gain in islice(gains, min(_BATCH, most - deals)):
            deals, total, squares = deals + 1, total + gain, squares + gain * gain
        loss = total / deals
        deviation = sqrt((squares - total * total / deals) / (deals - 1))
        error = deviation / sqrt(deals)
        reportable = max(SMALLEST_LOSS, _PROOF * deviation / sqrt(most))
        is_hopeless = loss + _HOPELESS * error < reportable
        is_certain = deals > _BATCH and loss - _CERTAIN * error > SMALLEST_LOSS
        is_precise = error < max(_SMALL_ERROR, _SMALL_SHARE * loss)
        if is_hopeless or (is_certain and is_precise) or deals == most:
            return loss, error


def _gains(view: View, better: Move, played: Move, rng: Random) -> Iterator[int]:
    """What `better` gains over `played` in one deal after another."""
    known: dict[tuple[int, ...], int] = {}  # with few cards left, the same deals keep coming
    while True:
        deal = view.sample(rng)
        hands = tuple(deal.hands)
        if hands not in known:
            known[hands] = _outcome(view, deal.copy(), better) - _outcome(view, deal, played)
        yield known[hands]


def _outcome(view: View, position: Position, move: Move) -> int:
    if move.size or view.kind != "offer":
        position.play(move, view.seat)
    else:
        # A declined offer: the seat to act moves before the carré can be offered again.
        position.play(normal_policy(position))
    return position.points_after_playout(view.seat, normal_policy)
