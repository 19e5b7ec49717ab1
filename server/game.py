"""A match in progress: the one path of every move, the turn's clock, and the bots' turns.

Deadlines are acted on only in `tick`. After a sleep, `restart_clocks` thus comes first.
"""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from math import inf
from random import Random, getrandbits
from typing import Any

from president.cards import Card
from president.legality import IllegalPlay, UnreadableCard
from president.match import Match
from president.protocol.limits import REACTION_TIME
from president.protocol.messages import Acting, MatchOver, Notice, Offer, Play, Turn
from president.protocol.wire import encode
from president.round import WATCHERS, Round
from president.server.dealer import SystemShuffler
from president.server.interfaces import Bots, Clock, Dealer, Refusal
from president.server.journal import Journal
from president.server.seats import Player, Seating

log = logging.getLogger(__name__)

THINKING_TIME = 3.0
# Pauses, as multiples of the table's pace, so that people can follow.
AFTER_ROUND = 12.0
AFTER_DEAL = 3.0
AFTER_TRICK = 1.8
AFTER_SKIP = 1.5
WHEN_ONLY_BOTS_REMAIN = 0.4

# An id is (step, seat, offer or turn). Steps are journaled, so ids survive a restart.
_IDS_PER_STEP = 32


@dataclass
class Services:
    """What a server gives all its tables."""

    clock: Clock
    journal: Journal
    bots: Bots
    dealer: Dealer = Match.shuffle


@dataclass(eq=False)
class _BotQuestion:
    """A question put to a bot. Its answer counts only while it is still the latest."""

    seat: int
    give_up_at: float


