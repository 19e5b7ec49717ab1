"""The scene of a person at a table: what is open on it, and what actions and news do to that."""

import time
from collections.abc import Callable
from functools import partial
from math import inf

from president.client.link.reconnecting import Disconnected, Reconnected
from president.client.ui.narration.play import Line
from president.client.ui.past.playback import Playback
from president.client.ui.screen.kit.canvas import Canvas, Text
from president.client.ui.screen.kit.key_bar import KeyTip
from president.client.ui.screen.kit.keys import Key
from president.client.ui.screen.kit.menu import MenuBox
from president.client.ui.screen.kit.scene import Scene
from president.client.ui.screen.kit.stack import Overlay
from president.client.ui.screen.kit.text_field import TextField
from president.client.ui.screen.parts.flourishes import Flourishes
from president.client.ui.screen.parts.panes import ChatPane, Pane
from president.client.ui.screen.parts.selection import Selection
from president.client.ui.screen.past.ending import EndingView
from president.client.ui.screen.past.exercise import ExerciseView, open_second_try
from president.client.ui.screen.past.replay import ReplayView
from president.client.ui.screen.past.review import ReviewPage
from president.client.ui.screen.table import pages
from president.client.ui.screen.table.drawing import draw_table
from president.client.ui.screen.table.key_guard import KeyGuard
from president.client.ui.screen.table.keys import TableKeys
from president.client.ui.screen.table.menus import TableMenus
from president.client.ui.screen.table.play_entry import PlayEntry
from president.client.ui.screen.table.question_box import QuestionBox
from president.client.ui.screen.table.settings_menu import SettingsMenu
from president.client.ui.screen.table.shortcuts import key_tips, reaction_tips
from president.client.ui.session.actions import ACTIONS, perform
from president.client.ui.session.hints import ask_for_hint
from president.client.ui.session.questions import Question
from president.client.ui.session.table_session import TableSession
from president.client.ui.words import is_reaction
from president.events import Dealt, RoundOver, Tagged
from president.protocol import messages as m

# Another's clock would only be a redraw each second, for everyone, until it is about to run out.
_THEIR_CLOCK_FROM = 20
_TYPED_IN_VIEW = 60
_PACES_BEFORE_PODIUM = 5
_LAST_ROUND_STAYS = (1.0, 5.0)  # seconds, whatever the pace


