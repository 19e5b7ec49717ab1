"""A table: people coming and going, and the match between them.

It has no sockets and no clock of its own. Every public method leaves it settled: the owner is
someone who is there, the journal has the seats, and an alarm is set for the next deadline.
"""

from collections.abc import Callable
from math import inf

from president.match import Match
from president.protocol import limits
from president.protocol.messages import (
    MatchOver,
    Phase,
    Play,
    Record,
    Watchers,
)
from president.protocol.text import is_renumbered
from president.server.clock import Alarm
from president.server.game import Game, Services
from president.server.interfaces import Refusal
from president.server.journal import SavedMatch, SavedSeat, SavedTable
from president.server.seats import Player, Seat, Seating
from president.server.settings import TableSettings
from president.server.snapshots import state_for

WAITING_SEAT_KEPT = 60.0
FINISHED_TABLE_KEPT = 60.0
ABANDONED_TABLE_KEPT = 600.0


class Table:
    """`waiting` until its owner starts, then `playing`, `paused` while deserted, and `over`."""

    def __init__(
        self,
        name: str,
        settings: TableSettings,
        services: Services,
        released: Callable[[Player], None],
        expired: Callable[["Table"], None],
    ) -> None:
        self.seating = Seating(name, settings, [Seat() for _ in range(settings.opening_seats)])
        self.game: Game | None = None
        self._services = services
        self._clock = services.clock
        self._released = released  # this player is no longer at the table
        self._expired = expired  # the table may leave memory
        self._previous: Game | None = None
        self._closed = False
        self._paused = True
        self.empty_since = self._clock.time()
        self._housekeeping_at = inf
        self._alarm = Alarm(self._clock, self._ring)

    @property
    def phase(self) -> Phase:
        if self.game is None:
            return "waiting"
        return "over" if self.game.over else "paused" if self._paused else "playing"

    @property
    def empty(self) -> bool:
        return self.seating.deserted and not self.seating.watchers

    @property
    def running(self) -> Game | None:
        return self.game if self.game and not self.game.over else None

    @property
    def _finished(self) -> Game | None:
        return self.game if self.game and self.game.over else None

    # Coming and going

    def sit(self, player: Player) -> None:
        if self.phase == "over" and self.seating.deserted:
            # Only watchers keep this table open: its old players must not keep it full.
            for gone in self.seating.players:
                self.leave(gone)
        self._take_seat(player, self._free_seat())

    def watch(self, player: Player) -> None:
        if len(self.seating.watchers) >= limits.MAX_WATCHERS:
            raise Refusal("table_full", "This table has all the watchers it can take.", "watchers")
        self.seating.watchers.append(player)
        self.send_state(player)
        self._watchers_changed()

    def came_back(self, player: Player) -> None:
        assert player.seat is not None
        seat = self.seating.seats[player.seat]
        bot_played = seat.bot_plays
        self.seating.seats[player.seat] = Seat(player)
        self._greet(player, fresh_time=bot_played)
        if game := self._finished:
            player.tell(MatchOver(game.match.scores))

    def dropped(self, player: Player) -> None:
        if player.seat is None:
            self.leave(player)
        else:
            self.seating.seats[player.seat].away_since = self._clock.time()
            self._settle()

    def leave(self, player: Player) -> None:
        seat, player.seat = player.seat, None
        self._released(player)
        if seat is None:
            self.seating.watchers.remove(player)
            self._watchers_changed()
            return
        self._services.journal.forget_token(player.key)
        self.seating.seats[seat] = Seat()
        if game := self.running:
            game.seat_changed(seat, fresh_time=True)
            if not self.seating.players:
                game.finish()
        self._settle()

    def hand_over(self, away: Player, heir: Player, rename: Callable[[Player, str], None]) -> None:
        assert away.seat is not None
        number, away.seat = away.seat, None
        self._released(away)
        self._services.journal.forget_token(away.key)
        if is_renumbered(heir.name, away.name):
            rename(heir, away.name)
        self._take_seat(heir, number)

    def _free_seat(self) -> int:
        seating = self.seating
        free = [number for number, seat in enumerate(seating.seats) if seat.player is None]
        if self.running and (round := self.running.match.round):
            free.sort(key=lambda number: not round.hands[number])
        if free:
            return free[0]
        if self.game is None and seating.add_seat():
            return len(seating.seats) - 1
        raise Refusal("table_full", "Every seat is taken: watch, or name another table.")

    def _take_seat(self, player: Player, number: int) -> None:
        if player in self.seating.watchers:
            self.seating.watchers.remove(player)
        player.seat = number
        self.seating.seats[number] = Seat(player)
        self._greet(player, fresh_time=True)

    def _greet(self, player: Player, fresh_time: bool) -> None:
        assert player.seat is not None
        if self.game:
            self.game.seat_changed(player.seat, fresh_time)
        self._settle()
        if self.game:
            self.game.prompt(player.seat)
        elif self.seating.can_start_itself and not self._previous:
            self.start()

    def _watchers_changed(self) -> None:
        self.seating.tell_all(Watchers(tuple(watcher.name for watcher in self.seating.watchers)))
        self.empty_since = self._clock.time()
        self._plan_housekeeping()

    # Playing

    def play(self, player: Player, message: Play) -> bool:
        """Whether it made a move: declining an offer makes none."""
        if self.game is None:
            raise Refusal("not_your_turn", "The match has not started.")
        self._wake_idle(player)
        moved = self.game.play(player, message)
        self._set_alarm()
        return moved

    def sync(self, player: Player) -> None:
        if not self._wake_idle(player):
            self.send_state(player)

    def ready(self, player: Player) -> None:
        self._wake_idle(player)
        if self.game and player.seat is not None:
            self.game.ready(player.seat)
            self._set_alarm()

    def _wake_idle(self, player: Player) -> bool:
        if self.game is None or player.seat is None or not self.seating.seats[player.seat].idle:
            return False
        self.seating.seats[player.seat].late_turns = 0
        self.game.seat_changed(player.seat, fresh_time=True)
        self._settle()
        return True

    def send_state(self, player: Player) -> None:
        if player.link:
            saving = self._services.journal.saving
            player.tell(state_for(player.seat, self.seating, self.game, self.phase, saving))

    def send_record(self, player: Player, round: int) -> None:
        game = self._finished or self._previous
        if game is None or player.seat is None:
            raise Refusal("no_record", "Players get the record once the match is over.")
        match = game.match
        if not 1 <= round <= len(match.results):
            raise Refusal("no_record", f"This match has {len(match.results)} finished rounds.")
        player.tell(Record(round, len(match.results), match.records[round - 1]))

    # Starting, saving and restoring

    def _reopen(self) -> None:
        """A finished match keeps the seats and rules that it was played with."""
        if self.game:
            self._previous, self.game = self.game, None

    def set_up(self, settings: TableSettings, seats: int) -> None:
        seating = self.seating
        self._reopen()
        seating.settings = settings
        seating.seats = seating.seats[:seats] + [Seat() for _ in range(len(seating.seats), seats)]
        self._settle()

    def start(self) -> None:
        seating, journal = self.seating, self._services.journal
        self._reopen()
        match = Match(seating.settings.rules, len(seating.seats), seating.settings.rounds)
        match_id, first_step = journal.new_match()
        number = self._previous.number + 1 if self._previous else 1
        self.game = self._new_game(match, number, match_id, first_step)
        self._settle()
        self.game.deal()
        self._set_alarm()

    def _new_game(self, match: Match, number: int, match_id: int, first_step: int) -> Game:
        return Game(
            self.seating,
            self._services,
            match,
            number=number,
            match_id=match_id,
            first_step=first_step,
            changed=self._settle,
            moved=self._set_alarm,
        )

    def restore(self, saved: SavedMatch) -> None:
        """Take up a saved match, paused until one of its players is back."""
        table = saved.table
        self.seating.owner = table.owner
        self.seating.seats = [
            Seat(Player(seat.key, seat.name, seat.is_bot, seat=number)) if seat.key else Seat()
            for number, seat in enumerate(table.seats)
        ]
        self.game = self._new_game(saved.match, table.number, saved.id, table.first_step)
        self.game.over |= saved.status == "over"
        self._plan_housekeeping()

    def _save(self, game: Game) -> None:
        seats = tuple(
            SavedSeat(name, seat.player.key, seat.player.is_bot) if seat.player else SavedSeat(name)
            for name, seat in zip(self.seating.names, self.seating.seats, strict=True)
        )
        seating = self.seating
        table = SavedTable(
            seating.name, seating.settings, seats, seating.owner, game.number, game.first_step
        )
        self._services.journal.save_table(game.match_id, table, over=game.over)

    def freeze(self) -> None:
        self._closed = True
        self._alarm.switch_off()
        if self.game:
            self.game.restart_clocks()
        for player in self.seating.everyone:
            player.link = None

    def close(self) -> None:
        """Leave memory. A started match stays in the journal, where a token can wake it."""
        self._closed = True
        self._alarm.switch_off()
        if self.running:
            self._services.journal.set_status(self.running.match_id, "abandoned")
        for player in self.seating.everyone:
            self._released(player)

    # Time

    def restart_timers(self) -> None:
        """After a pause or the host's sleep, nobody has lost any time."""
        self.empty_since = now = self._clock.time()
        for seat in self.seating.seats:
            seat.away_since = now
        if self.game:
            self.game.restart_clocks()
        self._plan_housekeeping()

    def _settle(self) -> None:
        seating = self.seating
        was_paused, self._paused = self._paused, seating.deserted
        if was_paused != self._paused:
            self.restart_timers()
        seating.choose_owner()
        if self.game:
            self._save(self.game)
        for player in seating.everyone:
            self.send_state(player)
        self._plan_housekeeping()

    def _seat_deadline(self, seat: Seat) -> float:
        if not seat.away:
            return inf
        grace = self.seating.settings.grace
        if not seat.covered:
            return inf if self._paused else seat.away_since + grace
        return inf if self.game else seat.away_since + grace + WAITING_SEAT_KEPT

    def _expiry(self) -> float:
        if not self.empty:
            return inf
        if not self.seating.players:
            return self.empty_since
        return self.empty_since + (ABANDONED_TABLE_KEPT if self.running else FINISHED_TABLE_KEPT)

    def _plan_housekeeping(self) -> None:
        self._housekeeping_at = min(self._expiry(), *map(self._seat_deadline, self.seating.seats))
        self._set_alarm()

    def _set_alarm(self) -> None:
        when = self._housekeeping_at
        if self.game and not self._paused:
            when = min(when, self.game.deadline())
        self._alarm.ring_by(when)

    def _ring(self) -> None:
        if self._clock.time() >= self._housekeeping_at:
            self._keep_house()
        if self.game and not self._paused:
            self.game.tick()
        self._set_alarm()

    def _keep_house(self) -> None:
        now = self._clock.time()
        if now >= self._expiry():
            self.empty_since = now
            self._expired(self)
        for number, seat in enumerate(self.seating.seats):
            if self._closed or seat.player is None or now < self._seat_deadline(seat):
                continue
            if seat.covered:
                self.leave(seat.player)
                continue
            seat.covered = True
            if self.game:
                self.game.seat_changed(number, fresh_time=True)
            self._settle()
        self._plan_housekeeping()
