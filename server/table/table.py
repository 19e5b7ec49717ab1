"""A table: people coming and going, and the match between them. It has no sockets.

A command goes through `checks`, then `changes`, which know only the `TableState`. Every change ends
in one `_settle`, which works out all that follows from the company and from who is there, saves the
company, tells everyone, and sets the alarm for the next deadline. So while nothing calls it, one
round follows another with the same people in the same seats.
"""

from collections.abc import Callable
from functools import partial
from math import inf
from typing import Protocol

from msgspec import structs

from president.protocol import messages as m
from president.protocol.checkpoint import Company
from president.protocol.wire import encode
from president.scores.record import RecordedRound
from president.server.clock import Alarm
from president.server.interfaces import Refusal
from president.server.journal.reading import SavedMatch, Setup, Status
from president.server.table import (
    absences,
    changes,
    checks,
    door,
    handover,
    pauses,
    seating,
    snapshots,
    stage,
)
from president.server.table.attendance import Player
from president.server.table.bot_turns import BotTurns
from president.server.table.game import Game, GameListener
from president.server.table.services import Services
from president.server.table.state import Roster, TableState
from president.system.tasks import log_bug

# A bug that comes back would otherwise have its clients dial again many times a second.
REST_AFTER_A_BUG = 3.0


class TableKeeper(Roster, Protocol):
    """What a table needs from the lobby, which knows every name and every table."""

    def expired(self, table: "Table") -> None: ...

    def failed(self, table: "Table") -> None: ...

    def moved(self, table: "Table", news: m.Moved) -> None: ...


