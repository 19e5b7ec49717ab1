"""A table: people coming and going, and the match between them. It has no sockets.

Whatever happens, it ends in one `_settle`, which works out all that follows from the company and
from who is there, saves the company, tells everyone, and sets the alarm for the next deadline.
"""

import secrets
import time
from math import inf
from typing import Protocol

from president.protocol import messages as m
from president.protocol.checkpoint import Company
from president.protocol.round_marks import MatchIdentity
from president.protocol.wire import encode
from president.scores.record import RecordedRound
from president.scores.sheet import Lineup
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
from president.server.table.attendance import Attendance, Player
from president.server.table.bot_turns import BotTurns
from president.server.table.game import Game
from president.server.table.services import Services

_MOVING = m.Paused("moving")


class TableKeeper(Protocol):
    """What a table needs from the lobby, which knows every name and every table."""

    def free_name(self, name: str) -> str: ...

    def rename(self, player: Player, name: str) -> None: ...

    def released(self, player: Player) -> None: ...

    def expired(self, table: "Table") -> None: ...

    def moved(self, table: "Table", news: m.Moved) -> None: ...


class Table:
    """One table. A client acts through `handle` and `play`, and its link through `linked`."""

    def __init__(self, company: Company, services: Services, lobby: TableKeeper) -> None:
        self.company, self.services, self.lobby = company, services, lobby
        if company.stage == "waiting":
            seating.rearrange(company, keys_here=())
        self.attendance = Attendance(company)
        self.game: Game | None = None  # the latest match, from the first `start` on
        self._bots: BotTurns | None = None
        # These four depend on who is connected, so they are not stored.
        self.paused: m.Paused | None = None
        self.gathering: pauses.Gathering | None = None
        self.handing_over: m.HandingOver | None = None
        self.other_table: m.OtherTable | None = None
        self._clock, self._is_closed = services.clock, False
        self.attended_at = self._clock.time()
        self._unseen_pause_ends_at = self._housekeeping_at = inf
        self._alarm = Alarm(self._clock, self._ring)

    @property
    def phase(self) -> m.Phase:
        return stage.phase(self.company, self.paused is not None)

    @property
    def is_moving(self) -> bool:
        return self.handing_over is not None and self.handing_over.stage == "due"

    @property
    def is_forsaken(self) -> bool:
        """Whether the match is over and only watchers are left, so that its seats are free."""
        return self.company.stage == "over" and not any(p.link for p in self.attendance.members)

    # What clients do

    def handle(self, player: Player, command: checks.TableCommand) -> None:
        """Carry a command out; or raise `Refusal`, with nothing changed."""
        checks.check(self, player, command)
        self.attended_at = self._clock.time()
        if changes.apply(self, player, command):
            self._settle()
        else:
            self._plan_housekeeping()

    def play(self, player: Player, message: m.Play) -> bool:
        """Make a move, or raise `Refusal`. False if it only declined an offer."""
        game, bots = self.game, self._bots
        if player.member.is_idle:
            self.handle(player, m.Sync())  # even an answer that comes too late takes the seat back
        if game is None or bots is None or self.company.stage == "waiting":
            raise Refusal("not_your_turn", "The match has not started.")
        if self.paused is _MOVING:
            raise Refusal("stale_turn", "The table is changing host.")
        moved = game.play(player, message)
        if not self.paused:
            self._alarm.ring_by(bots.deadline())
        return moved

    def linked(self, player: Player) -> None:
        """A member has connected again."""
        player.grace_is_over = player.member.is_idle = False
        if self.game and player.seat is not None:
            self.game.owe_prompt(player.seat)
        was_over = self.company.stage == "over"
        self._settle()
        if was_over and (player.seat is not None or self.company.sheet.row(player.name).rounds):
            player.tell(snapshots.match_over(self.company))

    def unlinked(self, player: Player) -> None:
        """The player's connection has ended."""
        player.away_since = self.attended_at = self._clock.time()
        if player.member.has_place or changes.leave(self, player):
            self._settle()
        else:
            self._plan_housekeeping()

    # The steps of a match

    def start_match(self) -> None:
        company, last = self.company, self.company.match
        stage.take(company, "start")
        if last is None:
            last, company.secret = MatchIdentity(secrets.token_hex(8), 0, 0), secrets.token_hex(16)
        company.match = MatchIdentity(last.id, last.number + 1, time.time(), last.hosts)
        company.sheet, company.last_round = company.sheet.for_rematch(), None
        for place in company.places:
            place.name = ""
        self._seat_next_round()
        match_id, step = self.services.journal.new_match()
        self._take_up(SavedMatch(match_id, "playing", Setup(company, step, step)))

    def _take_up(self, saved: SavedMatch) -> None:
        self.game = Game(self.attendance, self.services, self, saved)
        self._bots = BotTurns(self.game, self.attendance, self.services.bots, self._bot_moved)
        self.game.restart_clocks()

    def _seat_next_round(self) -> None:
        seating.rearrange(self.company, self.attendance.keys_here)
        seating.name_places(self.company)
        self.attendance.index()

    def _next_lineup(self) -> Lineup:
        company = self.company
        return company.sheet.lineup(company.settings.rules, [p.name for p in company.places])

    def round_scored(self) -> None:
        self.save(tokens=False)

    def round_ended(self, record: RecordedRound) -> None:
        people = [player for player in self.attendance.members if not player.member.is_program]
        if people:
            frame = encode(snapshots.record_message(record, self.company.sheet.round))
            for link in (person.link for person in people if person.link):
                link.send(frame)
        if self._is_last_round_played or self.handing_over:
            self._settle()

    @property
    def _is_last_round_played(self) -> bool:
        rounds = self.company.rounds
        return rounds is not None and self.company.sheet.round >= rounds

    def end_match(self) -> None:
        company = self.company
        assert self.game
        stage.take(company, "end")
        self.game.clock.stop()
        company.paused_by, company.overruled, self.gathering = None, (), None
        for member in company.members:
            member.late_turns, member.is_idle = 0, False
        self.attendance.index()
        self.attendance.send_all(encode(snapshots.match_over(company)))
        self.services.on_result(company.table, company.sheet)

    # Settling

    def _settle(self, *, for_the_deal: bool = False) -> None:
        """Draw every consequence of a change, and tell people.

        With `for_the_deal`, only time has passed, so people get a `state` only if it changes much.
        """
        if self._is_closed:
            return
        before = self.paused, self.handing_over, self.company.stage
        self._draw_consequences()
        self._update_pause()
        game, is_news = self.game, not for_the_deal
        # Whoever has just come back sees the last round's end before the alarm deals the next.
        is_dealing = game is not None and game.deal_is_due and (for_the_deal or not game.round)
        if game and is_dealing and not self.paused:
            if self._line_up(game):
                is_news = True
            self._update_pause()
        if game and self._bots:
            self._bots.give_seats_back()
            game.retime()
        if is_news or before != (self.paused, self.handing_over, self.company.stage):
            self.save()
            self.tell_states()
        if game and is_dealing and not self.paused:
            game.deal(self._next_lineup())
            self.save(tokens=False)
        elif game and not self.paused:
            game.send_owed_prompts()
        self._plan_housekeeping()

    def tell_states(self) -> None:
        for player in self.attendance.players.values():
            if player.link:
                player.tell(snapshots.state_for(player, self))

    def _line_up(self, game: Game) -> bool:
        """Seat the next round, and say whether its people or its rules are not the last one's."""
        last, seated = game.record, self.company.seated
        game.clear_round()
        self._seat_next_round()
        self.company.overruled = ()
        lineup = self._next_lineup()
        if last is None or seated != self.company.seated:
            return True
        return (lineup.names, lineup.rules) != (last.lineup.names, last.lineup.rules)

    def _draw_consequences(self) -> None:
        company, attendance = self.company, self.attendance
        is_played_out = company.stage == "between_rounds" and self._is_last_round_played
        if stage.in_match(company) and (is_played_out or not company.members):
            self.end_match()
        for player in list(attendance.players.values()):
            if player.member.intent == "be_admitted":
                changes.let_in(self, player, door.entry(company, self.game, player))
        if company.stage == "waiting":
            seating.rearrange(company, attendance.keys_here)
        attendance.index()
        founder = attendance.rightful_founder
        company.founder = founder.name if founder else None
        start_at, seated_here = company.settings.start_at, [p for p in attendance.seated if p.link]
        if start_at and company.match is None and len(seated_here) >= start_at:
            self.start_match()
        if self.gathering and self.gathering.is_over(attendance):
            self.gathering = None
        was_shown = self.game is not None and (self.game.deal_is_due or self.paused is not None)
        self.handing_over = handover.next_plan(
            self.handing_over, attendance, result_was_shown=was_shown
        )

    def _update_pause(self) -> None:
        game, was, now = self.game, self.paused, self._clock.time()
        in_match = stage.in_match(self.company)
        self.paused = pauses.cause(self.attendance, self.gathering) if in_match else None
        has_lapsed = False
        if not pauses.is_unseen(self.attendance, self.paused):
            self._unseen_pause_ends_at = inf
        elif self._unseen_pause_ends_at == inf:
            self._unseen_pause_ends_at = now + pauses.longest_unseen(self.attendance)
        if now >= self._unseen_pause_ends_at:
            has_lapsed, self.gathering, self.company.paused_by = True, None, None
            if pauses.is_unseen(self.attendance, cause := pauses.cause(self.attendance, None)):
                cause = None
            self.paused = cause
        if game is None or self._bots is None:
            return
        if in_match and self.is_moving:
            self.paused = _MOVING
            for seat in range(len(self.company.places)):
                game.owe_prompt(seat)  # if it is called off, a refused answer must come again
        if self.paused and not was:
            self._bots.forget()
            game.clock.hold()
        elif was and not self.paused:
            game.clock.release()
            if not has_lapsed:
                self._forgive_absences()
            if was.why not in ("asked", "moving"):
                self.restart_turn()

    def save(self, *, tokens: bool = True) -> None:
        """Store the company, and send a checkpoint to each client that could follow a new host."""
        if self.game is None:
            return
        self.services.journal.save_match(self.game.match_id, self.game.setup, tokens=tokens)
        for player in self.attendance.members:
            if player.link and player.member.follows:
                player.tell(handover.checkpoint_for(player.name, self.attendance, self.services))

    # Time

    def restart_turn(self) -> None:
        if self.game and self._bots:
            self._bots.forget()
            self.game.restart_clocks()

    def _forgive_absences(self) -> None:
        self.attended_at = now = self._clock.time()
        for player in self.attendance.players.values():
            player.away_since = now

    def woke(self) -> None:
        """The host's computer has slept, and nobody has lost any time by it."""
        self._forgive_absences()
        self.restart_turn()
        self._plan_housekeeping()

    def _bot_moved(self, left_a_seat_idle: bool) -> None:
        if left_a_seat_idle:
            self._settle()
        self._set_alarm()

    def _plan_housekeeping(self) -> None:
        due = absences.next_deadline(self.attendance, self.phase, self.attended_at)
        self._housekeeping_at = min(due, self._unseen_pause_ends_at) if self.paused else due
        self._set_alarm()

    def _set_alarm(self) -> None:
        self._alarm.ring_by(self._housekeeping_at)
        if self._bots and not self.paused:
            self._alarm.ring_by(self._bots.deadline())

    def _ring(self) -> None:
        if self._clock.time() >= self._housekeeping_at:
            self._keep_house()
        if self.game and self._bots and not (self.paused or self._is_closed):
            if self.game.deal_is_due:
                self._settle(for_the_deal=True)
            else:
                self._bots.tick()
        self._set_alarm()

    def _keep_house(self) -> None:
        attendance, phase, now = self.attendance, self.phase, self._clock.time()
        if now >= self.attended_at + absences.kept_for(attendance, phase):
            self.attended_at = now  # if the lobby keeps the table, the wait begins again
            self.lobby.expired(self)
        if self._is_closed:
            return
        overdue = [p for p in attendance.members if now >= absences.deadline(attendance, p, phase)]
        for player in overdue:
            if player.grace_is_over:
                changes.leave(self, player)
            else:
                player.grace_is_over = True
        if overdue or (self.paused and now >= self._unseen_pause_ends_at):
            self._settle()
        else:
            self._plan_housekeeping()

    # Coming into memory, and leaving it

    def restore(self, saved: SavedMatch, gathering: pauses.Gathering) -> None:
        """Take up the saved match of this company, which then waits for its people."""
        self._take_up(saved)
        if stage.in_match(self.company):
            self.gathering = gathering
        self._forgive_absences()
        self._update_pause()
        self._plan_housekeeping()

    def tell_of(self, other: m.OtherTable | None) -> None:
        if other != self.other_table:
            self.other_table = other
            self._settle()

    def move(self, news: m.Moved) -> None:
        """The evening goes on elsewhere, and this table's match stays only as a replay."""
        self.attendance.send_all(encode(news))
        self.lobby.moved(self, news)

    def release(self, player: Player) -> None:
        player.member.intent, player.member.is_idle = "watch", False
        player.seat, player.grace_is_over = None, False
        self.lobby.released(player)

    def freeze(self) -> None:
        """From here on, nothing is played, told or saved."""
        self._is_closed = True
        self._alarm.switch_off()
        if self._bots:
            self._bots.forget()

    def close(self, status: Status = "abandoned") -> None:
        """Leave memory. A started match stays in the journal, where a token can wake it."""
        self.freeze()
        if self.game and stage.in_match(self.company):
            self.services.journal.set_status(self.game.match_id, status)
        for player in self.attendance.players.values():
            self.release(player)