class Game:
    """Deals, takes moves and asks bots, for one match at one table."""

    def __init__(
        self,
        seating: Seating,
        services: Services,
        match: Match,
        *,
        number: int,
        match_id: int,
        first_step: int,
        changed: Callable[[], None],
        moved: Callable[[], None],
    ) -> None:
        self.seating = seating
        self.match = match
        self.number = number  # 1 for a table's first match, 2 for the rematch
        self.match_id = match_id
        self.first_step = first_step
        self.over = match.over
        self._clock, self._journal = services.clock, services.journal
        self._bots, self._dealer = services.bots, services.dealer
        self._changed = changed  # a seat's status or the phase changed
        self._moved = moved  # `deadline` may have come nearer
        self._step = first_step + sum(1 + len(record.moves) for record in match.records)
        self._deal_at = self._late_at = self._bot_at = self._offers_at = inf
        self._question: _BotQuestion | None = None
        self._asked: set[int] = set()  # bots already offered this carré
        self._ready: set[int] = set()

    @property
    def _open_round(self) -> Round | None:
        round = self.match.round
        return None if self.over or round is None or round.position.over else round

    # The clock

    def deadline(self) -> float:
        if self._question:
            return self._question.give_up_at
        return min(self._deal_at, self._late_at, self._bot_at, self._offers_at)

    def tick(self) -> None:
        now = self._clock.time()
        round = self._open_round
        if round is None:
            if now >= self._deal_at:
                self.deal()
        elif self._question:
            if now >= self._question.give_up_at:
                self._bot_answered(self._question, None)
        elif now >= self._offers_at:
            self._offer_to_a_bot(round)
        elif now >= min(self._bot_at, self._late_at):
            self._ask_bot(round, round.turn)

    def restart_clocks(self) -> None:
        """Give whoever must act their whole time again."""
        self._question = None
        self._asked.clear()
        if round := self._open_round:
            self._time_turn(round)
            self._time_offers(round)
        elif not self.over:
            self._deal_at = self._clock.time() + AFTER_ROUND * self.seating.settings.pace

    def seat_changed(self, seat: int, fresh_time: bool) -> None:
        """Someone else plays this seat now."""
        if self._question and self._question.seat == seat:
            self._question = None
        if round := self._open_round:
            if (round.turn == seat and fresh_time) or self._company_changed(round):
                self._time_turn(round)
            self._time_offers(round)

    def _company_changed(self, round: Round) -> bool:
        """Whether the person who must act has just stopped being alone, or become so."""
        seat = self.seating.seats[round.turn]
        if seat.player is None or seat.bot_plays:
            return False
        return (self.seating.turn_time(seat.player) is None) != (self._late_at == inf)

    def _time_turn(self, round: Round) -> Acting:
        now = self._clock.time()
        seat, seconds = self.seating.seats[round.position.turn], None
        if seat.player is None or seat.bot_plays:
            self._late_at, self._bot_at = inf, now + self._bot_pause(round)
        else:
            seconds = self.seating.turn_time(seat.player)
            self._late_at, self._bot_at = now + (seconds or inf), inf
        return _acting(round, seconds)

    def _time_offers(self, round: Round) -> None:
        if self._offers_at == inf and round.rules.square == "anytime" and round.top:
            self._offers_at = self._clock.time() + (
                REACTION_TIME if self.seating.settings.pace else 0
            )

    def _bot_pause(self, round: Round) -> float:
        """It depends on public facts alone, so that it tells nothing about any hand."""
        pace, position = self.seating.settings.pace, round.position
        if not pace:
            return 0.0
        if not any(s.person_plays and round.hands[n] for n, s in enumerate(self.seating.seats)):
            return pace * WHEN_ONLY_BOTS_REMAIN
        moves = self.match.records[-1].moves
        if not moves:
            return pace * AFTER_DEAL
        if not position.size:
            return pace * AFTER_TRICK
        if not moves[-1][1]:
            return pace
        if round.rules.square == "anytime" and position.run > 1:
            return max(pace, REACTION_TIME * 1.1)
        return pace * AFTER_SKIP if position.skipped >= 0 else pace

    # Moves

    def deal(self) -> None:
        seed = self.seating.settings.seed
        number = len(self.match.results) + 1
        rng = SystemShuffler() if seed is None else Random(self._seed_text(f"deal {number}"))
        deal = self._dealer(self.match, rng)
        round = self.match.start_round(deal)
        self._journal.add_deal(self.match_id, self._step, deal)
        self._deal_at = inf
        self._ready.clear()
        self._tell(round, since=0)

    def play(self, player: Player, message: Play) -> bool:
        seat = player.seat
        round = self._open_round
        if seat is None:
            raise Refusal("not_your_turn", "Watchers do not play.")
        in_turn = round is not None and round.position.turn == seat
        if round and not in_turn and message.id == self._id(seat, offer=True):
            if not message.cards:
                return False
        elif not in_turn or message.id != self._id(seat):
            was_ours = 0 < message.id // _IDS_PER_STEP <= self._step
            if in_turn or (was_ours and message.id % _IDS_PER_STEP // 2 == seat):
                raise Refusal("stale_turn", "That turn is over.")
            raise Refusal("not_your_turn", "It is not your turn.")
        try:
            self._apply(seat, message.cards, by_bot=False)
        except IllegalPlay as error:
            raise Refusal("illegal_play", str(error), error.reason) from None
        except UnreadableCard as error:
            raise Refusal("illegal_play", str(error), "not_held") from None
        self.seating.seats[seat].late_turns = 0
        return True

    def is_open(self, player: Player, id: int) -> bool:
        round = self._open_round
        return round is not None and round.turn == player.seat and id == self._id(round.turn)

    def ready(self, seat: int) -> None:
        if self._deal_at != inf:
            self._ready.add(seat)
            people = {n for n, s in enumerate(self.seating.seats) if s.present and s.person_plays}
            if people <= self._ready:
                self._deal_at = self._clock.time()

    def finish(self) -> None:
        self.over = True
        self._question = None
        self._deal_at = self._late_at = self._bot_at = self._offers_at = inf
        for seat in self.seating.seats:
            seat.late_turns = 0
        self.seating.tell_all(MatchOver(self.match.scores))
        self._changed()

    def _apply(self, seat: int, cards: Sequence[Card], by_bot: bool) -> None:
        """Check, apply, journal, tell: for people, bots and timeouts alike."""
        round = self.match.round
        assert round is not None
        since = len(round.log)
        self.match.play(seat, cards, by_bot=by_bot)
        self._journal.add_move(self.match_id, self._step, seat, cards, by_bot)
        if cards:
            self._offers_at = inf
            self._asked.clear()
        self._tell(round, since)

    def _tell(self, round: Round, since: int) -> None:
        self._step += 1
        self._question = None
        if round.position.over:
            self._late_at = self._bot_at = self._offers_at = inf
            self.restart_clocks()
            self._tell_events(round, since, b"")
            if self.match.over:
                self.finish()
            return
        acting = self._time_turn(round)
        self._tell_events(round, since, encode(acting))
        self._send_turn(round, acting)
        if round.rules.square == "anytime":
            self._time_offers(round)
            for seat in round.offers():
                self.prompt(seat)

    def _tell_events(self, round: Round, since: int, closing: bytes) -> None:
        # What even a watcher may see is the same for everyone, and is encoded once.
        public = round.history(WATCHERS, since)
        if len(public) == len(round.log) - since:
            self.seating.send_all(b"".join(map(encode, public)) + closing)
            return
        for player in self.seating.everyone:
            if player.link:
                seen = round.history(player.seat, since)
                player.link.send(b"".join(map(encode, seen)) + closing)

    # What is asked of a seat

    def _id(self, seat: int, offer: bool = False) -> int:
        return self._step * _IDS_PER_STEP + 2 * seat + offer

    def acting(self) -> Acting | None:
        round = self._open_round
        if round is None:
            return None
        if self._late_at == inf:
            return _acting(round, None)
        return _acting(round, max(0.0, int((self._late_at - self._clock.time()) * 10 + 0.5) / 10))

    def prompt(self, seat: int) -> None:
        """Send this seat its pending `turn` or `offer`, if it has one."""
        round, acting, player = self._open_round, self.acting(), self.seating.seats[seat].player
        if round is None or acting is None or player is None:
            return
        if seat == acting.seat:
            self._send_turn(round, acting)
        elif legal := round.legal(seat):
            player.tell(Offer(self._id(seat, offer=True), tuple(map(tuple, legal))))

    def _send_turn(self, round: Round, acting: Acting) -> None:
        seat = acting.seat
        player = self.seating.seats[seat].player
        if player and player.link:
            # Lists make the same bytes as the tuples that `Turn` declares, and need no copying.
            hands: Any = round.hands
            legal: Any = round.legal(seat)
            turn = Turn(
                self._id(seat),
                "give" if round.position.returns else "play",
                hands[seat],
                round.top,
                tuple(map(len, hands)),
                legal,
                acting.seconds,
                round.received(seat),
            )
            player.link.send(encode(turn))

    # Bots

    def _seed_text(self, what: str) -> str:
        return f"{self.seating.settings.seed}/{self.seating.name}/{self.number}/{what}"

    def _offer_to_a_bot(self, round: Round) -> None:
        for seat in round.offers():
            if self.seating.seats[seat].bot_plays and seat not in self._asked:
                self._asked.add(seat)
                self._ask_bot(round, seat)
                return
        self._offers_at = inf

    def _ask_bot(self, round: Round, seat: int) -> None:
        question = self._question = _BotQuestion(seat, self._clock.time() + THINKING_TIME)
        settings = self.seating.settings
        if settings.seed is None:
            seed = getrandbits(32)
        else:
            seed = Random(self._seed_text(f"move {self._step - self.first_step}")).getrandbits(32)
        self._bots.think(
            settings.bots, round.view(seat), seed, partial(self._bot_answered, question)
        )

    def _bot_answered(self, question: _BotQuestion, cards: Sequence[Card] | None) -> None:
        round = self._open_round
        if question is not self._question or round is None:
            return
        self._question = None
        in_turn = question.seat == round.turn
        cards = self._legal_or_fallback(round, question.seat, cards)
        seat = self.seating.seats[question.seat]
        was_late = in_turn and seat.present and not seat.bot_plays
        seat.late_turns += was_late
        if cards or in_turn:
            self._apply(question.seat, cards, by_bot=True)
        if was_late and seat.player:
            seat.player.tell(Notice("idle" if seat.idle else "late"))
            if seat.idle and not self.over:
                self._changed()
        self._moved()

    def _legal_or_fallback(
        self, round: Round, seat: int, cards: Sequence[Card] | None
    ) -> Sequence[Card]:
        legal = round.legal(seat) + ([] if seat == round.turn else [[]])
        if cards is not None and _ranks(cards) in map(_ranks, legal):
            return next(entry for entry in legal if _ranks(entry) == _ranks(cards))
        log.warning(
            "A bot failed or took too long, so a simple legal move was played for it.",
            extra={"code": "bot_failed"},
        )
        return legal[0]


def _acting(round: Round, seconds: float | None) -> Acting:
    position = round.position
    return Acting(position.turn, "give" if position.returns else "play", seconds)


def _ranks(cards: Sequence[Card]) -> list[str]:
    return sorted(card[:1] for card in cards)