class Table:
    """One table. A client acts through `handle` and `play`, and its link through `linked`."""

    def __init__(self, company: Company, services: Services, lobby: TableKeeper) -> None:
        if company.stage == "waiting":
            seating.rearrange(company, keys_here=())
        self.state = TableState(company, services, lobby)
        self.company, self.attendance = company, self.state.attendance
        self._pause, self._handover = self.state.pause, self.state.handover
        self._services, self._lobby, self._clock = services, lobby, services.clock
        self._is_closed = False
        self._is_steady = False  # the last `_settle` found nothing to do but deal
        self.attended_at = self._clock.time()
        self._housekeeping_at = inf
        self._alarm = Alarm(self._clock, partial(self._guard, self._ring))

    # What clients do

    def handle(self, player: Player, command: checks.TableCommand) -> None:
        """Carry a command out; or raise `Refusal`, with nothing changed."""
        checks.check(self.state, player, command)
        self.attended_at = self._clock.time()
        if isinstance(command, m.Moved):
            heir, address = player.name, player.member.address
            self.move(structs.replace(command, name=heir, address=address, new_hosts=(heir,)))
        elif isinstance(command, m.Start):
            self._start_match()
            self._settle()
        elif changes.apply(self.state, player, command):
            self._settle()
        else:
            self._plan_housekeeping()

    def play(self, player: Player, message: m.Play) -> bool:
        """Make a move, or raise `Refusal`. False if it only declined an offer."""
        game, pause = self.state.game, self._pause
        if player.member.is_idle:
            self.handle(player, m.Sync())  # even an answer that comes too late takes the seat back
        if game is None or self.company.stage == "waiting":
            raise Refusal("not_your_turn", "The match has not started.")
        if pause.cause is stage.MOVING:
            raise Refusal("stale_turn", "The table is changing host.")
        moved = game.play(player, message)
        if moved and not pause.cause:
            self._alarm.ring_by(game.clock.deadline())
        return moved

    def linked(self, player: Player) -> None:
        """A member has connected again."""
        player.grace_is_over = player.member.is_idle = False
        if self.state.game and player.seat is not None:
            self.state.game.owe_prompt(player.seat)
        was_over = self.company.stage == "over"
        self._settle()
        if was_over and (player.seat is not None or self.company.sheet.row(player.name).rounds):
            player.tell(snapshots.match_over(self.company))

    def unlinked(self, player: Player) -> None:
        """The player's connection has ended."""
        player.away_since = self.attended_at = self._clock.time()
        if player.member.has_place or changes.leave(self.state, player):
            self._settle()
        else:
            self._plan_housekeeping()

    # The steps of a match

    def _start_match(self) -> None:
        changes.start_match(self.state)
        match_id, step = self._services.journal.new_match()
        self._take_up(SavedMatch(match_id, "playing", Setup(self.company, step, step)))

    def _take_up(self, saved: SavedMatch) -> None:
        state, round_scored = self.state, partial(self.save, tokens=False)
        listener = GameListener(round_scored, self._round_ended, self._tell_states)
        state.game = game = Game(self.attendance, self._services, listener, saved)
        state.bots = BotTurns(
            game, self.attendance, self._services.bots, self._bot_moved, self._guard
        )
        game.restart_clocks()

    def _deal(self, game: Game) -> None:
        game.deal(seating.next_lineup(self.company))
        self.save(tokens=False)

    def _round_ended(self, record: RecordedRound) -> None:
        people = [player for player in self.attendance.members if not player.member.is_program]
        if people:
            frame = encode(snapshots.record_message(record, self.company.sheet.round))
            for link in (person.link for person in people if person.link):
                link.send(frame)
        if self.attendance.has_audience and (reveal := snapshots.reveal(self.state)):
            for player in self.attendance.players.values():
                if not player.member.is_program:
                    player.tell(reveal)
        if self.company.is_played_out or self._handover.plan:
            self._settle()
        elif not self.company.settings.pace:
            self._guard(self._ring)  # the deal is due, and can share this commit and these writes

    # Settling

    def _settle(self, *, for_the_deal: bool = False) -> None:
        """Draw every consequence of a change, and tell people.

        With `for_the_deal`, only time has passed, so people get a `state` only if it changes much.
        """
        if self._is_closed:
            return
        before = self._pause.cause, self._handover.plan, self.company.stage
        self._draw_consequences()
        self._update_pause()
        game, is_news = self.state.game, not for_the_deal
        # Whoever has just come back sees the last round's end before the alarm deals the next.
        is_dealing = game is not None and game.deal_is_due and (for_the_deal or not game.round)
        if game and is_dealing and not self._pause.cause:
            if self._line_up(game):
                is_news = True
            self._update_pause()
        if game and self.state.bots:
            self.state.bots.give_seats_back()
            game.retime()
        if before != (self._pause.cause, self._handover.plan, self.company.stage):
            is_news = True
        if is_news:
            self.save()
            self._tell_states()
        self._is_steady = False
        if game and is_dealing and not self._pause.cause:
            self._deal(game)
            self._is_steady = not (is_news or self.company.settings.rules.seat_by_rank)
        elif game and not self._pause.cause:
            game.send_owed_prompts()
        self._plan_housekeeping()

    def _tell_states(self) -> None:
        for player in self.attendance.players.values():
            if player.link:
                player.tell(snapshots.state_for(player, self.state))

    def _line_up(self, game: Game) -> bool:
        """Seat the next round, and say whether its people or its rules are not the last one's."""
        last, seated = game.record, self.company.seated
        game.clear_round()
        changes.seat_next_round(self.state)
        self._pause.forget_overruled()
        if last is None or seated != self.company.seated:
            return True
        names = tuple(place.name for place in self.company.places)
        rules = self.company.settings.rules.for_seats(len(names))
        return (names, rules) != (last.lineup.names, last.lineup.rules)

    def _draw_consequences(self) -> None:
        company, attendance = self.company, self.attendance
        is_played_out = company.stage == "between_rounds" and company.is_played_out
        if stage.in_match(company) and (is_played_out or not company.members):
            changes.end_match(self.state)
        for player in list(attendance.players.values()):
            if player.member.intent == "be_admitted":
                changes.let_in(self.state, player, door.entry(company, self.state.game, player))
        if company.stage == "waiting":
            seating.rearrange(company, attendance.keys_here)
        attendance.index()
        founder = attendance.rightful_founder
        company.founder = founder.name if founder else None
        start_at, seated_here = company.settings.start_at, [p for p in attendance.seated if p.link]
        if start_at and company.match is None and len(seated_here) >= start_at:
            self._start_match()
        self._pause.end_gathering_if_over()
        game = self.state.game
        was_shown = game is not None and (game.deal_is_due or self._pause.cause is not None)
        self._handover.update(result_was_shown=was_shown)

    def _update_pause(self) -> None:
        """Stop or start the match's clock, if the pause begins or ends."""
        game, bots, was = self.state.game, self.state.bots, self._pause.cause
        has_lapsed = self._pause.update(self._clock.time(), is_moving=self._handover.is_due)
        if game is None or bots is None:
            return
        if self._pause.cause is stage.MOVING:
            for seat in range(len(self.company.places)):
                game.owe_prompt(seat)  # if it is called off, a refused answer must come again
        if self._pause.cause and not was:
            bots.forget()
            game.clock.hold()
        elif was and not self._pause.cause:
            game.clock.release()
            if not has_lapsed:
                self._forgive_absences()
            if was.why not in ("asked", "moving"):
                changes.restart_turn(self.state)

    def save(self, *, tokens: bool = True) -> None:
        """Store the company, and send a checkpoint to each client that could follow a new host."""
        if (game := self.state.game) is None:
            return
        self._services.journal.save_match(game.match_id, game.setup, tokens=tokens)
        for player in self.attendance.members:
            if player.link and player.member.follows:
                player.tell(handover.checkpoint_for(player.name, self.attendance, self._services))

    # Time

    def _forgive_absences(self) -> None:
        self.attended_at = now = self._clock.time()
        for player in self.attendance.players.values():
            player.away_since = now

    def woke(self) -> None:
        """The host's computer has slept, and nobody has lost any time by it."""
        self._guard(self._give_time_back)

    def _give_time_back(self) -> None:
        self._forgive_absences()
        changes.restart_turn(self.state)
        self._plan_housekeeping()

    def _bot_moved(self, left_a_seat_idle: bool) -> None:
        if left_a_seat_idle:
            self._settle()
        self._set_alarm()

    def _plan_housekeeping(self) -> None:
        due = absences.next_deadline(self.attendance, self.state.phase, self.attended_at)
        self._housekeeping_at = min(due, self._pause.lapses_at) if self._pause.cause else due
        self._set_alarm()

    def _set_alarm(self) -> None:
        self._alarm.ring_by(self._housekeeping_at)
        if self.state.bots and not self._pause.cause:
            self._alarm.ring_by(self.state.bots.deadline())

    def _ring(self) -> None:
        if self._clock.time() >= self._housekeeping_at:
            self._keep_house()
        game, bots = self.state.game, self.state.bots
        if game and bots and not (self._pause.cause or self._is_closed):
            if not game.deal_is_due:
                bots.tick()
            elif self._is_steady:
                self._deal(game)
            else:
                self._settle(for_the_deal=True)
        self._set_alarm()

    def _keep_house(self) -> None:
        attendance, phase, now = self.attendance, self.state.phase, self._clock.time()
        if now >= self.attended_at + absences.kept_for(attendance, phase):
            self.attended_at = now  # if the lobby keeps the table, the wait begins again
            self._lobby.expired(self)
        if self._is_closed:
            return
        overdue = [p for p in attendance.members if now >= absences.deadline(attendance, p, phase)]
        for player in overdue:
            if player.grace_is_over:
                changes.leave(self.state, player)
            else:
                player.grace_is_over = True
        if overdue or (self._pause.cause and now >= self._pause.lapses_at):
            self._settle()
        else:
            self._plan_housekeeping()

    # Coming into memory, and leaving it

    def restore(self, saved: SavedMatch, gathering: pauses.Gathering, has_failed: bool) -> None:
        """Take up the saved match of this company, which then waits for its people."""
        if has_failed:
            self._alarm.not_before = self._clock.time() + REST_AFTER_A_BUG
        self._take_up(saved)
        self._pause.gather(gathering)
        self._forgive_absences()
        self._update_pause()
        self._plan_housekeeping()

    def tell_of(self, other: m.OtherTable | None) -> None:
        if other != self.state.other_table:
            self.state.other_table = other
            self._settle()

    def move(self, news: m.Moved) -> None:
        """The evening goes on elsewhere, and this table's match stays only as a replay."""
        self.attendance.send_all(encode(news))
        self._lobby.moved(self, news)

    def _guard(self, work: Callable[[], None]) -> None:
        """For work that no client asked for, where a bug would leave everyone waiting.

        The table may be half changed, so it leaves memory and hangs up. Its clients dial again,
        and their tokens wake the match from the journal.
        """
        try:
            work()
        except Exception as bug:
            log_bug(bug)
            if self._is_closed:
                return
            links = [player.link for player in self.attendance.players.values() if player.link]
            self._lobby.failed(self)
            for link in links:
                link.send(encode(m.Notice("failed")))
                link.close()

    def freeze(self) -> None:
        """From here on, nothing is played, told or saved."""
        self._is_closed = True
        self._alarm.switch_off()
        if self.state.bots:
            self.state.bots.forget()

    def close(self, status: Status = "abandoned") -> None:
        """Leave memory. A started match stays in the journal, where a token can wake it."""
        self.freeze()
        if self.state.game and stage.in_match(self.company):
            self._services.journal.set_status(self.state.game.match_id, status)
        for player in self.attendance.players.values():
            changes.release(self.state, player)
