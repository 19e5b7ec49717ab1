"""Positions to practise on: whether one move is clearly best, and dealing until one is.

The expert names its move before any deal is drawn. Every move is then tried on the same deals,
which experts finish: the review's quicker `normal` misjudges too many moves to set a test by.
A seat's view is all that goes in, so no hidden card can change an answer.
"""

from collections.abc import Iterator, Sequence
from math import sqrt
from random import Random
from typing import NamedTuple

from president.bots import Bot
from president.bots.counting import Outlook
from president.bots.expert import decide, expert
from president.bots.features import Situation
from president.bots.habits import read_habits
from president.bots.network import shipped
from president.bots.normal import normal
from president.cards import RANK_OF, Card, ranks_in
from president.events import Dealt, Played
from president.match import Match
from president.moves import Move
from president.round import Round
from president.rules import Rules
from president.scores.record import RecordedRound
from president.scores.sheet import BOT_NAMES, Lineup
from president.view import View

# A move is clearly worse if it loses this many points, and this many standard errors.
_SMALLEST_LOSS = 0.15
_PROOF = 3
_BATCH = 6
_FEWEST_DEALS = 12
# With fewer moves than this, a second right answer would make a guess as good as a thought.
_MOVES_FOR_TWO_ANSWERS = 4

_SEATS = 4
_FEWEST_MOVES, _MOST_MOVES = 3, 7
# The cards left in all hands. With few, a position is worked out at once.
USUAL_CARDS, FEW_CARDS = 28, 12
# A move that the network rates this near its best is seldom proved worse, so we look elsewhere.
_NEAR_RATING = 10
# The weakest play is often best, and seldom hard to find.
_SHARE_OF_WEAKEST_PLAYS = 0.15


class Effort(NamedTuple):
    """How hard to look for a proof that a move is worse."""

    cards_to_play: int  # in all the playouts of a position
    most_deals: int
    hopeless: float  # standard errors short of a proof, at which no more deals are drawn
    allows_two_answers: bool


# Another deal is easy to come by, and a player's own mistake is not.
_QUICK, _THOROUGH = Effort(10_000, 120, 1, False), Effort(60_000, 400, 2, True)


class Solution(NamedTuple):
    """The best move, and those that are clearly worse. Any other is right too."""

    best: list[Card]
    worse: dict[Move, float]  # with the points that each loses


class _Tally:
    """What the best move has gained over another, deal by deal."""

    def __init__(self) -> None:
        self.deals = self._total = self._squares = 0

    def add(self, gain: int) -> None:
        self.deals += 1
        self._total += gain
        self._squares += gain * gain

    @property
    def mean(self) -> float:
        return self._total / self.deals

    def error(self, deals: int) -> float:
        """The standard error that the mean has after that many deals."""
        return sqrt((self._squares - self._total**2 / self.deals) / (self.deals - 1) / deals)


