"""The line-by-line client, for screen readers and pipes. It can do all that the screen can."""

from collections.abc import Coroutine, Iterable
from contextlib import nullcontext
from functools import partial
from typing import Any

from president.client.ui.narration.company import pause_notes
from president.client.ui.narration.invitation import Invitation
from president.client.ui.narration.play import ask, presence
from president.client.ui.narration.round_end import round_end
from president.client.ui.narration.trick import seat_status
from president.client.ui.narration.unseen import tell_unseen
from president.client.ui.past.playback import Playback
from president.client.ui.past.section import Section
from president.client.ui.plain.ending import (
    ending_lines,
    round_end_lines,
    round_lines,
    section_lines,
    standings_lines,
)
from president.client.ui.plain.replay import play_back_in_lines, review_in_lines, try_again_in_lines
from president.client.ui.plain.speech import Speech
from president.client.ui.plain.waiting_room import RoomLines, rule_list, table_notes
from president.client.ui.session.actions import ACTIONS, asks_before_quitting, perform
from president.client.ui.session.hints import ask_for_hint
from president.client.ui.session.link_state import LinkState
from president.client.ui.session.picks import usual_pick
from president.client.ui.session.questions import Question
from president.client.ui.session.table_session import TableSession
from president.client.ui.session.typed_play import EntryError, read_play
from president.client.ui.terminal.job_control import can_suspend, on_signal, suspend
from president.client.ui.words.languages import LANGUAGES, NO, YES
from president.client.ui.words.rulebook import rules_in_force
from president.client.ui.words.texts import texts_under
from president.events import Dealt, RoundOver, Tagged
from president.protocol import messages as m
from president.protocol.text import clean
from president.rules import fold
from president.scores.match_standings import roles_by_round
from president.system.tasks import first_of


def _command_names() -> dict[str, str]:
    """The command that each word stands for. Every language's words work in every language."""
    return {
        fold(alias): key.removeprefix("command.")
        for language in LANGUAGES
        for key, aliases in texts_under(language, "command").items()
        for alias in aliases.split()
    }


