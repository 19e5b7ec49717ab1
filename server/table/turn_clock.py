"""When a match next moves by itself: a deal, a bot's move, a program's turn, or a turn's end."""

from math import inf

from president.cards import JOKER_RANK, RANK_OF
from president.events import Played
from president.moves import MAX_PLAY
from president.protocol.limits import REACTION_TIME, TYPING_TIME
from president.round import WATCHERS, Round
from president.server.interfaces import Clock
from president.server.table.attendance import Attendance
from president.view import unseen_cards

# Pauses, as multiples of the table's pace, so that people can follow.
AFTER_ROUND = 12.0
AFTER_DEAL = 3.0
AFTER_TRICK = 1.8
AFTER_SKIP = 1.5
WHEN_ONLY_BOTS_REMAIN = 0.4

_AFTER_OFFERS = REACTION_TIME / 10  # seconds, so that a bot's carré comes before a bot's turn


class TurnClock:
    """A match's deadlines. A turn's time is set once, and stands still while it is held."""

    def __init__(self, clock: Clock, attendance: Attendance) -> None:
        self._time, self._attendance, self._company = clock.time, attendance, attendance.company
        self.held_at: float | None = None
        self._laid_at = -inf  # when the last cards were
        self.stop()

    def stop(self) -> None:
        self.deal_at = self.offers_at = inf
        self.ask_at = inf  # a program is sent its turn then, and not before
        self.bot_at = inf  # a bot plays the turn then, in its own seat or for someone late
        self._late_at = inf
        self.is_bots_turn = False

    def now(self) -> float:
        return self._time() if self.held_at is None else self.held_at

    def deadline(self) -> float:
        return min(self.deal_at, self.bot_at, self.offers_at, self.ask_at)

    def hold(self) -> None:
        self.held_at = self.now()

    def release(self) -> None:
        held_for, self.held_at = self._time() - self.now(), None
        self.deal_at += held_for
        self.offers_at += held_for
        self.ask_at += held_for
        self.bot_at += held_for
        self._late_at += held_for

    @property
    def is_late(self) -> bool:
        return self.now() >= self._late_at

    def seconds_left(self) -> float | None:
        if self.is_bots_turn or self._late_at == inf:
            return None
        return max(0.0, int((self._late_at - self.now()) * 10 + 0.5) / 10)

    def between_rounds(self, at_once: bool = False) -> None:
        self.stop()
        self.deal_at = self.now() + (0 if at_once else AFTER_ROUND * self._company.settings.pace)

    def new_turn(self, round: Round) -> float | None:
        """Start a turn, and give its seconds if a client must play it within a limit."""
        self.deal_at = self._late_at = self.ask_at = inf
        if self._company.settings.pace and self._attendance.has_audience:
            player = self._attendance.by_seat[round.position.turn]
            if player and player.member.is_program:
                self.ask_at = self.now() + self._bot_pause(round)
        return self.time_turn(round)

    def restart_turn(self, round: Round) -> None:
        """Give the turn its whole time again. A program that has been asked is not asked twice."""
        self.deal_at = self._late_at = inf
        self.time_turn(round)

    def time_turn(self, round: Round) -> float | None:
        now, player = self.now(), self._attendance.by_seat[round.position.turn]
        self.is_bots_turn = player is None or player.is_stood_in_for
        if player is None or self.is_bots_turn:
            self.ask_at = inf
            self.bot_at = min(self._late_at, now + self._bot_pause(round))
            return None
        seconds = self._attendance.turn_time(player.member)
        if self.ask_at < inf and seconds is not None:
            seconds += max(0.0, self.ask_at - now)
        if seconds is None:
            self._late_at = inf
        elif now + seconds < self._late_at:
            self._late_at = now + seconds
        self.bot_at = self._late_at
        return seconds

    def cards_laid(self) -> None:
        self.offers_at, self._laid_at = inf, self.now()

    def time_offers(self, round: Round) -> None:
        if self.offers_at == inf and round.rules.square == "anytime" and round.top:
            self.offers_at = self.now() + (
                self._to_close(round) if self._company.settings.pace else 0
            )

    def cancel_offers(self) -> None:
        self.offers_at = inf

    def _to_close(self, round: Round) -> float:
        """The seconds that bots leave people to close a carré.

        A longer wait would give a hand away, so before others it depends on public facts alone.
        """
        attendance, position = self._attendance, round.position
        for seat, player in enumerate(attendance.by_seat):
            if player and player.link and player.types_moves and attendance.person_plays(seat):
                has_company = any(o and o is not player for o in attendance.by_seat)
                if _might_close(round, seat) if has_company else position.closing(seat):
                    return TYPING_TIME
        return REACTION_TIME

    def _bot_pause(self, round: Round) -> float:
        """A bot's pause depends on public facts alone, so that it tells nothing about any hand."""
        pace, position = self._company.settings.pace, round.position
        if not pace:
            return 0.0
        attendance = self._attendance
        people_in = (hand and attendance.person_plays(n) for n, hand in enumerate(round.hands))
        if not (any(people_in) or attendance.is_only_watched):
            return pace * WHEN_ONLY_BOTS_REMAIN
        last = next((event for event in reversed(round.log) if isinstance(event, Played)), None)
        if last is None:
            return pace * AFTER_DEAL
        if not position.size:
            return pace * AFTER_TRICK
        pause = pace * AFTER_SKIP if last.cards and position.skipped >= 0 else pace
        # Even one card can be closed on, by a seat that holds the three others.
        if round.rules.square == "anytime":
            return max(pause, self._laid_at + self._to_close(round) + _AFTER_OFFERS - self.now())
        return pause


def _might_close(round: Round, seat: int) -> bool:
    """Whether, for all that a watcher knows, the seat could close a carré."""
    position = round.position
    if not position.size or position.locked >> seat & 1:
        return False
    ranks = {position.rank, JOKER_RANK} if position.rank_order.jokers_are_wild else {position.rank}
    unseen = unseen_cards(round.rules, (), round.history(WATCHERS))
    left = sum(RANK_OF[card] in ranks for card in unseen)
    return min(left, len(round.hands[seat])) >= MAX_PLAY - position.run
