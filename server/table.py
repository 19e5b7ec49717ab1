"""A table: people coming and going, and the match between them. It has no sockets.

    waiting --start--> playing --last round, stop, or all have left--> over
       ^                |   ^                                           | |
       |                v   |                                           | +--start--> playing
       |                paused                                          |
       +---------------------------configure----------------------------+

`Pauses` alone decides whether a match is paused, and why.

Every public method leaves the table settled: it has an owner if it can, the journal has its
checkpoint, everyone has been told, and the alarm is set for the next deadline.
"""

import secrets
import time
from collections.abc import Callable
from contextlib import suppress
from math import inf

from president.protocol import limits
from president.protocol import messages as m
from president.protocol.checkpoint import Checkpoint, MatchIdentity, TableSettings
from president.record import RecordedRound
from president.server.absences import Absences
from president.server.clock import Alarm
from president.server.door import Doorkeeper
from president.server.game import Game, Services
from president.server.handover import PlannedHandover, copy_for
from president.server.interfaces import Refusal
from president.server.pauses import Pauses
from president.server.saved_matches import SavedMatch, Setup, Status
from president.server.seats import Player, Seat, Seating
from president.server.snapshots import checkpoint_of, evening_for, record_for, state_for
from president.sheet import Sheet

_NOT_DEALT_IN_YET = "You will be dealt in at the next round. Until then, a bot plays your seat."


