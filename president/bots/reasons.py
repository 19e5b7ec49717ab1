"""Facts about a move in its position, which the seat could check: they name cards and players."""

from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from president.bots.counting import Outlook, held, size_of
from president.bots.endings import duel_win, forced_win
from president.bots.expert import Decision
from president.cards import JOKER_RANK, ranks_in
from president.moves import JOKER_SHIFT, MAX_PLAY, ONLY, PASS, Move, strength
from president.position import Position
from president.roles import trades
from president.view import View

_NEARLY_OUT = 2
# A play is called harder to beat if this many more in a hundred unseen cards cannot outrank it.
_CLEARLY_HARDER = 15
# The reason that would only say a flaw again, the other way round.
_ECHOES = {
    "splits": "keeps_set",
    "lets_out": "denies",
    "spends_top": "spares_top",
    "spends_joker": "spares_joker",
}


class Reason(NamedTuple):
    """A fact. Its `code` is the key of its sentence, and the rest fills that sentence in."""

    code: str
    ranks: tuple[int, ...] = ()  # of the cards that it names, one for each card
    number: int = 0  # a place, a number of cards or a percentage
    seat: int | None = None  # of the player that it names,
    holds: int = 0  # who has this many cards


def reason_for(view: View, decision: Decision, other: Move | None = None) -> Reason:
    """Why the expert makes its move. Given an `other` move, it is a fact that is untrue of that."""
    return next(_reasons(view, decision, other))


def contrast(view: View, decision: Decision, played: Move) -> tuple[Reason, Reason]:
    """Why the expert's move beats the one played, and what is wrong with that one."""
    flaw = next(_Facts(view).flaws(played, decision.move))
    reasons = list(_reasons(view, decision, played))
    fresh = (each for each in reasons if each.code not in (_ECHOES.get(flaw.code), "judgement"))
    return next(fresh, reasons[0]), flaw


def _reasons(view: View, decision: Decision, other: Move | None) -> Iterator[Reason]:
    facts, (move, grounds) = _Facts(view), decision
    if other is None or other is move:
        merits = facts.merits(move, grounds)
        other = next((usual for usual in view.moves if usual is not move), PASS)
    else:
        shared = {reason.code for reason in facts.merits(other, facts.proof_of(other, grounds))}
        if "unbeatable" in shared:
            shared |= {"takes_lead", "closes_square"}
        merits = (reason for reason in facts.merits(move, grounds) if reason.code not in shared)
    return chain(merits, facts.advantages(move, other))


def _only_in(move: Move, other: Move) -> int:
    """The packed cards that one move parts with and the other keeps."""
    surplus = (held(move.packed, rank) - held(other.packed, rank) for rank in range(JOKER_RANK + 1))
    return sum(max(count, 0) << 4 * rank for rank, count in enumerate(surplus))


def _of_rank(cards: int, rank: int) -> int:
    return cards & 15 << 4 * rank