class TableScene(Scene):
    """The full screen of a table, from its waiting room to its ending."""

    def __init__(self, session: TableSession, clock: Callable[[], float] = time.monotonic) -> None:
        super().__init__()
        self.session, self.table, self.words = session, session.table, session.words
        self.finished = session.finished
        self.entry = PlayEntry(session)
        self.log, self.chat = Pane(session.log, self.words), ChatPane(session.chat, self.words)
        self.settings = SettingsMenu(session, self._perform_or_ask_text)
        self._clock, self._guard = clock, KeyGuard(clock)
        self._keys = TableKeys(self, self._guard)
        self._chat_field = TextField("", self._send_chat)
        self._question_box: QuestionBox | None = None
        self._quit_question: Question | None = None
        self._hidden_offer: Question | None = None
        self._answer: Text | None = None
        self._answer_is_about: object = None  # a `_situation`, with which it goes
        self._is_ready = False
        self.flourishes = Flourishes(self.table, self.words, clock)
        self.shows_reactions = False
        self.ending: EndingView | None = None
        self._round_ended_at = -inf
        session.on_message, session.on_line = self._on_message, self._on_line
        session.on_change = self._on_change
        self._on_message(self.table.state)
        for line in session.log:  # those from before there was a screen
            self._repeat_in_notes(line)

    # What is shown

    def draw(self, canvas: Canvas) -> None:
        if self.ending:
            self.ending.ending = self.session.ending
        draw_table(canvas, self)

    @property
    def overlay(self) -> Overlay | None:
        """What has the keys: a question comes before a page or a menu."""
        return self.stack.top

    @property
    def selection(self) -> Selection | None:
        """The raised cards, while a move is due."""
        return self.entry.selection if self.session.playing.must_act else None

    @property
    def key_tips(self) -> list[KeyTip]:
        if self.field:
            return []
        tips = key_tips(self.session, self.selection, self._is_ready)
        if self.shows_reactions:
            return [*(tip for tip in tips if tip.is_main), *reaction_tips(self.words)]
        return tips

    @property
    def offer_note(self) -> str:
        """A standing offer, until the player hides it."""
        offer = self.session.questions.standing_offer
        if offer is None or offer is self._hidden_offer:
            return ""
        return f"{offer.text} {self.words('how_screen.offer')}"

    @property
    def is_chatting(self) -> bool:
        return self.field is self._chat_field

    @property
    def changes_in(self) -> float | None:
        waits = self.flourishes.changes_in()
        if seconds := self._seconds:
            waits.append(seconds - _THEIR_CLOCK_FROM if self.seconds_shown is None else seconds % 1)
        if self.ending and (wait := self.ending.changes_in) is not None:
            waits.append(wait)
        return min(waits) + 0.01 if waits else None

    @property
    def _seconds(self) -> float | None:
        is_running = self.table.phase == "playing" and self.session.link.is_up
        return self.table.seconds if is_running else None

    @property
    def seconds_shown(self) -> float | None:
        seconds = self._seconds
        return seconds if self.table.turn or (seconds or 0) <= _THEIR_CLOCK_FROM else None

    @property
    def answer(self) -> Text | None:
        """What is being typed, or else the answer to the player's last key."""
        if self.entry.typed is not None:
            return f"> {self.entry.typed[-_TYPED_IN_VIEW:]}_", "strong"
        return self._answer

    # News from the table

    def _on_line(self, line: Line) -> None:
        if line.kind != "tip":
            (self.chat if line.kind == "chat" else self.log).keep_place()
        self._repeat_in_notes(line)
        if line.kind == "last_round":
            self.flourishes.begin(self.words("flourish.last_round"))
        self.redraw()

    def _repeat_in_notes(self, line: Line) -> None:
        """Keep what must not be missed in view until the next key: the log may have no room."""
        is_a_warning = line.kind == "warning" and line.text != self.words("notice.idle")
        if is_a_warning or (line.kind in ("setting", "last_round") and not self.overlay):
            self._answer, self._answer_is_about = line, None

    def _on_message(self, message: Tagged) -> None:
        session = self.session
        self.flourishes.take(message)
        match message:
            case Reconnected() | Disconnected() | m.Moved() | m.Notice("closing"):
                self.reply(None)  # the link has a note of its own
            case RoundOver():
                self.reply(None)
                self._guard.note_surprise()
                self._round_ended_at = self._clock()
            case Dealt():
                self._is_ready = False
                if isinstance(self.overlay, ExerciseView):  # it would hide the rematch
                    self.open(None)
            case m.Chat(name, text) if name in self.table.names and is_reaction(text):
                pass  # it has been seen at their seat
            case m.Chat(name) if name != self.table.name and not self.is_chatting:
                self.chat.note_unread(session.chat[-1], self._clock())
            case m.Error() | m.Notice("late"):
                self._answer_is_about = self._situation
        self._follow_ending()
        if isinstance(message, m.State | m.Error):
            self.settings.use_held_keys()
        if self._answer_is_about not in (None, self._situation):
            self.reply(None)
        must_decide = session.playing.must_act and not session.playing.will_pass
        alerts = session.terminal.preferences.bell and must_decide
        if self.entry.follow_turn() and alerts and session.table.has_company:
            self.bell()
        self.title = f"▸ {self.words('screen.your_turn')} · Président" if alerts else "Président"
        self._on_change()

    def _follow_ending(self) -> None:
        table, session = self.table, self.session
        if table.phase != "over":
            self.ending = None
        elif not self.ending:
            # A round that has just ended gets its time first. The lesson has a question waiting.
            shortest, longest = _LAST_ROUND_STAYS
            stays = min(longest, max(shortest, _PACES_BEFORE_PODIUM * table.state.pace))
            left = self._round_ended_at + stays - self._clock()
            wait = max(0.0, left) if table.result and not session.guide.is_lesson else 0.0
            self.ending = EndingView(session.ending, self.words, wait, self._clock)

    def _on_change(self) -> None:
        question, box = self.session.questions.current, self._question_box
        if question is not (box.question if box else None):
            if box:
                box.dismiss()
            self._question_box = self._box_for(question) if question else None
            if self._question_box:
                self.stack.push(self._question_box)
            if question and not question.was_asked_for:
                self._guard.note_surprise()
        self.redraw()

    def _box_for(self, question: Question) -> QuestionBox:
        answer = partial(self.session.questions.answer, question)
        return QuestionBox(question, self.words, answer, self.do)

    @property
    def _situation(self) -> object:
        table, link = self.table, self.session.link
        return table.phase, table.round, table.turn, table.offer, table.seat, table.is_owner, link

    # Keys and clicks

    def take(self, key: Key) -> None:
        self._keys.take(key, super().take)

    def press(self, key: str) -> None:
        self._keys.press(key)

    def paste(self, text: str) -> None:
        self._keys.type_text(text)

    def before_suspending(self, suspend: Callable[[], None]) -> None:
        self.field = None
        self.session.before_suspending(suspend)

    def tap(self, key: str) -> None:
        """A button that stands for this key was clicked."""
        self._keys.tap(key)

    def click_card(self, place: int) -> None:
        self.reply(self.entry.click_card(place))

    # What a player asks for

    def reply(self, text: str | None, style: str = "warning") -> None:
        """Answer the player's last key, for as long as the situation lasts."""
        self._answer, self._answer_is_about = (text, style) if text else None, self._situation

    def open(self, page: Overlay | None) -> None:
        """Show this in place of any other page, and of any question that the player brought up."""
        self.stack.replace(*(each for each in (page, self._question_box) if each))
        if (question := self.session.questions.current) and question.was_asked_for:
            self.session.questions.answer(question, False)

    def do(self, action: str, argument: str = "") -> Callable[[], object] | None:
        """Carry out an action. It returns how to take that back, if closing a page does not."""
        session, questions = self.session, self.session.questions
        if action == "quit" and questions.current and questions.current is self._quit_question:
            self.finished.set()
            return None
        self.open(None)
        self.reply(None)
        match action:
            case "help":
                self.open(pages.help_page(session))
            case "scores":
                self.open(pages.score_page(session))
            case "settings":
                self.open(MenuBox(self.words("menu.settings"), self.settings))
            case "menu":
                self.open(TableMenus(session, self.do, self.open).main())
            case "invite":
                self.open(pages.invitation_page(session))
            case "offer":
                if offer := questions.standing_offer:
                    self.open(self._box_for(offer))
            case "say":
                self.open_chat()
            case "react" if not argument:
                self.shows_reactions = True
            case "hint":
                return self.spawn(self._hint()).cancel
            case "keep" | "review" | "replay":
                return self.spawn(self._use_record(action)).cancel
            case "show_unseen":
                perform(session, action)
                return partial(perform, session, action)
            case _:
                self.entry.typed = None
                self._perform_or_ask_text(action, argument)
        if action == "ready":
            self._is_ready = True
        elif action == "quit":
            self._quit_question = questions.current
        return None

    def _perform_or_ask_text(self, action: str, argument: str) -> None:
        """Perform the action, once its text is typed if it takes one. Any open menu stays."""
        if ACTIONS[action].takes_text:
            self.field = TextField(self.words(f"typing.{action}"), partial(self._perform, action))
        else:
            self._perform(action, argument)

    def _perform(self, action: str, argument: str) -> bool:
        self.reply(None)
        if objection := perform(self.session, action, argument):
            self.reply(objection)
        return objection is None

    def hide_offer(self) -> None:
        self._hidden_offer = self.session.questions.standing_offer

    def play(self) -> None:
        """Play the raised cards. Typed words go to the chat's line instead, unsent."""
        if self.entry.typed and (self.entry.is_words or self.overlay):
            self.open_chat()
            self.reply(self.words("screen.not_a_play"))
        else:
            self.reply(self.entry.play())

    async def _hint(self) -> None:
        selection = self.entry.selection
        cards, text = await ask_for_hint(self.session, selection.cards if selection else None)
        self.reply(text, "chat")
        if cards is not None and self.entry.selection and self.entry.typed is None:
            self.entry.selection.pick(cards)

    async def _use_record(self, action: str) -> None:
        record = await self.session.finished_record()
        if action == "keep":
            self.open(pages.kept_page(self.session))
        elif record and action == "replay":
            try_again = partial(open_second_try, self, self.session.terminal, record.kept_by)
            self.open(ReplayView(Playback(record, self.words), try_again))
        elif record and record.kept_by is not None:
            terminal, judged = self.session.terminal, self.session.judging.choices
            self.open(ReviewPage(self, record, record.kept_by, terminal, judged))
        else:
            self.reply(self.words("keep.nothing"))

    def open_chat(self) -> None:
        """Open the chat's line, with its draft, and any words that were typed outside it."""
        field = self.field = self._chat_field
        field.label = self.words("chat.label")
        self.chat.show_latest()
        self.chat.note_all_read()
        if typed := self.entry.typed:
            field.press("end")
            field.insert(f" {typed}" if field.text else typed)
        if typed is not None:
            self.entry.set_typed(None)

    def _send_chat(self, text: str) -> bool:
        if is_sent := self._perform("say", text):
            self._chat_field = TextField("", self._send_chat)
            self.chat.show_latest()
        return is_sent
