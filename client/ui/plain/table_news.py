"""What a table says in `--plain`: its news as it comes, and its state when that is asked for."""

from collections.abc import Iterable

from president.client.ui.narration.company import pause_notes
from president.client.ui.narration.invitation import Invitation
from president.client.ui.narration.play import ask, presence
from president.client.ui.narration.round_end import round_end
from president.client.ui.narration.trick import seat_status
from president.client.ui.past.section import Section
from president.client.ui.plain.ending import (
    ending_lines,
    round_end_lines,
    round_lines,
    section_lines,
    standings_lines,
)
from president.client.ui.plain.speech import Speech
from president.client.ui.plain.waiting_room import RoomLines, table_notes
from president.client.ui.session.actions import ACTIONS
from president.client.ui.session.picks import usual_pick
from president.client.ui.session.questions import Question
from president.client.ui.session.table_session import TableSession
from president.events import Dealt, RoundOver, Tagged
from president.protocol import messages as m
from president.scores.match_standings import roles_by_round


class TableNews:
    """Listens to a session, and remembers what it has told so as not to repeat itself."""

    def __init__(self, session: TableSession, speech: Speech) -> None:
        self._session, self._table, self._words = session, session.table, session.words
        self._terminal = session.terminal
        self._write = speech.write
        self._offer_told: tuple[object, ...] = ()
        self._room = RoomLines(session)
        self._was_paused = self._table.phase == "paused"
        self.has_seen_a_match = self._table.phase != "waiting"
        self._claim_told: str | None = None
        self._questions_told: tuple[Question | None, ...] = ()
        self._sections_told: tuple[Section, ...] = ()
        self.owes_ending = self._has_told_ending = False
        self._invitation: Invitation | None = None
        session.on_line = speech.tell
        session.on_change = self._on_change
        session.on_message = self._on_message

    def welcome(self) -> None:
        table = self._table
        self._write(self._words("plain.welcome", name=table.name, table=table.state.table))
        self._invite()
        if table.phase == "waiting":
            self._describe_room()
        else:
            self.show_table()
        for line in self._session.log:
            if line.kind == "warning":
                self._write(line.text)
        if note := self._session.narrator.waiting_note:
            self._write(note)
        self._tell_claim()
        self._on_change()

    def _on_message(self, message: Tagged) -> None:
        table, words = self._table, self._words
        self._tell_claim()
        self._on_change()
        match message:
            case m.State() if table.phase == "waiting":
                self._describe_room()
            case Dealt(leader=leader) if table.seat not in (None, leader):
                self.show_hand()
            case m.Turn() if self._session.playing.will_pass:
                pass
            case m.Turn():
                self._prompt(ring=True)
            case m.Offer():
                self._tell_offer()
            case m.Reveal():
                self._write_all(round_end_lines(round_end(table, words), words))
            case m.State() if self._was_paused and self._session.playing.must_act:
                self._prompt(ring=True)
            case RoundOver():
                self._write_all(round_lines(table.sheet, words))
                is_endless = table.round == 1 and not (table.state.rounds or table.evening.target)
                if (
                    is_endless
                    and self._terminal.interactive
                    and ACTIONS["stop"].available(self._session)
                ):
                    self._write(words("plain.between_rounds_owner"))
            case m.MatchOver() if table.sheet.round:
                self.owes_ending = True
        # Only a `state` says what stand-ins played. One follows `match_over`, if none led it.
        if self.owes_ending and table.evening.sheet.round == table.sheet.round:
            self.owes_ending = False
            self._show_ending()
            if not self._session.guide.is_lesson:
                self._write(words("plain.over_owner" if table.is_owner else "plain.over"))
        self._was_paused = table.phase == "paused"
        if table.phase != "waiting":
            self.has_seen_a_match = True
            self._room.forget()

    def _invite(self) -> None:
        """Say how friends join: at first, when the address changes, and on becoming the host."""
        host = self._session.host
        invitation = host.invitation if host else None
        if invitation and invitation != self._invitation:
            words = self._words
            self._write("\n".join([*invitation.lines(words), *invitation.details(words)]))
        self._invitation = invitation

    def _on_change(self) -> None:
        self._invite()
        self._tell_sections()
        self._write_all(self._room.new_offer())
        told = self._questions_told
        self._questions_told = (
            self._session.questions.standing_offer,
            self._session.questions.current,
        )
        for question in self._questions_told:
            if question and question not in told:
                self.write_question(question)

    def _tell_sections(self) -> None:
        """Write the pars and the all-time standings once they are ready, and when they change."""
        table, session = self._table, self._session
        if table.in_match:
            self._sections_told, self._has_told_ending = (), False
        elif table.phase == "waiting" or self._has_told_ending:
            told, self._sections_told = self._sections_told, session.standings_and_luck.sections
            for section in self._sections_told:
                if section not in told:
                    self._write_all(section_lines(section, self._words))

    def _tell_claim(self) -> None:
        note = self._session.narrator.claim_note
        if note and note != self._claim_told:
            self._write(note)
        self._claim_told = note

    def _describe_room(self) -> None:
        self._write_all(self._room.changes())

    def _prompt(self, ring: bool = False) -> None:
        view, words = self._table.view(), self._words
        self.show_hand()
        if view.kind == "play" and view.top:
            self._write(words("plain.choices", plays=", ".join(map(words.cards, view.legal))))
        if warning := self._session.playing.warning(usual_pick(view)):
            self._write(warning)
        seconds = f" ({words.seconds(round(view.seconds))})" if view.seconds is not None else ""
        bell = self._bell if ring and self._table.has_company else ""
        self._write(ask(view, words) + seconds + bell)

    @property
    def _bell(self) -> str:
        return "\a" if self._terminal.interactive and self._terminal.preferences.bell else ""

    def _tell_offer(self) -> None:
        """Say what to type, in few words. The offer comes again after each pass, and is no news."""
        table = self._table
        told, self._offer_told = self._offer_told, (table.hand[:], table.counts[:])
        if told != self._offer_told:
            view = table.view()
            if warning := self._session.playing.warning(view.legal[0]):
                self._write(warning)
            self._write(ask(view, self._words) + self._bell)

    def show_hand(self) -> None:
        if self._table.hand:
            self._write(self._words("plain.hand", cards=self._words.cards(self._table.hand)))

    def show_table(self) -> None:
        table, words = self._table, self._words
        if not table.history and table.phase != "waiting":
            if table.phase == "paused":
                self._write(" ".join(pause_notes(table, words)))
            elif table.phase == "over":
                self._show_ending()
            return
        if not table.history:
            self._room.forget()
            self._describe_room()
            return
        self._write(words("plain.round", n=table.round, rules=words.rules_name(table.rules)))
        self._write_all(table_notes(self._session))
        for seat, player in enumerate(table.state.players):
            facts = [words.role(table.roles[seat]), words.count("unit.cards", table.counts[seat])]
            facts += [seat_status(table, seat, words), presence(player, words)]
            self._write(f"  {seat + 1}. {player.name}, {', '.join(filter(None, facts))}")
        if table.state.watchers:
            self._write(words("room.watchers", names=", ".join(table.state.watchers)))
        if table.reversed:
            self._write(words("news.revolution"))
        if table.top:
            self._write(words("plain.pile", cards=words.shown_cards(table.top)))
        self._write_all(round_end_lines(round_end(table, words), words))
        if table.phase == "paused":
            self.show_hand()
            self._write(" ".join(pause_notes(table, words)))
        elif table.phase == "over":
            self._show_ending()
        elif table.turn:
            self._prompt()
        elif table.acting and table.acting.seat != table.seat:
            self.show_hand()
            self._write(words("prompt.their_turn", name=table.names[table.acting.seat]))

    def _write_all(self, lines: Iterable[str]) -> None:
        for line in lines:
            self._write(line)

    def _show_ending(self) -> None:
        if self.owes_ending:
            return  # it comes in a moment, with figures that we lack
        ending = self._session.ending
        self._sections_told, self._has_told_ending = self._session.standings_and_luck.sections, True
        self._write_all(ending_lines(ending, self._words))

    def show_scores(self) -> None:
        words = self._words
        for number, roles in roles_by_round(self._table.sheet, self._table.rankings):
            row = ", ".join(f"{name} {words.role(role)}" for name, role in roles.items())
            self._write(words("plain.sheet_row", n=number, roles=row))
        if not self._table.sheet.round:
            self._write(words("screen.no_scores"))
        self._write_all(standings_lines(self._table.sheet, words))
        if section := self._session.standings_and_luck.standings:
            self._write_all(section_lines(section, words))

    def write_question(self, question: Question) -> None:
        if question.on_yes is None:
            self._write(f"{question.text} {question.how_to_choose}")
            return
        how = "how_plain.offer" if question.kind == "standing" else "plain.yes_or_no"
        self._write(f"{question.text} {self._words(how)}")
        if question.choices:
            self._write(question.how_to_choose)
