"""What the screen of a table does: with each message, and when its player asks for something."""

import time
from collections.abc import Callable
from functools import partial

from president.cards import Card
from president.client.reconnect import Reconnected
from president.client.ui.actions import perform
from president.client.ui.hinting import ask_for_hint
from president.client.ui.narration import Line
from president.client.ui.screen import menus, pages
from president.client.ui.screen.room import WaitingRoom
from president.client.ui.screen.selection import Selection
from president.client.ui.screen.settings_menu import SettingsMenu
from president.client.ui.screen.table_picture import TablePicture
from president.client.ui.screen.text_field import TextField
from president.client.ui.screen.widgets import Confirm, Item, MenuBox, Overlay
from president.client.ui.session import Question, TableSession
from president.client.ui.typed_play import EntryError, NotAPlay, read_play
from president.events import Dealt, RoundOver, Tagged
from president.protocol import messages as m

_UNASKED_IS_DEAF = 0.6


class TableActions(TablePicture):
    """A table that follows the game and acts on it. `TableScene` adds the keys."""

    def __init__(self, session: TableSession) -> None:
        super().__init__(session)
        self._settings = SettingsMenu(session, self._perform)
        self.room = WaitingRoom(session, self._settings)
        self.chat_field = TextField("", self._send_chat)
        self._selecting_for: m.Turn | None = None
        self._message_is_about: object = None  # a `_situation`, with which it goes
        self._undo: Callable[[], object] = lambda: None  # the latest thing asked for
        self._round_ended_at = self._deaf_until = 0.0
        self._opened_with = ""  # the key that also closes the overlay
        self._quit_question: Overlay | None = None
        self._unasked: tuple[object, Overlay | None] = False, None
        session.on_message, session.on_line = self._on_message, self._on_line
        session.on_change = self._on_change
        self._on_message(self.table.state)

    # News from the table

    def _on_line(self, line: Line) -> None:
        pane = self.chat if line.kind == "chat" else self.log
        pane.back += pane.back > 0 and line.kind != "tip"
        if line.kind == "warning" and line.text != self.words("notice.idle"):
            self.message, self._message_is_about = (line.text, "warning"), None
        self.redraw()

    def _on_message(self, message: Tagged) -> None:
        table, session = self.table, self.session
        match message:
            case Reconnected():
                self.message = None
            case RoundOver():
                self._round_ended_at, self.message = time.monotonic(), None
            case Dealt():
                self.is_ready = False
            case m.Chat(name) if name != table.name:
                self.chat.unread += self.field is not self.chat_field
            case m.Error() | m.Notice("late"):
                self._message_is_about = self._situation
        if isinstance(message, m.State | m.Error):
            self._settings.use_held_keys()
        if self._message_is_about not in (None, self._situation):
            self._complain(None)
        if table.turn is not self._selecting_for:
            self._selecting_for = turn = table.turn
            self.selection = Selection(table.view(), session.guide.pick) if turn else None
            self._select_typed()
            if turn and self._alerts and session.has_company:
                self.bell()
        self.title = f"▸ {self.words('screen.your_turn')} · " * self._alerts + "Président"
        self._on_change()

    @property
    def _situation(self) -> object:
        table = self.table
        link = self.session.link
        return table.phase, table.round, table.turn, table.offer, table.seat, table.is_owner, link

    @property
    def _alerts(self) -> bool:
        session = self.session
        return session.terminal.preferences.bell and session.must_act and not session.will_pass

    def _on_change(self) -> None:
        """What opens by itself takes no key for a moment: one may be on its way to the table."""
        session, wanted = self.session, self.session.question or self.session.link.host_is_gone
        if wanted != self._unasked[0] or (session.question and not self.overlay):
            if self.overlay is self._unasked[1]:
                self.open(None)
            if question := session.question:
                self.open(Confirm(question.text, self.words, session.answer, starts_on=None))
            elif wanted and session.can_continue and self.table.in_match:
                self.open(menus.lost_host_menu(session, self.do))
            self._unasked = wanted, self.overlay if wanted else None
            self._deaf_until = time.monotonic() + _UNASKED_IS_DEAF * bool(wanted)
        self.redraw()

    def _complain(self, text: str | None, style: str = "warning") -> None:
        self.message, self._message_is_about = (text, style) if text else None, self._situation

    # Moves

    def click_card(self, place: int) -> None:
        self.typed, self.message = None, None
        if self.selection and place < len(self.table.hand):
            self.selection.toggle(place)
            if self.selection.picked and not self.selection.giving:
                self._complain(self.session.objection(self.selection.cards))
        elif self.table.offer:
            self._close_carre()
        else:
            self._complain(self.session.objection([]))

    def play_selection(self) -> None:
        typed, selection = self.typed, self.selection
        if typed and self._is_words(typed):
            self._move_typed_to_chat()
            self._complain(self.words("screen.not_a_play"))
            return
        self.typed = None
        try:
            cards = self._read(typed) if typed else []
        except EntryError as error:
            self._complain(str(error))
            return
        if typed == "":
            self._select_typed()
        elif selection and not (selection.picked or selection.passing):
            self._complain(self.words("screen.choose_cards"))
        else:
            self._play(selection.cards if selection else cards)

    def _play(self, cards: list[Card]) -> None:
        self.chat.glance()
        self._complain(self.session.play(cards, self._confirm))

    def _close_carre(self) -> None:
        if cards := self.session.carre:
            self._play(cards)
        else:
            self._complain(self.words("screen.no_offer"))

    def _read(self, typed: str) -> list[Card]:
        return read_play(typed, self.table.hand, self.words, amid_chat=True)

    def _is_words(self, typed: str) -> bool:
        try:
            self._read(typed)
        except EntryError as error:
            if isinstance(error, NotAPlay):
                return True
        return bool(self.overlay or self.table.result or not self.table.hand)

    def _move_typed_to_chat(self) -> None:
        self.chat_field.press("end")
        self.chat_field.insert(" " * bool(self.chat_field.text) + (self.typed or ""))
        self.typed = None
        self._open_chat()
        self._select_typed()

    def _select_typed(self) -> None:
        if self.selection and self.typed is not None:
            try:
                self.selection.pick_typed(self._read(self.typed))
            except EntryError:
                self.selection.clear()
        elif self.selection:
            self.selection.reset()

    # Everything else that a player can ask for

    def open(self, overlay: Overlay | None) -> None:
        if self.overlay:
            self.overlay.closed = True
        self.overlay, self._opened_with = overlay, ""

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
                self.open(menus.table_menu(session, self.do))
            case "choose_heir":
                self.open(menus.heir_menu(session, self.do))
            case "chat":
                self._open_chat()
            case "invite" if session.host:
                self.open(pages.invitation_page(session.host, self.words))
            case "address":
                self.field = TextField(self.words("home.address_label"), self._look_at)
            case "hint":
                self._undo = self.spawn(self._hint()).cancel
            case "keep" | "review":
                self._undo = self.spawn(self._use_record(action)).cancel
            case "show_unseen":
                self._undo = partial(perform, session, action, "", self._confirm)
                self._undo()
            case "quit" if asked_already:
                self.finished.set()
            case "back":
                pass
            case _:
                self.typed = None
                self._perform(action, argument)
                self._quit_question = self.overlay if action == "quit" else None

    def _perform(self, action: str, argument: str) -> None:
        self._complain(perform(self.session, action, argument, self._confirm))

    def _confirm(self, question: Question) -> None:
        others = [Item(label, partial(self.do, *action)) for label, *action in question.others]
        answer = partial(self._when_agreed, question.on_yes)
        self.open(Confirm(question.text, self.words, answer, others))

    @staticmethod
    def _when_agreed(then: Callable[[], object], yes: bool) -> None:
        if yes:
            then()

    def _look_at(self, address: str) -> bool:
        self.do("continue", address or "?")
        return self.message is None

    async def _hint(self) -> None:
        cards, text = await ask_for_hint(self.session)
        self._complain(text, "chat")
        if cards is not None and self.selection and self.typed is None:
            self.selection.pick(cards)

    async def _use_record(self, action: str) -> None:
        record = await self.session.finished_record()
        if action == "review" and record and record.kept_by is not None:
            from president.client.ui.screen.review_page import ReviewPage  # most games have none

            self.open(ReviewPage(self, record, record.kept_by, self.session.terminal))
        elif action == "review":
            self._complain(self.words("keep.nothing"))
        else:
            self.open(pages.kept_page(self.session))

    def _open_chat(self) -> None:
        self.chat_field.label, self.field = self.words("chat.label"), self.chat_field
        self.chat.unread = 0

    def _send_chat(self, text: str) -> bool:
        self._perform("say", text)
        if self.message is None:
            self.chat_field, self.chat.back = TextField("", self._send_chat), 0
        return self.message is None

    def before_suspending(self, suspend: Callable[[], None]) -> None:
        self.field = None
        self.session.before_suspending(suspend, self._confirm)
