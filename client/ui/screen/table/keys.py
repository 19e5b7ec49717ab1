"""Decides what each key means at a table: a move, an action, or a letter of a word.

People also chat without opening the chat. So no letter makes a move or answers a question: at
most it opens a box, which the next letter of the word closes again.
"""

from collections.abc import Callable
from functools import partial

from president.client.ui.screen.kit.keys import Click, Key
from president.client.ui.screen.kit.scroller import SCROLL_KEYS
from president.client.ui.screen.kit.stack import Overlay
from president.client.ui.screen.parts.panes import REACTION_KEYS
from president.client.ui.screen.table.key_guard import KeyGuard
from president.client.ui.screen.table.shortcuts import ACCEPT_KEY, REACT_KEY, action_for
from president.client.ui.screen.table.table_screen import TableScreen
from president.client.ui.session.questions import Question

_MOVES = ("enter", " ", "tab")
_MOST_LINES_SCROLLED = 5
# A reaction's digit, also as an AZERTY keyboard gives it without Shift.
_REACTION_DIGITS = dict(zip("1234&é\"'", REACTION_KEYS * 2, strict=True))


class TableKeys:
    """Reads the keys of one screen, remembering those that may yet turn out to be a word."""

    def __init__(self, screen: TableScreen, guard: KeyGuard) -> None:
        self._screen, self._guard = screen, guard
        self._session, self._entry = screen.session, screen.entry
        self._letters = ""  # the shortcuts' letters pressed in a row
        self._undo: Callable[[], object] | None = None  # what the first of them did
        self._opened: tuple[str, Overlay | None] = "", None  # the same key closes it again

    def take(self, key: Key, pass_on: Callable[[Key], None]) -> None:
        """Drop a key that cannot be meant. `pass_on` gives any other to a field, or to `press`."""
        screen, session, guard = self._screen, self._session, self._guard
        if screen.shows_reactions and isinstance(key, str):
            key = _REACTION_DIGITS.get(key, key)
        screen.shows_reactions = False
        was_typing, was_stood_in_for = screen.field is not None, session.playing.is_stood_in_for
        is_a_move = (
            key in _MOVES and not (was_typing or screen.overlay) and self._entry.typed is None
        )
        if session.playing.note_activity() and was_stood_in_for and is_a_move:
            return  # the key that takes the seat back from a bot plays no card
        if is_a_move and not guard.let_move_through():
            return
        if isinstance(key, Click) and self._is_too_soon_to_answer:
            return
        screen.chat.note_seen()
        if key == "help" and not was_typing:
            self.tap("?")
        elif isinstance(key, str) and key in (*REACTION_KEYS, ACCEPT_KEY):
            self.tap(key)
        else:
            pass_on(key)
        if not (isinstance(key, str) and self._letters.endswith(key)):
            self._letters = ""
        guard.note_key()
        if was_typing and not screen.field:
            guard.note_chat_closed()
        elif key == "enter" and session.table.state.pace:
            guard.note_enter()

    def tap(self, key: str) -> None:
        """A button that stands for a key, or a key that cannot be part of a word."""
        screen = self._screen
        screen.field = None
        if key in REACTION_KEYS:
            screen.do("react", str(REACTION_KEYS.index(key) + 1))
        elif key == ACCEPT_KEY:
            if offer := self._session.questions.standing_offer:
                self._session.questions.answer(offer, True)
        elif not screen.overlay and (action := action_for(key, self._session)):
            screen.do(action)
            self._opened = key, screen.overlay
        else:
            self._letters = ""
            self.press(key)

    def press(self, key: str) -> None:
        screen = self._screen
        if not (screen.overlay or self._guard.is_in_a_word):
            self._letters = ""
        if key == "quit":
            screen.do("quit")
        elif key.startswith(("page", "wheel")) and not screen.overlay:
            lines = max(-_MOST_LINES_SCROLLED, min(_MOST_LINES_SCROLLED, SCROLL_KEYS[key]))
            (screen.chat if screen.is_chatting else screen.log).scroll(lines)
        elif self._entry.typed is not None:
            self._press_in_typed(self._entry.typed, key)
        elif len(key) == 1:
            self._press_character(key)
        elif key == "enter" and (len(self._letters) > 1 or self._letters == REACT_KEY):
            self.type_text("")
            screen.play()
        elif not screen.overlay:
            self._press_at_table(key)
        elif not self._is_too_soon_to_answer:
            screen.reply(None)
            screen.overlay.press(key)

    def type_text(self, text: str) -> None:
        """Add to the text outside the chat, which is a play or words."""
        if self._letters and self._undo:
            self._undo()
        self._screen.open(None)
        self._screen.reply(None)
        self._entry.set_typed(self._letters + (self._entry.typed or "") + text)
        self._letters = ""

    @property
    def _is_too_soon_to_answer(self) -> bool:
        question = self._session.questions.current
        return bool(question and not question.was_asked_for and self._guard.is_surprised)

    def _closes_what_it_opened(self, key: str) -> bool:
        opener, opened = self._opened
        if key != opener or opened is None or opened.closed:
            return False
        is_under_a_question = self._session.questions.current and self._screen.overlay is not opened
        return not is_under_a_question

    def _press_character(self, key: str) -> None:
        screen, letters, overlay = self._screen, self._letters, self._screen.overlay
        # A digit after a shortcut is a play, and a space after a hint is a pass.
        goes_on_with_word = letters and not key.isdigit() and letters + key != "h "
        if overlay and overlay.is_typed_in and overlay.takes(key):
            self._letters = ""
            overlay.press(key)
        elif self._closes_what_it_opened(key):
            self._letters = letters + key if letters and self._guard.is_in_a_word else ""
            screen.open(None)
        elif overlay and not letters and overlay.takes(key):
            overlay.press(key)
        elif overlay or goes_on_with_word:
            self.type_text(key)
        elif action := action_for(key.lower(), self._session):
            self._undo = self._do_or_suggest(action)
            self._letters, self._opened = "" if screen.field else key, (key, screen.overlay)
        elif key == " ":
            self._press_at_table(key)
        else:
            self._letters = ""
            self.type_text(key)

    def _do_or_suggest(self, action: str) -> Callable[[], object] | None:
        """Do it; but what a letter asks of the whole table is done only after an Enter."""
        session = self._session
        if action in ("pause", "resume") or (action == "start" and not session.table.has_company):
            text = session.words(f"confirm.{'rematch' if action == 'start' else action}")
            session.questions.ask(Question(text, partial(self._screen.do, action), kind="suggest"))
            return None
        return self._screen.do(action)

    def _press_at_table(self, key: str) -> None:
        screen, table = self._screen, self._session.table
        screen.reply(None)
        screen.log.show_latest()
        screen.chat.show_latest()
        if action := action_for(key, self._session):
            # An Enter meant for the last play must not wave the standings away.
            if not (action == "ready" and self._guard.is_surprised):
                screen.do(action)
        elif key == "escape":
            screen.hide_offer()
            self._entry.set_typed(None)
        elif table.phase == "waiting":
            screen.settings.press(key)
        elif screen.ending:
            if not (key == "enter" and self._guard.is_surprised):
                screen.ending.press(key)
        elif not table.result:
            screen.reply(self._entry.press(key))

    def _press_in_typed(self, typed: str, key: str) -> None:
        screen = self._screen
        is_words = not typed or self._entry.is_words or screen.overlay
        if len(key) == 1:
            self.type_text(key)
        elif key == "enter":
            screen.play()
        elif key in ("backspace", "escape"):
            # Words that are rubbed out leave the line open, as the next space is no pass.
            stays = key == "backspace" and (is_words or len(typed) > 1)
            self._entry.set_typed(typed[:-1] if stays else None)
        elif is_words:
            screen.open_chat()
            if screen.field:
                screen.field.press(key)
        else:
            self._entry.typed = None
            self._press_at_table(key)
