"""A match in progress: its rounds, the one path of every move, and the bots' turns."""

import logging
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from random import Random, getrandbits
from typing import Any, Protocol

from msgspec import structs

from president.cards import Card
from president.legality import IllegalPlay, UnreadableCard
from president.protocol.checkpoint import Ranking
from president.protocol.limits import SHEET_ROUNDS
from president.protocol.messages import Acting, MatchOver, Notice, Offer, Play, Turn
from president.protocol.wire import encode
from president.record import RecordedRound, Takeover
from president.round import WATCHERS, Round
from president.server.dealer import SystemShuffler, deal_at_random
from president.server.interfaces import THINKING_TIME, Bots, Clock, Dealer, Refusal
from president.server.journal import Journal
from president.server.saved_matches import SavedMatch
from president.server.seats import LATE_TURNS_BEFORE_IDLE, Player, Seating
from president.server.turn_clock import TurnClock
from president.sheet import Lineup, Sheet

log = logging.getLogger(__name__)

# An id is (step, seat, offer or turn). Steps are journaled, so ids survive a restart.
_IDS_PER_STEP = 32


@dataclass
class Services:
    """What a server gives all its tables."""

    clock: Clock
    journal: Journal
    bots: Bots
    dealer: Dealer = deal_at_random
    on_result: Callable[[str, Sheet], None] = lambda table, sheet: None


class GameListener(Protocol):
    """What a game tells its table."""

    def deal_is_due(self) -> None: ...

    def round_ended(self, record: RecordedRound) -> None: ...

    def match_ended(self) -> None: ...

    def settle(self) -> None:
        """A seat's status or the phase changed."""

    def set_alarm(self) -> None:
        """`deadline` may have come nearer."""


@dataclass(eq=False)
class _BotQuestion:
    """Its answer counts only while it is still the latest."""

    seat: int
    give_up_at: float


