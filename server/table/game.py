"""A match in progress: its rounds, and the one path of every move."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from math import inf
from random import Random
from typing import Any, NamedTuple

from msgspec import structs

from president.cards import Card
from president.legality import IllegalPlay, UnreadableCard
from president.protocol.checkpoint import Ranking
from president.protocol.messages import Acting, Offer, Play, Turn
from president.protocol.round_marks import RoundMark, round_digest
from president.protocol.wire import encode
from president.round import WATCHERS, Round
from president.scores.record import RecordedRound, Takeover
from president.scores.sheet import Lineup
from president.server.interfaces import Refusal
from president.server.journal.reading import SavedMatch, Setup
from president.server.table import stage
from president.server.table.attendance import Attendance, Player
from president.server.table.services import Services
from president.server.table.turn_clock import TurnClock
from president.system.randomness import SystemShuffler

# An id is (step, seat, offer or turn). Steps are journaled, so ids survive a restart.
_IDS_PER_STEP = 32


class GameListener(NamedTuple):
    """What a game tells its table."""

    round_scored: Callable[[], None]  # the company has one more round, and nobody knows it yet
    round_ended: Callable[[RecordedRound], None]
    gift_changed_hands: Callable[[], None]  # which no event tells the whole table


class Game:
    """One match at one table: its cards, and what each seat is told of them and asked."""

    def __init__(
        self, attendance: Attendance, services: Services, table: GameListener, saved: SavedMatch
    ) -> None:
        setup = saved.setup
        self._attendance, self._company, self._table = attendance, attendance.company, table
        self._journal, self._dealer = services.journal, services.dealer
        self.clock = TurnClock(services.clock, attendance)
        self.match_id = saved.id
        self.record, self.round = setup.round, saved.round
        self._first_step, self._deal_step = setup.first_step, setup.deal_step
        self._deal_row = setup.deal_row
        self.step = self._deal_step + (1 + len(self.record.moves) if self.record else 0)
        self._ready: set[int] = set()
        self._unprompted: set[int] = set()  # seats that are owed their `turn` or `offer`

    @property
    def setup(self) -> Setup:
        return Setup(self._company, self._first_step, self._deal_step, self._deal_row, self.record)

    @property
    def open_round(self) -> Round | None:
        return self.round if self._company.stage == "in_round" else None

    def seeded(self, purpose: str) -> Random | None:
        """The source for this purpose, at a table whose deals and bots repeat."""
        company = self._company
        if company.settings.seed is None or company.match is None:
            return None
        return Random(f"{company.settings.seed}/{company.table}/{company.match.number}/{purpose}")

    @property
    def steps_taken(self) -> int:
        return self.step - self._first_step

    # The clock

    @property
    def deal_is_due(self) -> bool:
        return self._company.stage == "between_rounds" and self.clock.now() >= self.clock.deal_at

    def restart_clocks(self) -> None:
        """Give whoever must act their whole time again."""
        if round := self.open_round:
            self.clock.restart_turn(round)
            self.clock.time_offers(round)
        elif self._company.stage == "between_rounds":
            self.clock.between_rounds(at_once=self.round is None)

    def retime(self) -> None:
        """Time the turn for whoever plays it now. Nobody gains any time."""
        if round := self.open_round:
            if not (self.clock.is_bots_turn and self._attendance.bot_plays(round.turn)):
                self.clock.time_turn(round)
            self.clock.time_offers(round)

    # Rounds

    def clear_round(self) -> None:
        """The seats are about to change, and the last round's cards no longer fit them."""
        self.record = self.round = None

    def deal(self, lineup: Lineup) -> None:
        stage.take(self._company, "deal")
        rng = self.seeded(f"deal {lineup.round}") or SystemShuffler()
        self.record = RecordedRound(self._dealer(lineup, rng), [], lineup=lineup)
        self.round = self.record.start()
        self._deal_step = self.step
        self._deal_row = self._journal.add_deal(self.match_id, self.step)
        self._ready.clear()
        self._unprompted.clear()
        self._tell(self.round, since=0)
        if self.round.position.returns:
            self._table.gift_changed_hands()

    def can_take_cards(self, seat: int, name: str) -> bool:
        """Whether that name can play on with the seat's cards. Nobody scores twice in a round."""
        round, record = self.open_round, self.record
        return bool(round and record and round.hands[seat] and name not in record.lineup.names)

    def take_cards(self, seat: int, name: str) -> None:
        round, record, places = self.round, self.record, self._company.places
        assert round and record
        since = max((t.move for t in record.takeovers if t.seat == seat), default=0)
        if any(mover == seat for mover, _ in record.moves[since:]):
            record.takeovers.append(Takeover(len(record.moves), seat, places[seat].name))
        places[seat].name = name
        names = tuple(place.name for place in places)
        round.scores = tuple(self._company.sheet.row(name).points for name in names)
        record.lineup = structs.replace(record.lineup, names=names, scores=round.scores)

    def ready(self, seat: int) -> None:
        if self._company.stage == "between_rounds":
            self._ready.add(seat)
            here = (
                n for n, player in enumerate(self._attendance.by_seat) if player and player.link
            )
            if set(filter(self._attendance.person_plays, here)) <= self._ready:
                self.clock.between_rounds(at_once=True)

    # Moves

    def play(self, player: Player, message: Play) -> bool:
        """Make a client's move, or raise `Refusal`. False if it only declined an offer."""
        seat, round = player.seat, self.open_round
        if seat is None:
            raise Refusal("not_your_turn", "You hold no cards in this round.")
        in_turn = round is not None and round.position.turn == seat
        if round and not in_turn and message.id == self._id(seat, offer=True):
            if not message.cards:
                return False
        elif not in_turn or message.id != self._id(seat):
            if in_turn or self._may_have_been_asked(seat, message.id):
                raise Refusal("stale_turn", "That turn is over.")
            raise Refusal("not_your_turn", "It is not your turn.")
        try:
            self.apply(seat, message.cards, mover=player)
        except (IllegalPlay, UnreadableCard) as error:
            reason = getattr(error, "reason", "not_held")
            raise Refusal("illegal_play", str(error), reason) from None
        return True

    def _may_have_been_asked(self, seat: int, id: int) -> bool:
        step, whose = divmod(id, _IDS_PER_STEP)
        # In an earlier round, this player may have had another seat.
        return 0 < step <= self.step and (whose // 2 == seat or step <= self._deal_step)

    def is_open(self, player: Player, id: int) -> bool:
        round = self.open_round
        return round is not None and round.turn == player.seat and id == self._id(round.turn)

    def apply(self, seat: int, cards: Sequence[Card], mover: Player | None) -> None:
        """Check, apply, journal, tell: for every move. With no `mover`, a bot of ours made it."""
        round, record = self.round, self.record
        assert round and record
        since, is_gift = len(round.log), bool(round.position.returns)
        round.play(seat, cards)
        if mover:
            mover.member.late_turns = 0
        else:
            record.by_bot.append(len(record.moves))
        record.moves.append((seat, tuple(cards)))
        self._journal.add_move(self.match_id, self.step, seat, cards, mover is None)
        if cards and round.rules.square == "anytime":
            self.clock.cards_laid()
        self._tell(round, since)
        if is_gift:
            self._table.gift_changed_hands()

    def _tell(self, round: Round, since: int) -> None:
        self.step += 1
        if round.result and self.record:
            self._score(self.record, round.result.order)
            self._tell_events(round, since, b"")
            self._table.round_ended(self.record)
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
        company = self._company
        assert company.match
        stage.take(company, "score")
        names = tuple(record.lineup.names[seat] for seat in order)
        mark = RoundMark(company.match.number, record.lineup.round, round_digest(names, record))
        stood_in = record.stood_in()
        company.sheet = company.sheet.after(names, record.moves_by_name(), stood_in)
        company.add_ranking(ranking := Ranking(order, names, mark, stood_in))
        self._journal.add_round(self.match_id, ranking, record)
        self.clock.between_rounds()
        self._table.round_scored()

    def _tell_events(self, round: Round, since: int, closing: bytes) -> None:
        # What even a watcher may see is the same for everyone, and is encoded once.
        public = round.history(WATCHERS, since)
        if len(public) == len(round.log) - since:
            self._attendance.send_all(b"".join(map(encode, public)) + closing)
            return
        for player in self._attendance.players.values():
            if player.link:
                seen = round.history(player.seat, since)
                player.link.send(b"".join(map(encode, seen)) + closing)

    # What is asked of a seat

    def _id(self, seat: int, offer: bool = False) -> int:
        return self.step * _IDS_PER_STEP + 2 * seat + int(offer)

    def acting(self) -> Acting | None:
        if not (round := self.open_round):
            return None
        return _acting(round.turn, not round.position.returns, self.clock.seconds_left())[0]

    def ask_program(self, round: Round) -> None:
        """The pause before a program's turn is over, and its time begins."""
        self.clock.ask_at = inf
        self.clock.restart_turn(round)
        self._prompt(round.turn)

    def owe_prompt(self, seat: int) -> None:
        self._unprompted.add(seat)

    def send_owed_prompts(self) -> None:
        seats, self._unprompted = self._unprompted, set()
        for seat in sorted(seats):
            self._prompt(seat)

    def _prompt(self, seat: int) -> None:
        """Send this seat its pending `turn` or `offer`, if it has one."""
        round, acting = self.open_round, self.acting()
        if not (round and acting):
            return
        if seat == acting.seat:
            self._send_turn(round, acting)
        elif self.clock.held_at is not None:
            self.owe_prompt(seat)
        elif (player := self._attendance.by_seat[seat]) and (legal := round.legal(seat)):
            player.tell(Offer(self._id(seat, offer=True), tuple(map(tuple, legal))))

    def _send_turn(self, round: Round, acting: Acting) -> None:
        if self.clock.ask_at < inf:
            return
        seat = acting.seat
        player = self._attendance.by_seat[seat]
        if self.clock.held_at is not None:
            self.owe_prompt(seat)
        elif player and player.link:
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


@lru_cache(maxsize=256, typed=True)
def _acting(seat: int, plays: bool, seconds: float | None) -> tuple[Acting, bytes]:
    """An `acting` with its frame, as every move ends in one of the same few."""
    acting = Acting(seat, "play" if plays else "give", seconds)
    return acting, encode(acting)