class Table:
    """`released` is told of each player who is no longer here, and `expired` when it may go."""

    def __init__(
        self,
        name: str,
        settings: TableSettings,
        services: Services,
        released: Callable[[Player], None],
        expired: Callable[["Table"], None],
    ) -> None:
        self.seating = Seating(name, settings, [Seat() for _ in range(settings.opening_seats)])
        self.door = Doorkeeper(self.seating)
        self.handover = PlannedHandover(self.seating)
        self.game: Game | None = None
        self.previous: Game | None = None  # the last match, once the table is `waiting` again
        self.paused: m.Paused | None = None
        self._services, self._clock = services, services.clock
        self._released, self._expired = released, expired
        self._pauses = Pauses(self.seating)
        self.closed = False
        self.absences = Absences(self._clock, self.seating)
        self._absences_due_at = inf
        self._alarm = Alarm(self._clock, self._ring)

    @property
    def phase(self) -> m.Phase:
        if self.game is None:
            return "waiting"
        return "over" if self.game.over else "paused" if self.paused else "playing"

    @property
    def empty(self) -> bool:
        return self.seating.is_empty

    @property
    def running(self) -> Game | None:
        return self.game if self.game and not self.game.over else None

    # Coming and going

    def sit(self, player: Player) -> None:
        seating = self.seating
        if self.phase == "over" and not any(member.link for member in seating.members):
            # Only watchers keep this table open: its old players must not keep it full.
            for gone in seating.members:
                self.leave(gone)
        if player.seat is not None:
            player.wish = "play"
            self.settle()
            return
        how, number = self.door.entry(
            player, self.phase, self.game.open_round if self.game else None
        )
        if number is None:
            self._stand_by(player)
            player.wish = "play" if how == "wait" else "knock"
            self._greet(player)
        else:
            self.take_seat(player, number, with_its_cards=how == "now")

    def take_seat(self, player: Player, number: int, *, with_its_cards: bool) -> None:
        seating = self.seating
        if player in seating.watchers:
            seating.watchers.remove(player)
        seating.seats += [Seat()] * (number == len(seating.seats))
        seat = seating.seats[number]
        seat.player, seat.idle, player.seat, player.wish = player, False, number, "play"
        if with_its_cards and self.game:
            self.game.take_over(number, player)
        self._greet(player)
        if self.game and self.game.open_round and not seat.dealt_in and player.version == 1:
            player.tell(m.Chat("Président", _NOT_DEALT_IN_YET))

    def watch(self, player: Player) -> None:
        self._stand_by(player)
        player.wish = "watch"
        self.send_state(player)
        self._watchers_changed()

    def _stand_by(self, player: Player) -> None:
        if player not in self.seating.watchers:
            if len(self.seating.watchers) >= limits.MAX_WATCHERS:
                raise Refusal(
                    "table_full", "This table has all the watchers it can take.", "watchers"
                )
            self.seating.watchers.append(player)

    def sit_out(self, player: Player) -> None:
        others = [p for p in self.seating.players if p is not player and p.wish == "play"]
        if not player.is_member or (player.seat is not None and self.running and not others):
            raise Refusal("wrong_phase", "Only a player can sit out, and not the last.", "sit_out")
        player.wish = "rest"
        self.settle()

    def came_back(self, player: Player) -> None:
        player.covered = False
        if player.seat is not None:
            self.seating.seats[player.seat].idle = False
        self._greet(player)
        if self.game and self.game.over:
            player.tell(m.MatchOver(self.game.scores))

    def dropped(self, player: Player) -> None:
        if player.is_member:
            player.away_since = self._clock.time()
            self.settle()
        else:
            self.leave(player)

    def leave(self, player: Player) -> None:
        number, wish = player.seat, player.wish
        self.let_go(player)
        if wish == "watch":
            self._watchers_changed()
            return
        if game := self.running:
            game.seat_changed(number)
            if not self.seating.members:
                game.finish()
        self.settle()

    def let_go(self, player: Player) -> None:
        """The first step of leaving, which does not settle."""
        if player.is_member:
            self._services.journal.forget_token(player.key)
        if player.seat is None:
            self.seating.watchers.remove(player)
        else:
            self.seating.seats[player.seat].player = None
        player.seat, player.wish, player.covered = None, "watch", False
        self._released(player)

    def _greet(self, player: Player) -> None:
        if player.is_member:
            self.door.admit(player)
        if self.game:
            self.game.seat_changed(player.seat)
            if player.seat is not None:
                self.game.owe_prompt(player.seat)
        self.settle()
        start_at, seats = self.seating.settings.start_at, self.seating.seats
        if (
            start_at
            and not (self.game or self.previous)
            and sum(s.present for s in seats) >= start_at
        ):
            self.start()

    def _answer_knocks(self) -> None:
        """The door may have opened."""
        for player in [watcher for watcher in self.seating.watchers if watcher.wish == "knock"]:
            with suppress(Refusal):
                self.sit(player)

    def _watchers_changed(self) -> None:
        self.seating.tell_all(m.Watchers(tuple(w.name for w in self.seating.watchers if w.link)))
        self.absences.empty_since = self._clock.time()
        self._plan_housekeeping()

    # Playing

    def play(self, player: Player, message: m.Play) -> bool:
        """Whether it made a move: declining an offer makes none."""
        if self.game is None:
            raise Refusal("not_your_turn", "The match has not started.")
        self._wake_idle(player)
        moved = self.game.play(player, message)
        self.set_alarm()
        return moved

    def sync(self, player: Player) -> None:
        if not self._wake_idle(player):
            self.send_state(player)

    def ready(self, player: Player) -> None:
        self._wake_idle(player)
        if self.game and player.seat is not None:
            self.game.ready(player.seat)
            self.set_alarm()

    def _wake_idle(self, player: Player) -> bool:
        if self.game is None or player.seat is None or not self.seating.seats[player.seat].idle:
            return False
        self.seating.seats[player.seat].idle = False
        self.game.seat_changed(player.seat)
        self.settle()
        return True

    def send_state(self, player: Player) -> None:
        if player.link:
            saving, game = self._services.journal.saving, self.game
            sheet = game.sheet if game else self._sheet_for_next_match()
            evening = evening_for(
                player, self.seating, game, sheet, self.paused, self.handover.plan
            )
            player.tell(state_for(player, self.seating, game, sheet, self.phase, evening, saving))

    def send_record(self, player: Player, number: int) -> None:
        game = self.game or self.previous
        if player.version == 1 and self.running:
            game = self.previous
        if game is None or not player.is_member:
            raise Refusal("no_record", "Players get the record once the match is over.")
        record = self._services.journal.finished_round(game.match_id, number)
        if record is None:
            raise Refusal("no_record", f"This table has no finished round {number}.")
        player.tell(record_for(player, record, game.sheet.round))

    def pause(self, player: Player) -> None:
        if not self.running:
            raise Refusal("wrong_phase", "No match is in progress.")
        self._pauses.ask(player)
        self.settle()

    def resume(self, player: Player) -> None:
        self._pauses.resume(player)
        if not self._wake_idle(player):
            self.settle()

    # Matches and rounds

    def set_up(self, settings: TableSettings) -> None:
        before, self.seating.settings = self.seating.settings, settings
        if self.game and self.game.over:
            self.previous, self.game = self.game, None
        elif self.game and (before.turn_time, before.pace) != (settings.turn_time, settings.pace):
            self.game.restart_clocks()
        self._answer_knocks()
        self.settle()

    def _sheet_for_next_match(self) -> Sheet:
        return self.previous.sheet.for_rematch() if self.previous else Sheet()

    def start(self) -> None:
        self.previous = self.game or self.previous
        last = (
            self.previous.identity if self.previous else MatchIdentity(secrets.token_hex(8), 0, 0)
        )
        identity = MatchIdentity(last.id, last.number + 1, time.time(), last.hosts)
        for seat in self.seating.seats:
            seat.name = ""
        seating, sheet = self.seating, self._sheet_for_next_match()
        checkpoint = Checkpoint(seating.name, identity, seating.settings, sheet, ())
        match_id, step = self._services.journal.new_match()
        saved = SavedMatch(match_id, "playing", Setup(checkpoint, step, step))
        game = self.game = Game(seating, self._services, self, saved)
        lineup = game.line_up()
        self.settle()
        game.deal(lineup)
        self._save(game)
        self.set_alarm()

    def deal_is_due(self) -> None:
        game, seating = self.game, self.seating
        assert game
        before = game.lineup
        seated = seating.players
        lineup = game.line_up()
        self._pauses.new_round()
        same = before and (before.names, before.rules, seated) == (
            lineup.names,
            lineup.rules,
            seating.players,
        )
        resized = before is None or len(before.names) != len(lineup.names)
        # The new seats come before the cards. Version 1 expects a `state` to have a round in it.
        for player in () if same else seating.everyone:
            if player.version > 1 or resized:
                self.send_state(player)
        game.deal(lineup)
        if same:
            self._save(game, tokens=False)
        else:
            self.settle()

    def round_ended(self, record: RecordedRound) -> None:
        game = self.game
        assert game
        rounds = game.last_round or self.seating.settings.rounds
        for player in self.seating.members:
            if player.version > 1 and not player.is_program:
                player.tell(record_for(player, record, game.sheet.round))
        if rounds and game.sheet.round >= rounds:
            game.finish()
        elif self.handover.plan:
            self.settle()
        else:
            self._save(game, tokens=False)

    def match_ended(self) -> None:
        assert self.game
        self._pauses = Pauses(self.seating)
        self._services.on_result(self.seating.name, self.game.sheet)
        self.settle()
        self._answer_knocks()

    # Saving and restoring

    def restore(self, saved: SavedMatch, is_still_here: Callable[[str], bool]) -> None:
        """Take up a saved match, which waits for its people. Some keys may have left since."""
        seating = self.seating
        seating.restore(saved.setup.checkpoint, is_still_here)
        for player in seating.everyone:
            self.door.admit(player)
        self.game = Game(seating, self._services, self, saved)
        self._pauses.gathering = not self.game.over
        self.paused = m.Paused("gathering")
        self.game.hold()
        self.restart_timers()

    def _save(self, game: Game, *, tokens: bool = True) -> None:
        checkpoint = checkpoint_of(self.seating, game)
        setup = Setup(checkpoint, game.first_step, game.deal_step, game.deal_row, game.record)
        self._services.journal.save_match(game.match_id, setup, over=game.over, tokens=tokens)
        for player in self.seating.everyone:
            if player.can_host and player.link and player.is_member:
                player.tell(copy_for(player, checkpoint, game, self._services.journal))

    def go_on_from(self, copy: m.CheckpointCopy, *, at_once: bool) -> None:
        """After `restore`, at a new host. Bots cover at once for those who cannot follow."""
        for player in self.seating.members:
            player.covered = player.name == copy.host or player.is_program
        if at_once:
            there = (
                member for member in copy.checkpoint.members if member.is_here and member.can_host
            )
            self._pauses.followers = {member.name for member in there} - {copy.host, copy.holder}

    def freeze(self) -> None:
        """Nothing more is played, told or saved."""
        self.closed = True
        self._alarm.switch_off()
        if self.game:
            self.game.hold()
        for player in self.seating.everyone:
            player.link = None

    def close(self, status: Status = "abandoned") -> None:
        """Leave memory. A started match stays in the journal, where a token can wake it."""
        self.closed = True
        self._alarm.switch_off()
        if self.running:
            self._services.journal.set_status(self.running.match_id, status)
        if self.game:
            self.game.hold()
        for player in self.seating.everyone:
            player.seat, player.wish = None, "watch"
            self._released(player)

    # Time

    def restart_timers(self, *, turn_too: bool = True) -> None:
        """After a pause or the host's sleep, nobody has lost any time."""
        self.absences.restart()
        if self.game and turn_too:
            self.game.restart_clocks()
        self._plan_housekeeping()

    def settle(self) -> None:
        seating, game, was = self.seating, self.game, self.paused
        if game is None:
            seating.rearrange(in_match=False)
        is_moving = self.handover.is_due(game)
        self.paused = (
            None if not self.running else m.Paused("moving") if is_moving else self._pauses.why()
        )
        if game and self.paused and not was:
            game.hold()
        elif game and was and not self.paused:
            game.clock.release()
            self.restart_timers(turn_too=was.why not in ("asked", "moving"))
        if self.empty:
            self.absences.empty_since = self._clock.time()
        seating.choose_owner()
        if game:
            self._save(game)
        for player in seating.everyone:
            self.send_state(player)
        if game and not self.paused:
            game.send_owed_prompts()
        self._plan_housekeeping()

    def set_alarm(self) -> None:
        when = self._absences_due_at
        if self.game and not self.paused:
            when = min(when, self.game.deadline())
        self._alarm.ring_by(when)

    def _plan_housekeeping(self) -> None:
        self._absences_due_at = self.absences.deadline(self.phase)
        self.set_alarm()

    def _ring(self) -> None:
        if self._clock.time() >= self._absences_due_at:
            self._keep_house()
        if self.game and not (self.paused or self.closed):
            self.game.tick()
        self.set_alarm()

    def _keep_house(self) -> None:
        if self.absences.has_expired(self.phase):
            self._expired(self)
        for player in () if self.closed else self.absences.overdue(self.phase):
            if player.covered:
                self.leave(player)
                continue
            player.covered = True
            if self.game:
                self.game.seat_changed(player.seat)
            self.settle()
        self._plan_housekeeping()
