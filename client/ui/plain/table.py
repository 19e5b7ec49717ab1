"""The line-by-line client, for screen readers and pipes. It can do all that the screen can."""

from collections.abc import Coroutine
from contextlib import nullcontext
from functools import partial
from typing import Any

from president.client.ui.narration.unseen import tell_unseen
from president.client.ui.past.playback import Playback
from president.client.ui.plain.replay import play_back_in_lines, review_in_lines, try_again_in_lines
from president.client.ui.plain.speech import Speech
from president.client.ui.plain.table_news import TableNews
from president.client.ui.plain.waiting_room import rule_list
from president.client.ui.session.actions import asks_before_quitting, perform
from president.client.ui.session.hints import ask_for_hint
from president.client.ui.session.link_state import LinkState
from president.client.ui.session.table_session import TableSession
from president.client.ui.session.typed_play import EntryError, read_play
from president.client.ui.terminal.job_control import can_suspend, on_signal, suspend
from president.client.ui.words.languages import LANGUAGES, NO, YES
from president.client.ui.words.rulebook import rules_in_force
from president.client.ui.words.texts import texts_under
from president.protocol import messages as m
from president.protocol.text import clean
from president.rules import fold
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
    """Takes each line as a command or a play. `TableNews` writes what happens."""

    def __init__(self, session: TableSession) -> None:
        self._session, self._table, self._words = session, session.table, session.words
        self._terminal = session.terminal
        self._speech = Speech(session.terminal.write, session.table, session.words)
        self._news = TableNews(session, self._speech)
        self._commands = _command_names()

    async def run(self) -> None:
        self._news.welcome()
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
                self._speech.write(reply)
            if session.finished.is_set():
                return
            await session.until(lambda: not session.change_is_pending)
            if not self._terminal.interactive:  # its next line may ask about the move
                await self._last_move_confirmed()
        # With nothing more to read, a watcher can still watch, and a host still host.
        if (not table.is_member or session.host) and not self._is_confirming:
            await session.until(lambda: table.phase == "over")
        if table.phase == "over":
            await session.until(lambda: not self._news.owes_ending)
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
                self._news.show_table()
                if offer := session.questions.standing_offer:
                    self._news.write_question(offer)
            case "hand":
                self._news.show_hand()
            case "scores":
                self._news.show_scores()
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
        return table.is_owner and self._news.has_seen_a_match  # `--start-at` may start the first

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
        self._news.show_table()
        return None

    async def _until_a_rematch(self, work: Coroutine[Any, Any, None]) -> None:
        """Cards that are typed after a new deal are meant for that."""
        table, was_in_match = self._table, self._table.in_match
        await first_of(work, self._session.until(lambda: table.in_match and not was_in_match))

    def _asks_before_quitting(self) -> bool:
        if self._is_confirming or not asks_before_quitting(self._session):
            return False
        perform(self._session, "quit")
        return True