def solving(view: View, effort: Effort = _THOROUGH) -> Iterator[Solution | None]:
    """None after each short step of the work; then the answer, if one move is clearly best.

    The same view gets the same answer.
    """
    if view.kind != "play" or len(view.moves) < 2:
        return
    best, deals = decide(view).move, _Deals(view)
    most = min(effort.cards_to_play // (sum(view.counts) * len(view.moves)), effort.most_deals)
    undecided = {move: _Tally() for move in view.moves if move != best}
    worse: dict[Move, float] = {}
    may_be_as_good = effort.allows_two_answers and len(view.moves) >= _MOVES_FOR_TWO_ANSWERS
    while undecided:
        for _ in range(_BATCH):
            deals.try_moves(best, undecided)
            yield None
        for move, tally in list(undecided.items()):
            if tally.deals < _FEWEST_DEALS:
                continue
            loss, error = tally.mean, tally.error(tally.deals)
            provable = max(_SMALLEST_LOSS, _PROOF * tally.error(max(most, tally.deals)))
            if loss >= max(_SMALLEST_LOSS, _PROOF * error):
                worse[move] = loss
            elif tally.deals < most and loss + effort.hopeless * error >= provable:
                continue
            elif loss < -error or not may_be_as_good:
                return
            else:
                may_be_as_good = False
            del undecided[move]
    yield Solution(view.legal[view.moves.index(best)], worse)


class _Deals:
    """Rounds that fit all that a seat knows, and what experts make of its moves in them."""

    def __init__(self, view: View) -> None:
        self._view, self._rng = view, Random(0)
        # With few cards left, the same deals keep coming.
        self._points: dict[tuple[int, ...], dict[Move, int]] = {}

    def try_moves(self, best: Move, tallies: dict[Move, _Tally]) -> None:
        """Add one deal to each tally. A later call may have fewer moves, but no new one."""
        hands = tuple(self._view.sample(self._rng).hands)
        if hands not in self._points:
            round = self._round_with(hands)
            self._points[hands] = {move: _points_after(round, move) for move in (best, *tallies)}
        points = self._points[hands]
        for move, tally in tallies.items():
            tally.add(points[best] - points[move])

    def _round_with(self, packed_hands: tuple[int, ...]) -> Round:
        """The round from its first play to now, as it would be if those were the hands."""
        view, dealt = self._view, self._view.history[0]
        assert isinstance(dealt, Dealt)
        plays = [event for event in view.history if isinstance(event, Played)]
        unseen: dict[int, list[Card]] = {}
        for card in view.unseen:
            unseen.setdefault(RANK_OF[card], []).append(card)
        hands = [
            [*view.hand] if seat == view.seat else [unseen[rank].pop() for rank in ranks_in(packed)]
            for seat, packed in enumerate(packed_hands)
        ]
        for play in plays:
            hands[play.seat] += play.cards
        round = Round(view.rules, hands, dealt.leader, number=view.round)
        for play in plays:
            round.play(play.seat, play.cards)
        return round


def _points_after(round: Round, move: Move) -> int:
    round, me = round.copy(), round.turn
    round.play(me, move)
    while round.hands[me] and not round.over:
        view, cards = _next_move(round, expert)
        round.play(view.seat, cards)
    return round.position.points(me)


def _next_move(round: Round, bot: Bot) -> tuple[View, Sequence[Card]]:
    """A carré out of turn, if the bot closes one; or else its move for the seat to act."""
    for seat in round.offers():
        if cards := bot(view := round.view(seat)):
            return view, cards
    view = round.view(round.turn)
    return view, bot(view)


def next_view(position: RecordedRound) -> View:
    """What the seat whose turn it is knows, after the moves of an unfinished round."""
    round = position.played()
    return round.view(round.turn)


def making(
    rules: Rules, rng: Random, most_cards: int = USUAL_CARDS
) -> Iterator[tuple[RecordedRound, Solution] | None]:
    """Positions without end, each from a new deal, and None after each short step of the work."""
    while True:
        yield from _search_a_round(rules, rng, most_cards)
        yield None


def _search_a_round(
    rules: Rules, rng: Random, most_cards: int
) -> Iterator[tuple[RecordedRound, Solution] | None]:
    """Have `normal` bots play a round, and look in it for a turn with a clearly best move."""
    match = Match(rules, _SEATS)
    round = match.start_round(match.shuffle(rng))
    lineup = Lineup(1, round.rules, BOT_NAMES[:_SEATS], round.roles, round.scores)
    record, turns = match.records[0], []
    while not round.over:
        view, cards = _next_move(round, normal)
        if view.kind == "play" and sum(view.counts) <= most_cards:
            turns.append((len(record.moves), view))
        match.play(view.seat, cards)
    rng.shuffle(turns)
    for index, view in turns:
        for solution in solving(view, _QUICK) if _is_promising(view, rng) else ():
            if solution:
                yield RecordedRound(record.deal, record.moves[:index], lineup=lineup), solution
                return
            yield None


def _is_promising(view: View, rng: Random) -> bool:
    """Whether the position is worth asking about, and likely to have a clear answer."""
    if not _FEWEST_MOVES <= len(view.legal) <= _MOST_MOVES:
        return False
    situation = Situation(view, Outlook.of_view(view), read_habits(view))
    scores = shipped().scores(situation.shared(), map(situation.of_move, view.moves))
    *_, second, first = sorted(scores)
    best = view.moves[scores.index(first)]
    if first - second < _NEAR_RATING or best.size == len(view.hand):
        return False
    return best != view.moves[0] or rng.random() < _SHARE_OF_WEAKEST_PLAYS