class Game:
    """One match at one table. Deadlines are acted on only in `tick`."""

    def __init__(
        self, seating: Seating, services: Services, table: GameListener, saved: SavedMatch
    ) -> None:
        setup = saved.setup
        self.seating, self._table = seating, table
        self._journal, self._bots, self._dealer = services.journal, services.bots, services.dealer
        self.clock = TurnClock(services.clock, seating)
        self.match_id, self.identity = saved.id, setup.checkpoint.match
        self.sheet = setup.checkpoint.sheet
        self.rankings = deque(saved.rankings, SHEET_ROUNDS)
        self.record, self.round = setup.round, saved.round
        self.lineup = self.record.lineup if self.record else None
        self.first_step, self.deal_step, self.deal_row = (
            setup.first_step,
            setup.deal_step,
            setup.deal_row,
        )
        self._step = self.deal_step + (1 + len(self.record.moves) if self.record else 0)
        self.over = saved.status == "over"
        self.last_round: int | None = None  # for this match alone
        self._question: _BotQuestion | None = None
        self._asked: set[int] = set()  # bots already offered this carré
        self._ready: set[int] = set()
        self._unprompted: set[int] = set()  # seats that are owed their `turn` or `offer`

    @property
    def open_round(self) -> Round | None:
        round = self.round
        return None if self.over or round is None or round.position.over else round

    @property
    def scores(self) -> tuple[int, ...]:
        """By seat. Whoever holds one without having been dealt in has only their own points."""
        seats = self.seating.seats
        return tuple(self.sheet.row((seat.player or seat).name).points for seat in seats)

    # The clock

    def deadline(self) -> float:
        return self._question.give_up_at if self._question else self.clock.deadline()

    def tick(self) -> None:
        clock, round = self.clock, self.open_round
        now = clock.now()
        if round is None:
            if now >= clock.deal_at:
                self._table.deal_is_due()
        elif self._question:
            if now >= self._question.give_up_at:
                self._bot_answered(self._question, None)
        elif now >= clock.offers_at:
            self._offer_to_a_bot(round)
        elif now >= clock.bot_at:
            self._ask_bot(round, round.turn)

    def restart_clocks(self) -> None:
        """Give whoever must act their whole time again."""
        self._question = None
        self._asked.clear()
        if round := self.open_round:
            self.clock.new_turn(round)
            self.clock.time_offers(round)
        elif not self.over:
            self.clock.between_rounds(at_once=self.round is None)

    def hold(self) -> None:
        """A move that was asked for already is still taken, as a program would not resend it."""
        self._question = None
        self._asked.clear()
        self.clock.hold()

    def owe_prompt(self, seat: int) -> None:
        self._unprompted.add(seat)

    def send_owed_prompts(self) -> None:
        seats, self._unprompted = self._unprompted, set()
        for seat in sorted(seats):
            self._prompt(seat)

    def seat_changed(self, seat: int | None = None) -> None:
        """Someone else plays this seat now, or the company has changed. No time is gained."""
        if self._question and self._question.seat == seat and not self.clock.is_late:
            self._question = None
        if round := self.open_round:
            if round.turn == seat or not self.seating.seats[round.turn].bot_plays:
                self.clock.time_turn(round)
            self.clock.time_offers(round)

    # Rounds

    def line_up(self) -> Lineup:
        """Seat the next round. From here to `deal`, there is no round."""
        seating, last = self.seating, self.round
        seating.rearrange(in_match=last is not None)
        rules = last.rules if last and seating.old_clients else seating.settings.rules
        lineup = self.sheet.lineup(rules, seating.name_seats(self.sheet))
        if last and last.result and seating.old_clients:
            # `round_over` has given each seat its role, and version 1 counts on that.
            lineup = structs.replace(lineup, roles=last.result.roles)
        self.lineup, self.record, self.round = lineup, None, None
        return lineup

    def deal(self, lineup: Lineup) -> None:
        seed = self.seating.settings.seed
        rng = SystemShuffler() if seed is None else Random(self._seed_text(f"deal {lineup.round}"))
        self.record = RecordedRound(self._dealer(lineup, rng), [], lineup=lineup)
        self.round = self.record.start()
        self.deal_step = self._step
        self.deal_row = self._journal.add_deal(self.match_id, self._step)
        self._ready.clear()
        self._tell(self.round, since=0)

    def take_over(self, number: int, player: Player) -> None:
        """The player gets the seat's cards and its round, if it is theirs or still has cards."""
        seat, round, record = self.seating.seats[number], self.open_round, self.record
        if seat.name == player.name:
            seat.key = player.key
        # Nobody scores twice in a round.
        if not (round and record and round.hands[number]) or player.name in record.lineup.names:
            return
        since = max((t.move for t in record.takeovers if t.seat == number), default=0)
        if any(mover == number for mover, _ in record.moves[since:]):
            record.takeovers.append(Takeover(len(record.moves), number, seat.name))
        seat.name, seat.key, seat.late_turns = player.name, player.key, 0
        names = tuple(seat.name for seat in self.seating.seats)
        round.scores = scores = tuple(self.sheet.row(name).points for name in names)
        self.lineup = record.lineup = structs.replace(record.lineup, names=names, scores=scores)

    def ready(self, seat: int) -> None:
        if self.round and self.round.over and not self.over:
            self._ready.add(seat)
            people = {n for n, s in enumerate(self.seating.seats) if s.present and s.person_plays}
            if people <= self._ready:
                self.clock.between_rounds(at_once=True)

    def finish(self) -> None:
        self.over = True
        self._question = None
        self.clock.stop()
        for seat in self.seating.seats:
            seat.late_turns, seat.idle = 0, False
        self.seating.tell_all(MatchOver(self.scores))
        self._table.match_ended()

    # Moves

    def play(self, player: Player, message: Play) -> bool:
        seat, round = player.seat, self.open_round
        if seat is None or self.seating.seats[seat].key != player.key:
            raise Refusal("not_your_turn", "You hold no cards in this round.")
        in_turn = round is not None and round.position.turn == seat
        if round and not in_turn and message.id == self._id(seat, offer=True):
            if not message.cards:
                return False
        elif not in_turn or message.id != self._id(seat):
            step = message.id // _IDS_PER_STEP
            # In an earlier round, this player may have had another seat.
            was_ours = message.id % _IDS_PER_STEP // 2 == seat or (
                player.version > 1 and step <= self.deal_step
            )
            if in_turn or (was_ours and 0 < step <= self._step):
                raise Refusal("stale_turn", "That turn is over.")
            raise Refusal("not_your_turn", "It is not your turn.")
        late_turns, self.seating.seats[seat].late_turns = self.seating.seats[seat].late_turns, 0
        try:
            self._apply(seat, message.cards, by_bot=False)
        except (IllegalPlay, UnreadableCard) as error:
            self.seating.seats[seat].late_turns = late_turns
            raise Refusal(
                "illegal_play", str(error), getattr(error, "reason", "not_held")
            ) from None
        return True

    def is_open(self, player: Player, id: int) -> bool:
        round = self.open_round
        return round is not None and round.turn == player.seat and id == self._id(round.turn)

    def _apply(self, seat: int, cards: Sequence[Card], by_bot: bool) -> None:
        """Check, apply, journal, tell: for people, bots and timeouts alike."""
        round, record = self.round, self.record
        assert round and record
        since = len(round.log)
        round.play(seat, cards)
        if by_bot:
            record.by_bot.append(len(record.moves))
        record.moves.append((seat, tuple(cards)))
        self._journal.add_move(self.match_id, self._step, seat, cards, by_bot)
        if cards and round.rules.square == "anytime":
            self.clock.cards_laid()
            self._asked.clear()
        self._tell(round, since)

    def _tell(self, round: Round, since: int) -> None:
        self._step += 1
        self._question = None
        if round.result and self.record:
            self._tell_events(round, since, b"")
            self._score(self.record, round.result.order)
            return
        position = round.position
        acting, frame = _acting(position.turn, not position.returns, self.clock.new_turn(round))
        self._tell_events(round, since, frame)
        self._send_turn(round, acting)
        if round.rules.square == "anytime":
            self.clock.time_offers(round)
            for seat in round.offers():
                self._prompt(seat)

    def _score(self, record: RecordedRound, order: tuple[int, ...]) -> None:
        ranking = Ranking(order, tuple(record.lineup.names[seat] for seat in order))
        self.sheet = self.sheet.after(ranking.names, record.moves_by_name())
        self.rankings.append(ranking)
        self._journal.add_round(self.match_id, ranking, record)
        self.clock.between_rounds()
        self._table.round_ended(record)

    def _tell_events(self, round: Round, since: int, closing: bytes) -> None:
        # What even a watcher may see is the same for everyone, and is encoded once.
        public = round.history(WATCHERS, since)
        if len(public) == len(round.log) - since:
            self.seating.send_all(b"".join(map(encode, public)) + closing)
            return
        for player in self.seating.everyone:
            if player.link:
                seen = round.history(self.seating.hand_of(player), since)
                player.link.send(b"".join(map(encode, seen)) + closing)

    # What is asked of a seat

    def _id(self, seat: int, offer: bool = False) -> int:
        return self._step * _IDS_PER_STEP + 2 * seat + offer

    def acting(self) -> Acting | None:
        if not (round := self.open_round):
            return None
        return _acting(round.turn, not round.position.returns, self.clock.seconds_left())[0]

    def _prompt(self, seat: int) -> None:
        """Send this seat its pending `turn` or `offer`, if it has one."""
        round, acting = self.open_round, self.acting()
        if not (round and acting and seat < len(round.hands)):
            return
        if seat == acting.seat:
            self._send_turn(round, acting)
        elif (player := self._to_prompt(seat)) and (legal := round.legal(seat)):
            player.tell(Offer(self._id(seat, offer=True), tuple(map(tuple, legal))))

    def _to_prompt(self, number: int) -> Player | None:
        seat = self.seating.seats[number]
        if self.clock.held_at is not None:
            self._unprompted.add(number)
            return None
        return seat.player if seat.player and seat.player.key == seat.key else None

    def _send_turn(self, round: Round, acting: Acting) -> None:
        seat = acting.seat
        player = self._to_prompt(seat)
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
        return f"{self.seating.settings.seed}/{self.seating.name}/{self.identity.number}/{what}"

    def _offer_to_a_bot(self, round: Round) -> None:
        for seat in round.offers():
            if self.seating.seats[seat].bot_plays and seat not in self._asked:
                self._asked.add(seat)
                self._ask_bot(round, seat)
                return
        self.clock.cancel_offers()

    def _ask_bot(self, round: Round, seat: int) -> None:
        question = self._question = _BotQuestion(seat, self.clock.now() + THINKING_TIME)
        settings = self.seating.settings
        if settings.seed is None:
            seed = getrandbits(32)
        else:
            seed = Random(self._seed_text(f"move {self._step - self.first_step}")).getrandbits(32)
        self._bots.think(
            settings.bots, round.view(seat), seed, partial(self._bot_answered, question)
        )

    def _bot_answered(self, question: _BotQuestion, cards: Sequence[Card] | None) -> None:
        round = self.open_round
        if question is not self._question or round is None:
            return
        self._question = None
        in_turn = question.seat == round.turn
        cards = self._legal_or_fallback(round, question.seat, cards)
        seat = self.seating.seats[question.seat]
        was_late = in_turn and seat.present and not seat.bot_plays
        seat.late_turns += was_late
        seat.idle |= was_late and seat.late_turns >= LATE_TURNS_BEFORE_IDLE
        if cards or in_turn:
            self._apply(question.seat, cards, by_bot=True)
        if was_late and seat.player:
            seat.player.tell(Notice("idle" if seat.idle else "late"))
            if seat.idle and not self.over:
                self._table.settle()
        self._table.set_alarm()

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


@lru_cache(maxsize=256, typed=True)
def _acting(seat: int, plays: bool, seconds: float | None) -> tuple[Acting, bytes]:
    """With its frame, as every move ends in one of the same few."""
    acting = Acting(seat, "play" if plays else "give", seconds)
    return acting, encode(acting)


def _ranks(cards: Sequence[Card]) -> list[str]:
    return sorted(card[:1] for card in cards)