class PlainClient:
    """Writes what happens as sentences, and takes each line as a command or a play."""

    def __init__(self, session: TableSession) -> None:
        self._session, self._table, self._words = session, session.table, session.words
        self._terminal = session.terminal
        self._speech = Speech(session.terminal.write, session.table, session.words)
        self._write = self._speech.write
        self._offer_told: tuple[object, ...] = ()
        self._commands = _command_names()
        self._room = RoomLines(session)
        self._was_paused = self._table.phase == "paused"
        self._has_seen_a_match = self._table.phase != "waiting"
        self._claim_told: str | None = None
        self._questions_told: tuple[Question | None, ...] = ()
        self._sections_told: tuple[Section, ...] = ()
        self._owes_ending = self._has_told_ending = False
        self._invitation: Invitation | None = None
        session.on_line = self._speech.tell
        session.on_change = self._on_change
        session.on_message = self._on_message

    async def run(self) -> None:
        table = self._table
        self._write(self._words("plain.welcome", name=table.name, table=table.state.table))
        self._invite()
        if table.phase == "waiting":
            self._describe_room()
        else:
            self._show_table()
        for line in self._session.log:
            if line.kind == "warning":
                self._write(line.text)
        if note := self._session.narrator.waiting_note:
            self._write(note)
        self._tell_claim()
        self._on_change()
        ctrl_z = partial(self._session.before_suspending, suspend)
        with (
            self._terminal.catching_ctrl_c(self._asks_before_quitting),
            on_signal(self._terminal, "SIGTSTP", ctrl_z)
            if can_suspend(self._terminal)
            else nullcontext(),
        ):
            try:
                await self._take_lines()
            finally:
                self._speech.flush()

    async def _take_lines(self) -> None:
        session, table = self._session, self._table
        while (typed := await self._terminal.read_line()) is not None:
            self._speech.flush()
            session.playing.note_activity()
            if not self._take_answer(fold(typed)) and (
                reply := await self._take_command(clean(typed, 4096))
            ):
                self._write(reply)
            if session.finished.is_set():
                return
            await session.until(lambda: not session.change_is_pending)
            if not self._terminal.interactive:  # its next line may ask about the move
                await self._last_move_confirmed()
        # With nothing more to read, a watcher can still watch, and a host still host.
        if (not table.is_member or session.host) and not self._is_confirming:
            await session.until(lambda: table.phase == "over")
        if table.phase == "over":
            await session.until(lambda: not self._owes_ending)
            await session.standings_and_luck.ready()
        await self._last_move_confirmed()

    def _take_answer(self, typed: str) -> bool:
        """Whether the line was a yes or a no. Any other ends a confirmation, and is a command."""
        session = self._session
        question = session.questions.current
        if question and question.was_asked_for:
            session.questions.answer(question, typed in YES)
            return typed in (*YES, *NO)
        if not (question and question.on_yes):
            question = session.questions.standing_offer
        if question and typed in (*YES, *NO):
            session.questions.answer(question, typed in YES)
            return True
        return False

    @property
    def _is_confirming(self) -> bool:
        question = self._session.questions.current
        return question is not None and question.was_asked_for

    async def _last_move_confirmed(self) -> None:
        session = self._session
        await session.until(lambda: not session.client.answered or not session.link.is_up)

    # What the table says

    def _on_message(self, message: Tagged) -> None:
        table, words = self._table, self._words
        self._tell_claim()
        self._on_change()
        match message:
            case m.State() if table.phase == "waiting":
                self._describe_room()
            case Dealt(leader=leader) if table.seat not in (None, leader):
                self._show_hand()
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
                self._owes_ending = True
        # Only a `state` says what stand-ins played. One follows `match_over`, if none led it.
        if self._owes_ending and table.evening.sheet.round == table.sheet.round:
            self._owes_ending = False
            self._show_ending()
            if not self._session.guide.is_lesson:
                self._write(words("plain.over_owner" if table.is_owner else "plain.over"))
        self._was_paused = table.phase == "paused"
        if table.phase != "waiting":
            self._has_seen_a_match = True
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
                self._write_question(question)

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
        self._show_hand()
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

    def _show_hand(self) -> None:
        if self._table.hand:
            self._write(self._words("plain.hand", cards=self._words.cards(self._table.hand)))

    def _show_table(self) -> None:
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
            self._show_hand()
            self._write(" ".join(pause_notes(table, words)))
        elif table.phase == "over":
            self._show_ending()
        elif table.turn:
            self._prompt()
        elif table.acting and table.acting.seat != table.seat:
            self._show_hand()
            self._write(words("prompt.their_turn", name=table.names[table.acting.seat]))

    def _write_all(self, lines: Iterable[str]) -> None:
        for line in lines:
            self._write(line)

    def _show_ending(self) -> None:
        if self._owes_ending:
            return  # it comes in a moment, with figures that we lack
        ending = self._session.ending
        self._sections_told, self._has_told_ending = self._session.standings_and_luck.sections, True
        self._write_all(ending_lines(ending, self._words))

    def _show_scores(self) -> None:
        words = self._words
        for number, roles in roles_by_round(self._table.sheet, self._table.rankings):
            row = ", ".join(f"{name} {words.role(role)}" for name, role in roles.items())
            self._write(words("plain.sheet_row", n=number, roles=row))
        if not self._table.sheet.round:
            self._write(words("screen.no_scores"))
        self._write_all(standings_lines(self._table.sheet, words))
        if section := self._session.standings_and_luck.standings:
            self._write_all(section_lines(section, words))

    # What the player says

    async def _take_command(self, typed: str) -> str | None:
        session, table, words = self._session, self._table, self._words
        first, _, rest = typed.removeprefix("/").partition(" ")
        match self._commands.get(fold(first)) if typed else "table":
            case None:
                return await self._play(typed)
            case "give" if table.turn and table.turn.kind == "give":
                return await self._play(rest)
            case "help":
                how_to_play = words.under(table.rules, "plain.how_to_play")
                return "\n".join(
                    [
                        *rules_in_force(table.rules, len(table.names), words),
                        "",
                        how_to_play,
                        words("plain.help"),
                    ]
                )
            case "table":
                self._show_table()
                if offer := session.questions.standing_offer:
                    self._write_question(offer)
            case "hand":
                self._show_hand()
            case "scores":
                self._show_scores()
            case "unseen":
                return tell_unseen(table, words)
            case "rules":
                return "\n".join(rule_list(session))
            case "hint":
                await self._scripted_wait()
                return (await ask_for_hint(session))[1]
            case "password" if session.host and not rest.strip():
                return words("usage.password")  # a bare command must not lift the password
            case "last_time":
                await session.last_time.ready()
                return perform(session, "last_time")
            case "keep":
                await session.finished_record()
                return session.where_kept()
            case "review" | "replay" | "try" as command:
                return await self._review_or_replay(command, rest)
            case command:
                if command in ("quit", "leave"):
                    await self._last_move_confirmed()
                return perform(session, command, rest)
        return None

    async def _scripted_wait(self) -> None:
        """Hold a script's move until its turn, as its lines arrive early."""
        session, table = self._session, self._table
        if not self._terminal.interactive and table.is_member and not table.offer:
            await self._session.until(
                lambda: (
                    (session.playing.must_act and not session.playing.will_pass)
                    or table.phase == "over"
                    or self._table_waits_for_us
                    or session.link is LinkState.CLOSED
                )
            )

    @property
    def _table_waits_for_us(self) -> bool:
        """Whether no turn can come before our own `resume` or `start`."""
        table = self._table
        if table.phase != "waiting":
            return table.evening.paused == m.Paused("asked", table.name)
        return table.is_owner and self._has_seen_a_match  # `--start-at` may start the first

    async def _play(self, typed: str) -> str | None:
        await self._scripted_wait()
        try:
            cards = read_play(typed, self._table.hand, self._words)
        except EntryError as error:
            return str(error)
        return self._session.playing.play(cards, warns=self._terminal.interactive)

    async def _review_or_replay(self, command: str, where: str) -> str | None:
        record = await self._session.finished_record()
        if record is None or record.kept_by is None:
            return self._words("keep.nothing")
        if command == "review":
            return await review_in_lines(
                record,
                record.kept_by,
                self._terminal,
                "review.see_at_table",
                self._session.judging.choices,
            )
        playback = Playback(record, self._words)
        is_found = playback.go_to_typed(where)
        if command == "replay":
            await self._until_a_rematch(play_back_in_lines(playback, self._terminal))
        elif is_found:
            await self._until_a_rematch(try_again_in_lines(playback, self._terminal))
            return None
        else:
            return self._words("second_try.usage")
        self._show_table()
        return None

    async def _until_a_rematch(self, work: Coroutine[Any, Any, None]) -> None:
        """Cards that are typed after a new deal are meant for that."""
        table, was_in_match = self._table, self._table.in_match
        await first_of(work, self._session.until(lambda: table.in_match and not was_in_match))

    def _write_question(self, question: Question) -> None:
        if question.on_yes is None:
            self._write(f"{question.text} {question.how_to_choose}")
            return
        how = "how_plain.offer" if question.kind == "standing" else "plain.yes_or_no"
        self._write(f"{question.text} {self._words(how)}")
        if question.choices:
            self._write(question.how_to_choose)

    def _asks_before_quitting(self) -> bool:
        if self._is_confirming or not asks_before_quitting(self._session):
            return False
        perform(self._session, "quit")
        return True
