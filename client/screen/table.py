"""The scene of a person at a table: what it remembers, and what each key does."""

import time

from president.cards import Card
from president.client.entry import EntryError, read_play
from president.client.link import Reconnected
from president.client.narration import Line
from president.client.screen import pages
from president.client.screen.app import Scene, TextField
from president.client.screen.canvas import Canvas
from president.client.screen.room import WaitingRoom
from president.client.screen.selection import Selection
from president.client.screen.table_layout import draw_table
from president.client.screen.widgets import SCROLL_KEYS, Confirm, Overlay, Page, Text
from president.client.sheets import Standing, standings
from president.client.sitting import Sitting
from president.events import Dealt, RoundOver, Tagged
from president.moves import spell
from president.protocol import messages as m

_MAX_TYPED = 40
# An Enter meant for the last play must not wave the standings away.
_STANDINGS_AT_LEAST = 0.7


class TableScene(Scene):
    def __init__(self, sitting: Sitting) -> None:
        super().__init__()
        self.sitting, self.table, self.words = sitting, sitting.table, sitting.words
        self.room = WaitingRoom(sitting, self._complain)
        self.overlay: Overlay | None = None
        self.selection: Selection | None = None
        self.typed = ""
        self.message: Text | None = None
        self.log_back = 0
        self.final: list[Standing] = []  # as they were at the end, before anyone left
        self.is_ready = False
        self._selecting_for: m.Turn | None = None
        self._round_ended_at = 0.0
        self._quit_question: Overlay | None = None
        self._chat = TextField("", self._send_chat)
        sitting.on_message = self._on_message
        sitting.on_line = self._on_line

    def draw(self, canvas: Canvas) -> None:
        draw_table(canvas, self)

    # News from the table

    def _on_line(self, line: Line) -> None:
        self.log_back += self.log_back > 0
        if line.kind == "warning":
            self.message = (line.text, "warning")
        self.redraw()

    def _on_message(self, message: Tagged) -> None:
        table, sitting = self.table, self.sitting
        match message:
            case Dealt():
                self.typed, self.message, self.is_ready, self.final = "", None, False, []
            case RoundOver():
                self._round_ended_at, self.typed, self.message = time.monotonic(), "", None
            case m.MatchOver():
                self.final = standings(table)
            case Reconnected():
                self.message = None
            case m.State() | m.Error():
                self.room.answered()
        if table.turn is not self._selecting_for:
            self._selecting_for = turn = table.turn
            self.selection = (
                Selection(table.hand, turn.legal, turn.kind == "give") if turn else None
            )
            self._select_typed()
            if turn and self._alerts and sitting.has_company:
                self.bell()
        self.title = f"▸ {self.words('screen.your_turn')} · " * self._alerts + "Président"
        self.redraw()

    @property
    def animated(self) -> bool:
        """A turn's clock runs, or the host's addresses may change."""
        hosting = self.sitting.invitation is not None
        return self.table.seconds is not None or (hosting and not self.table.in_match)

    @property
    def _alerts(self) -> bool:
        sitting = self.sitting
        return sitting.settings.values.bell and sitting.must_act and not sitting.will_pass

    # Keys

    def touched(self) -> None:
        self.sitting.stir()

    def _complain(self, text: str | None) -> None:
        self.message = (text, "warning") if text else None

    def open(self, overlay: Overlay | None) -> None:
        if self.overlay:
            self.overlay.closed = True
        self.overlay = overlay

    def press(self, key: str) -> None:
        if key == "quit":
            self.do("quit")
        elif overlay := self.overlay:
            overlay.press(key)
            if overlay.closed and overlay is self.overlay:
                self.overlay = None
        elif key.startswith(("page", "wheel")):
            self.log_back -= max(-5, min(5, SCROLL_KEYS[key]))
            self.log_back = max(0, min(self.log_back, len(self.sitting.log) - 1))
        else:
            self.message, self.log_back = None, 0
            # No rank in either language begins with a letter that is a command.
            if (key == "?" or not self.typed) and key.lower() in self._commands():
                self.do(self._commands()[key.lower()])
            elif self.table.phase == "waiting":
                self.room.press(key)
            elif self.table.phase == "over":
                pass
            elif self.table.result:
                self._wave_standings_away(key)
            else:
                self._press_in_round(key)

    def _commands(self) -> dict[str, str]:
        commands = {"?": "help", "c": "chat", "m": "menu", "s": "scores"}
        if self.table.seat is None:
            commands["enter"] = "sit"
        if self.table.phase == "over":
            return commands | {"n": "rematch", "k": "keep", "r": "review"}
        return commands | {"h": "hint", "u": "unseen"}

    def do(self, action: str) -> None:
        sitting = self.sitting
        asked_already = self.overlay is not None and self.overlay is self._quit_question
        self.open(None)
        match action:
            case "help":
                self.open(pages.help_page(sitting))
            case "scores":
                self.open(pages.score_page(sitting))
            case "menu":
                self.open(pages.table_menu(sitting, self.open, self.do))
            case "chat":
                self._chat.label, self.field = self.words("chat.label"), self._chat
            case "unseen":
                sitting.settings.change(show_unseen=not sitting.settings.values.show_unseen)
            case "hint":
                self.spawn(self._hint())
            case "sit":
                sitting.client.send(m.Join())
            case "rematch":
                sitting.client.send(m.Start())
            case "keep" | "review":
                self.spawn(self._use_record(action))
            case "quit" if sitting.quitting_stops_others and not asked_already:
                question = self.words("menu.really_quit")
                self._quit_question = Confirm(question, self.words, self.finished.set)
                self.open(self._quit_question)
            case "quit" | "leave":
                sitting.leaving_for_good = action == "leave"
                self.finished.set()

    async def _hint(self) -> None:
        cards, text = await self.sitting.hint()
        self.message = (text, "chat")
        if cards is not None and self.selection:
            self.selection.pick(cards)

    async def _use_record(self, action: str) -> None:
        record = await self.sitting.finished_record()
        if action == "review" and record and record.keeper is not None:
            self.open(pages.review_page(self, record, record.keeper, self.words))
        else:
            news = self.sitting.keep()
            self.open(Page(self.words("menu.keep"), lambda _: [(news, "")]))

    def _send_chat(self, text: str) -> bool:
        self._complain(problem := self.sitting.chat(text))
        if problem is None:
            self._chat = TextField("", self._send_chat)
        return problem is None

    def _wave_standings_away(self, key: str) -> None:
        if key == "enter" and time.monotonic() > self._round_ended_at + _STANDINGS_AT_LEAST:
            self.is_ready = True
            self.sitting.client.send(m.Ready())

    def _press_in_round(self, key: str) -> None:
        selection = self.selection
        if key == "enter":
            self.play_selection()
        elif key == "tab":
            self._close_carre()
        elif key == " " and not self.typed:
            if selection and selection.giving:
                selection.vary(1)
            else:
                self._complain(self.sitting.play([]))
        elif key in ("left", "right", "up", "down"):
            self.typed = ""
            if selection and key in ("left", "right"):
                selection.step(1 if key == "right" else -1)
            elif selection:
                selection.vary(1 if key == "up" else -1)
        elif key in ("backspace", "escape"):
            self.typed = self.typed[:-1] if key == "backspace" else ""
            self._select_typed()
        elif len(key) == 1:
            self.paste(key)

    def paste(self, text: str) -> None:
        if self.table.in_match and not self.overlay:
            self.typed = (self.typed + text)[:_MAX_TYPED]
            self._select_typed()

    def _select_typed(self) -> None:
        if self.selection and self.typed:
            try:
                self.selection.pick_typed(read_play(self.typed, self.table.hand, self.words))
            except EntryError:
                self.selection.clear()

    def click_card(self, place: int) -> None:
        self.typed, self.message = "", None
        if self.selection and place < len(self.table.hand):
            self.selection.toggle(place)
            if self.selection.picked and not self.selection.giving:
                self._complain(self.sitting.objection(self.selection.cards))
        elif self.table.offer:
            self._close_carre()
        else:
            self._complain(self.sitting.objection([]))

    def play_selection(self) -> None:
        typed, self.typed, selection = self.typed, "", self.selection
        try:
            cards = read_play(typed, self.table.hand, self.words) if typed else []
        except EntryError as error:
            self._complain(str(error))
            return
        if selection and not (selection.picked or selection.passing):
            self._complain(self.words("screen.choose_cards"))
        else:
            self._complain(self.sitting.play(selection.cards if selection else cards))

    @property
    def carre(self) -> list[Card] | None:
        """The cards with which this seat can close a carré now, in or out of turn."""
        table = self.table
        if not (table.turn or table.offer) or table.rules.square != "anytime":
            return None
        view = table.view()
        closing = view.position.closing(view.seat)
        return spell(closing[0], view.hand) if closing else None

    def _close_carre(self) -> None:
        cards = self.carre
        self._complain(self.sitting.play(cards) if cards else self.words("screen.no_offer"))
