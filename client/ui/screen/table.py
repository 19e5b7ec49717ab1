"""The scene of a person at a table: what each key does.

People also chat without opening the chat. So no letter makes a move or answers a question: at
most it opens a box, which the next letter of the word closes again.
"""

import time
from functools import partial

from president.client.ui.company_news import may_resume
from president.client.ui.screen.keys import Click, Key
from president.client.ui.screen.panes import REACTION_KEYS
from president.client.ui.screen.table_actions import TableActions
from president.client.ui.screen.widgets import SCROLL_KEYS, Confirm
from president.client.ui.session import TableSession

_MAX_TYPED = 200
# An Enter meant for the last play must not wave the standings away.
_STANDINGS_AT_LEAST = 0.7
_IN_A_WORD = 2.5
_BOUNCE = 0.25
_KEY_HELD_DOWN = 0.12  # it repeats faster than this, and a finger does not
_AFTER_CHAT = 0.5
_MOVES = ("enter", " ", "tab")


class TableScene(TableActions):
    """The full screen of a table, from its waiting room to its final standings."""

    def __init__(self, session: TableSession) -> None:
        super().__init__(session)
        self._letters = ""  # the commands' letters pressed in a row, which may yet be a word
        self._key_at = self._no_move_until = 0.0
        self._same_run_within = 0.0  # a key that soon after an ignored one is ignored too

    def take(self, key: Key) -> None:
        now, was_chatting = time.monotonic(), self.field is not None
        was_stood_in_for = self.session.is_stood_in_for
        is_a_move = key in _MOVES and not (self.field or self.overlay) and self.typed is None
        if self.session.note_activity() and was_stood_in_for and is_a_move:
            return  # the key that takes the seat back from a bot plays no card
        if is_a_move and now < self._no_move_until:
            self._no_move_until = max(self._no_move_until, now + self._same_run_within)
            return
        if isinstance(key, Click) and self.overlay and now < self._deaf_until:
            return
        if key in REACTION_KEYS or (key == "help" and not self.field):
            self.tap("?" if key == "help" else str(key))
        else:
            super().take(key)
        if not (isinstance(key, str) and self._letters.endswith(key)):
            self._letters = ""
        self._key_at, self._no_move_until = now, 0.0
        if was_chatting and not self.field:
            self._no_move_until, self._same_run_within = now + _AFTER_CHAT, _BOUNCE
        elif key == "enter" and self.table.state.pace:
            # A doubled Enter would play cards not yet seen.
            self._no_move_until, self._same_run_within = now + _BOUNCE, _KEY_HELD_DOWN
        if self.overlay and self.overlay.closed:
            self.overlay = None
        self._on_change()

    def tap(self, key: str) -> None:
        self.field = None
        if key in REACTION_KEYS:
            self._perform("react", str(REACTION_KEYS.index(key) + 1))
            self.chat.unread = 0
        elif command := None if self.overlay else self._commands().get(key):
            self.do(command)
            self._opened_with = key
        else:
            self._letters = ""
            self.press(key)

    def press(self, key: str) -> None:
        is_recent = time.monotonic() < self._key_at + _IN_A_WORD
        if not (self.overlay or is_recent):
            self._letters = ""
        if key == "quit":
            self.do("quit")
        elif key.startswith(("page", "wheel")) and not self.overlay:
            pane = self.chat if self.field is self.chat_field else self.log
            pane.scroll(max(-5, min(5, SCROLL_KEYS[key])))
        elif self.typed is not None:
            self._press_in_typed(self.typed, key)
        elif len(key) == 1:
            self._press_character(key, is_recent)
        elif key == "enter" and len(self._letters) > 1:
            self.paste("")
            self.play_selection()
        elif not self.overlay:
            self._press_at_table(key)
        elif time.monotonic() >= self._deaf_until:
            self.overlay.press(key)

    def _press_character(self, key: str, is_recent: bool) -> None:
        letters, overlay = self._letters, self.overlay
        if overlay and key == self._opened_with:
            self._letters = letters + key if letters and is_recent else ""
            self.open(None)
        elif overlay and not letters and overlay.takes(key):
            overlay.press(key)
        elif overlay or (letters and not key.isdigit() and letters + key != "h "):
            self.paste(key)
        elif command := self._commands().get(key.lower()):
            self.message, self._undo = None, lambda: None
            self._do_or_offer(command)
            self._letters, self._opened_with = key * (not self.field), key
        elif key == " ":
            self._press_at_table(key)
        else:
            self._letters = ""
            self.paste(key)

    def _commands(self) -> dict[str, str]:
        # While cards are played, no rank in either language begins with one of these letters.
        table, commands = self.table, {"?": "help", "c": "chat", "m": "menu", "s": "scores"}
        if self.session.host:
            commands["i"] = "invite"
        if self.session.can_sit:
            commands["enter"] = "sit"
        if table.in_match:
            commands["="] = "resume" if table.evening.paused else "pause"
        if table.is_gathering and may_resume(table):
            commands["enter"] = "resume"
        if table.phase == "over":
            return (
                commands | {"k": "keep", "r": "review"} | ({"n": "start"} if table.is_owner else {})
            )
        return commands | {"h": "hint", "u": "show_unseen"}

    def _do_or_offer(self, command: str) -> None:
        """What a letter asks of the whole table is done only after an Enter."""
        if command == "resume" and not may_resume(self.table):
            self.do(command)  # to be told who can
        elif command in ("pause", "resume") or (
            command == "start" and not self.session.has_company
        ):
            question = self.words(f"confirm.{'rematch' if command == 'start' else command}")
            answer = partial(self._when_agreed, partial(self.do, command))
            self.open(Confirm(question, self.words, answer, starts_on="yes"))
        else:
            self.do(command)

    def _press_at_table(self, key: str) -> None:
        selection, table = self.selection, self.table
        self.message, self.log.back, self.chat.back = None, 0, 0
        if command := self._commands().get(key):
            self.do(command)
        elif key == "escape":
            self.chat.glance()
            self._select_typed()
        elif table.phase == "waiting":
            self._settings.press(key)
        elif table.result or not table.in_match:
            is_read = time.monotonic() > self._round_ended_at + _STANDINGS_AT_LEAST
            if key == "enter" and is_read and table.in_match:
                self.is_ready = True
                self.do("ready")
        elif key == "enter":
            self.play_selection()
        elif key == "tab":
            self._close_carre()
        elif key == " " and not (selection and selection.giving):
            self._play([])
        elif selection and key in ("left", "right"):
            selection.step(1 if key == "right" else -1)
        elif selection and key in ("up", "down", " "):
            selection.vary(-1 if key == "down" else 1)

    # Text outside the chat: a play, or words

    def paste(self, text: str) -> None:
        if self._letters:
            self._undo()
        if self.overlay is not self._unasked[1]:
            self.open(None)
        self.typed = (self._letters + (self.typed or "") + text)[:_MAX_TYPED]
        self.message, self._letters = None, ""
        self._select_typed()

    def _press_in_typed(self, typed: str, key: str) -> None:
        is_words = not typed or self._is_words(typed)
        if len(key) == 1:
            self.paste(key)
        elif key == "enter":
            self.play_selection()
        elif key in ("backspace", "escape"):
            # Words that are rubbed out leave the line open, as the next space is no pass.
            stays = key == "backspace" and (is_words or len(typed) > 1)
            self.typed = typed[:-1] if stays else None
            self._select_typed()
        elif is_words:
            self._move_typed_to_chat()
            self.chat_field.press(key)
        else:
            self.typed = None
            self._press_at_table(key)