class _Facts:
    """What is true at one decision. Each list begins with the most telling. Cards are packed."""

    def __init__(self, view: View) -> None:
        self._view, self._outlook = view, Outlook.of_view(view)
        self._hand, self._order = self._outlook.hand, self._outlook.order
        seats = len(view.counts)
        around = ((view.seat + step) % seats for step in range(1, seats))
        self._rivals = [seat for seat in around if view.counts[seat]]

    def _fact(self, code: str, cards: int = 0, number: int = 0, seat: int | None = None) -> Reason:
        holds = 0 if seat is None else self._view.counts[seat]
        return Reason(code, tuple(ranks_in(cards)), number, seat, holds)

    def proof_of(self, move: Move, grounds: str) -> str:
        """Those grounds, if the search that found them for the expert's move proves this too."""
        if grounds == "forced_win" and forced_win(self._outlook, [move]):
            return grounds
        if grounds == "wins_ending" and duel_win(self._view, self._outlook, [move]):
            return grounds
        return "judgement"

    def merits(self, move: Move, grounds: str) -> Iterator[Reason]:
        """What speaks for a move, whatever it is compared with."""
        view, outlook = self._view, self._outlook
        if move.size and outlook.goes_out(move):
            yield self._fact("goes_out", number=len(view.position.finished) + 1)
            return
        if grounds == "only_move" and move is PASS:
            yield self._fact("no_answer", seat=view.position.last)
        elif grounds == "only_move":
            yield self._fact("only_move")
        elif grounds == "forced_win":
            yield self._fact("forced_win", self._hand - move.packed)
        elif grounds == "wins_ending":
            yield self._fact("wins_ending", outlook.unseen, seat=self._rivals[0])
        if move.size and not outlook.demotes(move):
            yield from self._effects(move)

    def _effects(self, play: Move) -> Iterator[Reason]:
        outlook, after, rest = self._outlook, self._after(play), self._hand - play.packed
        weakest_first = sorted(ranks_in(rest), key=lambda rank: strength(rank, after.reversed))
        naturals = [rank for rank in weakest_first if rank != JOKER_RANK]
        if after.reversed != self._order.reversed and naturals:
            yield self._fact("revolution", _of_rank(rest, naturals[-1]))
        next_lead = _of_rank(rest, weakest_first[0])
        if outlook.closes_square(play):
            yield self._fact("closes_square", next_lead)
        if not after.size:
            yield self._fact("takes_lead", next_lead)
        if outlook.is_sure(play):
            yield self._fact("unbeatable", next_lead)
        if not after.size:
            return
        if after.skipped >= 0:
            yield self._fact("skips", seat=after.skipped)
        if after.bound:
            yield self._fact("binds", 1 << 4 * play.rank, seat=after.turn)
        if outlook.rules.square == "anytime":  # a carré may take fewer cards than an answer
            return
        sizes = [size for size, _ in after.rank_order.ways_to_answer[play.rank][play.size]]
        nearest = min(self._rivals, key=self._view.counts.__getitem__)
        fewest = self._view.counts[nearest]
        if sizes and fewest <= _NEARLY_OUT and fewest < sizes[0] and not self._let_out(play):
            yield self._fact("blocks", seat=nearest)
        if sizes and sizes[0] == play.size > len(self._view.top) > 0:
            yield self._fact("raises_count", number=play.size, seat=after.turn)

    def advantages(self, move: Move, other: Move) -> Iterator[Reason]:
        """What a move has over another. There is always something."""
        outlook, kept = self._outlook, _only_in(other, move)
        if (risk := outlook.risk(other)) and not outlook.risk(move):
            stuck = other.packed if risk == "demotes" else self._hand - other.packed
            yield self._fact("avoids_last", stuck)
        if (seat := self._kept_in(move, other)) is not None:
            yield self._fact("denies", seat=seat)
        if other.jokers > move.jokers:
            yield self._fact("spares_joker", _of_rank(kept, JOKER_RANK))
        if outlook.is_boss(other) and not outlook.is_boss(move) and kept:
            yield self._fact("spares_top", kept)
        if (split := self._split_by(other)) and not self._split_by(move):
            yield self._fact("sheds_set" if move.packed & split else "keeps_set", split)
        if self._view.kind == "give":
            yield self._fact("keeps_from", kept, seat=self._receiver())
        elif move.size:
            yield from self._play_advantages(move, other, kept)
        elif self._stronger_share(other.rank) <= 50:
            yield self._fact("keeps_strong", kept, self._stronger_share(other.rank))
        if other.size > 1 and kept == other.packed == _of_rank(self._hand, other.rank):
            yield self._fact("saves_set", kept)
        yield self._fact("judgement", kept)

    def _play_advantages(self, play: Move, other: Move, kept: int) -> Iterator[Reason]:
        rest = self._hand - play.packed
        if rest and all(self._power(rank) > self._power(play.rank) for rank in ranks_in(rest)):
            yield self._fact("sheds_weakest", _of_rank(rest, max(ranks_in(rest), key=self._power)))
        if other.size and play.rank == other.rank and play.size <= other.size:
            yield self._fact("keeps_some", kept)
        if self._is_harder(play, other):
            yield self._fact("harder", number=self._stronger_share(play.rank))
        if play.size > other.size:
            nearest = min(self._rivals, key=self._view.counts.__getitem__)
            yield self._fact("sheds_more", number=size_of(rest), seat=nearest)
        if other.size and self._power(other.rank) > self._power(play.rank):
            yield self._fact("thriftier", kept)
        elif other.size == play.size < MAX_PLAY and play.rank != other.rank:
            yield self._fact("higher", _of_rank(rest, other.rank) or kept)

    def flaws(self, played: Move, better: Move) -> Iterator[Reason]:
        """What is true of the move played and not of the better one. There is always something."""
        outlook, spent = self._outlook, _only_in(played, better)
        if played is PASS:
            yield self._flaw_of_passing(better)
        if (risk := outlook.risk(played)) and not outlook.risk(better):
            yield self._fact(risk, self._hand - played.packed or played.packed)
        if self._view.kind == "give":
            if (split := self._split_by(played)) and not self._split_by(better):
                yield self._fact("splits", split)
            yield self._fact("gives", spent, seat=self._receiver())
        if (seat := self._kept_in(better, played)) is not None:
            yield self._fact("lets_out", seat=seat)
        left = size_of(self._hand - played.packed)
        if played.jokers > better.jokers:
            yield self._fact("spends_joker", _of_rank(spent, JOKER_RANK), left)
        if outlook.is_boss(played) and not outlook.is_boss(better):
            yield self._fact("spends_top", played.packed, left)
        if (split := self._split_by(played)) and not self._split_by(better):
            yield self._fact("splits", split)
        if better is PASS:
            yield self._fact("spends", spent, left)
        if played.rank == better.rank and spent:
            yield self._fact("overspends", spent)
        if self._power(played.rank) > self._power(better.rank):
            yield self._fact("too_high", _only_in(better, played))
        if self._is_harder(better, played):
            yield self._fact("too_low", number=self._stronger_share(played.rank))
        if played.size < better.size:
            yield self._fact("too_few", _only_in(better, played), played.size)
        yield self._fact("leaves", _only_in(better, played))

    def _flaw_of_passing(self, better: Move) -> Reason:
        last = self._view.position.last
        if last in self._rivals and self._view.counts[last] <= _NEARLY_OUT:
            return self._fact("lets_run", seat=last)
        if self._outlook.is_sure(better) and better.packed != self._hand:
            return self._fact("declines_lead", better.packed)
        return self._fact("passes", better.packed)

    def _after(self, play: Move) -> Position:
        after = self._view.position.copy()
        after.play(play, self._view.seat)
        return after

    def _power(self, rank: int) -> int:
        return strength(rank, self._order.reversed)

    def _stronger_share(self, rank: int) -> int:
        """The percentage of the unseen cards that outrank this rank. A wild joker is a 2."""
        order, unseen = self._order, ranks_in(self._outlook.unseen)
        counted = [order.top if each == JOKER_RANK else each for each in unseen]
        stronger = sum(bool(order.above[rank] & ONLY[each]) for each in counted)
        return round(100 * stronger / len(unseen))

    def _is_harder(self, play: Move, other: Move) -> bool:
        # Four cards may turn the ranks over, and fewer cards are easier to answer.
        if not 0 < other.size <= play.size < MAX_PLAY:
            return False
        return self._stronger_share(other.rank) - self._stronger_share(play.rank) >= _CLEARLY_HARDER

    def _split_by(self, move: Move) -> int:
        """A set of which the move takes some cards and leaves some, or 0."""
        rest = self._hand - move.packed
        naturals = ranks_in(move.packed % (1 << JOKER_SHIFT))
        return next((_of_rank(self._hand, rank) for rank in naturals if held(rest, rank)), 0)

    def _receiver(self) -> int:
        every = trades(self._view.roles, self._view.rules.exchange)
        return next(trade.low for trade in every if trade.high == self._view.seat)

    def _can_go_out_on(self, play: Move, seat: int) -> bool:
        """Whether some of the unseen cards would let this seat answer with its whole hand."""
        after, count = self._after(play), self._view.counts[seat]
        if after.over or not after.size:
            return False
        after.hands[seat] = self._outlook.unseen
        answers = after.closing(seat)
        if after.waiting >> seat & 1:
            after.bound, after.turn = after.bound and after.turn == seat, seat
            answers += after.legal()
        return any(answer.size == count for answer in answers)

    def _let_out(self, move: Move) -> list[int]:
        """The seats about to go out that might do so on this move."""
        close = (seat for seat in self._rivals if self._view.counts[seat] <= _NEARLY_OUT)
        return [seat for seat in close if move.size and self._can_go_out_on(move, seat)]

    def _kept_in(self, move: Move, other: Move) -> int | None:
        """A seat that might go out on the other play, and cannot on this one."""
        seats = (seat for seat in self._let_out(other) if seat not in self._let_out(move))
        return next(seats, None) if move.size else None
