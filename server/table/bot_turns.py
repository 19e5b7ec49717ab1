"""The moves of a table's own bots: in their seats, and for whoever is away or late."""

import logging
from collections.abc import Callable, Sequence
from functools import partial
from random import getrandbits

from msgspec import Struct

from president.cards import Card
from president.protocol.messages import Notice
from president.round import Round
from president.server.interfaces import THINKING_TIME, Bots
from president.server.table.attendance import LATE_TURNS_BEFORE_IDLE, Attendance
from president.server.table.game import Game

log = logging.getLogger(__name__)


class _Question(Struct, eq=False):
    """What a bot was asked. Its answer counts only while the game is still at that `step`."""

    seat: int
    step: int
    give_up_at: float


class BotTurns:
    """Asks the bots when the clock says so. `moved` is told whether a seat has become idle.

    An answer may come later, outside any timer of the table's, so it is played through `guard`.
    """

    def __init__(
        self,
        game: Game,
        attendance: Attendance,
        bots: Bots,
        moved: Callable[[bool], None],
        guard: Callable[[Callable[[], None]], None],
    ) -> None:
        self._game, self._clock, self._attendance = game, game.clock, attendance
        self._bots, self._moved, self._guard = bots, moved, guard
        self._question: _Question | None = None
        self._offered: set[tuple[int, int]] = set()  # each seat that was offered a carré, and when

    def deadline(self) -> float:
        question = self._question
        if question and question.step == self._game.step:
            return question.give_up_at
        return self._clock.deadline()

    def tick(self) -> None:
        round, question, now = self._game.open_round, self._question, self._clock.now()
        if round is None:
            return
        if question and question.step == self._game.step:
            if now >= question.give_up_at:
                self._answered(question, None)
        elif now >= self._clock.offers_at:
            self._offer_carre(round)
        elif now >= self._clock.ask_at:
            self._game.ask_program(round)
        elif now >= self._clock.bot_at:
            self._ask(round, round.turn)

    def forget(self) -> None:
        """Drop what was asked, since the clock has stopped or starts again."""
        self._question = None
        self._offered.clear()

    def give_seats_back(self) -> None:
        """Drop a question whose seat is a client's again, unless that client is late."""
        question = self._question
        if question is None or question.step != self._game.step or not self._game.open_round:
            self._question = None
            return
        if not (self._attendance.bot_plays(question.seat) or self._clock.is_late):
            self._question = None

    def _offer_carre(self, round: Round) -> None:
        for seat in round.offers():
            if self._attendance.bot_plays(seat) and (seat, self._game.step) not in self._offered:
                self._offered.add((seat, self._game.step))
                self._ask(round, seat)
                return
        self._offered.clear()
        self._clock.cancel_offers()

    def _ask(self, round: Round, seat: int) -> None:
        game = self._game
        question = self._question = _Question(seat, game.step, self._clock.now() + THINKING_TIME)
        seeded = game.seeded(f"move {game.steps_taken}")
        seed = seeded.getrandbits(32) if seeded else getrandbits(32)
        level = self._attendance.company.settings.bots

        def answer(cards: Sequence[Card] | None) -> None:
            self._guard(partial(self._answered, question, cards))

        self._bots.think(level, round.view(seat), seed, answer)

    def _answered(self, question: _Question, cards: Sequence[Card] | None) -> None:
        round, seat = self._game.open_round, question.seat
        if question is not self._question or question.step != self._game.step or round is None:
            return
        self._question = None
        in_turn, player = seat == round.turn, self._attendance.by_seat[seat]
        cards = _legal_or_fallback(round, seat, cards)
        late = player if in_turn and player and player.link and not player.is_stood_in_for else None
        is_idle = False
        if late:
            late.member.late_turns += 1
            is_idle = late.member.is_idle = late.member.late_turns >= LATE_TURNS_BEFORE_IDLE
        if cards or in_turn:
            self._game.apply(seat, cards, mover=None)
        if late:
            late.tell(Notice("idle" if late.member.is_idle else "late"))
        self._moved(is_idle)


def _legal_or_fallback(round: Round, seat: int, cards: Sequence[Card] | None) -> Sequence[Card]:
    legal = round.legal(seat)
    if seat != round.turn:
        legal.append([])
    if cards is not None and _ranks(cards) in map(_ranks, legal):
        return next(entry for entry in legal if _ranks(entry) == _ranks(cards))
    log.warning(
        "A bot failed or took too long, so a simple legal move was played for it.",
        extra={"code": "bot_failed"},
    )
    return legal[0]


def _ranks(cards: Sequence[Card]) -> list[str]:
    return sorted(card[:1] for card in cards)
