"""The scene of a person at a table: what each key does, and each message."""

import asyncio
import time
from functools import partial

from president.cards import Card
from president.client.reconnect import Reconnected
from president.client.ui.actions import perform
from president.client.ui.company_news import may_resume
from president.client.ui.narration import Line
from president.client.ui.screen import pages
from president.client.ui.screen.keys import Key
from president.client.ui.screen.room import WaitingRoom
from president.client.ui.screen.selection import Selection
from president.client.ui.screen.settings_menu import SettingsMenu
from president.client.ui.screen.table_layout import TablePicture
from president.client.ui.screen.text_field import TextField
from president.client.ui.screen.widgets import SCROLL_KEYS, Confirm, Item, MenuBox, Overlay, Page
from president.client.ui.session import Question, TableSession
from president.client.ui.typed_play import EntryError, NotAPlay, read_play
from president.events import Dealt, Played, RoundOver, Tagged
from president.protocol import messages as m

_MAX_TYPED = 200
# An Enter meant for the last play must not wave the standings away.
_STANDINGS_AT_LEAST = 0.7
_IN_A_WORD = 0.4
_BOUNCE = 0.25
_UNASKED_IS_DEAF = 0.6


class TableScene(TablePicture):
    """The full screen of a table, from its waiting room to its final standings."""

    def __init__(self, session: TableSession) -> None:
        super().__init__(session)
        self._settings = SettingsMenu(session, self._change_setting)
        self.room = WaitingRoom(session, self._settings)
        self._selecting_for: m.Turn | None = None
        self._round_ended_at = 0.0
        self._last_key = "", 0.0
        self._last_command = self._was_idle = False
        self._command_at_work: asyncio.Task[None] | None = None
        self._quit_question: Overlay | None = None
        self._chat = TextField("", self._send_chat)
        session.on_message = self._on_message
        self._unasked: tuple[object, Overlay | None] = False, None
        self._deaf_until = 0.0
        session.on_change = self._on_change
        session.on_line = self._on_line

    # News from the table

    def _on_line(self, line: Line) -> None:
        self.log_back += self.log_back > 0
        if line.kind == "warning":
            self.message = (line.text, "warning")
        self.redraw()

    def _on_message(self, message: Tagged) -> None:
        table, session = self.table, self.session
        match message:
            case Dealt():
                self.typed, self.message, self.is_ready = "", None, False
            case RoundOver():
                self._round_ended_at, self.typed, self.message = time.monotonic(), "", None
            case Reconnected():
                self.message = None
            case m.State() | m.Error():
                self._settings.use_held_keys()
        if table.turn is not self._selecting_for:
            self._selecting_for = turn = table.turn
            self.selection = (
                Selection(table.hand, turn.legal, turn.kind == "give") if turn else None
            )
            self._select_typed()
            if turn and self.message == (self.words("notice.late"), "warning"):
                self.message = None
            if turn and self._alerts and session.has_company:
                self.bell()
        self.title = f"▸ {self.words('screen.your_turn')} · " * self._alerts + "Président"
        self._on_change()

    @property
    def changes_in(self) -> float | None:
        seconds = self.table.seconds
        return seconds % 1 + 0.01 if seconds and self.table.phase == "playing" else None

    @property
    def _alerts(self) -> bool:
        session = self.session
        return session.terminal.preferences.bell and session.must_act and not session.will_pass

    # Keys

    def take(self, key: Key) -> None:
        seat, players = self.table.seat, self.table.state.players
        # The key that takes the seat back from a bot plays no card.
        self._was_idle = (
            self.session.note_activity() and seat is not None and players[seat].status == "idle"
        )
        super().take("?" if key == "help" and not self.field else key)

    def _complain(self, text: str | None) -> None:
        self.message = (text, "warning") if text else None

    def open(self, overlay: Overlay | None) -> None:
        if self.overlay:
            self.overlay.closed = True
        self.overlay = overlay

    def press(self, key: str) -> None:
        now, was_idle, self._was_idle = time.monotonic(), self._was_idle, False
        previous, pressed_at = self._last_key
        self._last_key = key, now
        after_command, self._last_command = self._last_command, False
        if key == "quit":
            self.do("quit")
        elif self.overlay and now < self._deaf_until:
            pass
        elif was_idle and key in ("enter", " ", "tab", "=") and not self.overlay:
            self.message = None
        elif after_command and now - pressed_at < _IN_A_WORD and self._continues(previous, key):
            # Someone who chats without opening the chat must not pass, or work a menu.
            self.open(None)
            if self._command_at_work:
                self._command_at_work.cancel()
            self.paste(previous + key)
        elif overlay := self.overlay:
            overlay.press(key)
            if overlay.closed and overlay is self.overlay:
                self.overlay = None
        elif key.startswith(("page", "wheel")):
            self.log_back -= max(-5, min(5, SCROLL_KEYS[key]))
            self.log_back = max(0, min(self.log_back, len(self.session.log) - 1))
        elif not (key == previous == "enter" and now - pressed_at < _BOUNCE and self._leads_again):
            self._press_at_table(key)

    def _continues(self, command: str, key: str) -> bool:
        """Whether the two keys look like the start of a word."""
        meant = (command, "y") if self.overlay else self._commands()
        return len(command + key) == 2 and (command + key).isalpha() and key not in meant

    @property
    def _leads_again(self) -> bool:
        """Our play has just won the trick: a doubled Enter would lead cards not yet seen."""
        moves = (event for event in reversed(self.table.history) if isinstance(event, Played))
        last = next(moves, None)
        return bool(self.table.state.pace and last and last.seat == self.table.seat)

    def _press_at_table(self, key: str) -> None:
        self.message, self.log_back = None, 0
        # While cards are played, no rank in either language begins with a command's letter.
        command = self._commands().get(key.lower()) if key == "?" or not self.typed else None
        self._last_command = command is not None and command != "chat"
        if command:
            self.do(command)
        elif key in ("backspace", "escape"):
            self.typed = self.typed[:-1] if key == "backspace" else ""
            self._select_typed()
        elif len(key) == 1 and (self.typed or key != " "):
            self.paste(key)
        elif key == "enter" and self.typed:
            self.play_selection()
        elif self.table.phase == "waiting":
            self.typed = ""
            self._settings.press(key)
        elif self.table.result:
            self._wave_standings_away(key)
        elif self.table.in_match:
            self._press_in_round(key)

    def _commands(self) -> dict[str, str]:
        commands = {"?": "help", "c": "chat", "m": "menu", "s": "scores"}
        if self.can_sit:
            commands["enter"] = "sit"
        if self.table.in_match:
            commands["="] = "resume" if self.table.evening.paused else "pause"
        if self.table.is_gathering and may_resume(self.table):
            commands["enter"] = "resume"
        if self.table.phase == "over":
            return (
                commands
                | {"k": "keep", "r": "review"}
                | ({"n": "start"} if self.table.is_owner else {})
            )
        return commands | {"h": "hint", "u": "show_unseen"}

    def do(self, action: str, argument: str = "") -> None:
        session = self.session
        asked_already = self.overlay is not None and self.overlay is self._quit_question
        self.open(None)
        match action:
            case "help":
                self.open(pages.help_page(session))
            case "scores":
                self.open(pages.score_page(session))
            case "settings":
                self.open(MenuBox(self.words("menu.settings"), self._settings))
            case "menu":
                self.open(pages.table_menu(session, self.do))
            case "chat":
                self._chat.label, self.field = self.words("chat.label"), self._chat
            case "invite" if session.host:
                self.open(pages.invitation_page(session.host, self.words))
            case "address":
                self.field = TextField(self.words("home.address_label"), self._look_at)
            case "hint":
                self._command_at_work = self.spawn(self._hint())
            case "keep" | "review":
                self._command_at_work = self.spawn(self._use_record(action))
            case "quit" if asked_already:
                self.finished.set()
            case _:
                answer = perform(session, action, argument, self._confirm)
                self._complain(None if action == "show_unseen" else answer)
                self._quit_question = self.overlay if action == "quit" else None

    def _change_setting(self, action: str, argument: str) -> None:
        self._complain(perform(self.session, action, argument, self._confirm))

    def _confirm(self, question: Question) -> None:
        others = [Item(label, partial(self.do, *action)) for label, *action in question.others]
        self.open(Confirm(question.text, self.words, lambda yes: yes and question.on_yes(), others))

    def _on_change(self) -> None:
        """What opens by itself takes no key for a moment: one may be on its way to the table."""
        session, wanted = self.session, self.session.question or self.session.host_is_lost
        if wanted != self._unasked[0]:
            if self.overlay is self._unasked[1]:
                self.open(None)
            if session.question:
                self.open(Confirm(session.question.text, self.words, session.answer))
            elif wanted and session.can_continue and self.table.in_match:
                self.open(pages.lost_host_menu(session, self.do))
            self._unasked = wanted, self.overlay if wanted else None
            self._deaf_until = time.monotonic() + _UNASKED_IS_DEAF * bool(wanted)
        self.redraw()

    def _look_at(self, address: str) -> bool:
        self.do("continue", address or "?")
        return self.message is None

    async def _hint(self) -> None:
        cards, text = await self.session.hint()
        self.message = (text, "chat")
        if cards is not None and self.selection and not self.typed:
            self.selection.pick(cards)

    async def _use_record(self, action: str) -> None:
        record = await self.session.finished_record()
        if self.typed:
            return  # the key was the first letter of a word
        if action == "review" and record and record.kept_by is not None:
            self.open(pages.review_page(self, record, record.kept_by, self.session.terminal))
        else:
            news = self.session.where_kept()
            self.open(Page(self.words("menu.keep"), lambda _: [(news, "")]))

    def _send_chat(self, text: str) -> bool:
        self._complain(problem := perform(self.session, "say", text, self._confirm))
        if problem is None:
            self._chat = TextField("", self._send_chat)
        return problem is None

    def _wave_standings_away(self, key: str) -> None:
        if key == "enter" and time.monotonic() > self._round_ended_at + _STANDINGS_AT_LEAST:
            self.is_ready = True
            self.do("ready")

    def _press_in_round(self, key: str) -> None:
        selection = self.selection
        if key == "enter":
            self.play_selection()
        elif key == "tab":
            self._close_carre()
        elif key == " " and selection and selection.giving:
            selection.vary(1)
        elif key == " ":
            self._complain(self.session.play([]))
        elif key in ("left", "right", "up", "down"):
            self.typed = ""
            if selection and key in ("left", "right"):
                selection.step(1 if key == "right" else -1)
            elif selection:
                selection.vary(1 if key == "up" else -1)

    def paste(self, text: str) -> None:
        if not self.overlay:
            self.typed = (self.typed + text)[:_MAX_TYPED]
            self._select_typed()

    def _read(self, typed: str) -> list[Card]:
        # No suits here, where cards can be clicked: "ah" is more likely a sigh.
        return read_play(typed, self.table.hand, self.words, suits=False)

    def _select_typed(self) -> None:
        if self.selection and self.typed:
            try:
                self.selection.pick_typed(self._read(self.typed))
            except EntryError:
                self.selection.clear()
        elif self.selection:
            self.selection.reset()

    def click_card(self, place: int) -> None:
        self.typed, self.message = "", None
        if self.selection and place < len(self.table.hand):
            self.selection.toggle(place)
            if self.selection.picked and not self.selection.giving:
                self._complain(self.session.objection(self.selection.cards))
        elif self.table.offer:
            self._close_carre()
        else:
            self._complain(self.session.objection([]))

    def play_selection(self) -> None:
        typed, self.typed, selection = self.typed, "", self.selection
        try:
            cards = self._read(typed) if typed else []
        except NotAPlay:
            self._chat.insert(typed * (not self._chat.text))
            self._complain(self.words("screen.not_a_play"))
            return
        except EntryError as error:
            self._complain(str(error))
            return
        if selection and not (selection.picked or selection.passing):
            self._complain(self.words("screen.choose_cards"))
        else:
            self._complain(self.session.play(selection.cards if selection else cards))

    def _close_carre(self) -> None:
        cards = self.carre
        self._complain(self.session.play(cards) if cards else self.words("screen.no_offer"))
